package components

import (
	"time"

	"github.com/ecstimer/ecstimer/internal/engine/timerlist"
)

// Timer is the handle of one timer. Its methods are safe on nil, after it ends,
// after its entity is removed, and from any callback. Do not copy the value.
type Timer timerlist.Timer

func (t *Timer) handle() *timerlist.Timer { return (*timerlist.Timer)(t) }

// Cancel ends the timer. It does not fire again, even in this frame.
func (t *Timer) Cancel() { t.handle().Cancel() }

// Pause stops this timer alone. If it was due, it fires after [Timer.Resume].
func (t *Timer) Pause() { t.handle().Pause() }

// Resume undoes [Timer.Pause]. It does not resume a paused entity.
func (t *Timer) Resume() { t.handle().Resume() }

// SetInterval sets the length of the waits to come, and leaves the current wait
// alone. In the timer's own callback, it also sets the wait that comes after that firing.
func (t *Timer) SetInterval(d time.Duration) { t.handle().SetInterval(d) }

// SetRemaining makes the current wait end d from now. Later waits are as before. In an action, d counts
// from the start of the frame.
func (t *Timer) SetRemaining(d time.Duration) { t.handle().SetRemaining(d) }

// Restart runs the timer from the beginning, even if it has ended. It counts as newly
// scheduled, and cancels any other timer with its key. If it was paused, it stays paused.
func (t *Timer) Restart() { t.handle().Restart() }

// Reset is [Timer.Restart], with d as both the delay and the interval.
// For a timer from scheduler.During, d is its length.
func (t *Timer) Reset(d time.Duration) { t.handle().Reset(d) }

// Active reports whether the timer will fire again, paused or not. It is false in the callback of the
// last firing.
func (t *Timer) Active() bool { return t.handle().Active() }

// Done reports whether the timer ran to its end, and was not cancelled.
func (t *Timer) Done() bool { return t.handle().Done() }

// JustFired is true from a firing until the timers of the next frame run, paused or not. So the
// game's systems see a firing in its own frame, and hooks and actions see it in the next.
// It panics inside systems.Every, which does not run exactly once a frame.
func (t *Timer) JustFired() bool {
	t.handle().MustNotBeInEvery("components.Timer.JustFired")
	return t.handle().JustFired()
}

// Paused reports whether [Timer.Pause] has stopped the timer. For its entity's pause,
// ask scheduler.IsPaused.
func (t *Timer) Paused() bool { return t.handle().Paused() }

// Key returns the timer's key, or "".
func (t *Timer) Key() string { return t.handle().Key() }

// Data returns the text that was passed to the option scheduler.Data, or "".
func (t *Timer) Data() string {
	if effect, ok := t.handle().Effect().(interface{ Data() string }); ok {
		return effect.Data()
	}
	return ""
}

// Count returns the number of intervals completed, missed ones included.
func (t *Timer) Count() int { return t.handle().Count() }

// Interval returns the time between firings. For a timer from scheduler.During,
// it is its length.
func (t *Timer) Interval() time.Duration { return t.handle().State().Interval }

// Elapsed returns how much of the current wait has passed, in the entity's time.
func (t *Timer) Elapsed() time.Duration { return t.handle().Elapsed() }

// Remaining returns how much of the current wait is left, in the entity's time.
// It is 0 once the timer has ended.
func (t *Timer) Remaining() time.Duration { return t.handle().Remaining() }

// Progress returns how far the current wait has come, from 0 to 1. It is 1 once
// the timer is done, and stays where it was if the timer is cancelled.
func (t *Timer) Progress() float64 { return t.handle().Progress() }
