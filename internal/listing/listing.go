// Package listing lists a world's running timers, actions and hooks for people to read.
package listing

import (
	"cmp"
	"math"
	"slices"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/access"
	"github.com/ecstimer/ecstimer/internal/actions"
	"github.com/ecstimer/ecstimer/internal/engine"
	"github.com/ecstimer/ecstimer/internal/rate"
	"github.com/ecstimer/ecstimer/internal/store"
	"github.com/ecstimer/ecstimer/internal/timerlist"
)

// Limits bounds a listing.
type Limits struct {
	Entities  int // in each section
	PerEntity int // rows
}

// Unlimited lists everything.
var Unlimited = Limits{math.MaxInt / 2, math.MaxInt / 2}

// Listing is what runs in a world at one moment.
type Listing struct {
	Timers, Actions, Hooks int
	Entities               int
	Stopped                int // rows that are paused, or at scale 0

	// Moving has the entities on which anything is moving, soonest first.
	// Still has the others, by the time that is left.
	Moving, Still []Group
}

// Rows returns the number of timers, actions and hooks.
func (l Listing) Rows() int { return l.Timers + l.Actions + l.Hooks }

// Group is one entity's rows, soonest first.
type Group struct {
	Entity string
	Rows   []Row
	More   int // rows left out
}

// item is a timer, an action, or with neither of those a hook.
type item struct {
	still    bool
	wait     float64 // until it fires or ends; unscaled, unless still
	entity   donburi.Entity
	index    int // on its entity
	rate     rate.Rate
	timer    *timerlist.Timer
	run      *actions.Run
	priority int
}

func (a item) compare(b item) int {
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

// soonest keeps the first items of those that it is offered.
type soonest struct {
	limit int
	items []item
	full  bool // items[limit-1] is the one to beat
}

func (s *soonest) offer(it item) {
	if s.full && it.compare(s.items[s.limit-1]) > 0 {
		return
	}
	s.items = append(s.items, it)
	if len(s.items) == 2*s.limit {
		s.items, s.full = s.sorted(), true
	}
}

func (s *soonest) sorted() []item {
	slices.SortFunc(s.items, item.compare)
	return s.items[:min(len(s.items), s.limit)]
}

// builder lists one world.
type builder struct {
	eng    *engine.Engine
	hooks  map[donburi.Entity]int // priorities
	timers []*timerlist.Timer     // scratch space for itemsOf
	items  []item
}

// Build lists what runs in the world of eng. Both limits are at least 1.
func Build(eng *engine.Engine, limits Limits) Listing {
	b := builder{eng: eng, hooks: map[donburi.Entity]int{}}
	var others store.Sparse[struct{}] // the entities that have a hook or an action
	access.Hooks(eng).Each(func(entity donburi.Entity, priority int) {
		b.hooks[entity] = priority
		others.Ref(entity)
	})
	for run := range eng.Actions.Runs() {
		others.Ref(run.Listing().Entity)
	}
	owners := slices.DeleteFunc(eng.Timers.Owners(), func(entity donburi.Entity) bool { return others.Find(entity) != nil })
	for _, item := range others.Items {
		owners = append(owners, item.Entity)
	}

	var l Listing
	moving, still := soonest{limit: limits.Entities}, soonest{limit: limits.Entities}
	for _, entity := range owners {
		items := b.itemsOf(entity)
		if len(items) == 0 {
			continue
		}
		l.count(items)
		if first := slices.MinFunc(items, item.compare); first.still {
			still.offer(first)
		} else {
			moving.offer(first)
		}
	}
	l.Moving, l.Still = b.groups(moving.sorted(), limits), b.groups(still.sorted(), limits)
	return l
}

func (l *Listing) count(items []item) {
	l.Entities++
	for _, it := range items {
		switch {
		case it.timer != nil:
			l.Timers++
		case it.run != nil:
			l.Actions++
		default:
			l.Hooks++
		}
		if it.still {
			l.Stopped++
		}
	}
}

func (b *builder) groups(firsts []item, limits Limits) []Group {
	groups := make([]Group, len(firsts))
	for i, first := range firsts {
		e, items := b.eng.Store.Entry(first.entity), b.itemsOf(first.entity)
		slices.SortFunc(items, item.compare)
		g := Group{Entity: entityName(b.eng, e), More: max(len(items)-limits.PerEntity, 0)}
		for _, it := range items[:len(items)-g.More] {
			g.Rows = append(g.Rows, newRow(b.eng, e, it))
		}
		groups[i] = g
	}
	return groups
}

// itemsOf returns all that runs on entity. The slice is good until the next call.
func (b *builder) itemsOf(entity donburi.Entity) []item {
	e := b.eng.Store.World.Entry(entity)
	own := b.eng.Rates.Of(e)
	b.items, b.timers = b.items[:0], b.eng.Timers.Timers(b.timers[:0], e)
	add := func(it item, ownPause bool) {
		it.entity = entity
		it.index = len(b.items)
		it.still = ownPause || it.rate.Paused || it.rate.Scale == 0
		if !it.still {
			it.wait /= it.rate.Scale
		}
		b.items = append(b.items, it)
	}
	for _, t := range b.timers {
		if it := (item{timer: t, rate: own}); !t.Done() {
			if _, timed := t.Job().Kind.Timed(); timed {
				it.rate = t.Rate()
			}
			it.wait = float64(t.Left())
			add(it, t.Paused())
		}
	}
	for _, run := range b.eng.Actions.RunsOf(entity) {
		d := run.Listing()
		it := item{run: run, rate: rate.Rate{Scale: own.Scale * d.Speed, Paused: own.Paused}, wait: float64(d.Left)}
		if d.Left < 0 {
			it.wait = math.Inf(1)
		}
		add(it, run.Paused())
	}
	if priority, ok := b.hooks[entity]; ok {
		add(item{rate: own, wait: math.Inf(1), priority: priority}, false)
	}
	return b.items
}
