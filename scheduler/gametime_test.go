package scheduler_test

import (
	"math"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
	"github.com/ecstimer/ecstimer/systems"
)

func TestNowCountsFromTheFirstFrameWheneverNewIsCalled(t *testing.T) {
	w := donburi.NewWorld()
	check.OK(t, systems.Update(w, time.Hour))
	s := scheduler.New(w)
	scheduler.SetTimeScale(s.Root(), 0.5)
	scheduler.PauseFor(s.Root(), sec, "hit")
	for range 180 {
		check.OK(t, s.Update(sec/60))
	}
	check.Is(t, "Now", scheduler.New(w).Now(), time.Hour+sec)
}

func TestOverlappingSlowMotionEndsWithTheLaterOne(t *testing.T) {
	g := newGame60(t)
	g.AddSystem(func(donburi.World) {
		if scheduler.Delta(g.root()) > 16*ms {
			g.Mark("full speed")
		}
	})
	scheduler.ScaleFor(g.root(), 0.25, sec, "slow")
	g.Step(30)
	scheduler.ScaleFor(g.root(), 0.5, sec, "slow")
	g.Step(62)
	g.Expect("full speed", 91, 92)
	check.Is(t, "Now", g.Scheduler.Now().Round(ms), (125+500+33)*ms)
}

func TestSlowMotionFromAHookLastsItsWholeLength(t *testing.T) {
	g := newGame(t)
	e := g.node()
	scheduler.OnUpdate(e, 0, func(tick scheduler.Tick) {
		if g.Frame() == 1 {
			scheduler.ScaleFor(g.root(), 0.5, 300*ms, "slow")
		} else if tick.Delta == 50*ms {
			g.Mark("slow")
		}
	})
	g.Step(6)
	g.Expect("slow", 2, 3, 4)
}

func TestTimedScalesMultiply(t *testing.T) {
	g := newGame(t)
	e := g.node()
	child := g.child(e)
	scheduler.ScaleFor(e, 0.5, sec, "slow")
	quick := scheduler.ScaleFor(e, 3, time.Hour, "haste")
	scheduler.Pause(child)
	scheduler.CancelAll(e)
	check.Is(t, "the scale with both", scheduler.Scale(child), 1.5)
	g.Step(10)
	check.Is(t, "with the haste", scheduler.Scale(child), 3)
	quick.Cancel()
	check.Is(t, "with neither", scheduler.Scale(child), 1)
	g.Step(1)
	check.Is(t, "it has a TimeScale", e.HasComponent(components.TimeScale), false)
}

func TestOnDone(t *testing.T) {
	g := gameWithHandlers(t)
	e := g.node()
	scheduler.Every(e, 100*ms, g.say("call"), scheduler.Times(2), scheduler.OnDone(g.say("done")))
	scheduler.After(e, 100*ms, nil, scheduler.OnDone(g.say("cancelled"))).Cancel()
	scheduler.AddFor(e, shield, 300*ms, scheduler.OnDone(func(scheduler.Tick) { check.Is(t, "it still has the shield", e.HasComponent(shield), true) }))
	scheduler.RemoveAfter(e, 400*ms, scheduler.Handler("explode"), scheduler.OnDone(g.say("removed", func() {
		check.Is(t, "the handler's frames", g.Frames("explode"), []int{4})
		check.Is(t, "it is still valid", e.Valid(), true)
	})))
	_, err := scheduler.Save(e)
	check.Fails(t, err, "unnamed callback")
	g.Step(5)
	g.said("call call done removed")

	other := g.node()
	scheduler.After(other, sec, nil, scheduler.Handler("fade"), scheduler.OnDone(nothing))
	_, err = scheduler.Save(other)
	check.Fails(t, err, "OnDone")
}

func TestClearReadiesAnEntityForAPool(t *testing.T) {
	g := newGame(t)
	e := g.node()
	child := scheduler.After(g.child(e), 3*sec, nil)
	var reload components.Cooldown
	var age components.Stopwatch
	dashes := components.Charges{Max: 2, Recharge: time.Hour}
	reload.Start(e, time.Hour)
	dashes.Try(e)
	age.Start(e)
	lifetime := scheduler.RemoveAfter(e, sec)
	scheduler.AddFor(e, shield, time.Hour)
	action.Run(e, action.Script(func(s *action.Steps) {
		defer scheduler.After(e, 0, g.say("from the defer"))
		s.Wait(time.Hour)
	})).OnEnd(func(bool) { t.Error("OnEnd was called") })
	g.Step(2)
	scheduler.OnUpdate(e, 0, g.say("hook"))
	scheduler.Pause(e, "", "menu")
	scheduler.PauseFor(e, time.Hour, "stun")
	scheduler.ScaleFor(e, 2, time.Hour, "haste")
	scheduler.SetTimeScale(e, 3)

	scheduler.Clear(e)
	g.Step(20)
	g.said("")
	check.Is(t, "it is valid", e.Valid(), true)
	check.Is(t, "it has the shield", e.HasComponent(shield), false)
	check.Is(t, "its Delta", scheduler.Delta(e), 100*ms)
	check.Is(t, "the cooldown is ready", reload.Ready(), true)
	check.Is(t, "the charges", dashes.Count(), 2)
	check.Is(t, "the stopwatch", age.Elapsed(), 200*ms)
	check.Is(t, "the child's timer", child.Elapsed(), 2200*ms)
	lifetime.Restart()
	check.Is(t, "the end of the second life", g.endOf(e.Valid), 32)
}

