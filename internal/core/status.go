package core

import (
	"math"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/clock"
)

// Active reports whether t has calls to come.
func (t *Timer) Active() bool {
	return t != nil && t.state == running && (t.set.world == nil || t.entry() != nil)
}

// entry returns the entry of t's entity, or nil if the game has removed that, or
// a component that t needs.
func (t *Timer) entry() *donburi.Entry {
	e := t.set.entry()
	if e != nil && t.mode == Hold && !t.set.world.holding(e, t) {
		return nil
	}
	return e
}

// Done reports whether t ran to its end.
func (t *Timer) Done() bool { return t != nil && t.state == done }

// JustFired reports whether t fired in this or the latest frame.
func (t *Timer) JustFired() bool {
	return t != nil && t.fired != 0 && t.fired == t.set.world.frame.number
}

// Paused reports whether t has a pause of its own.
func (t *Timer) Paused() bool { return t != nil && t.flags&ownPause != 0 }

// Spec returns what t runs by now.
func (t *Timer) Spec() Spec {
	if t == nil {
		return Spec{}
	}
	return Spec{t.key, t.delay, t.interval, t.repeat, t.policy, t.mode, t.effect}
}

// Mode returns how t turns time into calls.
func (t *Timer) Mode() Mode { return t.mode }

// Count returns how many intervals t has completed.
func (t *Timer) Count() int {
	if t == nil {
		return 0
	}
	return toInt(t.count)
}

// Elapsed returns how much of the current wait has passed.
func (t *Timer) Elapsed() time.Duration {
	switch {
	case t == nil:
		return 0
	case t.wait == clock.Never:
		return t.now().Sub(t.start).Floor()
	}
	return t.wait - min(t.Left(), t.wait)
}

// Remaining returns how much of the current wait is left, or 0 if t has ended.
func (t *Timer) Remaining() time.Duration {
	if !t.Active() {
		return 0
	}
	return t.Left()
}

// Left is Remaining for a timer that is known to be active.
func (t *Timer) Left() time.Duration { return t.due().Sub(t.now()).Left() }

// Progress returns Elapsed as a share of the current wait.
func (t *Timer) Progress() float64 {
	switch {
	case t == nil || t.set == nil || t.flags&leading != 0 || t.wait == clock.Never:
		return 0
	case t.wait == 0:
		return 1
	}
	return float64(t.Elapsed()) / float64(t.wait)
}

// toInt holds a count within int, which may have 32 bits.
func toInt(n int64) int { return int(min(n, math.MaxInt)) }
