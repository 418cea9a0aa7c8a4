package scheduler_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	"pgregory.net/rapid"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
)

func (g *game) fastForward(total, maxStep time.Duration) {
	g.t.Helper()
	check.OK(g.t, g.Scheduler.FastForward(total, maxStep))
}

func TestEightHoursOffline(t *testing.T) {
	for name, test := range map[string]struct {
		setUp func(*donburi.Entry, components.Func)
		calls int
	}{
		"it arms itself again": {func(e *donburi.Entry, count components.Func) {
			var again components.Func
			again = func(tick scheduler.Tick) { count(tick); scheduler.After(e, 2500*ms, again) }
			scheduler.After(e, 2500*ms, again)
		}, 11_520},
		"behind a stun": {func(e *donburi.Entry, count components.Func) {
			scheduler.Every(e, time.Minute, count)
			scheduler.PauseFor(e, 2*sec, "stun")
		}, 479},
		"on an entity that expires": {func(e *donburi.Entry, count components.Func) {
			scheduler.Every(e, sec, count)
			scheduler.RemoveAfter(e, 30*time.Minute+500*ms)
		}, 1800},
		"started by an After(0)": {func(e *donburi.Entry, count components.Func) {
			scheduler.After(e, 0, func(scheduler.Tick) { scheduler.Every(e, time.Hour, count) })
		}, 8},
		"started by the end of a During": {func(e *donburi.Entry, count components.Func) {
			scheduler.During(e, time.Hour, nil, scheduler.OnDone(func(scheduler.Tick) { scheduler.Every(e, time.Hour, count) }))
		}, 7},
		"Skip costs nothing": {func(e *donburi.Entry, count components.Func) {
			scheduler.Every(e, ms, count, scheduler.OnMissed(components.Skip))
		}, 1},
		"in a script": {func(e *donburi.Entry, count components.Func) {
			action.Run(e, action.Script(func(s *action.Steps) {
				for range 5000 {
					s.Wait(sec)
					count(scheduler.Tick{})
				}
			}))
		}, 5000},
	} {
		g := newGame60(t)
		g.Step(1) // which leaves the clock at a fraction of a nanosecond
		calls := 0
		test.setUp(g.node(), func(scheduler.Tick) { calls++ })
		g.fastForward(8*time.Hour, 0)
		check.Is(t, name, calls, test.calls)
	}
}

func TestAScaleThatAnActionSetsDoesNotReachBack(t *testing.T) {
	g := newGame(t)
	e := g.node()
	var at time.Duration
	action.Run(g.node(), action.Wait(time.Hour))
	action.Run(e, action.Sequence(action.Wait(time.Hour), do(func() { scheduler.SetTimeScale(e, 2) })))
	scheduler.After(e, 2*time.Hour, func(scheduler.Tick) { at = g.Scheduler.Now() })
	g.fastForward(3*time.Hour, 0)
	check.Is(t, "Now at the call", at, 90*time.Minute)
}

func TestTheStepsOfFastForward(t *testing.T) {
	g := newGame(t)
	e := g.node()
	var hook []time.Duration
	scheduler.OnUpdate(e, 0, func(tick scheduler.Tick) { hook = append(hook, tick.Delta) })
	eachFrame := scheduler.Every(e, 0, nil)
	scheduler.After(e, sec/60, nil) // a step of this length must not be read as 1/60 s
	g.fastForward(sec, 400*ms)
	check.Is(t, "the steps", hook, []time.Duration{sec / 60, 400 * ms, 400 * ms, 200*ms - sec/60})
	check.Is(t, "calls of a timer of no interval", eachFrame.Count(), 4)
	check.Is(t, "Now", g.Scheduler.Now(), sec)
	check.Is(t, "Delta afterwards", scheduler.Delta(e), 0)
	g.Step(1)
	check.Is(t, "Delta after an Update", scheduler.Delta(e), 100*ms)
}

func TestFastForwardEndsThoughSomethingIsAlwaysDue(t *testing.T) {
	g := newGame(t)
	e := g.node()
	var again components.Func
	again = func(scheduler.Tick) { scheduler.After(e, 0, again) }
	again(scheduler.Tick{})
	action.Run(e, action.Forever(do(func() {})))
	hourly := scheduler.Every(e, time.Hour, nil)
	g.fastForward(8*time.Hour, 0)
	check.Is(t, "hourly calls", hourly.Count(), 8)
}

