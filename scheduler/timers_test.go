package scheduler_test

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/ecs"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
)

func TestOneLongFrameIsManyShortOnes(t *testing.T) {
	play := func(frames int, dt time.Duration) string {
		g := newGame(t)
		for i, scale := range []float64{0.3, 1, 2, 0.5, 0.7, 1} {
			e := g.node()
			scheduler.SetTimeScale(e, scale)
			scheduler.Every(e, 300*ms, g.say(string(rune('a'+i))))
			scheduler.Every(e, 70*ms, g.say(string(rune('A'+i))))
		}
		g.run(frames, dt)
		return strings.Join(g.log, "")
	}
	want := play(3000, ms)
	check.Contains(t, want, "CBCF")
	for _, tps := range []int{1, 7, 60, 144} {
		check.Equal(t, play(3*tps, sec/time.Duration(tps)), want)
	}
	check.Equal(t, play(1, 3*sec), want)
}

func TestTiesGoByTheOrderOfScheduling(t *testing.T) {
	g := newGame(t)
	a, b, c, slow := g.Spawn(), g.Spawn(), g.Spawn(), g.node()
	scheduler.SetTimeScale(slow, 0.3)
	direct := func(e *donburi.Entry, name string) {
		components.Timers.Get(e).Add(components.TimerSpec{Delay: sec, Func: g.say(name)})
	}
	direct(c, "1")
	scheduler.After(slow, 300*ms, g.say("2"))
	direct(a, "3")
	scheduler.After(b, sec, g.say("4"))
	direct(c, "5")
	scheduler.After(g.node(), 999*ms, g.say("0"))
	g.run(30, sec/60)
	ecs.Add(a, shield)
	g.run(30, sec/60)
	g.said("0 1 2 3 4 5")
}

func TestWhatIsScheduledInAHookCountsThisFrame(t *testing.T) {
	g := newGame(t)
	e := g.node()
	scheduler.OnUpdate(e, 0, func(scheduler.Tick) {
		scheduler.CancelUpdate(e)
		scheduler.After(g.node(), 100*ms, g.say("from hook", func() {
			scheduler.After(e, 0, g.say("zero"))
			scheduler.After(g.node(), 200*ms, g.say("from timer"))
		}))
	})
	g.Step(5)
	g.Expect("from hook", 1)
	g.Expect("zero", 2)
	g.Expect("from timer", 3)
}

func TestASecondIsFrame60FromAnyFrame(t *testing.T) {
	for _, tps := range []int{30, 60, 144, 999} {
		for start := range 10 {
			g := newGame(t)
			g.dt = sec / time.Duration(tps)
			e, slow := g.Spawn(), g.Spawn()
			scheduler.SetTimeScale(slow, 0.3)
			scheduler.After(e, time.Hour, nil)
			scheduler.After(slow, time.Hour, nil)
			g.Step(start)
			scheduler.After(e, sec, g.Record("plain"))
			scheduler.After(slow, 300*ms, g.Record("slow"))
			g.Step(tps + 2)
			g.Expect("plain", start+tps)
			g.Expect("slow", start+tps)
		}
	}
}

func TestNoDriftInAnHour(t *testing.T) {
	for _, policy := range []components.MissedPolicy{components.CatchUp, components.Skip, components.Drop} {
		g := newGame(t)
		scheduler.Every(g.node(), 70*ms, func(tick scheduler.Tick) {
			if want := (tick.Count*70*60 + 999) / 1000; g.Frame() != want {
				t.Fatalf("policy %d: call %d is in frame %d, want %d", policy, tick.Count, g.Frame(), want)
			}
		}, scheduler.OnMissed(policy), scheduler.Key("k"))
		g.run(3600*60, sec/60)
	}
}

