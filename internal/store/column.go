package store

import "github.com/yohamta/donburi"

// Column reads one component type in one world, with no query and no lock.
type Column[T any] struct {
	store   *Store
	storage *storage[T]
}

// NewColumn returns the column of c, whose data must be laid out as T is.
func NewColumn[T any](s *Store, c donburi.IComponentType) Column[T] {
	return Column[T]{s, storageOf[T](s.World.StorageAccessor(), c)}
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

// Table is the entities of one archetype and their data, row for row.
type Table[T any] struct {
	Index    int
	Entities []donburi.Entity
	Rows     []*T
}

// Tables yields each archetype that has, or has had, an entity with the
// component. The loop must not move, create or remove an entity.
//
// It also clears the pointers that Donburi leaves behind the last row, which
// would keep the data of removed entities alive.
func (c *Column[T]) Tables(yield func(Table[T]) bool) {
	archetypes, tables := c.store.World.Archetypes(), c.storage.storages
	for i, rows := range tables[:min(len(tables), len(archetypes))] {
		if cap(rows) == 0 {
			continue
		}
		for spare := rows[len(rows):cap(rows)]; len(spare) > 0 && spare[0] != nil; spare = spare[1:] {
			spare[0] = nil
		}
		if !yield(Table[T]{i, archetypes[i].Entities(), rows}) {
			return
		}
	}
}

// Spot is where an entity stood: an archetype, and a row in it.
type Spot struct{ Table, Row int32 }

// SpotOf returns where the valid entry e stands.
func SpotOf(e *donburi.Entry) Spot {
	loc := locate(e)
	return Spot{int32(loc.Archetype), int32(loc.Component)}
}

// Stands reports whether entity stands at spot yet. It is then alive and has the
// components that it had, and finding that out reads less memory than its entry does.
func (s *Store) Stands(entity donburi.Entity, spot Spot) bool {
	if uint(spot.Table) >= uint(len(s.access.Archetypes)) {
		return false
	}
	entities := s.access.Archetypes[spot.Table].Entities()
	return uint(spot.Row) < uint(len(entities)) && entities[spot.Row] == entity
}

// Row returns the data at spot, where an entity that has the component stands.
func (c *Column[T]) Row(spot Spot) *T { return c.storage.storages[spot.Table][spot.Row] }
