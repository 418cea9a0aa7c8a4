package timerlist

import (
	"cmp"
	"math"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine/due"
	"github.com/ecstimer/ecstimer/internal/engine/rate"
	"github.com/ecstimer/ecstimer/internal/state/snapshot"
	"github.com/ecstimer/ecstimer/internal/storage/store"
	"github.com/ecstimer/ecstimer/internal/timing/clock"
	"github.com/ecstimer/ecstimer/internal/timing/timer"
)

// Effect is what a timer does when it fires.
type Effect interface{ Fire(Call) }

// Call describes one call of a timer.
type Call struct {
	Entry         *donburi.Entry
	Timer         *Timer
	Delta         time.Duration
	Count, Missed int
}

// Our flags in timer.State.
const (
	builtin       = timer.FirstFreeFlag << iota // its effect is a Builtin
	timedReason                                 // it is a PauseFor or a ScaleFor
	inFiringOrder                               // it has an entry in the running frame's firing order
)

// Timer is the handle of one timer: its state, and its place among an entity's
// timers. The methods that package components offers are safe on nil.
type Timer struct {
	state      timer.State
	list       *List      `save:"shared"`
	ticket     due.Ticket `save:"cache"`        // its place in a clock's queue, or 0
	firedIn    uint32     `save:"as JustFired"` // the frameMark of its latest call, or 0
	rank       int64      // its place in the order of scheduling
	effect     Effect     // may be nil
	prev, next *Timer     `save:"cache"` // prev is nil once it is off its list
	key        string

	endedIn snapshot.Era `state:"cache"` // when it last left its list
}

func (t *Timer) has(flag timer.Flags) bool { return t.state.Flags&flag != 0 }

func (t *Timer) reader() *rate.Reader {
	if t.OnParentTime() {
		return &t.list.extra.parentTime
	}
	return &t.list.reader
}

// now returns the time on t's clock. A list from frames that a checkpoint has undone
// may have lost that clock.
func (t *Timer) now() clock.Time {
	if t.OnParentTime() && t.list.extra == nil {
		return clock.Time{}
	}
	return t.reader().Now()
}

// begin runs t, which is off its list, from its beginning as the latest timer scheduled.
func (t *Timer) begin() {
	t.connectParentTime()
	t.state.Begin(t.now().Add(t.ahead()))
	t.rank = t.list.lists.Ranks.Take(1, t.list.lists.HighestRank)
	t.enter()
	t.joinRunningFrame()
}

// ahead returns how far ahead of its clock t starts, if it starts now.
func (t *Timer) ahead() clock.Time {
	switch {
	case t.state.Kind == timer.Cocos:
		return clock.Time{}
	case t.has(timedReason):
		return t.timedReasonAhead()
	default:
		return t.list.lists.clocks.AheadOn(t.list.entry, t.OnParentTime())
	}
}

// enter puts the new or restarted timer t on its list.
func (t *Timer) enter() {
	t.list.insert(t)
	if t.has(builtin) {
		t.effect.(Builtin).Began(t.list.entry, t)
	}
}

// Cancel ends the running timer t with no further firing, and ends what t gave its entity.
func (t *Timer) Cancel() {
	if t == nil || t.state.Status != timer.Running {
		return
	}
	t.Discard()
	if t.has(builtin) && t.list.Alive() {
		t.effect.(Builtin).Cancelled(store.Repair(t.list.entry, t.list.entity))
	}
}

// Discard takes t off its list, whether it is running or has just finished. Unlike Cancel, it leaves the component of an AddFor.
func (t *Timer) Discard() {
	if t == nil || t.prev == nil {
		return
	}
	t.withdraw()
	if t.state.Status == timer.Running {
		t.state.Cancel(t.now())
		t.endTimedReason()
	}
	t.list.unlink(t)
}

// Pause stops t alone.
func (t *Timer) Pause() {
	if t.Active() {
		t.dequeue()
		t.state.Pause(t.now())
	}
}

// Resume undoes Pause.
func (t *Timer) Resume() {
	if t.Paused() && t.changeable() {
		t.state.Resume(t.now())
		t.enqueue()
	}
}

// SetInterval sets the length of the waits to come. In t's own call, the wait
// that comes after the firing is one of them.
func (t *Timer) SetInterval(d time.Duration) {
	if !t.changeable() {
		return
	}
	t.state.Interval = max(d, 0)
	if t.list.lists.isCurrent(t) && t.state.Kind != timer.During {
		t.SetIntervalNow(d)
	}
}

