package components_test

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/testing/check"
)

type reading struct {
	Elapsed time.Duration
	Running bool
}

func readingOf(s components.Stopwatch) reading { return reading{s.Elapsed(), s.Running()} }

func TestStopwatchThroughALife(t *testing.T) {
	r := newRig(t)
	var s components.Stopwatch
	s.Resume()
	check.Equal(t, readingOf(s), reading{})
	r.step(7)
	s.Start(r.e)
	r.step(2)
	s.Stop()
	r.step(5)
	check.Equal(t, readingOf(s), reading{200 * ms, false})
	s.Resume()
	r.e.AddComponent(components.TimeScale)
	components.TimeScale.SetValue(r.e, 0.5)
	r.step(2)
	check.Equal(t, readingOf(s), reading{300 * ms, true})

	r.e.Remove()
	heir := r.w.Entry(r.w.Create(components.Timers))
	new(components.Stopwatch).Start(heir)
	s.Resume()
	r.step(5)
	s.Attach(heir)
	r.step(5)
	check.Equal(t, readingOf(s), reading{300 * ms, false})
	check.Panics(t, func() { s.Start(nil) }, "Stopwatch.Start", "nil")
}

func TestStopwatchJSON(t *testing.T) {
	old, next := newRig(t), newRig(t)
	var s components.Stopwatch
	s.Start(old.e)
	old.run(20, time.Second/60)
	running := viaJSON(t, s)
	s.Stop()
	stopped := viaJSON(t, s)
	next.step(10)
	running.Attach(next.e)
	stopped.Attach(next.e)
	next.run(40, time.Second/60)
	check.Equal(t, readingOf(running), reading{time.Second, true})
	check.Equal(t, readingOf(stopped), reading{time.Second / 3, false})
	stopped.Resume()
	next.run(40, time.Second/60)
	check.Equal(t, readingOf(stopped), reading{time.Second, true})
	check.Fails(t, json.Unmarshal([]byte(`{"Elapsed":-5}`), &s), "Stopwatch", "-5ns")
}

func TestOnlyAStartedStopwatchResumes(t *testing.T) {
	r := newRig(t)
	var fresh, stoppedAtZero components.Stopwatch
	stoppedAtZero.Start(r.e)
	stoppedAtZero.Stop()
	for i, s := range []components.Stopwatch{fresh, viaJSON(t, fresh), stoppedAtZero, viaJSON(t, stoppedAtZero)} {
		s.Attach(r.e)
		s.Resume()
		check.Is(t, fmt.Sprint("stopwatch ", i, " runs"), s.Running(), i >= 2)
	}
}