func TestFastForwardStopsAtAnError(t *testing.T) {
	g := newGame(t)
	scheduler.After(g.node(), time.Minute, nil, scheduler.Handler("missing"))
	check.Fails(t, g.Scheduler.FastForward(time.Hour, 0), `"missing"`)
	check.Is(t, "Now", g.Scheduler.Now(), time.Minute)
}

// Times are multiples of 400 ms, and no product of scales is above 4, so every event
// falls on the end of a 25 ms frame. A stun is posted, so that it holds back no call
// that is due: such a call would come a frame late, however short that frame is.
func TestFastForwardMakesTheCallsOfSmallUpdates(t *testing.T) {
	type job struct{ Kind, Entity, Other, Length, Wait int }
	jobs := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) job {
		draw := func(label string, n int) int { return rapid.IntRange(0, n-1).Draw(t, label) }
		return job{draw("kind", 10), draw("entity", 4), draw("other", 4), 1 + draw("length", 7), 1 + draw("wait", 20)}
	}), 1, 14)
	check.Property(t, func(rt *rapid.T) {
		drawn := jobs.Draw(rt, "jobs")
		play := func(pass func(*game)) []string {
			g := newGame(t)
			scene, clock := g.node(), g.Spawn(components.Independent)
			entities := []*donburi.Entry{g.root(), scene, g.child(scene), g.node()}
			for i, j := range drawn {
				e, other, d, wait := entities[j.Entity], entities[j.Other], time.Duration(j.Length)*400*ms, time.Duration(j.Wait)*400*ms
				say := func(scheduler.Tick) { g.log = append(g.log, fmt.Sprint(i, " at ", g.Scheduler.Now().Round(ms))) }
				try, successes := tries(wait)
				tryAndSay := func(*donburi.Entry) {
					try(e)
					g.log = append(g.log, fmt.Sprint(i, " has ", *successes))
				}
				var again components.Func
				again = func(tick scheduler.Tick) { say(tick); scheduler.After(e, 2*d, again) }
				scheduler.After(clock, wait, func(scheduler.Tick) {
					[]func(){
						func() { scheduler.Every(e, d, say) },
						func() { scheduler.After(e, 2*d, again) },
						func() { g.Scheduler.Post(func() { scheduler.PauseFor(e, 4*d, "stun", scheduler.OnDone(say)) }) },
						func() { scheduler.ScaleFor(entities[1+2*(j.Entity%2)], 2, d, "haste", scheduler.OnDone(say)) },
						func() { scheduler.SetTimeScale(entities[2], float64(1+j.Other%2)) },
						func() {
							action.Run(e, action.Repeat(3, action.Sequence(action.Wait(d), do(func() {
								say(scheduler.Tick{})
								scheduler.After(other, wait, say)
							}))))
						},
						func() { scheduler.AddFor(e, shield, d, scheduler.OnDone(say)) },
						func() { scheduler.After(e, d, func(scheduler.Tick) { scheduler.CancelAll(other) }) },
						func() { scheduler.Every(e, d, func(scheduler.Tick) { tryAndSay(e) }) },
						func() { action.Run(e, action.Forever(action.Sequence(action.Wait(d), action.Call(tryAndSay)))) },
					}[j.Kind]()
				})
			}
			pass(g)
			return g.log
		}
		want := play(func(g *game) { g.run(1200, 25*ms) })
		maxStep := rapid.SampledFrom([]time.Duration{0, 700 * ms}).Draw(rt, "maxStep")
		check.SameList(rt, "the calls", play(func(g *game) { g.fastForward(30*sec, maxStep) }), want)
	})
}

