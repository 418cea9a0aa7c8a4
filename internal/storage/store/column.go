package store

import (
	"iter"

	"github.com/yohamta/donburi"
)

// Mask has a bit for each [Column] of a world.
type Mask uint16

// watchedType is the component type of a Column, and the archetypes that have it.
type watchedType struct {
	component donburi.IComponentType
	tables    []int
}

// MaskOf returns the bits of the columns that the live entity of e's id may be in.
// A bit that is not set is certain. One that is set must be checked with [Column.At].
func (s *Store) MaskOf(e *donburi.Entry) Mask { return s.TableMask(Locate(e).Archetype) }

// TableMask is MaskOf for any entity of an archetype.
func (s *Store) TableMask(table int) Mask {
	if uint(table) < uint(len(s.masks)) {
		return s.masks[table]
	}
	return ^Mask(0)
}

// Pending returns the bits of the [Deferred] columns in which changes may be pending.
func (s *Store) Pending() Mask { return s.pending }

// Uses reports whether the world has ever had, or is waiting for, a component of
// any of the columns in bits. If not, there is no need to read them.
func (s *Store) Uses(bits Mask) bool {
	s.refresh()
	return (s.used|s.pending)&bits != 0
}

// CountRows returns a hash of the number of entities in each archetype of the columns in bits.
func (s *Store) CountRows(bits Mask) (hash uint64) {
	const prime = 1099511628211
	s.refresh()
	for bit := range s.watched {
		if bits&(1<<bit) != 0 {
			for _, table := range s.watched[bit].tables {
				hash = hash*prime + uint64(s.access.Archetypes[table].Count()) + 1
			}
		}
	}
	return hash
}

// refresh learns of the archetypes that are new since the last call.
func (s *Store) refresh() {
	if len(s.masks) != len(s.index.Layouts) {
		s.addArchetypes()
	}
}

func (s *Store) addArchetypes() {
	s.access = s.World.StorageAccessor()
	for table := len(s.masks); table < len(s.access.Archetypes); table++ {
		var mask Mask
		for bit := range s.watched {
			if w := &s.watched[bit]; s.access.Archetypes[table].Layout().HasComponent(w.component) {
				mask, w.tables = mask|1<<bit, append(w.tables, table)
			}
		}
		s.masks, s.used = append(s.masks, mask), s.used|mask
	}
}

func (s *Store) resetArchetypes() {
	s.masks = s.masks[:0]
	s.used = 0
	s.access = donburi.StorageAccessor{}
	for i := range s.watched {
		s.watched[i].tables = s.watched[i].tables[:0]
	}
}

// Column reads one component type in one world, with no query and no lock.
type Column[T any] struct {
	Bit Mask

	store   *Store
	storage *storage[T] `state:"Donburi's"`
	index   int         // in store.watched
}

// NewColumn returns the column of c, whose data must be laid out as T is.
func NewColumn[T any](s *Store, c donburi.IComponentType) Column[T] {
	index := len(s.watched)
	s.watched = append(s.watched, watchedType{component: c})
	s.resetArchetypes()
	return Column[T]{1 << index, s, storageOf[T](s.World.StorageAccessor(), c), index}
}

// At returns the data of the entity that now has e's id, or nil.
func (c *Column[T]) At(e *donburi.Entry) *T {
	loc, tables := Locate(e), c.storage.storages
	if uint(loc.Archetype) < uint(len(tables)) {
		if rows := tables[loc.Archetype]; uint(loc.Component) < uint(len(rows)) && loc.Valid {
			return rows[loc.Component]
		}
	}
	return nil
}

// DataAt is [Column.At] for a component type c that has no column at hand.
func DataAt[T any](e *donburi.Entry, c donburi.IComponentType) *T {
	column := Column[T]{storage: storageOf[T](e.World.StorageAccessor(), c)}
	return column.At(e)
}

// Put replaces the data of e, which has the component.
func (c *Column[T]) Put(e *donburi.Entry, data *T) {
	loc := Locate(e)
	c.storage.storages[loc.Archetype][loc.Component] = data
}

// Table is the entities of one archetype and their data, row for row.
type Table[T any] struct {
	Index    int
	Entities []donburi.Entity
	Rows     []*T
}

// Tables yields each archetype that has the component. The loop must not move,
// create or remove an entity.
//
// It also clears the pointers that Donburi leaves behind the last row, which
// would keep the data of removed entities alive.
func (c *Column[T]) Tables() iter.Seq[Table[T]] {
	return func(yield func(Table[T]) bool) {
		c.store.refresh()
		for _, i := range c.store.watched[c.index].tables {
			if !yield(c.table(i)) {
				return
			}
		}
	}
}

func (c *Column[T]) table(i int) Table[T] {
	rows := c.Rows(i)
	for spare := rows[len(rows):cap(rows)]; len(spare) > 0 && spare[0] != nil; spare = spare[1:] {
		spare[0] = nil
	}
	return Table[T]{i, c.store.access.Archetypes[i].Entities(), rows}
}

// Rows returns the data of one archetype, or nil.
func (c *Column[T]) Rows(table int) []*T {
	if uint(table) < uint(len(c.storage.storages)) {
		return c.storage.storages[table]
	}
	return nil
}

// TableOf returns the archetype of the entity of e's id, which may have been removed.
func TableOf(e *donburi.Entry) int { return Locate(e).Archetype }
