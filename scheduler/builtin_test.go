package scheduler_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
)

var shield = donburi.NewTag("Shield")

var haste = donburi.NewTag("Haste")

// endOf returns the frame in which holds turns false.
func (g *game) endOf(holds func() bool) int {
	g.t.Helper()
	g.RunUntil(func() bool { return !holds() }, 100*sec)
	return g.Frame()
}

func paused(e *donburi.Entry) func() bool { return func() bool { return scheduler.IsPaused(e) } }

func shielded(e *donburi.Entry) func() bool { return func() bool { return e.HasComponent(shield) } }

func TestRemoveAfterTakesChildrenAndNoStranger(t *testing.T) {
	g := newGame(t)
	scene := g.node()
	e, sibling := g.child(scene), g.child(scene)
	grandchild := g.child(g.child(e))
	g.child(e).Remove()
	stranger := g.node()

	scheduler.RemoveAfter(e, 100*ms)
	scheduler.After(grandchild, 100*ms, g.say("too late"))
	scheduler.After(scene, 100*ms, func(scheduler.Tick) {
		heirs := g.World.CreateMany(3, transform.Transform)
		children, _ := transform.GetChildren(scene)
		check.Equal(t, len(children) == 1 && children[0] == sibling, true)
		for _, heir := range heirs {
			g.World.Remove(heir)
		}
	})
	g.Step(1)
	g.said("")
	check.Equal(t, []bool{e.Valid(), grandchild.Valid(), stranger.Valid()}, []bool{false, false, true})
	children, _ := transform.GetChildren(scene)
	check.Equal(t, len(children) == 1 && children[0] == sibling, true)
	check.Equal(t, g.World.Len(), 4)
}

func TestSetRemover(t *testing.T) {
	g := newGame(t)
	e := g.node()
	timer := scheduler.RemoveAfter(e, 100*ms)
	g.Scheduler.SetRemover(func(got *donburi.Entry) { check.Equal(t, got == e, true); g.Mark("pooled") })
	g.Step(2)
	g.Expect("pooled", 1)
	g.Scheduler.SetRemover(nil)
	timer.Restart()
	check.Equal(t, g.endOf(e.Valid), 3)
}

func TestARemovalCallsItsHandlerFirst(t *testing.T) {
	g := newGame(t)
	e := g.node()
	g.Scheduler.Handle("explode", g.say("explode", func() {
		if g.Frame() == 1 {
			scheduler.Find(e, "fuse").Restart()
		}
	}))
	scheduler.RemoveAfter(e, 100*ms, scheduler.Handler("explode"), scheduler.Key("fuse"))
	check.Equal(t, g.endOf(e.Valid), 2)
	g.Expect("explode", 1, 2)
}

func TestAddForKeepsTheLaterEnd(t *testing.T) {
	g := newGame(t)
	e := g.node()
	timer := scheduler.AddFor(e, shield, sec)
	check.Equal(t, e.HasComponent(shield), true)
	g.World.Create(transform.Transform, shield)
	g.Step(5)
	check.Equal(t, scheduler.AddFor(e, shield, 100*ms) == timer, true)
	g.Step(2)
	timer = scheduler.AddFor(e, shield, sec)
	check.Equal(t, g.endOf(shielded(e)), 17)

	timer.Restart()
	g.Step(1)
	check.Equal(t, g.endOf(shielded(e)), 27)
}

func TestAddForAfterTheGameRemovedTheComponent(t *testing.T) {
	g := newGame(t)
	e := g.node()
	scheduler.AddFor(e, shield, 10*sec)
	e.RemoveComponent(shield)
	scheduler.AddFor(e, shield, sec)
	check.Equal(t, g.endOf(shielded(e)), 10)
}

func TestAddForRefusesPaused(t *testing.T) {
	e := newGame(t).node()
	check.Panics(t, func() { scheduler.AddFor(e, components.Paused, sec) }, "AddFor", "PauseFor")
	check.Panics(t, func() { scheduler.AddFor(e, nil, sec) }, "AddFor", "nil")
}

