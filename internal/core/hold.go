package core

import (
	"slices"

	"github.com/yohamta/donburi"
)

// Hold pauses e for the reason name while its Hold t runs.
func (w *World) Hold(e *donburi.Entry, name string, t *Timer) {
	p := w.paused.Ensure(e, Paused{lifted: true})
	p.drop(func(r Reason) bool { return !r.stands() })
	p.add(Reason{name, t})
	w.paused.Review(e)

	if len(w.holds) == cap(w.holds) {
		w.dropHolds()
		w.holds = slices.Grow(w.holds, len(w.holds))
	}
	if t.flags&held == 0 {
		t.flags |= held
		w.holds = append(w.holds, t)
	}
}

// holding reports whether the Hold t of e is still in force. The game may have
// removed or overwritten the Paused component that it belonged to.
func (w *World) holding(e *donburi.Entry, t *Timer) bool {
	p := w.paused.Get(e)
	return p != nil && slices.ContainsFunc(p.reasons, func(r Reason) bool { return r.Timer == t })
}

// RateFor returns the rate at which e's timer t counts. That of a Hold is the
// rate from above, and stands still while e has a pause that is not timed.
func (w *World) RateFor(e *donburi.Entry, t *Timer) Rate {
	if t.mode != Hold {
		return w.RateOf(e)
	}
	rate := realTime
	if line, underRoot, _ := w.climb(e); len(line) > 0 {
		rate = w.fold(line[1:], underRoot)
	}
	rate.Paused = rate.Paused || w.paused.Get(e).untimed()
	return rate
}

// advanceHolds counts the frame for the timed pauses. Their entities' clocks
// stand still, so each moves its own start back instead. It follows dropHolds.
func (w *World) advanceHolds() {
	for _, t := range w.holds {
		e := t.entry()
		if e == nil {
			continue
		}
		if rate := w.RateFor(e, t); !rate.Paused && !t.Paused() {
			t.start = t.start.Sub(w.Step(rate.Scale))
			if !t.now().Before(t.due()) {
				w.queue.add(w.turnOf(t, rate.Scale))
			}
		}
	}
}

// dropHolds forgets the timed pauses that have ended.
func (w *World) dropHolds() {
	w.holds = slices.DeleteFunc(w.holds, func(t *Timer) bool {
		if t.Active() {
			return false
		}
		t.Cancel()
		t.flags &^= held
		if e := w.Entry(t.set.entity); e != nil {
			if p := w.paused.Get(e); p != nil {
				p.drop(func(r Reason) bool { return r.Timer == t })
				w.paused.Review(e)
			}
		}
		return true
	})
}
