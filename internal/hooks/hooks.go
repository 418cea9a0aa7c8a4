// Package hooks runs the UpdateHook components of a world in order.
package hooks

import (
	"cmp"
	"slices"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/core"
	"github.com/ecstimer/ecstimer/internal/store"
)

type data = components.UpdateHookData

// Hooks is the running order of one world's hooks. The components are the truth:
// this remembers only what each one said, and since when.
type Hooks struct {
	world  *core.World
	column store.Deferred[data]

	known  store.ByID[record]
	order  []place                // sorted
	fresh  store.Sparse[struct{}] // set since the last Gather
	ranks  uint64
	found  []donburi.Entity
	spare  []place
	warmed uintptr // keeps the compiler from dropping the reads of warm
}

// record is a hook as it was last seen.
type record struct {
	entity donburi.Entity
	at     *data
	was    data
	rank   uint64
}

// place is an entry in the running order. It stands while its rank is the record's.
// It repeats the record, so that Run reads its way straight through memory.
type place struct {
	record
	entry *donburi.Entry
	spot  store.Spot
	plain bool // the entity's layout at spot is core.World.Plain
}

func (a place) compare(b place) int {
	return cmp.Or(cmp.Compare(a.was.Priority, b.was.Priority), cmp.Compare(a.rank, b.rank))
}

// Of returns the hooks of w.
func Of(w *core.World) *Hooks { return store.Attach(w.Store, newHooks) }

func newHooks(s *store.Store) *Hooks {
	h := &Hooks{world: core.In(s)}
	h.column.Init(s, store.Rules[data]{
		Type:  components.UpdateHook,
		Merge: h.merge,
		Spent: func(d *data) bool { return d.Func == nil },
	})
	return h
}

// merge lets a hook that the game wrote stand, as it is the later one.
func (h *Hooks) merge(e *donburi.Entry, added, waiting *data) {
	if added.Func == nil {
		*added = *waiting
		h.known.Ref(e.Entity()).at = added
	}
}

// Set gives e a hook, the last of its priority.
func (h *Hooks) Set(e *donburi.Entry, hook data) {
	d := h.column.Ensure(e, hook)
	*d = hook
	h.note(e.Entity(), d)
}

// Cancel ends e's hook, if it has one.
func (h *Hooks) Cancel(e *donburi.Entry) {
	if d := h.column.Get(e); d != nil {
		d.Func = nil
		*h.known.Ref(e.Entity()) = record{}
		h.column.Review(e)
	}
}

// Each calls visit for every hook, in no set order.
func (h *Hooks) Each(visit func(entity donburi.Entity, priority int)) {
	h.column.Each(func(entity donburi.Entity, d *data) {
		if d.Func != nil {
			visit(entity, d.Priority)
		}
	})
}

func (h *Hooks) note(entity donburi.Entity, d *data) {
	h.ranks++
	*h.known.Ref(entity) = record{entity, d, *d, h.ranks}
	h.fresh.Ref(entity)
}

// Gather settles which hooks run in this frame, and in what order. It follows
// the frame's Begin.
func (h *Hooks) Gather() {
	h.found = h.found[:0]
	for table := range h.column.Tables {
		for i, d := range table.Rows {
			if entity := table.Entities[i]; d.Func != nil && !h.knows(entity, d) {
				h.found = append(h.found, entity)
			}
		}
	}
	// Nothing says which of these was written first. Their ids, unlike their
	// rows, do not depend on their other components.
	slices.Sort(h.found)
	for _, entity := range h.found {
		h.note(entity, h.column.At(h.world.Entry(entity)))
	}
	if len(h.fresh.Items) > 0 {
		h.admit()
	}
}

func (h *Hooks) knows(entity donburi.Entity, d *data) bool {
	if int(entity.Id()) >= len(h.known) {
		return false
	}
	r := &h.known[entity.Id()]
	return r.entity == entity && r.at == d && r.was.Priority == d.Priority && sameFunc(&r.was, d)
}

func sameFunc(a, b *data) bool { return store.ClosureOf(&a.Func) == store.ClosureOf(&b.Func) }

// admit merges the fresh hooks into the order.
func (h *Hooks) admit() {
	fresh := h.spare[:0]
	for _, item := range h.fresh.Items {
		if r := h.known.Get(item.Entity); r.entity == item.Entity {
			fresh = append(fresh, place{record: r, spot: store.Spot{Table: -1}})
		}
	}
	h.fresh.Clear()
	slices.SortFunc(fresh, place.compare)
	h.spare = fresh
	defer clear(fresh)

	h.dropStale()
	old := len(h.order)
	h.order = append(h.order, fresh...)
	for to := len(h.order) - 1; len(fresh) > 0; to-- {
		if last := len(fresh) - 1; old == 0 || h.order[old-1].compare(fresh[last]) < 0 {
			h.order[to], fresh = fresh[last], fresh[:last]
		} else {
			old--
			h.order[to] = h.order[old]
		}
	}
}

func (h *Hooks) stale(p *place) bool { return h.known[p.entity.Id()].rank != p.rank }

func (h *Hooks) dropStale() {
	h.order = slices.DeleteFunc(h.order, func(p place) bool { return h.stale(&p) })
}
