package cocos_test

import (
	"slices"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	"pgregory.net/rapid"

	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler/cocos"
)

// engine states the timer rules of cocos2d-x for one target, as plain counters.
type engine struct {
	timers []*engineTimer
	paused bool
	frame  int
	calls  []call
}

type engineTimer struct {
	step
	sum          time.Duration
	calls        int
	started, off bool
}

func (e *engine) play(steps []step) {
	for _, s := range steps {
		i := slices.IndexFunc(e.timers, func(t *engineTimer) bool { return !t.off && t.Key == s.Key })
		switch {
		case s.Op == "schedule" && i >= 0:
			e.timers[i].Interval = s.Interval
		case s.Op == "schedule":
			e.timers = append(e.timers, &engineTimer{step: s})
		case s.Op == "unschedule" && i >= 0:
			e.timers[i].off = true
		case s.Op == "pause" || s.Op == "resume":
			e.paused = s.Op == "pause"
		case s.Op == "update":
			e.frame++
			for i := 0; i < len(e.timers) && !e.paused; i++ {
				e.turn(e.timers[i], s.Dt)
			}
		}
	}
}

func (e *engine) turn(t *engineTimer, dt time.Duration) {
	if t.off || !t.started {
		t.started = true
		return
	}
	t.sum += dt
	sum := t.sum
	switch delayed := t.calls == 0 && t.Delay > 0; {
	case delayed && sum >= t.Delay:
		t.sum -= t.Delay
	case !delayed && sum >= t.Interval:
		t.sum = 0
	default:
		return
	}
	t.calls++
	t.off = t.Repeat != cocos.RepeatForever && t.calls > t.Repeat
	e.calls = append(e.calls, call{e.frame, "", t.Key, sum})
	if t.calls == t.OnFire.Nth {
		e.play(t.OnFire.Do)
	}
}

func drawSteps(t *rapid.T, ops []string, fewest, most int) []step {
	span := rapid.SampledFrom([]time.Duration{0, 10 * ms, 25 * ms, 40 * ms, 100 * ms})
	return rapid.SliceOfN(rapid.Custom(func(t *rapid.T) step {
		s := step{
			Op: rapid.SampledFrom(ops).Draw(t, "op"), Key: rapid.SampledFrom([]string{"a", "b", "c"}).Draw(t, "key"),
			Interval: span.Draw(t, "interval"), Delay: span.Draw(t, "delay"), Dt: span.Draw(t, "dt"),
			Repeat: rapid.IntRange(-1, 3).Draw(t, "repeat"), Frames: 1,
		}
		if s.Op == "schedule" && fewest > 0 {
			s.OnFire.Nth = rapid.IntRange(1, 3).Draw(t, "nth")
			s.OnFire.Do = drawSteps(t, []string{"schedule", "unschedule"}, 0, 3)
		}
		return s
	}), fewest, most).Draw(t, "steps")
}

// The traces are samples. This tries the rules on scenarios that they lack, such
// as a callback that changes the interval of a timer whose turn is still to come.
func TestAgainstTheRules(t *testing.T) {
	check.Property(t, func(rt *rapid.T) {
		steps := drawSteps(rt, []string{"update", "schedule", "update", "update", "unschedule", "resume", "resume", "pause"}, 30, 80)
		var want engine
		want.play(steps)
		got := player{t: t, world: donburi.NewWorld(), targets: map[string]*donburi.Entry{}}
		got.play(steps)
		if !slices.Equal(got.calls, want.calls) {
			rt.Fatalf("\n got %v\nwant %v", got.calls, want.calls)
		}
	})
}