// SetIntervalNow is SetInterval that reaches the current wait too, unless that is the delay.
func (t *Timer) SetIntervalNow(d time.Duration) {
	if !t.state.SetIntervalNow(d) {
		return
	}
	t.dequeue()
	t.enqueue()
	t.joinRunningFrame()
}

// SetRemaining makes the current wait end d from now.
func (t *Timer) SetRemaining(d time.Duration) {
	if t.Active() {
		t.withdraw()
		t.state.SetRemaining(t.now(), d)
		t.enqueue()
	}
}

// OnParentTime reports whether t counts on its entity's rate.Clocks.ParentTime.
func (t *Timer) OnParentTime() bool { return t.has(timer.ParentTime) }

// UseParentTime has the running timer t count what is left of its wait on the parent's time.
func (t *Timer) UseParentTime() {
	t.dequeue()
	passed, ahead := t.state.Passed(t.now()), t.ahead()
	t.state.Flags |= timer.ParentTime
	t.connectParentTime()
	if t.state.Ticking() {
		passed = passed.Add(ahead).Sub(t.ahead())
	}
	t.state.SetPassed(t.now(), passed)
	t.enqueue()
}

// Restart runs t from its beginning, if its entity still has its list.
func (t *Timer) Restart() {
	if t.changeable() && t.list.Alive() {
		t.withdraw()
		t.list.unlink(t)
		t.begin()
	}
}

// Reset is Restart with d as the timer's length.
func (t *Timer) Reset(d time.Duration) {
	if t.changeable() {
		t.state.Reset(d)
		t.Restart()
	}
}

// changeable precedes each change to a timer that may have ended. It is false for
// no timer at all, and for one from frames that a checkpoint has undone.
func (t *Timer) changeable() bool {
	if t == nil || t.list == nil || t.undone() {
		return false
	}
	snapshot.Preserve(t.list.lists.history, t)
	return true
}

// undone reports whether t began and ended in frames that a checkpoint has undone.
func (t *Timer) undone() bool {
	era, ended := t.EndedIn()
	return ended && t.list.lists.history.Undone(era)
}

// EndedIn implements snapshot.Handle.
func (t *Timer) EndedIn() (snapshot.Era, bool) { return t.endedIn, t.prev == nil }

// Active reports whether t has calls to come.
func (t *Timer) Active() bool {
	return t != nil && t.state.Status == timer.Running && !t.isGone()
}

// Done reports whether t ran to its end.
func (t *Timer) Done() bool { return t != nil && t.state.Status == timer.Done }

// frameMark returns a number for the running or the latest frame, which is never 0.
func (ls *Lists) frameMark() uint32 { return uint32(ls.frame.Number)<<1 | 1 }

// MustNotBeInEvery panics, naming call, inside a systems.Every of t's world.
func (t *Timer) MustNotBeInEvery(call string) {
	if t != nil && t.list != nil {
		t.list.lists.frame.MustNotBeInEvery(call)
	}
}

// JustFired reports whether t fired the latest time that timers ran.
func (t *Timer) JustFired() bool {
	return t != nil && t.firedIn != 0 && t.firedIn == t.list.lists.frameMark() && !t.undone()
}

// Paused reports whether t has a pause of its own.
func (t *Timer) Paused() bool { return t != nil && t.has(timer.Paused) }

// orZero returns t, or for nil a timer that never began.
func (t *Timer) orZero() *Timer { return cmp.Or(t, &zero) }

var zero Timer

// Key returns t's key, or "".
func (t *Timer) Key() string { return t.orZero().key }

// Rank returns t's place in the order of scheduling.
func (t *Timer) Rank() int64 { return t.rank }

// Effect returns what t does, or nil.
func (t *Timer) Effect() Effect { return t.orZero().effect }

// State returns a copy of t's state.
func (t *Timer) State() timer.State { return t.orZero().state }

// Count returns how many intervals t has completed.
func (t *Timer) Count() int { return toInt(t.State().Count) }

// Elapsed returns how much of the current wait has passed.
func (t *Timer) Elapsed() time.Duration {
	if t == nil || t.list == nil {
		return 0
	}
	return t.state.Elapsed(t.now())
}

// Remaining returns how much of the current wait is left, or 0 if t has ended.
func (t *Timer) Remaining() time.Duration {
	if !t.Active() {
		return 0
	}
	return t.state.Left(t.now())
}

// Progress returns Elapsed as a share of the current wait.
func (t *Timer) Progress() float64 {
	if t == nil || t.list == nil {
		return 0
	}
	return t.state.Progress(t.now())
}

// toInt holds a count within int, which may have 32 bits.
func toInt(n int64) int { return int(min(n, math.MaxInt)) }
