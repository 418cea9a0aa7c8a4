package scheduler_test

import (
	"testing"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
)

// These tests combine the things that read an entity's clock.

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

func TestAnActionAndATimerStayTogetherThroughStuns(t *testing.T) {
	g := newGame60(t)
	e := g.node()
	action.Run(e, action.Sequence(action.Wait(sec), g.sayStep("action")))
	scheduler.After(e, sec, g.say("timer"))
	scheduler.OnUpdate(g.node(), 0, func(scheduler.Tick) {
		if g.Frame()%10 == 0 {
			scheduler.PauseFor(e, 50*ms, "stun")
		}
	})
	g.Step(100)
	g.Expect("action", 84) // 60 frames, and 8 stuns of 3
	g.Expect("timer", 84)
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

func TestAHitStopOfSixFramesGivesSixZeroDeltas(t *testing.T) {
	g := newGame60(t)
	e := g.node()
	var bullet *donburi.Entry
	scheduler.After(e, 50*ms, func(scheduler.Tick) {
		scheduler.PauseFor(g.root(), scheduler.Frames(6, 60), "hit")
		bullet = g.node()
	})
	g.AddSystem(func(donburi.World) {
		if scheduler.Delta(e) == 0 {
			g.Mark("zero")
		}
		if bullet != nil && scheduler.Delta(bullet) == 0 {
			g.Mark("zero for the bullet")
		}
	})
	g.Step(20)
	g.Expect("zero", 4, 5, 6, 7, 8, 9)
	g.Expect("zero for the bullet", 4, 5, 6, 7, 8, 9)

	scheduler.PauseFor(e, sec, "stun")
	check.Is(t, "Delta after the game's PauseFor", scheduler.Delta(e).Round(ms), 17*ms)
	e.AddComponent(components.Paused)
	check.Is(t, "Delta after the game's Paused", scheduler.Delta(e), 0)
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

func TestAHeldTriggerKeepsItsRateInFastForward(t *testing.T) {
	g := newGame60(t)
	gun, shots := g.node(), 0
	scheduler.SetTimeScale(gun, 10)
	var reload components.Cooldown
	for range 61 {
		for reload.Try(gun, 40*ms) {
			shots++
		}
		g.Step(1)
	}
	check.Is(t, "shots from 0 to 10 s", shots, 251)
}

func TestAGetterDoesNotMergeAWaitingComponent(t *testing.T) {
	for _, look := range []bool{false, true} {
		g := newGame(t)
		e := g.node()
		timer := scheduler.After(e, 200*ms, g.Record("call"), scheduler.Key("k"))
		scheduler.PauseFor(e, 100*ms, "stun")
		for _, c := range []donburi.IComponentType{components.Timers, components.Paused} {
			e.AddComponent(c)
			if look {
				check.Is(t, "the timer is found and active", scheduler.Find(e, "k") == timer && timer.Active(), true)
				check.Is(t, "IsPaused", scheduler.IsPaused(e), true)
			}
			e.RemoveComponent(c)
		}
		g.Step(5)
		g.Expect("call", 3)
	}
}

func TestAnOverwrittenListThatIsPutBack(t *testing.T) {
	for away, want := range map[int][]int{20: nil, 0: {3, 4}} {
		g := newGame(t)
		e := g.Spawn()
		scheduler.Every(e, 100*ms, g.Record("call"), scheduler.Delay(300*ms))
		g.Step(1)
		old := components.Timers.GetValue(e)
		components.Timers.SetValue(e, components.TimersData{})
		g.Step(1 + away)
		components.Timers.SetValue(e, old)
		scheduler.After(e, 0, g.Record("new"))
		g.Step(2)
		g.Expect("call", want...)
		g.Expect("new", 3+away)
	}
}

func TestHooksOnAVeryDeepChainSeeChangesFarAbove(t *testing.T) {
	for name, pause := range map[string]func(*donburi.Entry){
		"Pause":  func(e *donburi.Entry) { scheduler.Pause(e) },
		"Paused": func(e *donburi.Entry) { e.AddComponent(components.Paused) },
	} {
		g := newGame(t)
		top := g.node()
		scheduler.SetTimeScale(top, 0.5)
		e, sum := top, time.Duration(0)
		for i := range 100 {
			e = g.child(e)
			scheduler.OnUpdate(e, 0, func(tick scheduler.Tick) {
				if sum += tick.Delta; i == 79 {
					pause(top)
				}
			})
		}
		g.Step(1)
		check.Is(t, name+": the Deltas of the first 80", sum, 80*50*ms)
	}
}

func TestOrphansDoNotJoinTheParentThatHasTheirOldParentsId(t *testing.T) {
	g := newGame(t)
	dead, calls := g.node(), 0
	for range 20 {
		scheduler.OnUpdate(g.child(dead), 0, func(scheduler.Tick) { calls++ })
	}
	dead.Remove()
	heir := g.node()
	for range 20 {
		scheduler.OnUpdate(g.child(heir), 0, g.say("paused"))
	}
	scheduler.Pause(heir)
	g.Step(2)
	g.said("")
	check.Is(t, "calls of the orphans", calls, 40)
}

func TestASteadySceneNoticesEachPlainEdit(t *testing.T) {
	for name, detach := range map[string]func(g *game, e *donburi.Entry){
		"RemoveParent": func(_ *game, e *donburi.Entry) { transform.RemoveParent(e, false) },
		"ChangeParent": func(g *game, e *donburi.Entry) { transform.ChangeParent(e, g.node(), false) },
		"overwritten":  func(_ *game, e *donburi.Entry) { transform.Reset(e) },
		"replaced":     func(_ *game, e *donburi.Entry) { transform.Transform.Set(e, new(transform.TransformData)) },
		"removed":      func(_ *game, e *donburi.Entry) { e.RemoveComponent(transform.Transform) },
		"Independent":  func(_ *game, e *donburi.Entry) { e.AddComponent(components.Independent) },
	} {
		g := newGame(t)
		scene := g.node()
		stays, leaves := g.child(scene), g.child(scene)
		scheduler.Pause(scene)
		scheduler.After(stays, 0, g.say("stays"))
		scheduler.After(leaves, 200*ms, g.say("leaves"))
		g.Step(3)
		detach(g, leaves)
		grandchild := scheduler.After(g.child(stays), sec, nil)
		g.Step(3)
		check.Is(t, name+": the calls", g.log, []string{"leaves"})
		check.Is(t, name+": their frames", g.Frames("leaves"), []int{5})
		check.Is(t, name+": a new grandchild's time", grandchild.Elapsed(), 0)
	}
}

func TestAnActionResumesALaterOneInTheSameFrame(t *testing.T) {
	g := newGame(t)
	e := g.node()
	action.Run(g.node(), action.Sequence(action.Wait(300*ms), do(func() { scheduler.Resume(e) })))
	action.Run(e, action.Sequence(action.Wait(100*ms), g.sayStep("action")))
	scheduler.After(e, 100*ms, g.say("timer"))
	scheduler.Pause(e)
	g.Step(5)
	g.Expect("action", 3)
	g.Expect("timer", 3)
}

func TestAScaledEntityThatIsNoLongerIndependent(t *testing.T) {
	g := newGame(t)
	e := g.Spawn(components.TimeScale, components.Independent)
	timer := scheduler.After(e, sec, nil)
	scheduler.Pause(g.root())
	g.Step(2)
	e.RemoveComponent(components.Independent)
	g.Step(2)
	check.Is(t, "its time", timer.Elapsed(), 200*ms)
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

func TestAnActionFreesALaterOneByRemovingItsTimers(t *testing.T) {
	for name, hold := range map[string]func(*donburi.Entry){
		"PauseFor": func(e *donburi.Entry) { scheduler.PauseFor(e, time.Hour, "stun") },
		"ScaleFor": func(e *donburi.Entry) { scheduler.ScaleFor(e, 0, time.Hour, "freeze") },
	} {
		g := newGame(t)
		held := g.node()
		action.Run(g.node(), action.Sequence(action.Wait(250*ms), do(func() { held.RemoveComponent(components.Timers) })))
		action.Run(held, action.Sequence(action.Wait(50*ms), g.sayStep("freed")))
		hold(held)
		g.Step(5)
		check.Is(t, name, g.Frames("freed"), []int{3})
	}
}