func TestTwoStunsKeepTheLaterEnd(t *testing.T) {
	g := newGame(t)
	e := g.node()
	scheduler.After(e, 100*ms, g.Record("call"))
	scheduler.PauseFor(e, sec, "stun")
	g.Step(5)
	scheduler.PauseFor(e, sec, "stun")
	scheduler.PauseFor(e, 100*ms, "stun")
	scheduler.PauseFor(e, 200*ms, "freeze")
	check.Equal(t, g.endOf(paused(e)), 15)
	check.Equal(t, e.HasComponent(components.Paused), false)
	g.Step(1)
	g.Expect("call", 16)
}

func TestPauseForCountsTheTimeFromAbove(t *testing.T) {
	g := newGame(t)
	parent := g.node()
	e := g.child(parent)
	scheduler.SetTimeScale(parent, 0.5)
	scheduler.SetTimeScale(e, 0)
	scheduler.PauseFor(e, 500*ms, "stun")
	scheduler.PauseFor(parent, 300*ms, "stun")
	check.Equal(t, g.endOf(paused(e)), 13)
}

func TestPauseForWaitsOutAnUntimedPause(t *testing.T) {
	g := newGame(t)
	e := g.node()
	stun := scheduler.PauseFor(e, 500*ms, "stun")
	scheduler.Pause(e, "menu")
	g.Step(10)
	scheduler.Resume(e, "menu")
	stun.Pause()
	g.Step(10)
	stun.Resume()
	check.Equal(t, g.endOf(paused(e)), 25)
}

func TestHitStop(t *testing.T) {
	g := newGame(t)
	g.dt = sec / 60
	scheduler.SetTimeScale(g.root(), 0.1)
	scheduler.PauseFor(g.root(), 50*ms, "hit")
	scheduler.OnUpdate(g.node(), 0, g.Record("hook"))
	g.Step(4)
	scheduler.PauseFor(g.root(), 0, "hit")
	g.Step(1)
	g.Expect("hook", 4, 5)
}

func TestEndingAStunEarly(t *testing.T) {
	for name, end := range map[string]func(*donburi.Entry, *components.Timer){
		"Resume":    func(e *donburi.Entry, _ *components.Timer) { scheduler.Resume(e, "stun") },
		"Cancel":    func(_ *donburi.Entry, stun *components.Timer) { stun.Cancel() },
		"no Timers": func(e *donburi.Entry, _ *components.Timer) { e.RemoveComponent(components.Timers) },
	} {
		t.Run(name, func(t *testing.T) {
			g := newGame(t)
			e := g.node()
			stun := scheduler.PauseFor(e, 10*sec, "stun")
			g.Step(1)
			end(e, stun)
			check.Equal(t, []bool{scheduler.IsPaused(e), stun.Active()}, []bool{false, false})
			g.Step(1)
			check.Equal(t, []bool{stun.Active(), e.HasComponent(components.Paused)}, []bool{false, false})
			scheduler.PauseFor(e, sec, "stun")
			check.Equal(t, g.endOf(paused(e)), 12)
		})
	}
}

func TestPausedMayBeAddedAgainOnceAStunIsCancelled(t *testing.T) {
	g := newGame(t)
	e := g.node()
	stun := scheduler.PauseFor(e, sec, "stun")
	g.Step(1)
	stun.Cancel()
	scheduler.OnUpdate(g.node(), 0, func(scheduler.Tick) { e.AddComponent(components.Paused) })
	g.Step(1)
	check.Equal(t, scheduler.IsPaused(e), true)
}

func TestAPauseForNoTimeIsAReasonLikeAnother(t *testing.T) {
	g := newGame(t)
	e := g.node()
	scheduler.Pause(e, "menu")
	stun := scheduler.PauseFor(e, 0, "stun")
	scheduler.PauseFor(e, sec, "other")
	g.Step(1)
	scheduler.Resume(e, "stun")
	check.Equal(t, stun.Active(), false)
}

