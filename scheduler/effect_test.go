package scheduler_test

import (
	"errors"
	"math"
	"testing"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/ecs"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/rewind"
)

// These test the rule that an effect lasts as long as its timer.

var armour = donburi.NewComponentType[int](5).SetName("Armour")

// cancels holds each way to cancel the timer of the key "buff".
var cancels = map[string]func(*donburi.Entry){
	"its handle":           func(e *donburi.Entry) { scheduler.Find(e, "buff").Cancel() },
	"its key":              func(e *donburi.Entry) { scheduler.Cancel(e, "buff") },
	"a timer with its key": func(e *donburi.Entry) { scheduler.After(e, sec, nil, scheduler.Key("buff")) },
	"a stun with its key":  func(e *donburi.Entry) { scheduler.PauseFor(e, sec, "stun", scheduler.Key("buff")) },
}

// armoured returns an entity whose armour, which is not the default, lasts for 10 s.
func (g *game) armoured() *donburi.Entry {
	e := g.node()
	scheduler.AddFor(e, armour, 10*sec, scheduler.Key("buff"))
	armour.SetValue(e, 9)
	g.Scheduler.Flush()
	return e
}

func TestCancellingAnAddForRemovesItsComponentSafelyInsideAQuery(t *testing.T) {
	for way, cancel := range cancels {
		g, visits := newGame(t), 0
		for range 4 {
			g.armoured()
		}
		for e := range armour.Iter(g.World) {
			cancel(e)
			visits++
		}
		g.Scheduler.Flush()
		_, left := armour.First(g.World)
		check.Is(t, way, []any{visits, left}, []any{4, false})
	}
}

func TestCancellingAnAddForInACallbackRemovesItsComponentInThatFrame(t *testing.T) {
	for way, cancel := range cancels {
		g := newGame(t)
		e := g.armoured()
		scheduler.After(e, 300*ms, func(t scheduler.Tick) { cancel(t.Entry) })
		check.Is(t, way, g.endOf(func() bool { return e.HasComponent(armour) }), 3)
	}
}

func TestACancelledAddForHoldsOverASaveAndARewind(t *testing.T) {
	g := newGame(t)
	e := g.armoured()
	var running, cancelled rewind.Checkpoint
	data, err := scheduler.Save(e)
	check.OK(t, errors.Join(err, scheduler.Load(e, data), running.Capture(g.World)))
	scheduler.Cancel(e, "buff")
	check.OK(t, cancelled.Capture(g.World))
	for range 2 {
		check.OK(t, running.Restore())
		g.Step(1)
		check.Is(t, "from before the cancel", armour.GetValue(e), 9)
		check.OK(t, cancelled.Restore())
		g.Step(1)
		check.Is(t, "from after the cancel", e.HasComponent(armour), false)
	}
}

func TestRenewingAnAddForKeepsItsDataAndAddingItAfterACancelDoesNot(t *testing.T) {
	for way, add := range map[string]func(*donburi.Entry, *components.Timer){
		"AddFor":  func(e *donburi.Entry, _ *components.Timer) { scheduler.AddFor(e, armour, math.MaxInt64) },
		"Restart": func(_ *donburi.Entry, timer *components.Timer) { timer.Restart() },
		"ecs.Add": func(e *donburi.Entry, _ *components.Timer) { ecs.Add(e, armour) },
	} {
		g := newGame(t)
		renewed, cancelled := g.armoured(), g.armoured()
		add(renewed, scheduler.Find(renewed, "buff"))
		timer := scheduler.Find(cancelled, "buff")
		timer.Cancel()
		add(cancelled, timer)
		g.Step(1)
		check.Is(t, way, []int{armour.GetValue(renewed), armour.GetValue(cancelled)}, []int{9, 5})
	}
}

func TestCancellingAnAddForOfATimeScaleEndsTheScale(t *testing.T) {
	g := newGame(t)
	e := g.node()
	timer := scheduler.AddFor(e, components.TimeScale, sec)
	components.TimeScale.SetValue(e, 0.5)
	timer.Cancel()
	g.Step(1)
	check.Equal(t, []any{scheduler.Delta(e), e.HasComponent(components.TimeScale)}, []any{g.dt, false})
}

