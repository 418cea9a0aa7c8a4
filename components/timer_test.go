package components_test

import (
	"math"
	"testing"
	"time"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/testing/check"
)

type status struct {
	Active, Done, JustFired, Paused bool
	Count                           int
	Elapsed, Remaining              time.Duration
	Progress                        float64
}

func statusOf(t *components.Timer) status {
	return status{t.Active(), t.Done(), t.JustFired(), t.Paused(), t.Count(), t.Elapsed(), t.Remaining(), t.Progress()}
}

func TestNilAndZeroTimersAreSafe(t *testing.T) {
	for _, timer := range []*components.Timer{nil, {}} {
		timer.Cancel()
		timer.Pause()
		timer.Resume()
		timer.SetInterval(ms)
		timer.SetRemaining(ms)
		timer.Restart()
		timer.Reset(ms)
		check.Equal(t, statusOf(timer), status{})
		check.Equal(t, timer.Key(), "")
		check.Equal(t, timer.Interval(), 0)
	}
}

func TestStatusThroughALife(t *testing.T) {
	r := newRig(t)
	timer := r.add(components.TimerSpec{Delay: 400 * ms, Interval: 200 * ms, Repeat: 1})
	r.step(1)
	check.Equal(t, statusOf(timer), status{Active: true, Elapsed: 100 * ms, Remaining: 300 * ms, Progress: 0.25})
	r.step(3)
	check.Equal(t, statusOf(timer), status{Active: true, JustFired: true, Count: 1, Remaining: 200 * ms})
	r.run(1, 250*ms)
	check.Equal(t, statusOf(timer), status{Done: true, JustFired: true, Count: 2, Elapsed: 200 * ms, Progress: 1})
	r.step(1)
	timer.Cancel()
	check.Equal(t, statusOf(timer), status{Done: true, Count: 2, Elapsed: 200 * ms, Progress: 1})
}

func TestACancelledTimerStaysWhereItWas(t *testing.T) {
	r := newRig(t)
	timer := r.every(400 * ms)
	r.step(1)
	timer.Cancel()
	r.step(10)
	check.Equal(t, statusOf(timer), status{Elapsed: 100 * ms, Progress: 0.25})
	check.Equal(t, r.calls, nil)
}

func TestPausedRepeating(t *testing.T) {
	r := newRig(t)
	timer := r.every(200 * ms)
	r.step(3)
	timer.Pause()
	timer.Pause()
	r.step(10)
	check.Equal(t, statusOf(timer), status{Active: true, Paused: true, Count: 1, Elapsed: 100 * ms, Remaining: 100 * ms, Progress: 0.5})
	timer.Resume()
	r.step(3)
	check.Equal(t, r.calls, []int{2, 14, 16})
}

func TestJustFiredEndsWithTheFramePausedOrNot(t *testing.T) {
	r := newRig(t)
	timer := r.every(100 * ms)
	r.step(1)
	r.e.AddComponent(components.Paused)
	timer.Pause()
	check.Equal(t, timer.JustFired(), true)
	r.step(1)
	check.Equal(t, timer.JustFired(), false)
}

func TestSetIntervalAppliesFromTheNextPeriod(t *testing.T) {
	r := newRig(t)
	timer := r.every(300 * ms)
	r.step(4)
	timer.SetInterval(100 * ms)
	check.Equal(t, timer.Interval(), 100*ms)
	r.step(4)
	check.Equal(t, r.calls, []int{3, 6, 7, 8})
}

func TestSetIntervalInTheCallbackSetsTheWaitThatFollows(t *testing.T) {
	r := newRig(t)
	r.add(components.TimerSpec{Delay: 100 * ms, Interval: 100 * ms, Repeat: 3, Func: func(tick components.Tick) {
		r.record(tick)
		tick.Timer.SetInterval(2 * tick.Timer.Interval())
	}})
	r.step(20)
	check.Equal(t, r.calls, []int{1, 3, 7, 15})
}

func TestSetRemainingChangesOnlyTheCurrentPeriod(t *testing.T) {
	r := newRig(t)
	timer := r.every(500 * ms)
	r.step(1)
	timer.SetRemaining(100 * ms)
	check.Equal(t, timer.Progress(), 0.5)
	r.step(7)
	check.Equal(t, r.calls, []int{2, 7})
	check.Equal(t, r.ticks[0].Delta, 200*ms)
}

func TestExtendingByRemainingIsExactAt60TPS(t *testing.T) {
	for at := range 6 {
		r := newRig(t)
		timer := r.add(components.TimerSpec{Delay: time.Second})
		r.run(at, time.Second/60)
		timer.SetRemaining(timer.Remaining() + time.Second)
		r.run(130, time.Second/60)
		check.Equal(t, r.calls, []int{120})
	}
}

func TestSetRemainingZeroInTheCallbackWaitsForTheNextFrame(t *testing.T) {
	r := newRig(t)
	r.add(components.TimerSpec{Delay: components.NoWait, Interval: time.Hour, Repeat: 2, Func: func(tick components.Tick) {
		r.record(tick)
		tick.Timer.SetRemaining(0)
	}})
	r.step(5)
	check.Equal(t, r.calls, []int{1, 2, 3})
}

func TestRestart(t *testing.T) {
	r := newRig(t)
	timer := r.add(components.TimerSpec{Key: "k", Delay: 200 * ms})
	r.step(1)
	timer.Restart()
	r.step(4)
	rival := r.add(components.TimerSpec{Key: "k", Delay: 100 * ms})
	timer.Restart()
	check.Equal(t, statusOf(timer), status{Active: true, Remaining: 200 * ms})
	check.Equal(t, rival.Active(), false)
	r.step(4)
	check.Equal(t, r.calls, []int{3, 7})
}

func TestRestartInTheLastCall(t *testing.T) {
	r := newRig(t)
	r.add(components.TimerSpec{Key: "k", Delay: 200 * ms, Func: func(tick components.Tick) {
		r.record(tick)
		tick.Timer.Restart()
	}})
	r.step(7)
	check.Equal(t, r.calls, []int{2, 4, 6})
}

func TestReset(t *testing.T) {
	r := newRig(t)
	timer := r.add(components.TimerSpec{Delay: time.Hour, Interval: time.Hour, Repeat: 1})
	timer.Cancel()
	timer.Reset(300 * ms)
	r.step(10)
	check.Equal(t, r.calls, []int{3, 6})
}

func TestNever(t *testing.T) {
	r := newRig(t)
	r.step(1)
	timers := []*components.Timer{r.every(math.MaxInt64), r.every(ms)}
	timers[1].SetRemaining(math.MaxInt64)
	r.run(5, math.MaxInt64)
	check.Equal(t, r.calls, nil)
	for _, timer := range timers {
		check.Equal(t, statusOf(timer), status{Active: true, Elapsed: math.MaxInt64, Remaining: math.MaxInt64})
	}
	timers[0].SetRemaining(100 * ms)
	r.step(1)
	check.Equal(t, r.calls, []int{7})
}
