package scheduler_test

import (
	"testing"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
)

// These tests show that what an action starts counts from the action's moment within the frame.

func TestATimerThatAnActionStartsCountsFromThatMoment(t *testing.T) {
	for name, start := range map[string]func(*game, *donburi.Entry){
		"After":      func(g *game, e *donburi.Entry) { scheduler.After(e, sec, g.Record("timer")) },
		"on another": func(g *game, _ *donburi.Entry) { scheduler.After(g.node(), sec, g.Record("timer")) },
		"at another scale": func(g *game, _ *donburi.Entry) {
			other := g.node()
			scheduler.SetTimeScale(other, 0.3)
			scheduler.After(other, 300*ms, g.Record("timer"))
		},
		"on a new component": func(g *game, _ *donburi.Entry) {
			components.Timers.Get(g.Spawn()).Add(components.TimerSpec{Delay: sec, Func: g.Record("timer")})
		},
	} {
		for _, tps := range []int{60, 7, 1} {
			g := newGame(t)
			g.dt = sec / time.Duration(tps)
			e := g.node()
			action.Run(e, action.Sequence(action.Wait(sec), do(func() { start(g, e) })))
			g.Step(3 * tps)
			check.Is(t, name, g.Frames("timer"), []int{2 * tps})
		}
	}
}

func TestLootDropsBeforeTheLifetimeEnds(t *testing.T) {
	g := newGame60(t)
	e := g.node()
	fade := action.Tween(sec, nil, func(*donburi.Entry, float64) {})
	action.Run(e, action.Sequence(action.Wait(sec), do(func() { scheduler.RemoveAfter(e, sec) }), fade, g.sayStep("loot")))
	check.Is(t, "the frame of the removal", g.endOf(e.Valid), 120)
	g.Expect("loot", 120)
}

func TestALoopThatTriesACooldownOfItsOwnLength(t *testing.T) {
	for _, scale := range []float64{1, 0.3, 7} {
		g := newGame60(t)
		gun, shots := g.node(), 0
		scheduler.SetTimeScale(gun, scale)
		var reload components.Cooldown
		action.Run(g.node(), action.Forever(action.Sequence(action.Wait(1010*ms), do(func() {
			if reload.Try(gun, time.Duration(scale*1010)*ms) {
				shots++
			}
		}))))
		g.Step(606)
		check.Is(t, "shots in 10.1 s", shots, 10)
	}
}

func TestATimerThatIsAheadOfItsClockReportsItsStart(t *testing.T) {
	g, next := gameWithHandlers(t), gameWithHandlers(t)
	e := g.node()
	var timer *components.Timer
	var watch components.Stopwatch
	action.Run(e, action.Sequence(action.Wait(60*ms), do(func() {
		timer = scheduler.After(e, 150*ms, nil, scheduler.Handler("shoot"))
		watch.Start(e)
		scheduler.Pause(e)
	})))
	g.Step(2)
	check.Is(t, "Remaining, Elapsed and the stopwatch", []time.Duration{timer.Remaining(), timer.Elapsed(), watch.Elapsed()}, []time.Duration{150 * ms, 0, 0})

	loaded := next.node()
	load(t, loaded, save(t, e))
	scheduler.Resume(loaded)
	next.Step(4)
	next.Expect("shoot", 3) // 60 ms and 150 ms
}

func TestCallsInOneActionGoByTheirTimes(t *testing.T) {
	g := newGame60(t)
	e := g.node()
	scheduler.SetTimeScale(e, 8)
	action.Run(e, action.Parallel(
		action.Sequence(action.Wait(120*ms), g.sayStep("hit")),
		action.Tween(sec, nil, func(*donburi.Entry, float64) { g.say("tween")(scheduler.Tick{}) }),
		action.Sequence(action.Wait(50*ms), g.sayStep("shield")),
	))
	g.Step(1)
	g.said("tween shield hit")
}

func TestAnEntityThatTakesTheIdOfTheActionsOwnHasItsOwnMoment(t *testing.T) {
	g := newGame(t)
	e := g.node()
	scheduler.SetTimeScale(e, 0.5)
	var heirs *components.Timer
	action.Run(e, action.Sequence(action.Wait(40*ms), do(func() {
		e.Remove()
		heirs = scheduler.After(g.node(), sec, nil)
	})))
	g.Step(1)
	check.Is(t, "the time since the call, at 80 ms", heirs.Elapsed(), 20*ms)
}

func TestAnActionRestartsATimerAlikeHoweverItWasAdded(t *testing.T) {
	for name, start := range map[string]func(*game, *donburi.Entry) *components.Timer{
		"After": func(g *game, e *donburi.Entry) *components.Timer { return scheduler.After(e, sec, g.Record("timer")) },
		"Add on a new component": func(g *game, e *donburi.Entry) *components.Timer {
			return components.Timers.Get(e).Add(components.TimerSpec{Delay: sec, Func: g.Record("timer")})
		},
	} {
		g := newGame60(t)
		e := g.Spawn()
		timer := start(g, e)
		action.Run(g.node(), action.Sequence(action.Wait(10*ms), do(func() {
			timer.Restart()
			scheduler.Pause(e)
		})))
		g.Step(1)
		scheduler.Resume(e)
		g.Step(70)
		check.Is(t, name, g.Frames("timer"), []int{62}) // a paused frame, and 61 for 1.01 s
	}
}

func TestATriggerThatAnActionHoldsKeepsItsRateInUnevenFrames(t *testing.T) {
	g := newGame60(t)
	gun, shots := g.node(), 0
	var reload components.Cooldown
	action.Run(gun, action.Tween(time.Hour, nil, func(*donburi.Entry, float64) {
		if reload.Try(gun, 47*ms) {
			shots++
		}
	}))
	for range 250 {
		for _, g.dt = range []time.Duration{10 * ms, 30 * ms} {
			g.Step(1)
		}
	}
	check.Is(t, "shots from 10 ms to 10 s", shots, 1+9990/47)
}

func TestAHookAfterAnActionsEmptyCooldownCountsFromTheFramesStart(t *testing.T) {
	g := newGame(t)
	gun := g.node()
	var reload components.Cooldown
	g.Step(1)
	action.Run(gun, action.Sequence(action.Wait(60*ms), do(func() { reload.Try(gun, 0) })))
	scheduler.OnUpdate(gun, 0, func(scheduler.Tick) { reload.Try(gun, sec) })
	g.Step(1)
	check.Is(t, "Remaining after a frame of 100 ms", reload.Remaining(), 900*ms)
}

func TestACooldownThatEndedAWholeFrameBeforeAnActionStartsAfresh(t *testing.T) {
	g := newGame60(t)
	gun := g.node()
	var reload components.Cooldown
	action.Run(gun, action.Sequence(action.Wait(200*ms), do(func() { reload.Try(gun, sec) })))
	g.Step(3) // the clock is rounded up a little, and the action's moment is not
	reload.Start(gun, 50*ms)
	g.Step(3)
	g.run(1, 100*ms)
	check.Is(t, "Remaining", reload.Remaining(), sec)
}