func TestLosingTimersLeavesTheComponentOfAnAddFor(t *testing.T) {
	g := newGame(t)
	removed, overwritten := g.armoured(), g.armoured()
	timer := scheduler.Find(removed, "buff")
	removed.RemoveComponent(components.Timers)
	timer.Cancel()
	components.Timers.SetValue(overwritten, components.TimersData{})
	scheduler.After(overwritten, sec, nil, scheduler.Key("buff"))
	g.Advance(20 * sec)
	check.Equal(t, []int{armour.GetValue(removed), armour.GetValue(overwritten)}, []int{9, 9})
}

func TestResumeEndsTheScaleForOfItsReason(t *testing.T) {
	g := newGame(t)
	e := g.node()
	scheduler.SetTimeScale(e, 3)
	slow := scheduler.ScaleFor(e, 0.5, sec, "slow")
	scheduler.ScaleFor(e, 0.25, sec, "")
	ecs.Add(e, components.Paused)
	ecs.Remove(e, components.Paused)
	check.Is(t, "after Paused is removed", scheduler.Scale(e), 0.375)
	scheduler.Resume(e, "slow")
	check.Is(t, "after the named Resume", []any{scheduler.Scale(e), slow.Active()}, []any{0.75, false})
	scheduler.Resume(e)
	check.Is(t, "after the unnamed Resume", scheduler.Scale(e), 3)
}

func TestTimeScaleIsWhatSetTimeScaleSet(t *testing.T) {
	g := newGame(t)
	e := g.node()
	scheduler.SetTimeScale(g.root(), 4)
	scheduler.ScaleFor(e, 0.5, sec, "slow")
	check.Is(t, "with none", scheduler.TimeScale(e), 1)
	scheduler.SetTimeScale(e, 3)
	check.Is(t, "at once", scheduler.TimeScale(e), 3)
	e.Remove()
	check.Is(t, "of a removed entity", scheduler.TimeScale(e), 0)
}

func TestRemoveAfterInEveryFrameRemovesAtTheFirstEnd(t *testing.T) {
	g := newGame(t)
	e := g.node()
	first := scheduler.RemoveAfter(e, 500*ms, scheduler.Key("corpse"), scheduler.OnDone(g.Record("gone")))
	scheduler.OnUpdate(e, 0, func(scheduler.Tick) {
		check.Is(t, "the same handle", scheduler.RemoveAfter(e, 500*ms, scheduler.Data("rot")) == first, true)
	})
	check.Equal(t, []any{g.endOf(e.Valid), first.Key(), first.Data()}, []any{5, "corpse", "rot"})
	g.Expect("gone", 5)
}

func TestASecondRemoveAfter(t *testing.T) {
	for name, test := range map[string]struct {
		second func(*donburi.Entry, *components.Timer)
		frame  int
	}{
		"that is earlier wins": {func(e *donburi.Entry, _ *components.Timer) { scheduler.RemoveAfter(e, 200*ms) }, 2},
		"that is later loses":  {func(e *donburi.Entry, _ *components.Timer) { scheduler.RemoveAfter(e, sec) }, 5},
		"with IfAbsent loses":  {func(e *donburi.Entry, _ *components.Timer) { scheduler.RemoveAfter(e, 0, scheduler.IfAbsent()) }, 5},
		"with Reset extends":   {func(e *donburi.Entry, _ *components.Timer) { scheduler.RemoveAfter(e, sec).Reset(sec) }, 10},
		"that adds ParentTime replaces the time": {func(e *donburi.Entry, _ *components.Timer) {
			scheduler.RemoveAfter(e, sec, scheduler.ParentTime())
			scheduler.RemoveAfter(e, 2*sec, scheduler.ParentTime())
		}, 10},
		"resumes the first": {func(e *donburi.Entry, first *components.Timer) {
			first.Pause()
			scheduler.RemoveAfter(e, sec)
		}, 5},
		"after a load loses": {func(e *donburi.Entry, _ *components.Timer) {
			data, err := scheduler.Save(e)
			check.OK(t, errors.Join(err, scheduler.Load(e, data)))
			scheduler.RemoveAfter(e, sec)
		}, 5},
	} {
		g := newGame(t)
		e := g.node()
		test.second(e, scheduler.RemoveAfter(e, 500*ms))
		check.Is(t, name, g.endOf(e.Valid), test.frame)
	}
}

func TestCancellingAnAddForRemovesAComponentWhoseDataIsNil(t *testing.T) {
	g := newGame(t)
	e := g.armoured()
	armour.Set(e, nil)
	scheduler.Cancel(e, "buff")
	g.Step(1)
	check.Equal(t, e.HasComponent(armour), false)
}
