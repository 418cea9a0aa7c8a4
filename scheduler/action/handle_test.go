package action_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
	"github.com/ecstimer/ecstimer/scheduler/schedulertest"
)

func TestPausingOneOfTwoTweens(t *testing.T) {
	sim := schedulertest.New(t, 8)
	e := sim.Spawn(size, alpha)
	paused := action.Run(e, action.To(size.Get, 8, sec, nil))
	action.Run(e, action.To(alpha.Get, 8, sec, nil))
	sim.Step(2)
	paused.Pause()
	sim.Step(4)
	check.Is(t, "Paused", paused.Paused(), true)
	check.Is(t, "the paused tween", size.GetValue(e), 2)
	check.Is(t, "the other", alpha.GetValue(e), 6)
	paused.Resume()
	sim.Step(2)
	check.Is(t, "Progress", paused.Progress(), 0.5)
}

func TestSpeedAndSkipMoveAWait(t *testing.T) {
	sim := schedulertest.New(t, 10)
	e := sim.Spawn()
	scheduler.SetTimeScale(e, 0.5)
	h := action.Run(e, action.Sequence(action.Wait(sec), mark(sim, "call"), action.Wait(sec), mark(sim, "call")))
	sim.Step(4)
	check.Is(t, "Elapsed while it sleeps", h.Elapsed(), 200*ms)
	h.SetSpeed(0)
	sim.Step(6)
	h.SetSpeed(4)
	sim.Step(1)
	h.Skip(sec)
	sim.Step(10)
	sim.Expect("call", 12, 14)
	check.Is(t, "Elapsed at the end", h.Elapsed(), 2*sec)
}

func TestSpeedSetInACallCountsFromThatCall(t *testing.T) {
	for _, tps := range []int{60, 1} {
		sim := schedulertest.New(t, tps)
		var h *action.Handle
		var at time.Duration
		h = action.Run(sim.Spawn(), action.Sequence(
			action.Wait(110*ms), action.Call(func(*donburi.Entry) { h.SetSpeed(2) }),
			action.Wait(sec), action.Call(func(*donburi.Entry) { at = sim.Scheduler.Now() }),
		))
		sim.Advance(sec)
		check.Is(t, "Now at the second call", at, 610*ms)
	}
}

func TestAKeyFinishesTypedText(t *testing.T) {
	sim := schedulertest.New(t, 60)
	const line = "Halt! Who goes there?"
	shown := ""
	h := action.Run(sim.Spawn(), action.Sequence(
		action.Tween(2*sec, nil, func(_ *donburi.Entry, p float64) { shown = line[:int(p*float64(len(line)))] }),
		mark(sim, "after"),
	))
	sim.Step(30)
	h.Finish()
	sim.Step(1)
	check.Equal(t, shown, line)
	sim.Expect("after", 31)
}

func TestFinishEndsWhatHasNoEnd(t *testing.T) {
	sim, calls := schedulertest.New(t, 10), 0
	h := action.Run(sim.Spawn(), action.Sequence(
		action.Forever(action.Sequence(action.Wait(250*ms), mark(sim, "round"))),
		action.Until(func(*donburi.Entry) bool { return false }),
		action.Wait(math.MaxInt64), action.Wait(math.MaxInt64),
		action.Repeat(1500, action.Call(func(*donburi.Entry) { calls++ })),
		mark(sim, "end"),
	))
	sim.Step(3)
	check.Is(t, "Progress of an unknown length", h.Progress(), 0)
	h.Finish()
	sim.Step(3)
	sim.Expect("round", 3, 4)
	sim.Expect("end", 5)
	check.Is(t, "calls of the long loop", calls, 1500)
	check.Is(t, "Progress at the end", h.Progress(), 1)
}

func TestOnEnd(t *testing.T) {
	for name, test := range map[string]struct {
		end  func(*donburi.Entry, *action.Handle)
		want string
	}{
		"its end":   {func(*donburi.Entry, *action.Handle) {}, "true in 10"},
		"Finish":    {func(_ *donburi.Entry, h *action.Handle) { h.Finish() }, "true in 3"},
		"Cancel":    {func(_ *donburi.Entry, h *action.Handle) { h.Cancel() }, "false in 3"},
		"CancelAll": {func(e *donburi.Entry, _ *action.Handle) { scheduler.CancelAll(e) }, "false in 3"},
		"replaced":  {func(e *donburi.Entry, _ *action.Handle) { action.RunKeyed(e, "k", action.Action{}) }, "false in 3"},
		"removed":   {func(e *donburi.Entry, h *action.Handle) { h.Pause(); e.Remove() }, "false in 3"},
	} {
		sim := schedulertest.New(t, 10)
		e := sim.Spawn()
		var got []string
		h := action.RunKeyed(e, "k", action.Wait(sec))
		h.OnEnd(func(done bool) { got = append(got, fmt.Sprint(done, " in ", sim.Frame())) })
		sim.Step(2)
		test.end(e, h)
		sim.Step(10)
		h.OnEnd(func(bool) { sim.Mark("late") })
		sim.Step(2)
		check.Is(t, name, got, []string{test.want})
		sim.Expect("late", 13)
	}
}

func TestOnEndCallsComeInTheOrderGiven(t *testing.T) {
	sim := schedulertest.New(t, 10)
	var got []string
	for _, run := range []string{"a", "b"} {
		h := action.Run(sim.Spawn(), action.Wait(sec))
		for i := range 3 {
			h.OnEnd(func(bool) { got = append(got, fmt.Sprint(run, i)) })
		}
	}
	sim.Step(10)
	check.Is(t, "the calls", got, []string{"a0", "a1", "a2", "b0", "b1", "b2"})
}

func TestHandlesOfNothingAreSafe(t *testing.T) {
	for _, h := range []*action.Handle{nil, {}} {
		h.Pause()
		h.SetSpeed(2)
		h.Skip(sec)
		h.Finish()
		h.OnEnd(func(bool) {})
		h.Cancel()
		check.Equal(t, fmt.Sprint(h.Active(), h.Done(), h.Paused(), h.Elapsed(), h.Progress()), "false false false 0s 0")
		h.Resume()
		check.Panics(t, func() { h.SetSpeed(math.NaN()) }, "Handle.SetSpeed", "NaN")
		check.Panics(t, func() { h.Skip(-sec) }, "Handle.Skip", "-1s")
		check.Panics(t, func() { h.OnEnd(nil) }, "Handle.OnEnd", "nil")
	}
}
