package action_test

import (
	"math"
	"testing"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
	"github.com/ecstimer/ecstimer/scheduler/schedulertest"
)

const ms = time.Millisecond

func mark(sim *schedulertest.Sim, name string) action.Action {
	return action.Call(func(*donburi.Entry) { sim.Mark(name) })
}

func trace(d time.Duration, ease func(float64) float64, into *[]float64) action.Action {
	return action.Tween(d, ease, func(_ *donburi.Entry, p float64) { *into = append(*into, p) })
}

func TestLeftoverTimeGoesToTheNextStep(t *testing.T) {
	sim := schedulertest.New(t, 10)
	var progress []float64
	action.Run(sim.Spawn(), action.Sequence(action.Wait(18*ms), trace(100*ms, nil, &progress)))
	check.OK(t, sim.Scheduler.Update(16*ms))
	check.OK(t, sim.Scheduler.Update(16*ms))
	check.Equal(t, progress, []float64{0.14})
}

func TestALoopNeverDrifts(t *testing.T) {
	sim := schedulertest.New(t, 60)
	action.Run(sim.Spawn(), action.Forever(action.Sequence(action.Wait(30*ms), action.Wait(40*ms), mark(sim, "round"))))
	sim.Advance(7 * time.Minute)
	var want []int
	for round := 1; round <= 6000; round++ {
		want = append(want, (round*70*60+999)/1000)
	}
	sim.Expect("round", want...)
}

func TestATweenEndsAtExactlyOne(t *testing.T) {
	sim := schedulertest.New(t, 10)
	var eased, instant []float64
	h := action.Run(sim.Spawn(), action.Parallel(
		trace(250*ms, func(p float64) float64 { return p / 2 }, &eased),
		trace(-1, nil, &instant),
	))
	sim.Step(5)
	check.Equal(t, eased, []float64{0.2, 0.4, 1})
	check.Equal(t, instant, []float64{1})
	check.Equal(t, []bool{h.Active(), h.Done()}, []bool{false, true})
}

func TestParallelEndsWithItsLongestStep(t *testing.T) {
	sim := schedulertest.New(t, 10)
	action.Run(sim.Spawn(), action.Repeat(3, action.Sequence(
		action.Parallel(action.Wait(120*ms), action.Wait(150*ms), action.Parallel(), action.Action{}),
		action.Repeat(0, mark(sim, "never")),
		mark(sim, "round"),
	)))
	sim.Step(10)
	sim.Expect("round", 2, 3, 5)
	sim.Expect("never")
}

func TestUntil(t *testing.T) {
	sim := schedulertest.New(t, 10)
	fourth := action.Until(func(*donburi.Entry) bool { return sim.Frame() >= 4 })
	action.Run(sim.Spawn(), action.Sequence(fourth, mark(sim, "step"), action.Wait(150*ms), fourth, action.Wait(50*ms), mark(sim, "step")))
	sim.Step(10)
	sim.Expect("step", 4, 6)
}

func TestOneActionOnManyEntities(t *testing.T) {
	sim := schedulertest.New(t, 10)
	shared := action.Sequence(action.Wait(200*ms), mark(sim, "end"))
	slow, paused, doomed, cancelled := sim.Spawn(), sim.Spawn(), sim.Spawn(), sim.Spawn()
	var handles []*action.Handle
	for _, e := range []*donburi.Entry{doomed, cancelled, cancelled, cancelled, sim.Spawn(), slow, paused} {
		handles = append(handles, action.Run(e, shared))
	}
	scheduler.SetTimeScale(slow, 0.5)
	scheduler.PauseFor(paused, 500*ms, "stun")
	scheduler.OnUpdate(slow, 0, sim.Record("hook"))
	sim.Step(1)
	doomed.Remove()
	sim.Spawn()
	handles[1].Cancel()
	scheduler.CancelAll(cancelled)
	for _, h := range handles[:4] {
		check.Equal(t, []bool{h.Active(), h.Done()}, []bool{false, false})
	}
	sim.Step(9)
	sim.Expect("end", 2, 4, 7)
	check.Equal(t, len(sim.Frames("hook")), 10)
}

