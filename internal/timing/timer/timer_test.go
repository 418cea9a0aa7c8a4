package timer_test

import (
	"reflect"
	"testing"
	"time"

	"github.com/ecstimer/ecstimer/internal/timing/clock"
	"github.com/ecstimer/ecstimer/internal/timing/timer"
)

const ms = time.Millisecond

func at(d time.Duration) clock.Time { return clock.Join(d, 0) }

type call struct {
	Frame  int
	Delta  time.Duration
	Missed int64
}

// play runs a timer from time 0 through frames of the given lengths.
func play(spec timer.Spec, frames ...time.Duration) (s timer.State, calls []call) {
	s = timer.New(spec)
	s.Begin(at(0))
	var now clock.Time
	for i, step := range frames {
		now = now.Add(at(step))
		for again := true; again && s.Ticking() && !now.Before(s.Deadline()); {
			c, made := s.Fire(timer.Frame{Now: now, Gain: step})
			if again = s.CatchesUp() || !made && s.UnderWay(); made {
				calls = append(calls, call{i + 1, c.Delta, c.Missed})
			}
		}
	}
	return s, calls
}

func TestTheRules(t *testing.T) {
	every := func(policy timer.Policy) timer.Spec {
		return timer.Spec{Delay: 100 * ms, Interval: 100 * ms, Repeat: timer.Forever, Policy: policy}
	}
	tenths := []time.Duration{100 * ms, 100 * ms, 100 * ms, 100 * ms, 100 * ms, 100 * ms}
	long := []time.Duration{350 * ms, 50 * ms}
	for name, test := range map[string]struct {
		spec   timer.Spec
		frames []time.Duration
		want   []call
		status timer.Status
	}{
		"delay and repeat": {timer.Spec{Delay: 250 * ms, Interval: 150 * ms, Repeat: 1}, tenths, []call{{3, 250 * ms, 0}, {4, 150 * ms, 0}}, timer.Done},
		"CatchUp":          {every(timer.CatchUp), long, []call{{1, 100 * ms, 0}, {1, 100 * ms, 0}, {1, 100 * ms, 0}, {2, 100 * ms, 0}}, timer.Running},
		"Skip":             {every(timer.Skip), long, []call{{1, 300 * ms, 2}, {2, 100 * ms, 0}}, timer.Running},
		"Skip to its end":  {timer.Spec{Delay: 100 * ms, Interval: 100 * ms, Repeat: 2, Policy: timer.Skip}, []time.Duration{time.Second}, []call{{1, 300 * ms, 2}}, timer.Done},
		"Drop":             {every(timer.Drop), long, []call{{1, 350 * ms, 0}}, timer.Running},
		"each frame":       {timer.Spec{Repeat: timer.Forever}, long, []call{{1, 350 * ms, 0}, {2, 50 * ms, 0}}, timer.Running},
		"never":            {timer.Spec{Delay: clock.Never}, []time.Duration{clock.Never, clock.Never}, nil, timer.Running},
		"during":           {timer.Spec{Kind: timer.During, Delay: 150 * ms, Interval: 200 * ms}, tenths, []call{{2, 50 * ms, 0}, {3, 100 * ms, 0}, {4, 50 * ms, 0}}, timer.Done},
		"cocos":            {timer.Spec{Kind: timer.Cocos, Interval: 150 * ms, Repeat: timer.Forever}, tenths, []call{{3, 200 * ms, 0}, {5, 200 * ms, 0}}, timer.Running},
		"cocos delay":      {timer.Spec{Kind: timer.Cocos, Delay: 150 * ms, Interval: 150 * ms, Repeat: 1}, tenths, []call{{3, 200 * ms, 0}, {4, 150 * ms, 0}}, timer.Done},
	} {
		if s, got := play(test.spec, test.frames...); !reflect.DeepEqual(got, test.want) || s.Status != test.status {
			t.Errorf("%s: calls %v and status %d, want %v and %d", name, got, s.Status, test.want, test.status)
		}
	}
}

func TestAPausedOrCancelledTimerStandsStill(t *testing.T) {
	s, _ := play(timer.Spec{Delay: time.Second})
	s.Pause(at(300 * ms))
	s.Resume(at(time.Hour))
	if got := s.Left(at(time.Hour + 200*ms)); got != 500*ms {
		t.Errorf("%v left after the pause, want 500ms", got)
	}
	s.Cancel(at(time.Hour + 450*ms))
	if got := s.Progress(at(2 * time.Hour)); got != 0.75 {
		t.Errorf("progress %v after the cancel, want 0.75", got)
	}
}

func TestATimerThatStartsAheadReportsItsStart(t *testing.T) {
	s := timer.New(timer.Spec{Delay: time.Second})
	s.Begin(at(10 * ms))
	if left, elapsed := s.Left(at(0)), s.Elapsed(at(0)); left != time.Second || elapsed != 0 {
		t.Errorf("%v left and %v elapsed, want 1s and 0", left, elapsed)
	}
	s.SetRemaining(at(0), 50*ms)
	if s.End() != at(60*ms) {
		t.Errorf("it ends at %v, want 60ms", s.End().Floor())
	}
}

func TestACopyGoesItsOwnWay(t *testing.T) {
	s, _ := play(timer.Spec{Delay: 100 * ms, Interval: 100 * ms, Repeat: 5}, 250*ms)
	copied := s
	s.Fire(timer.Frame{Now: at(300 * ms)})
	if copied.Count != 2 || s.Count != 3 {
		t.Errorf("the copy has count %d and the original %d, want 2 and 3", copied.Count, s.Count)
	}
	if copied.Fire(timer.Frame{Now: at(300 * ms)}); copied != s {
		t.Errorf("the same frame made %+v of the copy, and %+v of the original", copied, s)
	}
}
