// Package store is the library's access to Donburi's storage: state that lives
// in a world, component columns, and moves that keep a world sound.
package store

import (
	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/state/digest"
	"github.com/ecstimer/ecstimer/internal/state/snapshot"
)

// Store is the library's own state in one world.
type Store struct {
	World donburi.World
	Parts []Part // each part adds itself as it is made
	index *Index `state:"kept"` // the world's

	archetypes `state:"cache"`
	watched    []watchedType `state:"cache"`

	// Removed holds the entities whose removal has begun since their state was last forgotten.
	Removed Sparse[struct{}]

	fetched int `state:"cache"` // keeps the compiler from dropping the reads of Prefetch

	attached []any `state:"kept"` // one value of each type: see Attach
	deferred []deferredColumn
	pending  Mask // of the deferred columns that have changes
	changes  pendingChanges
}

// archetypes is what a Store knows of the world's archetypes.
type archetypes struct {
	access donburi.StorageAccessor // as of the latest refresh
	masks  []Mask                  // for each archetype in access
	used   Mask                    // by any of them
	fixed  int                     // the number of row counters that are known to be right, the spare ones too
}

// Part is a part of the library that has state for a checkpoint to rewind.
type Part interface {
	// Capture records the state in log.
	Capture(log *snapshot.Log)
	// Describe writes the same state for a checksum, without its addresses and caches.
	Describe(w *digest.Writer)
}

var (
	// No entity has storeType. Its column is a place in the world that only we
	// use, that outlives every entity and that is collected with the world.
	storeType = donburi.NewComponentType[Store]().SetName("ecstimer.Store")

	// placeholder stands in for an entity's last component.
	placeholder = donburi.NewTag("ecstimer.Placeholder")
)

// Of returns the Store of w. It runs no query and creates no entity.
func Of(w donburi.World) *Store {
	column := w.StorageAccessor().Components.Storage(storeType)
	if !column.Contains(0, 0) {
		column.PushComponent(storeType, 0)
		*(*Store)(column.Component(0, 0)) = Store{World: w, index: indexOf(w)}
	}
	return (*Store)(column.Component(0, 0))
}

// Attach returns the world's one value of type T, which create makes at first use.
func Attach[T any](s *Store, create func(*Store) *T) *T {
	for _, a := range s.attached {
		if v, ok := a.(*T); ok {
			return v
		}
	}
	v := create(s)
	s.attached = append(s.attached, v)
	return v
}

// Entry returns the entry of a live entity, or nil. World.Entry alone, given a
// removed entity, would spoil the entry of the one that now has its id.
func (s *Store) Entry(entity donburi.Entity) *donburi.Entry {
	if !s.World.Valid(entity) {
		return nil
	}
	return s.World.Entry(entity)
}

// EntityOf returns the entity that now has e's id, or donburi.Null. Unlike
// e.Entity, it is right even if the game has spoiled e with World.Entry.
func (s *Store) EntityOf(e *donburi.Entry) donburi.Entity {
	loc := Locate(e)
	if !loc.Valid {
		return donburi.Null
	}
	if loc.Archetype >= len(s.access.Archetypes) {
		s.refresh()
	}
	return s.access.Archetypes[loc.Archetype].Entities()[loc.Component]
}

// EntryIfAlive is Entry for an entity whose entry is known to be e, and is faster.
func (s *Store) EntryIfAlive(e *donburi.Entry, entity donburi.Entity) *donburi.Entry {
	if s.EntityOf(e) != entity {
		return nil
	}
	return Repair(e, entity)
}

// StillAlive reports whether entity, whose entry is e, is alive. It must have been
// alive when Removed was last emptied, or have been created since.
func (s *Store) StillAlive(e *donburi.Entry, entity donburi.Entity) bool {
	return len(s.Removed.Items) == 0 || s.EntityOf(e) == entity
}

// Prefetch brings into the cache what [Column.At] will read for each of entries.
// Each of its short loops lets the processor overlap the cache misses.
func (s *Store) Prefetch(entries []*donburi.Entry) {
	sum := s.fetched
	for _, e := range entries {
		sum += int(e.Id())
	}
	for _, e := range entries {
		sum += Locate(e).Component
	}
	s.fetched = sum
}

// Usable reports whether e is valid. It panics, naming call, if e is nil.
func Usable(call string, e *donburi.Entry) bool {
	if e == nil {
		panic(call + ": the entry is nil")
	}
	return e.Valid()
}

// UsableWith is Usable for a call that also takes a component type.
func UsableWith(call string, e *donburi.Entry, c donburi.IComponentType) bool {
	if c == nil {
		panic(call + ": the component type is nil")
	}
	return Usable(call, e)
}

// Capture records the pending changes in log.
func (s *Store) Capture(log *snapshot.Log) {
	for _, d := range s.deferred {
		d.capture(log)
	}
	s.Removed.Capture(log)
	snapshot.Value(log, &s.pending)
	snapshot.Slice(log, &s.changes.all)
	s.changes.latest.Capture(log)
}

// Describe writes the pending changes.
func (s *Store) Describe(w *digest.Writer) {
	for _, d := range s.deferred {
		d.describe(w)
	}
	for _, change := range s.changes.all {
		if change.component != nil {
			w.Begin(change.entity, "pending")
			w.String("Component", change.component.Name())
			w.Bool("Removes", change.removes)
			w.Bool("Stale", change.stale)
		}
	}
}

// Restored is called after a restore of the world, which may have taken archetypes away.
func (s *Store) Restored() {
	s.resetArchetypes()
	s.FixArchetypeCounters()
}
