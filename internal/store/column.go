package store

import (
	"iter"

	"github.com/yohamta/donburi"
)

// Column reads one component type in one world, with no query and no lock.
type Column[T any] struct {
	world   donburi.World
	storage *storage[T]
}

// NewColumn returns the column of c, whose data must be laid out as T is.
func NewColumn[T any](s *Store, c donburi.IComponentType) Column[T] {
	return Column[T]{s.World, storageOf[T](s.World.StorageAccessor(), c)}
}

// At returns the data of the entity that now has e's id, or nil.
func (c *Column[T]) At(e *donburi.Entry) *T {
	loc, tables := locate(e), c.storage.storages
	if uint(loc.Archetype) < uint(len(tables)) {
		if rows := tables[loc.Archetype]; uint(loc.Component) < uint(len(rows)) && loc.Valid {
			return rows[loc.Component]
		}
	}
	return nil
}

// Put replaces the data of e, which has the component.
func (c *Column[T]) Put(e *donburi.Entry, data *T) {
	loc := locate(e)
	c.storage.storages[loc.Archetype][loc.Component] = data
}

// Tables yields the entities and the data of each archetype that has any, row
// for row. The loop must not move, create or remove an entity.
//
// It also clears the pointers that Donburi leaves behind the last row, which
// would keep the data of removed entities alive.
func (c *Column[T]) Tables() iter.Seq2[[]donburi.Entity, []*T] {
	return func(yield func([]donburi.Entity, []*T) bool) {
		archetypes, tables := c.world.Archetypes(), c.storage.storages
		for i, rows := range tables[:min(len(tables), len(archetypes))] {
			for spare := rows[len(rows):cap(rows)]; len(spare) > 0 && spare[0] != nil; spare = spare[1:] {
				spare[0] = nil
			}
			if len(rows) > 0 && !yield(archetypes[i].Entities(), rows) {
				return
			}
		}
	}
}
