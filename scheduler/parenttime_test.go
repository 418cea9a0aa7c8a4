package scheduler_test

import (
	"testing"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
)

func TestParentTimeIgnoresStunsAndSlowsButNotTheMenu(t *testing.T) {
	g := newGame60(t)
	scene := g.node()
	e := g.child(scene)
	scheduler.Every(e, sec, g.say("bite"), scheduler.ParentTime())
	action.Run(e, action.Forever(action.Sequence(action.Wait(sec), g.sayStep("flash")))).UseParentTime()
	scheduler.PauseFor(e, 5*sec, "stun")
	scheduler.SetTimeScale(e, 0.1)
	scheduler.ScaleFor(e, 0, 5*sec, "freeze")
	g.Step(60)
	for _, paused := range []*donburi.Entry{e, scene, g.root()} {
		scheduler.Pause(paused, "menu")
		g.Step(10)
		scheduler.Resume(paused, "menu")
	}
	g.Step(60)
	scheduler.SetTimeScale(scene, 2)
	g.Step(30)
	g.Expect("bite", 60, 150, 180)
	g.Expect("flash", 60, 150, 180)

	g.fastForward(time.Minute, 0)
	check.Is(t, "calls after two more minutes of the scene", []int{len(g.Frames("bite")), len(g.Frames("flash"))}, []int{123, 123})
}

func TestParentTimeOnTheRootIsRealTime(t *testing.T) {
	g := newGame60(t)
	scheduler.After(g.root(), sec, g.say("ring"), scheduler.ParentTime())
	scheduler.PauseFor(g.root(), 200*ms, "hit")
	scheduler.SetTimeScale(g.root(), 0.1)
	g.Step(30)
	scheduler.Pause(g.root())
	g.Step(5)
	scheduler.Resume(g.root())
	g.Step(30)
	g.Expect("ring", 65)
}

func TestAnActionThatTurnsToParentTimeInACallLosesNoTime(t *testing.T) {
	g := newGame(t)
	e := g.node()
	scheduler.SetTimeScale(e, 0.5)
	var h *action.Handle
	var at time.Duration
	h = action.Run(e, action.Sequence(action.Wait(60*ms), do(func() { h.UseParentTime() }), action.Wait(70*ms), do(func() { at = g.Scheduler.Now() })))
	g.Step(2)
	check.Is(t, "120 ms at half speed, and then 70", at, 190*ms)
}

func TestRemoveLater(t *testing.T) {
	g := newGame(t)
	e, inUpdate, kept, flushed := g.node(), g.node(), g.node(), g.node()
	child := g.child(e)
	scheduler.Pause(g.root())
	scheduler.RemoveLater(flushed)
	g.Scheduler.Flush()
	for _, each := range []*donburi.Entry{e, e, kept} {
		scheduler.RemoveLater(each)
	}
	scheduler.Clear(kept)
	check.Is(t, "valid before the Update", []bool{e.Valid(), flushed.Valid()}, []bool{true, false})
	g.Scheduler.Post(func() {
		scheduler.RemoveLater(inUpdate)
		g.Scheduler.Flush()
		check.Is(t, "valid in the Update", []bool{e.Valid(), child.Valid(), inUpdate.Valid()}, []bool{false, false, true})
	})
	g.Step(1)
	check.Is(t, "valid after it", []bool{inUpdate.Valid(), kept.Valid()}, []bool{false, true})
}

func TestRemoveLaterGivesAnEntityToItsPoolOnce(t *testing.T) {
	g := newGame(t)
	g.Scheduler.SetRemover(func(*donburi.Entry) { g.Mark("pooled") })
	e := g.node()
	scheduler.After(e, 100*ms, func(scheduler.Tick) { scheduler.RemoveLater(e) })
	scheduler.RemoveAfter(e, 100*ms)
	g.Step(2)
	g.Scheduler.SetRemover(func(e *donburi.Entry) {
		g.Mark("pooled")
		scheduler.RemoveLater(e)
	})
	scheduler.RemoveLater(e)
	g.Step(3)
	g.Expect("pooled", 1, 3)
}

func TestARemovalThatMarksANewEntityOfTheSameIDLeavesItForTheNextFlush(t *testing.T) {
	g := newGame(t)
	e := g.node()
	id, removals := e.Id(), 0
	g.Scheduler.SetRemover(func(old *donburi.Entry) {
		old.Remove()
		if removals++; removals < 3 {
			e = g.node()
			scheduler.RemoveLater(e)
		}
	})
	scheduler.RemoveLater(e)
	for flushes := 1; flushes <= 3; flushes++ {
		g.Scheduler.Flush()
		check.Is(t, "removals, id and valid", []any{removals, e.Id(), e.Valid()}, []any{flushes, id, flushes < 3})
	}
}

func TestRemoveLaterInFastForwardAndInASave(t *testing.T) {
	g := newGame(t)
	e, loaded := g.node(), g.node()
	bites := scheduler.Every(e, time.Minute, nil)
	scheduler.After(g.root(), time.Hour, func(scheduler.Tick) { scheduler.RemoveLater(e) })
	g.fastForward(8*time.Hour, 0)
	check.Is(t, "calls", bites.Count(), 60)
	scheduler.RemoveLater(loaded)
	saved := save(t, loaded)
	scheduler.Clear(loaded)
	load(t, loaded, saved)
	g.Step(1)
	check.Is(t, "valid", loaded.Valid(), false)
}

func TestASecondAddForKeepsParentTime(t *testing.T) {
	for second, endsIn := range map[time.Duration]int{100 * ms: 5, sec: 10} {
		g := newGame(t)
		e := g.node()
		scheduler.AddFor(e, shield, 500*ms, scheduler.ParentTime(), scheduler.OnDone(g.Record("ends")))
		scheduler.AddFor(e, shield, second)
		scheduler.PauseFor(e, time.Minute, "stun")
		g.Step(20)
		g.Expect("ends", endsIn)
	}
}