func TestClearInTheCallbackOfARemovalKeepsTheEntity(t *testing.T) {
	g := newGame(t)
	e := g.node()
	scheduler.RemoveAfter(e, 0, scheduler.OnDone(func(tick scheduler.Tick) { scheduler.Clear(tick.Entry) }))
	g.Step(2)
	check.Is(t, "it is valid", e.Valid(), true)
}

func TestClearingTheSchedulerRestartsAScene(t *testing.T) {
	g := gameWithHandlers(t)
	g.Step(5)
	components.Timers.Get(g.Spawn()).Add(components.TimerSpec{Func: g.say("timer")})
	scheduler.OnUpdate(g.node(), 0, g.say("hook"))
	action.Run(g.node(), g.sayStep("action"))
	g.Scheduler.Post(func() { t.Error("the posted function ran") })
	scheduler.Pause(g.root())
	g.Scheduler.Clear()
	scheduler.After(g.node(), 0, nil, scheduler.Handler("shoot"))
	g.Step(1)
	g.said("")
	g.Expect("shoot", 6)
	check.Is(t, "Now", g.Scheduler.Now(), 600*ms)

	g.Scheduler.Post(g.Scheduler.Clear)
	g.Scheduler.Post(func() { t.Error("the function behind the Clear ran") })
	g.Step(2)
}

func TestFlush(t *testing.T) {
	g := newGame(t)
	e := g.Spawn(transform.Transform, components.Paused)
	scheduler.Resume(e)
	scheduler.SetTimeScale(e, 2)
	g.Scheduler.Flush()
	check.Is(t, "it has Paused", e.HasComponent(components.Paused), false)
	check.Is(t, "its TimeScale", components.TimeScale.GetValue(e), 2)
}

func TestFramesAreExact(t *testing.T) {
	for _, tps := range []int{1, 7, 60, 144, 1000, 1500} {
		g := newGame(t)
		g.dt = sec / time.Duration(tps)
		g.Step(tps % 5)
		timer := scheduler.After(g.node(), scheduler.Frames(100, tps), nil)
		for left := 100; left >= 0; left-- {
			if got := scheduler.InFrames(timer.Remaining(), tps); got != left || timer.Done() != (left == 0) {
				t.Fatalf("%d TPS: %d frames are left and Done is %v, want %d", tps, got, timer.Done(), left)
			}
			g.Step(1)
		}
	}
	check.Is(t, "a huge count", scheduler.Frames(math.MaxInt, 1), time.Duration(min(math.MaxInt*1e9, math.MaxInt64)))
}

func TestBadGameTime(t *testing.T) {
	g := newGame(t)
	check.Panics(t, func() { scheduler.ScaleFor(g.node(), math.NaN(), sec, "") }, "scheduler.ScaleFor", "NaN")
	check.Panics(t, func() { scheduler.ScaleFor(g.node(), -2, sec, "") }, "scheduler.ScaleFor", "-2")
	check.Panics(t, func() { scheduler.Frames(1, 0) }, "scheduler.Frames", "tps 0")
	check.Panics(t, func() { scheduler.Frames(-3, 60) }, "scheduler.Frames", "-3")
	check.Panics(t, func() { scheduler.InFrames(sec, -1) }, "scheduler.InFrames", "tps -1")
	check.Fails(t, g.Scheduler.FastForward(-sec, 0), "scheduler.FastForward", "total -1s")
	check.Fails(t, g.Scheduler.FastForward(sec, -ms), "scheduler.FastForward", "maxStep -1ms")
	scheduler.After(g.node(), 0, g.say("call", func() { check.Fails(t, g.Scheduler.FastForward(sec, 0), "scheduler.FastForward", "callback") }))
	g.Step(1)
	g.said("call")
	check.Is(t, "Now", g.Scheduler.Now(), 100*ms)
}
