package core

import (
	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/clock"
	"github.com/ecstimer/ecstimer/internal/store"
)

// advance moves every clock to the frame's end, and queues the timers that are
// due. It calls no callback, so the world holds still while it reads the columns.
func (w *World) advance() {
	w.rootRate = w.RootRate()
	w.rates.Clear()
	pushDownFrom(w, &w.paused.Column)
	pushDownFrom(w, &w.scales.Column)
	pushDownFrom(w, &w.independent)
	for entities, rows := range w.timers.Tables() {
		w.advanceRows(entities, rows)
	}
	w.advanceHolds()
	w.order.settle()
	w.frame.advanced = true
}

// advanceRows advances the clocks that simply have the root's rate. A frame
// spends most of its time here.
func (w *World) advanceRows(entities []donburi.Entity, rows []*Timers) {
	rate, number := w.rootRate, w.frame.number
	step := w.Step(rate.Scale)
	whole := step.Floor()
	for i, d := range rows {
		s := d.set
		if s == nil {
			continue
		}
		if s.world != w || s.entity != entities[i] {
			if s = w.SetOf(w.World.Entry(entities[i])); s == nil {
				continue
			}
		}
		if s.visited == number || rate.Paused {
			continue
		}
		s.now, s.step = s.now.Add(step), whole
		if !s.now.Before(s.alarm) {
			w.collect(s, rate.Scale)
		}
	}
}

// pushDownFrom advances the entities of column, and their descendants, each at
// its own rate. Few entities have one, so this costs less than a walk up from all.
func pushDownFrom[T any](w *World, column *store.Column[T]) {
	for entities := range column.Tables() {
		for _, entity := range entities {
			if w.rates.Find(entity) == nil {
				w.pushDown(w.World.Entry(entity))
			}
		}
	}
}

func (w *World) pushDown(e *donburi.Entry) {
	line, _, cyclic := w.climb(e)
	if len(line) == 0 {
		return // the root
	}
	// Start from the highest that has a rate of its own, to walk a deep line once.
	for _, above := range line {
		own := w.paused.At(above) != nil || w.scales.At(above) != nil || w.independent.At(above) != nil
		if own && w.rates.Find(above.Entity()) == nil {
			e = above
		}
	}
	next := len(w.rates.Items)
	w.advanceAt(e, w.RateOf(e))
	for ; next < len(w.rates.Items); next++ {
		item := w.rates.Items[next]
		parent := w.World.Entry(item.Entity)
		for _, child := range w.tree.claimedChildren(parent) {
			switch {
			case !w.tree.isChild(child, parent) || w.rates.Find(child.Entity()) != nil:
			case w.IsRoot(child) || w.independent.At(child) != nil:
			case cyclic:
				w.advanceAt(child, w.RateOf(child))
			default:
				w.advanceAt(child, w.under(item.Value, child))
			}
		}
	}
}

func (w *World) advanceAt(e *donburi.Entry, rate Rate) {
	*w.rates.Ref(e.Entity()) = rate
	if p := w.paused.At(e); p != nil && p.spent() {
		w.paused.Review(e) // a copy of another entity's timed pause has run out
	}
	s := w.SetOf(e)
	if s == nil {
		return
	}
	s.visited = w.frame.number
	if !rate.Paused {
		step := w.Step(rate.Scale)
		s.now, s.step = s.now.Add(step), step.Floor()
		if !s.now.Before(s.alarm) {
			w.collect(s, rate.Scale)
		}
	}
}

// collect queues the timers of s that are due, and sets its alarm for the rest.
func (w *World) collect(s *Set, scale float64) {
	s.alarm = s.now.Add(clock.Wait(clock.Never))
	for t := s.first; t != nil; t = t.next {
		if t.ticking() && !s.now.Before(t.wake()) {
			w.queue.add(w.turnOf(t, scale))
		} else {
			s.expect(t)
		}
	}
}
