package timerlist

import (
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine/frame"
	"github.com/ecstimer/ecstimer/internal/engine/rate"
	"github.com/ecstimer/ecstimer/internal/timing/clock"
)

// Builtin is the [Effect] of one of the library's own timers, such as a lifetime.
type Builtin interface {
	Effect
	Job() Job
	// Began is called whenever t starts, restarts, is loaded or is amended on e.
	Began(e *donburi.Entry, t *Timer)
	// Cancelled is called when the game has cancelled the timer on e, but not when it has renewed the timer.
	Cancelled(e *donburi.Entry)
	// CallsGame reports whether Fire begins with a callback of the game's.
	CallsGame() bool
}

// Job says what a built-in timer is for. An entity runs one timer for each job.
type Job struct {
	Kind      JobKind
	Reason    string                 // of PauseFor and ScaleFor
	Component donburi.IComponentType // of AddFor
}

// JobKind names the call that starts a built-in timer.
type JobKind uint8

// The kinds of job.
const (
	NoJob JobKind = iota
	RemoveAfter
	AddFor
	PauseFor
	ScaleFor
)

// Timed returns what a job of kind k does to its entity's rate, if anything.
func (k JobKind) Timed() (kind rate.ReasonKind, ok bool) {
	if k == ScaleFor {
		return rate.Scales, true
	}
	return rate.Pauses, k == PauseFor
}

// Job returns the job of a built-in timer, and the zero Job for any other.
func (t *Timer) Job() Job {
	if !t.has(builtin) {
		return Job{}
	}
	return t.effect.(Builtin).Job()
}

// EndsIn returns the length of a timer of t's job that, if it were started now, would end with t.
func (t *Timer) EndsIn() time.Duration {
	left := clock.Wait(t.state.Wait).Sub(t.state.Passed(t.now()))
	return left.Sub(t.ahead()).Left()
}

// Amend gives the running built-in timer t another key, and another effect of the same job.
func (t *Timer) Amend(key string, effect Builtin) {
	l := t.list
	if key != t.key {
		l.freeKey(key)
		l.unindex(t)
		t.key = key
		l.addToIndex(t)
	}
	t.effect = effect
	effect.Began(l.entry, t)
}

// timedReasonAhead is [Timer.ahead] for a timed pause or scale, which counts from
// the start of the first frame that it affects. For the root's scale that is never
// the running frame.
func (t *Timer) timedReasonAhead() clock.Time {
	ls, e := t.list.lists, t.list.entry
	if f := ls.frame; f.Running && !f.Advanced && f.Scope == frame.WithTimers &&
		t.Job().Kind == ScaleFor && ls.rates.IsRoot(e) && !ls.rates.HasUntimedPause(e) {
		return f.Dt
	}
	return clock.Time{}
}

// hasItsReason is false for a timed pause or scale whose private component the game has removed.
func (t *Timer) hasItsReason() bool {
	if !t.has(timedReason) {
		return true
	}
	job := t.Job()
	kind, _ := job.Kind.Timed()
	return t.list.lists.rates.HasTimed(t.list.entry, kind, job.Reason, t)
}

func (t *Timer) endTimedReason() {
	if l := t.list; t.has(timedReason) && l.entityAlive() {
		job := t.Job()
		kind, _ := job.Kind.Timed()
		l.lists.rates.EndTimed(l.entry, kind, job.Reason, t)
	}
}

// Instant implements rate.Timer.
func (t *Timer) Instant() bool { return t.state.Wait == 0 }

// Owner implements rate.Timer.
func (t *Timer) Owner() donburi.Entity { return t.list.entity }