func TestPoliciesOverALongFrame(t *testing.T) {
	for policy, want := range map[components.MissedPolicy]struct {
		calls []covers
		next  time.Duration
	}{
		components.CatchUp: {[]covers{{100 * ms, 1, 0}, {100 * ms, 2, 0}, {100 * ms, 3, 0}}, 50 * ms},
		components.Skip:    {[]covers{{300 * ms, 3, 2}}, 50 * ms},
		components.Drop:    {[]covers{{350 * ms, 1, 0}}, 100 * ms},
	} {
		g := newGame(t)
		var calls []covers
		timer := scheduler.Every(g.node(), 100*ms, collect(&calls), scheduler.OnMissed(policy))
		g.run(1, 350*ms)
		check.Equal(t, calls, want.calls)
		check.Equal(t, timer.Remaining(), want.next)
	}
}

func TestTenMillisecondsInLongFrames(t *testing.T) {
	g := newGame(t)
	scheduler.Every(g.node(), 10*ms, g.Record("CatchUp"))
	scheduler.Every(g.node(), 10*ms, g.Record("Skip"), scheduler.OnMissed(components.Skip))
	g.run(25, 200*ms)
	check.Equal(t, []int{len(g.Frames("CatchUp")), len(g.Frames("Skip"))}, []int{500, 25})
}

func TestTimesCountsMissedIntervals(t *testing.T) {
	g := newGame(t)
	var calls []covers
	timer := scheduler.Every(g.node(), 100*ms, collect(&calls), scheduler.OnMissed(components.Skip), scheduler.Times(4))
	g.run(2, sec)
	check.Equal(t, calls, []covers{{400 * ms, 4, 3}})
	check.Equal(t, timer.Done(), true)
}

func TestANanosecondUnderAnHour(t *testing.T) {
	g := newGame(t)
	var calls []covers
	scheduler.Every(g.node(), 1, collect(&calls))
	g.run(1, time.Hour)
	check.Equal(t, len(calls), 1000)
	check.Equal(t, calls[998], covers{1, 999, 0})
	check.Equal(t, calls[999], covers{time.Hour - 999, int(min(time.Hour, math.MaxInt)), int(min(time.Hour-1000, math.MaxInt))})
}

func TestHugeFramesWrapNothing(t *testing.T) {
	g := newGame(t)
	e := g.node()
	scheduler.SetTimeScale(e, math.MaxFloat64)
	fast := scheduler.Every(e, 1, func(tick scheduler.Tick) {
		if tick.Delta < 0 || tick.Count < 1 || tick.Missed < 0 {
			t.Fatalf("%+v", tick)
		}
	})
	g.run(5, math.MaxInt64)
	check.Equal(t, fast.Count(), math.MaxInt)

	fast.Cancel()
	scheduler.SetTimeScale(e, 1)
	scheduler.After(e, sec, g.Record("later"))
	g.Step(11)
	g.Expect("later", 15)
}

func TestZeroAndNegativeDurations(t *testing.T) {
	for _, d := range []time.Duration{0, -sec, math.MinInt64} {
		g := newGame(t)
		var calls []covers
		scheduler.After(g.node(), d, g.Record("once"))
		timer := scheduler.Every(g.node(), d, collect(&calls))
		check.Equal(t, timer.Progress(), 1)
		g.Step(1)
		g.run(1, 0)
		g.run(1, time.Hour)
		g.Expect("once", 1)
		check.Equal(t, calls, []covers{{100 * ms, 1, 0}, {0, 2, 0}, {time.Hour, 3, 0}})
		check.Equal(t, timer.Progress(), 1)
	}
}

func TestEachFrameDeltasAddUpAcrossPauses(t *testing.T) {
	g := newGame(t)
	var sum time.Duration
	timer := scheduler.Every(g.node(), 0, func(tick scheduler.Tick) { sum += tick.Delta })
	for range 60 {
		g.run(1, sec/60)
		timer.Pause()
		g.run(2, sec/60)
		timer.Resume()
	}
	check.Equal(t, sum, sec)
}

