package core

import (
	"time"

	"github.com/ecstimer/ecstimer/internal/clock"
)

// Snapshot is all that a listed timer needs to go on elsewhere.
type Snapshot struct {
	Spec
	Order   int64
	Count   int64
	Wait    time.Duration
	Elapsed clock.Time // of Wait; more than all of it if a call is owed
	Carry   clock.Carry
	Covered time.Duration

	Paused, Leading, JustFired, Done bool
}

// Snapshot returns the state of t.
func (t *Timer) Snapshot() Snapshot {
	return Snapshot{
		Spec: t.Spec(), Order: t.seq, Count: t.count,
		Wait: t.wait, Elapsed: t.now().Sub(t.start), Carry: t.carry, Covered: t.covered,
		Paused: t.Paused(), Leading: t.flags&leading != 0, JustFired: t.JustFired(), Done: t.Done(),
	}
}

// Restore adds a timer to the bound set s that goes on from snap. It keeps its
// place in the order of scheduling, before every timer that is scheduled later.
func (s *Set) Restore(snap Snapshot) {
	w, t := s.world, newTimer(s, snap.Spec)
	t.state, t.seq, t.count = running, snap.Order, snap.Count
	t.wait, t.carry, t.covered = snap.Wait, snap.Carry, snap.Covered
	if snap.Paused {
		t.flags |= ownPause
	}
	if snap.Leading {
		t.flags |= leading
	}
	if snap.JustFired {
		t.fired = w.frame.number
	}
	t.start = t.now().Sub(snap.Elapsed)
	w.order.leaveGap()
	w.order.last = max(w.order.last, t.seq)
	t.enter()
	if snap.Done {
		t.finish()
	}
}
