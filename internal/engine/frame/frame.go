// Package frame holds what is known of the running or the latest frame: its
// number, its length at each scale, and its errors.
package frame

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/state/digest"
	"github.com/ecstimer/ecstimer/internal/state/snapshot"
	"github.com/ecstimer/ecstimer/internal/timing/clock"
)

// Scope says how much of a frame a system runs.
type Scope uint8

const (
	// WithTimers advances the clocks, and fires the timers.
	WithTimers Scope = iota
	// HooksOnly leaves the clocks alone.
	HooksOnly
)

// Frame is the running or the latest frame of a world.
type Frame struct {
	recorded

	// Interval is that of the systems.Every whose system is running, or 0. It belongs to
	// the call stack, so a checkpoint does not hold it.
	Interval time.Duration `state:"kept"`
}

// recorded is the part of a Frame that a checkpoint holds.
type recorded struct {
	Number   uint64 // from 1; it rises after the hooks, so that hooks see the firings of the frame before
	Scope    Scope
	Running  bool
	Advanced bool       // the clocks stand at the frame's end
	Finished bool       // no panic has cut the frame short
	Dt       clock.Time // unscaled

	// Counts counts the frames of each scope. It decides which Deltas get the odd
	// nanosecond, so a save of the root holds it.
	Counts [2]uint32
	// ExactDt, if it is not zero, is the next frame's length whatever dt it is
	// given. It lets FastForward take steps that would be read as 1/n s.
	ExactDt clock.Time
	// FastForward is set while Scheduler.FastForward runs.
	FastForward bool

	// BadScales is the error about the scales that were bad in this frame, or nil.
	BadScales error

	latest   share `state:"cache"` // the one that was asked for last
	failures []error
}

// share is a frame's length at one scale.
type share struct {
	scale  float64
	length clock.Time
	delta  time.Duration
}

// New returns the state before a world's first frame.
func New() Frame { return Frame{recorded: recorded{Number: 1}} }

// MustNotBeInEvery panics, naming call, inside the system of a systems.Every.
func (f *Frame) MustNotBeInEvery(call string) {
	if f.Interval > 0 {
		panic(call + ": called inside systems.Every, which would miss some firings and repeat others; read firings in a system of its own")
	}
}

// Check returns an error, naming call, if a frame of dt cannot begin now.
func (f *Frame) Check(call string, dt time.Duration) error {
	switch {
	case f.Running:
		return fmt.Errorf("%s: called from a callback, while a frame is running", call)
	case f.Interval > 0:
		return fmt.Errorf("%s: called inside systems.Every, which runs on this world's frames; call it once a frame, before Every", call)
	case dt < 0:
		return fmt.Errorf("%s: dt %v is negative", call, dt)
	}
	return nil
}

// Begin starts a frame that Check has allowed.
func (f *Frame) Begin(dt time.Duration, scope Scope) {
	f.Counts[scope]++
	f.Scope = scope
	f.Running = true
	f.Advanced, f.Finished = false, false
	f.BadScales, f.failures = nil, nil
	f.SetDt(cmp.Or(f.ExactDt, clock.Frame(dt)))
	f.ExactDt = clock.Time{}
}

// SetDt sets the frame's length.
func (f *Frame) SetDt(dt clock.Time) { f.Dt, f.latest = dt, share{} }

// Fail records an error for the frame to return.
func (f *Frame) Fail(err error) { f.failures = append(f.failures, err) }

// Err returns the frame's errors.
func (f *Frame) Err() error { return errors.Join(f.BadScales, errors.Join(f.failures...)) }

// Length returns the exact length of the frame at scale.
func (f *Frame) Length(scale float64) clock.Time {
	if f.latest.scale != scale {
		f.measure(scale)
	}
	return f.latest.length
}

// Delta is Length in whole nanoseconds.
func (f *Frame) Delta(scale float64) time.Duration {
	if f.latest.scale != scale {
		f.measure(scale)
	}
	return f.latest.delta
}

func (f *Frame) measure(scale float64) {
	length := f.Dt.Scale(scale)
	// Carry what all earlier frames would have left had they been like this one.
	// That needs no state for each entity, and the deltas of like frames add up.
	carry := clock.Carry((f.Counts[f.Scope] - 1) * length.Frac())
	f.latest = share{scale, length, carry.Take(length)}
}

// Capture records f in log.
func (f *Frame) Capture(log *snapshot.Log) { snapshot.Value(log, &f.recorded) }

// Describe writes what later frames and Delta depend on.
func (f *Frame) Describe(w *digest.Writer) {
	w.Begin(donburi.Null, "frame")
	w.Uint("Count", uint64(f.Counts[WithTimers]))
	w.Uint("HookCount", uint64(f.Counts[HooksOnly]))
	w.Time("Dt", f.Dt)
	w.Bool("Advanced", f.Advanced)
}
