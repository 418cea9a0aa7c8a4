package store

import (
	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/state/snapshot"
)

// ByID holds a T for each entity id. Ids are reused, so whoever reads one checks
// that it is still about the same entity.
type ByID[T any] []T

// Get returns the value for e's id, or zero.
func (b ByID[T]) Get(e donburi.Entity) (v T) {
	if id := uint(e.Id()); id < uint(len(b)) {
		v = b[id]
	}
	return v
}

// Ref returns the place for e's id. It is good until the next Ref.
func (b *ByID[T]) Ref(e donburi.Entity) *T {
	id := int(e.Id())
	if id >= len(*b) {
		*b = append(*b, make([]T, id+1-len(*b))...)
	}
	return &(*b)[id]
}

// Capture records b in log.
func (b *ByID[T]) Capture(log *snapshot.Log) { snapshot.Slice(log, (*[]T)(b)) }

// Sparse maps entities to values, in the order of insertion. Unlike a Go map it
// is walked in the same order on every run, and costs no hash.
type Sparse[T any] struct {
	Items []Item[T]
	index ByID[int32] `state:"cache"` // only the ids in Items matter
}

// Item is an entity and its value.
type Item[T any] struct {
	Entity donburi.Entity
	Value  T
}

// Find returns the value of e, or nil. It is good until the next Ref.
func (s *Sparse[T]) Find(e donburi.Entity) *T {
	if i := int(s.index.Get(e)); i < len(s.Items) && s.Items[i].Entity == e {
		return &s.Items[i].Value
	}
	return nil
}

// Has reports whether e has a value.
func (s *Sparse[T]) Has(e donburi.Entity) bool { return s.Find(e) != nil }

// Ref is Find, but adds a zero value if e has none. That takes the place of an
// earlier entity of the same id.
func (s *Sparse[T]) Ref(e donburi.Entity) *T {
	i := s.index.Ref(e)
	if int(*i) >= len(s.Items) || s.Items[*i].Entity.Id() != e.Id() {
		*i = int32(len(s.Items))
		s.Items = append(s.Items, Item[T]{})
	}
	item := &s.Items[*i]
	if item.Entity != e {
		*item = Item[T]{Entity: e}
	}
	return &item.Value
}

// Clear removes every item, and keeps the capacity.
func (s *Sparse[T]) Clear() {
	clear(s.Items)
	s.Items = s.Items[:0]
}

// Capture records s in log.
func (s *Sparse[T]) Capture(log *snapshot.Log) {
	snapshot.Slice(log, &s.Items)
	if len(s.Items) > 0 {
		s.index.Capture(log)
	}
}