func TestAKeyReplaces(t *testing.T) {
	sim := schedulertest.New(t, 10)
	e := sim.Spawn()
	action.RunKeyed(e, "k", mark(sim, "old"))
	action.RunKeyed(sim.Spawn(), "k", mark(sim, "other"))
	h := action.RunKeyed(e, "k", action.Call(func(e *donburi.Entry) { action.RunKeyed(e, "k", mark(sim, "rearmed")) }))
	check.Equal(t, action.Find(e, "k") == h, true)
	sim.Step(3)
	sim.Expect("old")
	sim.Expect("other", 1)
	sim.Expect("rearmed", 2)
	check.Equal(t, action.Find(e, "k") == nil, true)
}

func TestACallThatStopsItsAction(t *testing.T) {
	for name, test := range map[string]struct {
		stop func(*donburi.Entry)
		want []int
	}{
		"remove": {(*donburi.Entry).Remove, nil},
		"cancel": {scheduler.CancelAll, nil},
		"pause":  {func(e *donburi.Entry) { scheduler.PauseFor(e, 300*ms, "stun") }, []int{4, 5}},
	} {
		t.Run(name, func(t *testing.T) {
			sim := schedulertest.New(t, 10)
			rest := action.Sequence(mark(sim, "rest"), action.Wait(200*ms), mark(sim, "rest"))
			action.Run(sim.Spawn(), action.Parallel(action.Call(test.stop), rest))
			sim.Step(10)
			sim.Expect("rest", test.want...)
		})
	}
}

func TestNoLoopHangsAFrame(t *testing.T) {
	calls := 0
	count := action.Call(func(*donburi.Entry) { calls++ })
	for name, test := range map[string]struct {
		loop action.Action
		want int
	}{
		"no time":     {action.Forever(count), 2},
		"empty":       {action.Forever(action.Forever(action.Sequence())), 0},
		"tiny":        {action.Forever(action.Sequence(action.Wait(1), count)), 2000},
		"catching up": {action.Repeat(1500, count), 1500},
		"nested":      {action.Repeat(math.MaxInt, action.Repeat(900, action.Repeat(900, count))), 2000},
	} {
		t.Run(name, func(t *testing.T) {
			sim := schedulertest.New(t, 1)
			calls = 0
			action.Run(sim.Spawn(), test.loop)
			sim.Step(2)
			check.Equal(t, calls, test.want)
		})
	}
}

func TestEasings(t *testing.T) {
	for name, test := range map[string]struct {
		ease func(float64) float64
		want [5]float64
	}{
		"Linear":    {action.Linear, [5]float64{0, 0.25, 0.5, 0.75, 1}},
		"InQuad":    {action.InQuad, [5]float64{0, 0.0625, 0.25, 0.5625, 1}},
		"OutQuad":   {action.OutQuad, [5]float64{0, 0.4375, 0.75, 0.9375, 1}},
		"InOutQuad": {action.InOutQuad, [5]float64{0, 0.125, 0.5, 0.875, 1}},
		"OutBack":   {action.OutBack, [5]float64{0, 0.8174, 1.0877, 1.0641, 1}},
	} {
		for i, want := range test.want {
			if got := test.ease(float64(i) / 4); math.Abs(got-want) > 1e-4 {
				t.Errorf("%s(%d/4) = %v, want %v", name, i, got, want)
			}
		}
	}
}

func TestBadInput(t *testing.T) {
	check.Panics(t, func() { action.Call(nil) }, "action.Call", "nil")
	check.Panics(t, func() { action.Tween(ms, nil, nil) }, "action.Tween", "nil")
	check.Panics(t, func() { action.Until(nil) }, "action.Until", "nil")
	check.Panics(t, func() { action.Repeat(-2, action.Action{}) }, "action.Repeat", "-2")
	check.Panics(t, func() { action.Run(nil, action.Action{}) }, "action.Run", "nil")

	e := schedulertest.New(t, 10).Spawn()
	e.Remove()
	for _, h := range []*action.Handle{action.Run(e, action.Wait(ms)), action.Find(e, "k")} {
		check.Equal(t, []bool{h.Active(), h.Done()}, []bool{false, false})
		h.Cancel()
	}
}