func TestARestartedStunCountsEachFrameOnce(t *testing.T) {
	g := newGame(t)
	e := g.node()
	stun := scheduler.PauseFor(e, sec, "stun")
	stun.Restart()
	check.Equal(t, g.endOf(paused(e)), 10)
	stun.Restart()
	check.Equal(t, g.endOf(paused(e)), 20)
}

func TestCancelAllAndKeysSpareBuiltinTimers(t *testing.T) {
	g := newGame(t)
	e := g.node()
	for _, timer := range []*components.Timer{
		scheduler.PauseFor(e, 100*ms, "stun"), scheduler.AddFor(e, shield, 100*ms), scheduler.RemoveAfter(e, 200*ms),
	} {
		for _, key := range []string{timer.Key(), "stun", "Shield"} {
			scheduler.After(e, 0, g.say("cancelled"), scheduler.Key(key))
			scheduler.Cancel(e, key)
		}
	}
	scheduler.CancelAll(e)
	check.Equal(t, []int{g.endOf(paused(e)), g.endOf(shielded(e)), g.endOf(e.Valid)}, []int{1, 2, 3})
	g.said("")
}

func TestAnotherScaleReplacesTheTimeToo(t *testing.T) {
	for scale, frames := range map[float64]int{0.1: 30, 0.8: 600} {
		g := newGame60(t)
		e := g.node()
		scheduler.ScaleFor(e, 0.8, 10*sec, "slow", scheduler.Data("kept"))
		second := scheduler.ScaleFor(e, scale, 500*ms, "slow")
		check.Equal(t, []any{scheduler.Scale(e), second.Data()}, []any{scale, "kept"})
		check.Equal(t, g.RunUntil(func() bool { return scheduler.Scale(e) == 1 }, time.Minute), frames)
	}
}

func TestARepeatedCallKeepsTheOptionsThatItLeavesOut(t *testing.T) {
	type start func(*donburi.Entry, time.Duration, ...scheduler.Option) *components.Timer
	for name, start := range map[string]start{
		"AddFor": func(e *donburi.Entry, d time.Duration, o ...scheduler.Option) *components.Timer {
			return scheduler.AddFor(e, shield, d, o...)
		},
		"PauseFor": func(e *donburi.Entry, d time.Duration, o ...scheduler.Option) *components.Timer {
			return scheduler.PauseFor(e, d, "r", o...)
		},
		"ScaleFor": func(e *donburi.Entry, d time.Duration, o ...scheduler.Option) *components.Timer {
			return scheduler.ScaleFor(e, 3, d, "r", o...)
		},
	} {
		for _, lengths := range [][2]time.Duration{{sec, 2 * sec}, {2 * sec, sec}} {
			g := gameWithHandlers(t)
			e := g.node()
			start(e, lengths[0], scheduler.Key("k"), scheduler.Handler("fade"), scheduler.Data("old"))
			timer := start(e, lengths[1], scheduler.Data("new"), scheduler.OnDone(g.Record("done")))
			check.Is(t, name+": it is found by its key", scheduler.Find(e, "k") == timer, true)
			check.Is(t, name+": its data", timer.Data(), "new")
			g.Step(30)
			g.Expect("fade", 20)
			g.Expect("done", 20)
		}
	}
}

func TestABuffThatTakesAnothersKeyReplacesIt(t *testing.T) {
	g := newGame(t)
	e := g.node()
	has := func() string { return fmt.Sprint("shield ", e.HasComponent(shield), ", haste ", e.HasComponent(haste)) }
	first := scheduler.AddFor(e, shield, sec, scheduler.Key("buff"))
	scheduler.AddFor(e, haste, sec, scheduler.Key("buff"))
	check.Equal(t, has(), "shield false, haste true")
	first.Restart()
	g.Step(1)
	check.Equal(t, has(), "shield true, haste false")
	g.Step(10)
	check.Equal(t, has(), "shield false, haste false")
}
