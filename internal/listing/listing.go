// Package listing lists a world's running timers for people to read.
package listing

import (
	"cmp"
	"math"
	"slices"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/core"
)

// Limits bounds a listing, and the memory that making it takes.
type Limits struct {
	Entities  int // in each section
	PerEntity int // timers
}

// Unlimited lists every timer.
var Unlimited = Limits{math.MaxInt / 2, math.MaxInt / 2}

// Listing is the running timers of a world at one moment.
type Listing struct {
	Timers, Entities int
	Stopped          int // timers that are paused, or at scale 0

	// Moving has the entities that have a timer on its way, soonest first.
	// Still has the others, by the time that is left.
	Moving, Still []Group
}

// Group is one entity's timers, soonest first.
type Group struct {
	Entity string
	Rows   []Row
	More   int // timers left out
}

// rank says how soon a timer fires.
type rank struct {
	still  bool
	wait   float64 // unscaled, unless still
	entity donburi.Entity
	index  int // on its entity
	timer  *core.Timer
}

func (a rank) compare(b rank) int {
	switch {
	case a.still && !b.still:
		return 1
	case b.still && !a.still:
		return -1
	case a.wait != b.wait:
		return cmp.Compare(a.wait, b.wait)
	}
	return cmp.Or(cmp.Compare(a.entity, b.entity), cmp.Compare(a.index, b.index))
}

// soonest keeps the first ranks of those that it is offered.
type soonest struct {
	limit int
	ranks []rank
	full  bool // ranks[limit-1] is the one to beat
}

func (s *soonest) offer(r rank) {
	if s.full && r.compare(s.ranks[s.limit-1]) > 0 {
		return
	}
	if s.ranks = append(s.ranks, r); len(s.ranks) == 2*s.limit {
		s.ranks, s.full = s.sorted(), true
	}
}

func (s *soonest) sorted() []rank {
	slices.SortFunc(s.ranks, rank.compare)
	return s.ranks[:min(len(s.ranks), s.limit)]
}

// Build lists the timers of w. Both limits are at least 1.
func Build(w *core.World, limits Limits) Listing {
	var l Listing
	moving, still := soonest{limit: limits.Entities}, soonest{limit: limits.Entities}
	w.EachSet(func(entity donburi.Entity, set *core.Set) {
		var first rank
		eachRank(w, w.World.Entry(entity), set, func(r rank) {
			l.Timers++
			if r.still {
				l.Stopped++
			}
			if first.timer == nil || r.compare(first) < 0 {
				first = r
			}
		})
		switch {
		case first.timer == nil:
			return
		case first.still:
			still.offer(first)
		default:
			moving.offer(first)
		}
		l.Entities++
	})
	l.Moving, l.Still = groups(w, moving.sorted(), limits), groups(w, still.sorted(), limits)
	return l
}

func groups(w *core.World, firsts []rank, limits Limits) []Group {
	groups := make([]Group, len(firsts))
	for i, first := range firsts {
		e, g := w.World.Entry(first.entity), &groups[i]
		timers := soonest{limit: limits.PerEntity}
		eachRank(w, e, w.SetOf(e), func(r rank) {
			timers.offer(r)
			g.More++
		})
		for _, r := range timers.sorted() {
			g.Rows = append(g.Rows, newRow(w, e, r))
		}
		g.Entity, g.More = entityName(w, e), g.More-len(g.Rows)
	}
	return groups
}

func eachRank(w *core.World, e *donburi.Entry, set *core.Set, visit func(rank)) {
	own, index := w.RateOf(e), 0
	for t := range set.Listed() {
		if t.Done() {
			continue
		}
		rate := own
		if t.Mode() == core.Hold {
			rate = w.RateFor(e, t)
		}
		r := rank{rate.Paused || rate.Scale == 0 || t.Paused(), float64(t.Left()), e.Entity(), index, t}
		if !r.still {
			r.wait /= rate.Scale
		}
		index++
		visit(r)
	}
}
