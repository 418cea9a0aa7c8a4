// Package hookorder keeps a world's hooks in their running order.
package hookorder

import (
	"cmp"
	"slices"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine/due"
	"github.com/ecstimer/ecstimer/internal/state/digest"
	"github.com/ecstimer/ecstimer/internal/state/snapshot"
	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// Hook is laid out as the data of the UpdateHook component is. T is its argument.
type Hook[T any] struct {
	Priority int
	Func     func(T)
}

// Order is the running order of one world's hooks. The components are the truth:
// it remembers only what each one said, and since when.
type Order[T any] struct {
	store  *store.Store
	column store.Deferred[Hook[T]]

	known  store.ByID[record[T]]
	places []place[T]             // sorted
	fresh  store.Sparse[struct{}] // set since the last Gather
	ranks  uint64
	ended  bool // some places no longer count

	found []donburi.Entity `state:"cache"` // scratch space for Gather
	spare []place[T]       `state:"cache"`
}

// record is a hook as it was last seen.
type record[T any] struct {
	entity donburi.Entity
	at     *Hook[T]
	was    Hook[T]
	rank   uint64
}

// place is an entry in the running order. It counts while its rank is the record's.
// It repeats the record, so that a frame reads its way straight through memory.
type place[T any] struct {
	record[T]
	entry *donburi.Entry
}

func (a place[T]) compare(b place[T]) int {
	return cmp.Or(cmp.Compare(a.was.Priority, b.was.Priority), cmp.Compare(a.rank, b.rank))
}

// Of returns the order of the hooks of s, which are in the component type hook.
func Of[T any](s *store.Store, hook donburi.IComponentType) *Order[T] {
	return store.Attach(s, func(s *store.Store) *Order[T] {
		o := &Order[T]{store: s}
		o.column.Init(s, store.Rules[Hook[T]]{Type: hook, Merge: o.merge, Empty: func(h *Hook[T]) bool { return h.Func == nil }})
		s.Parts = append(s.Parts, o)
		return o
	})
}

// merge keeps a hook that the game wrote, as it is the later one.
func (o *Order[T]) merge(e *donburi.Entry, added, pending *Hook[T]) {
	if added.Func == nil {
		*added = *pending
		o.known.Ref(e.Entity()).at = added
	}
}

// Set gives e a hook, the last of its priority.
func (o *Order[T]) Set(e *donburi.Entry, hook Hook[T]) {
	h := o.column.Ensure(e, hook)
	*h = hook
	o.note(e.Entity(), h)
}

// Cancel ends e's hook, if it has one.
func (o *Order[T]) Cancel(e *donburi.Entry) {
	if h := o.column.Edit(e); h != nil {
		h.Func = nil
		*o.known.Ref(e.Entity()) = record[T]{}
		o.column.RemoveIfEmpty(e)
	}
}

// Each calls visit for every hook, in no set order.
func (o *Order[T]) Each(visit func(entity donburi.Entity, priority int)) {
	o.column.Each(func(entity donburi.Entity, h *Hook[T]) {
		added := o.column.At(o.store.World.Entry(entity)) // it wins over a pending one, as in merge
		if h.Func != nil && (added == h || added == nil || added.Func == nil) {
			visit(entity, h.Priority)
		}
	})
}

func (o *Order[T]) note(entity donburi.Entity, h *Hook[T]) {
	o.ranks++
	*o.known.Ref(entity) = record[T]{entity, h, *h, o.ranks}
	o.fresh.Ref(entity)
}

// Gather decides which hooks run in this frame, and in what order. Call it after a flush.
func (o *Order[T]) Gather() {
	if !o.store.Uses(o.column.Bit) && len(o.fresh.Items) == 0 {
		return
	}
	o.found = o.found[:0]
	for table := range o.column.Tables() {
		known := o.known
		for row, h := range table.Rows {
			if h == nil {
				continue
			}
			entity := table.Entities[row]
			if id := uint(entity.Id()); id < uint(len(known)) {
				if r := &known[id]; r.at == h && r.entity == entity && r.was.Priority == h.Priority && sameFunc(&r.was, h) {
					continue
				}
			}
			if h.Func != nil {
				o.found = append(o.found, entity)
			}
		}
	}
	// Nothing says which of these was written first. Their ids, unlike their
	// rows, do not depend on their other components.
	slices.Sort(o.found)
	for _, entity := range o.found {
		o.note(entity, o.column.At(o.store.Entry(entity)))
	}
	if len(o.fresh.Items) > 0 {
		o.admit()
	}
}

func sameFunc[T any](a, b *Hook[T]) bool { return store.ClosureOf(&a.Func) == store.ClosureOf(&b.Func) }

// admit merges the hooks that have been set since the last Gather into the running order.
func (o *Order[T]) admit() {
	fresh := o.spare[:0]
	for _, item := range o.fresh.Items {
		if r, e := o.known.Get(item.Entity), o.store.Entry(item.Entity); r.entity == item.Entity && e != nil {
			fresh = append(fresh, place[T]{r, e})
		} else if r.entity == item.Entity {
			*o.known.Ref(item.Entity) = record[T]{}
		}
	}
	o.fresh.Clear()
	slices.SortFunc(fresh, place[T].compare)

	o.ended = true
	o.DropEnded()
	o.places, o.spare = due.Merge(o.places, fresh, place[T].compare), fresh
	clear(fresh)
}

func (o *Order[T]) replaced(p *place[T]) bool { return o.known[p.entity.Id()].rank != p.rank }

// Len returns the number of places that Gather found.
func (o *Order[T]) Len() int { return len(o.places) }

// At returns the hook at place i and its entry. It returns nil if the hook has
// been removed or replaced since Gather.
func (o *Order[T]) At(i int) (func(T), *donburi.Entry) {
	p := &o.places[i]
	if h := o.column.At(p.entry); h == p.at && sameFunc(h, &p.was) && (len(o.fresh.Items) == 0 || !o.replaced(p)) {
		if p.entry.Entity() == p.entity || o.store.EntityOf(p.entry) == p.entity {
			return h.Func, store.Repair(p.entry, p.entity)
		}
	}
	o.ended = true
	if !o.replaced(p) {
		o.known[p.entity.Id()] = record[T]{}
	}
	return nil, nil
}

// DropEnded forgets the hooks that At found to have ended.
func (o *Order[T]) DropEnded() {
	if o.ended {
		o.places = slices.DeleteFunc(o.places, func(p place[T]) bool { return o.replaced(&p) })
		o.ended = false
	}
}

// Describe writes each hook's place in the order. The hooks themselves are components.
func (o *Order[T]) Describe(w *digest.Writer) {
	for i := range o.known {
		if r := &o.known[i]; r.rank != 0 {
			w.Begin(r.entity, "hook")
			w.Uint("Order", r.rank)
		}
	}
}

// Capture records the order in log.
func (o *Order[T]) Capture(log *snapshot.Log) {
	o.known.Capture(log)
	o.fresh.Capture(log)
	snapshot.Slice(log, &o.places)
	snapshot.Value(log, &o.ranks)
	snapshot.Value(log, &o.ended)
}
