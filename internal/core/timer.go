package core

import (
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/clock"
)

// Forever is the Repeat of a timer that does not end.
const Forever = -1

// Policy says what a repeating timer does over a long frame.
type Policy uint8

// The policies, as package components documents them.
const (
	CatchUp Policy = iota
	Skip
	Drop
)

// Mode says how a timer turns time into calls.
type Mode uint8

const (
	// Steady calls after Delay, then every Interval.
	Steady Mode = iota
	// Span waits for Delay, then calls in every frame for Interval.
	Span
	// Lossy keeps cocos2d-x's time: it loses its first frame, and each excess.
	Lossy
	// Hold is a one-shot that counts while it keeps its entity paused.
	Hold
)

// Spec describes a timer.
type Spec struct {
	Key      string
	Delay    time.Duration
	Interval time.Duration
	Repeat   int64
	Policy   Policy
	Mode     Mode
	Effect   Effect // may be nil
}

// Call describes one call of a timer.
type Call struct {
	Entry         *donburi.Entry
	Timer         *Timer
	Delta         time.Duration
	Count, Missed int
}

// Effect is what a timer does when it fires.
type Effect interface{ Fire(Call) }

// Chore is the Effect of one of the library's own timers, such as a lifetime.
// [Set.CancelAll] spares these.
type Chore interface {
	Effect
	// Begin is called whenever t starts, restarts or is loaded on e.
	Begin(e *donburi.Entry, t *Timer)
}

type state uint8

const (
	cancelled state = iota // so is the zero Timer
	running
	done
)

type flags uint8

const (
	ownPause flags = 1 << iota
	queued         // the queue's entry for it stands
	leading        // the current wait ends with no call: see Timer.leadIn
	held           // it is in World.holds
)

// Timer is one timer. Methods named in package components are safe on nil.
type Timer struct {
	// start is when the current wait began, on the clock that Timer.now reads.
	start    clock.Time
	wait     time.Duration
	interval time.Duration
	state    state
	flags    flags
	mode     Mode
	policy   Policy
	carry    clock.Carry

	set        *Set
	prev, next *Timer
	seq        int64 // its place in the order of scheduling
	effect     Effect
	count      int64
	repeat     int64
	fired      uint64 // the frame of its latest call

	delay   time.Duration
	covered time.Duration // how much of a Span its calls have reported
	key     string
}

func newTimer(s *Set, spec Spec) *Timer {
	return &Timer{
		set: s, key: spec.Key, delay: max(spec.Delay, 0), interval: max(spec.Interval, 0),
		repeat: spec.Repeat, policy: spec.Policy, mode: spec.Mode, effect: spec.Effect,
	}
}

// begin runs t from its beginning, as the latest timer scheduled.
func (t *Timer) begin() {
	t.state, t.count, t.covered, t.carry = running, 0, 0, 0
	t.flags &= ownPause | held
	t.start, t.wait = t.now(), t.delay
	switch {
	case t.mode == Lossy:
		t.flags, t.wait = t.flags|leading, 0
	case t.mode == Span && t.delay > 0:
		t.flags |= leading
	case t.mode == Span:
		t.wait = t.interval
	}
	t.seq = t.set.nextSeq()
	t.enter()
	if t.mode == Lossy {
		t.set.world.offer(t)
	}
}

// enter puts the running timer t to work in its set.
func (t *Timer) enter() {
	t.set.link(t)
	if chore, ok := t.effect.(Chore); ok {
		chore.Begin(t.set.entry(), t)
	}
}

// ticking reports whether t follows its set's clock. One that does not counts
// from a clock that stands at zero.
func (t *Timer) ticking() bool {
	return t.state == running && t.flags&ownPause == 0 && t.mode != Hold
}

func (t *Timer) now() clock.Time {
	if t.ticking() {
		return t.set.Now()
	}
	return clock.Time{}
}

// due returns when the current wait ends.
func (t *Timer) due() clock.Time { return t.start.Add(clock.Wait(t.wait)) }

// spanning reports whether t is a Span that is under way.
func (t *Timer) spanning() bool { return t.mode == Span && t.flags&leading == 0 }

// wake returns when t next needs a turn.
func (t *Timer) wake() clock.Time {
	if t.spanning() {
		return t.start
	}
	return t.due()
}

// become changes t's state and flags, and keeps its place in the current wait.
func (t *Timer) become(s state, f flags) {
	elapsed := t.now().Sub(t.start)
	t.state, t.flags = s, f
	t.start = t.now().Sub(elapsed)
	t.set.expect(t)
}

// Cancel ends t with no further call.
func (t *Timer) Cancel() {
	if t != nil && t.state == running {
		t.become(cancelled, t.flags)
		t.set.unlink(t)
	}
}

// Pause stops t alone.
func (t *Timer) Pause() {
	if t.Active() {
		t.become(running, t.flags|ownPause)
	}
}

// Resume undoes Pause.
func (t *Timer) Resume() {
	if t.Paused() {
		t.become(t.state, t.flags&^ownPause)
	}
}

// SetInterval sets the length of the waits to come. In t's own call, the wait
// that follows the call is one of them.
func (t *Timer) SetInterval(d time.Duration) {
	if t == nil || t.set == nil {
		return
	}
	t.interval = max(d, 0)
	if w := t.set.world; w != nil && w.queue.calling == t && t.flags&queued != 0 && t.mode != Span {
		t.Retime(d)
	}
}

// Retime is SetInterval that reaches the current wait too, unless that is the delay.
func (t *Timer) Retime(d time.Duration) {
	t.interval = max(d, 0)
	if t.state != running || t.flags&leading != 0 || t.count == 0 && (t.mode != Lossy || t.delay > 0) {
		return
	}
	t.wait = t.interval
	t.set.expect(t)
	if t.mode == Lossy {
		t.set.world.offer(t)
	}
}

// SetRemaining makes the current wait end d from now.
func (t *Timer) SetRemaining(d time.Duration) {
	if !t.Active() {
		return
	}
	d = max(d, 0)
	elapsed := t.carry.Take(t.now().Sub(t.start))
	if d != clock.Never {
		elapsed = min(elapsed, clock.Never-1-d)
	}
	t.start, t.wait = t.now().Sub(clock.Join(elapsed, 0)), clock.Sum(elapsed, d)
	t.covered = min(t.covered, elapsed)
	t.flags &^= queued
	t.set.expect(t)
}

// Restart runs t from its beginning, if its entity still has its set.
func (t *Timer) Restart() {
	if t != nil && t.set != nil && t.set.Alive() {
		t.set.unlink(t)
		t.begin()
	}
}

// Reset is Restart with d as the delay and the interval. For a Span, d is its length.
func (t *Timer) Reset(d time.Duration) {
	if t == nil || t.set == nil {
		return
	}
	t.delay, t.interval = max(d, 0), max(d, 0)
	if t.mode == Span {
		t.delay = 0
	}
	t.Restart()
}