func TestDelayAndTimes(t *testing.T) {
	g := newGame(t)
	scheduler.Every(g.node(), 5*sec, g.Record("burst"), scheduler.Delay(2*sec), scheduler.Times(3))
	scheduler.Every(g.node(), 10*sec, g.Record("eager"), scheduler.Delay(0))
	scheduler.After(g.node(), sec, g.Record("twice"), scheduler.Times(2))
	g.run(25, sec)
	g.Expect("burst", 2, 7, 12)
	g.Expect("eager", 1, 10, 20)
	g.Expect("twice", 1, 2)
}

func TestAKeyRearmedInItsLastCall(t *testing.T) {
	g := newGame(t)
	waits := []time.Duration{2 * sec, 3 * sec}
	var rearm components.Func
	rearm = func(tick scheduler.Tick) {
		g.Mark("k")
		if len(waits) > 0 {
			scheduler.After(tick.Entry, waits[0], rearm, scheduler.Key("k"), scheduler.IfAbsent())
			waits = waits[1:]
		}
	}
	scheduler.After(g.node(), sec, rearm, scheduler.Key("k"))
	g.Step(100)
	g.Expect("k", 10, 30, 60)
}

func TestIfAbsentInEveryFrame(t *testing.T) {
	g := newGame(t)
	e := g.node()
	for range 25 {
		scheduler.After(e, sec, g.Record("kept"), scheduler.Key("a"), scheduler.IfAbsent())
		scheduler.After(e, sec, g.Record("replaced"), scheduler.Key("b"))
		g.Step(1)
	}
	g.Expect("kept", 10, 20)
	g.Expect("replaced")
}

func TestFind(t *testing.T) {
	g := newGame(t)
	e := g.node()
	timer := scheduler.After(e, 100*ms, nil, scheduler.Key("k"))
	scheduler.After(e, sec, nil)
	check.Equal(t, []bool{scheduler.Find(e, "k") == timer, scheduler.Find(e, "") == nil}, []bool{true, true})
	g.Step(1)
	check.Equal(t, scheduler.Find(e, "k").JustFired(), true)
	scheduler.Pause(e)
	g.Step(1)
	check.Equal(t, scheduler.Find(e, "k"), nil)

	timer.Restart()
	scheduler.Cancel(e, "k")
	check.Equal(t, scheduler.Find(e, "k"), nil)
	check.Equal(t, timer.Active(), false)
}

func TestDuring(t *testing.T) {
	g := newGame(t)
	var progress []float64
	var calls []covers
	timer := scheduler.During(g.node(), 250*ms, func(tick scheduler.Tick) {
		progress = append(progress, tick.Timer.Progress())
		collect(&calls)(tick)
	})
	g.Step(5)
	check.Equal(t, progress, []float64{0.4, 0.8, 1})
	check.Equal(t, calls, []covers{{100 * ms, 1, 0}, {100 * ms, 2, 0}, {50 * ms, 3, 0}})

	progress = nil
	timer.Reset(200 * ms)
	g.Step(5)
	timer.Reset(0)
	g.Step(5)
	check.Equal(t, progress, []float64{0.5, 1, 1})
}

func TestDuringWithADelay(t *testing.T) {
	g := newGame(t)
	var calls []covers
	timer := scheduler.During(g.node(), 200*ms, collect(&calls), scheduler.Delay(150*ms))
	g.Step(1)
	check.Equal(t, timer.Progress(), 0)
	g.Step(5)
	check.Equal(t, calls, []covers{{50 * ms, 1, 0}, {100 * ms, 2, 0}, {50 * ms, 3, 0}})
}

func TestDuringAt60TPS(t *testing.T) {
	g := newGame(t)
	var sum time.Duration
	var progress []float64
	scheduler.During(g.node(), sec, func(tick scheduler.Tick) {
		sum, progress = sum+tick.Delta, append(progress, tick.Timer.Progress())
	})
	g.run(70, sec/60)
	check.Equal(t, sum, sec)
	check.Equal(t, []int{len(progress), slices.Index(progress, 1)}, []int{60, 59})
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
