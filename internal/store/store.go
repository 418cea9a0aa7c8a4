// Package store is the library's access to Donburi's storage: state that lives
// in a world, component columns, and moves that keep a world sound. It holds all
// use of unsafe and of StorageAccessor.
package store

import (
	"github.com/yohamta/donburi"
)

// Store is the library's foothold in one world.
type Store struct {
	World donburi.World

	access   donburi.StorageAccessor // as of the latest Mend, so its archetypes are sound
	attached []any                   // one value of each type: see Attach
	deferred []interface{ flush() }
	later    []func()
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
	home := &storageOf[Store](w.StorageAccessor(), storeType).storages[0]
	if len(*home) == 0 {
		*home = []*Store{{World: w}}
	}
	return (*home)[0]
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
