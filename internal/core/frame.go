package core

import (
	"errors"
	"fmt"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/clock"
)

// Scope says how much of a frame a caller runs.
type Scope uint8

const (
	// WithTimers advances the clocks, and so begins a new frame for JustFired.
	WithTimers Scope = iota
	// HooksOnly leaves the timers alone.
	HooksOnly
)

// frame is the state of this or the latest frame.
type frame struct {
	number     uint64 // counts the frames WithTimers
	beats      [2]uint32
	scope      Scope
	running    bool
	advanced   bool // the clocks stand at the frame's end
	dt         clock.Time
	rootScale  float64 // as the frame began
	share      share   // the latest that was asked for
	errs       []error
	scaleError error
}

// share is a frame's length at one scale.
type share struct {
	scale float64
	step  clock.Time
	delta time.Duration
}

// Begin starts a frame. Unless it returns an error, the caller defers [World.End].
func (w *World) Begin(call string, dt time.Duration, scope Scope) error {
	f := &w.frame
	switch {
	case f.running:
		return fmt.Errorf("%s: called from a callback, while a frame is running", call)
	case dt < 0:
		return fmt.Errorf("%s: dt %v is negative", call, dt)
	}
	w.tidy()
	if scope == WithTimers {
		f.number++
		w.dropFinished()
	}
	f.beats[scope]++
	f.rootScale = w.rootScale()
	f.scope, f.running, f.advanced = scope, true, false
	f.dt, f.share, f.errs = clock.Frame(dt), share{}, nil
	f.scaleError = w.checkScales()
	return nil
}

// End finishes a frame, also one that a panic cut short.
func (w *World) End() {
	w.queue.abandon()
	w.tidy()
	w.frame.running = false
}

// tidy makes the world's components say what the getters already do.
func (w *World) tidy() {
	w.dropHolds()
	w.Flush()
	w.tree.prune()
}

// Fail records an error for the frame to return.
func (w *World) Fail(err error) { w.frame.errs = append(w.frame.errs, err) }

// Err returns the frame's errors.
func (w *World) Err() error {
	return errors.Join(w.frame.scaleError, errors.Join(w.frame.errs...))
}

// Frame returns a number that rises by one with each frame that runs timers.
func (w *World) Frame() uint64 { return w.frame.number }

func (w *World) dropFinished() {
	for _, t := range w.finished {
		if t.state == done {
			t.set.unlink(t)
		}
	}
	clear(w.finished)
	w.finished = w.finished[:0]
}

// at returns the frame's length at scale.
func (f *frame) at(scale float64) *share {
	if f.share.scale != scale {
		f.share = f.measure(scale)
	}
	return &f.share
}

func (f *frame) measure(scale float64) share {
	step := f.dt.Scale(scale)
	// Carry what all earlier frames would have left had they been like this one.
	// That needs no state for each entity, and the deltas of like frames add up.
	carry := clock.Carry((f.beats[f.scope] - 1) * step.Frac())
	return share{scale, step, carry.Take(step)}
}

// Step returns the exact length of this frame at scale.
func (w *World) Step(scale float64) clock.Time { return w.frame.at(scale).step }

// DeltaAt is Step in whole nanoseconds.
func (w *World) DeltaAt(scale float64) time.Duration { return w.frame.at(scale).delta }

// Delta returns e's share of this or the latest frame, or 0 while it is paused.
// An entity that is newer than the advance gets what its rate would have given it.
func (w *World) Delta(e *donburi.Entry) time.Duration {
	rate := w.RateOf(e)
	if !rate.Paused && w.frame.advanced && w.born.Get(e.Entity()) != uint32(w.frame.number) {
		rate = w.LatestRate(e.Entity())
	}
	if rate.Paused {
		return 0
	}
	return w.DeltaAt(rate.Scale)
}