func TestFastForwardGivesTheNextFrameToWhatWaitsForIt(t *testing.T) {
	minutes := func(n *int) action.Action {
		return action.Forever(action.Sequence(action.Wait(time.Minute), do(func() { *n++ })))
	}
	when := func(flag *bool) action.Action { return action.Until(func(*donburi.Entry) bool { return *flag }) }
	afterFrames := func(frames int) func(*game, *int) {
		return func(g *game, n *int) {
			action.Run(g.node(), action.Script(func(s *action.Steps) {
				for range frames {
					s.Wait(0)
				}
				for {
					s.Wait(time.Minute)
					*n++
				}
			}))
		}
	}
	for name, test := range map[string]struct {
		want  int
		start func(g *game, n *int)
	}{
		"Wait(0)":          {480, afterFrames(1)},
		"60 times Wait(0)": {479, afterFrames(60)},
		"an Until that a timer ends": {420, func(g *game, n *int) {
			var open bool
			action.Run(g.node(), action.Sequence(when(&open), minutes(n)))
			scheduler.After(g.node(), time.Hour, func(scheduler.Tick) { open = true })
		}},
		"a chain of Untils that an action starts": {420, func(g *game, n *int) {
			var first, second bool
			action.Run(g.node(), action.Sequence(when(&second), minutes(n)))
			action.Run(g.node(), action.Sequence(when(&first), do(func() { second = true })))
			action.Run(g.node(), action.Sequence(action.Wait(time.Hour), do(func() { first = true })))
		}},
		"a posted function": {480, func(g *game, n *int) {
			g.Scheduler.Post(func() { g.Scheduler.Post(func() { action.Run(g.node(), minutes(n)) }) })
		}},
		"an OnEnd": {480, func(g *game, n *int) {
			h := action.Run(g.node(), action.Wait(sec))
			h.OnEnd(func(bool) { scheduler.Every(g.node(), time.Minute, func(scheduler.Tick) { *n++ }) })
			h.Cancel()
		}},
	} {
		for _, crowded := range []bool{false, true} {
			g, n := newGame(t), 0
			test.start(g, &n)
			if crowded { // this always wants the next frame
				action.Run(g.node(), action.Forever(do(func() {})))
			}
			g.fastForward(8*time.Hour, 0)
			check.Is(t, fmt.Sprint(name, ", crowded ", crowded), n, test.want)
			g.Scheduler.Clear()
		}
	}
}

func TestAnActionThatEndsJustBeforeACallDoesNotHideIt(t *testing.T) {
	for _, sooner := range []time.Duration{1, 2, 3} {
		for _, scale := range []float64{1, 4} {
			g := newGame(t)
			e, crop := g.node(), g.node()
			scheduler.SetTimeScale(e, scale)
			length := time.Duration(scale) * time.Hour
			action.Run(e, action.Wait(4*length-sooner)).SetSpeed(4)
			action.Run(e, action.Sequence(action.Wait(length), do(func() { scheduler.SetTimeScale(crop, 2) })))
			var age components.Stopwatch
			age.Start(crop)
			g.fastForward(2*time.Hour, 0)
			check.Is(t, "the crop's age", age.Elapsed().Round(ms), 3*time.Hour)
		}
	}
}

// tries returns a function that tries a Cooldown and some Charges of the given wait, and the successes of each.
func tries(wait time.Duration) (func(*donburi.Entry), *[2]int) {
	var cooldown components.Cooldown
	charges, successes := components.Charges{Max: 1, Recharge: wait}, new([2]int)
	return func(e *donburi.Entry) {
		for cooldown.Try(e, wait) {
			successes[0]++
		}
		for charges.Try(e) {
			successes[1]++
		}
	}, successes
}

func TestFastForwardPaysOutACooldownAsOftenAsPlaying(t *testing.T) {
	every := func(d time.Duration, options ...scheduler.Option) func(*game, func(*donburi.Entry)) {
		return func(g *game, try func(*donburi.Entry)) {
			scheduler.Every(g.node(), d, func(tick scheduler.Tick) { try(tick.Entry) }, options...)
		}
	}
	loop := func(d time.Duration) func(*game, func(*donburi.Entry)) {
		return func(g *game, try func(*donburi.Entry)) {
			action.Run(g.node(), action.Forever(action.Sequence(action.Wait(d), action.Call(try))))
		}
	}
	for name, test := range map[string]struct {
		start                func(*game, func(*donburi.Entry))
		wait, total, maxStep time.Duration
		want                 int
	}{
		"a slow timer":   {every(10 * sec), 15 * sec, time.Hour, 0, 180},
		"one that skips": {every(10*sec, scheduler.OnMissed(components.Skip)), 15 * sec, time.Hour, 5 * sec, 180},
		"a slow action":  {loop(10 * sec), 15 * sec, time.Hour, 0, 180},
		"a posted function": {func(g *game, try func(*donburi.Entry)) {
			every(10*sec)(g, func(e *donburi.Entry) { g.Scheduler.Post(func() { try(e) }) })
		}, 15 * sec, time.Hour, 0, 180},
		// A held trigger first fires at once, or at the end of its first wait or step.
		"a quick timer":  {every(10 * ms), 45 * ms, 9 * sec, 0, 200},
		"a quick action": {loop(10 * ms), 45 * ms, 9 * sec, 0, 200},
		"a quick timer among others": {func(g *game, try func(*donburi.Entry)) {
			every(sec/60)(g, try)
			scheduler.Every(g.node(), ms, nil)
		}, 45 * ms, 9 * sec, 0, 200},
		"a timer of every frame": {every(0), 250 * ms, 10 * sec, 100 * ms, 40},
		"a quick one that skips": {every(10*ms, scheduler.OnMissed(components.Skip)), 250 * ms, 10 * sec, 100 * ms, 40},
		"a hook": {func(g *game, try func(*donburi.Entry)) {
			scheduler.OnUpdate(g.node(), 0, func(tick scheduler.Tick) { try(tick.Entry) })
		}, 250 * ms, 10 * sec, 100 * ms, 40},
	} {
		g := newGame60(t)
		try, successes := tries(test.wait)
		test.start(g, try)
		g.fastForward(test.total, test.maxStep)
		check.Is(t, name, *successes, [2]int{test.want, test.want})
	}
}

