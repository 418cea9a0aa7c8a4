package core

import (
	"slices"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/clock"
	"github.com/ecstimer/ecstimer/internal/store"
)

// advance moves every clock to the frame's end, and queues the timers that are
// due. It calls no callback, so the world holds still while it reads the columns.
func (w *World) advance() {
	w.rootRate, w.lastDt = w.RootRate(), w.frame.dt
	w.rootStep = w.stepAt(w.rootRate)
	w.rates.Clear()
	pushDownFrom(w, &w.paused.Column)
	pushDownFrom(w, &w.scales.Column)
	pushDownFrom(w, &w.independent)

	// The scan comes first, so that the sets that it binds count this frame.
	later := w.now.Add(w.rootStep)
	for table := range w.timers.Tables {
		w.scan(table, later.Floor())
	}
	w.now = later
	for sets := range slices.Chunk(w.ringing, Batch) {
		w.warmSets(sets)
		for _, s := range sets {
			w.collect(s)
		}
	}
	clear(w.ringing)
	w.ringing = w.ringing[:0]

	w.advanceHolds()
	w.order.settle()
	w.frame.advanced = true
}

func (w *World) stepAt(rate Rate) clock.Time {
	if rate.Paused {
		return clock.Time{}
	}
	return w.Step(rate.Scale)
}

// scan notes the sets of one table whose alarms ring by now. It looks at every
// component, since nothing reports one that the game has added or overwritten.
func (w *World) scan(table store.Table[Timers], now time.Duration) {
	alarms := w.alarms.fit(table.Index, len(table.Rows))
	for row := nextOfNote(table.Rows, alarms, 0, now); row < len(alarms); row = nextOfNote(table.Rows, alarms, row+1, now) {
		a := &alarms[row]
		if table.Rows[row].set != a.set {
			*a = alarm{}
			if s := w.SetOf(w.World.Entry(table.Entities[row])); s != nil {
				s.moveAlarm(store.Spot{Table: int32(table.Index), Row: int32(row)})
			}
		}
		if a.set == nil {
			a.at = clock.Never
		} else if a.at <= now {
			w.ringing = append(w.ringing, a.set)
		}
	}
}

// nextOfNote returns the first row, from row on, whose alarm is stale or rings.
// It makes no call, so the processor overlaps its reads.
func nextOfNote(rows []*Timers, alarms []alarm, row int, now time.Duration) int {
	rows = rows[:len(alarms)]
	for row < len(alarms) && rows[row].set == alarms[row].set && alarms[row].at > now {
		row++
	}
	return row
}

// pushDownFrom gives the entities of column, and their descendants, each its
// own rate. Few entities have one, so this costs less than a walk up from all.
func pushDownFrom[T any](w *World, column *store.Column[T]) {
	for table := range column.Tables {
		for _, entity := range table.Entities {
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
		if w.governs(above) && w.rates.Find(above.Entity()) == nil {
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

// advanceAt records e's rate, and moves its clock by as much as that differs from the root's.
func (w *World) advanceAt(e *donburi.Entry, rate Rate) {
	*w.rates.Ref(e.Entity()) = rate
	if p := w.paused.At(e); p != nil && p.spent() {
		w.paused.Review(e) // a copy of another entity's timed pause has run out
	}
	if s := w.SetOf(e); s != nil {
		s.offset = s.offset.Add(w.stepAt(rate)).Sub(w.rootStep)
		s.copyAlarm()
	}
}

// collect queues the timers of s that are due, and sets its alarm for the rest.
func (w *World) collect(s *Set) {
	rate := w.LatestRate(s.entity)
	if rate.Paused {
		return
	}
	now := s.Now()
	s.alarm = clock.Never
	for t := s.first; t != nil; t = t.next {
		switch wake := t.wake(); {
		case !t.ticking():
		case now.Before(wake):
			s.alarm = min(s.alarm, wake.Floor())
		default:
			w.queue.add(w.turnOf(t, rate.Scale))
		}
	}
	s.copyAlarm()
}