// A stun at a scale of 0.3 leaves deadlines that differ by a fraction of a nanosecond. A load puts
// them in its queues in another order, which must not matter.
func TestFastForwardTakesTheSameStepsAfterALoad(t *testing.T) {
	for seed := range uint64(300) {
		random, g, loaded := rand.New(rand.NewPCG(seed, 0)), newGame60(t), newGame60(t)
		e := g.node()
		scheduler.SetTimeScale(e, 0.3)
		for range 12 {
			if random.IntN(4) == 0 {
				scheduler.PauseFor(e, time.Duration(1+random.IntN(60))*ms, "stun")
			}
			scheduler.Every(e, time.Duration(1+random.IntN(6))*10*ms, nil)
			g.Step(random.IntN(4))
			g.fastForward(time.Duration(random.IntN(3)), 0)
		}
		for _, pair := range [][2]*donburi.Entry{{g.root(), loaded.root()}, {e, loaded.node()}} {
			data, err := scheduler.Save(pair[0])
			check.OK(t, errors.Join(err, scheduler.Load(pair[1], data)))
		}
		var steps [2][]string
		for i, each := range []*game{loaded, g} {
			scheduler.OnUpdate(each.root(), 0, func(tick scheduler.Tick) { steps[i] = append(steps[i], tick.Delta.String()) })
			each.fastForward(sec, 0)
		}
		check.SameList(t, fmt.Sprint("the steps of seed ", seed), steps[0], steps[1])
	}
}

func TestATimerWhoseComponentHasGoneEndsNoStep(t *testing.T) {
	for name, end := range map[string]func(*donburi.Entry){
		"removed":     func(e *donburi.Entry) { e.RemoveComponent(components.Timers) },
		"overwritten": func(e *donburi.Entry) { components.Timers.SetValue(e, components.TimersData{}) },
	} {
		g := newGame(t)
		for _, wait := range []time.Duration{2 * sec, 5 * sec} {
			e := g.Spawn(components.Timers, shield)
			scheduler.After(e, wait, g.say("dead"))
			end(e)
		}
		var calls []covers
		scheduler.Every(g.root(), sec, collect(&calls), scheduler.OnMissed(components.Skip))
		scheduler.After(g.root(), 7*sec, nil)
		g.fastForward(10*sec, 0)
		check.Is(t, name, calls, []covers{{7 * sec, 7, 6}, {3 * sec, 10, 2}})
		g.said("")
	}
}

func TestATimerOffTheFramesPassesACooldownMoreOftenThanInPlay(t *testing.T) {
	shots := func(minute func(*game)) (n int) {
		g := newGame60(t)
		var reload components.Cooldown
		scheduler.Every(g.node(), 125*ms, func(t scheduler.Tick) {
			if reload.Try(t.Entry, 120*ms) {
				n++
			}
		})
		minute(g)
		return n
	}
	check.Is(t, "in play", shots(func(g *game) { g.Step(3600) }), 240)
	check.Is(t, "in a FastForward", shots(func(g *game) { g.fastForward(time.Minute, 0) }), 480)
}
