package store

import (
	"slices"

	"github.com/yohamta/donburi"
)

// Add gives the valid entry e the component c now, unless it has it. Data that
// was waiting to be added comes with it, and a pending removal is withdrawn.
func (s *Store) Add(e *donburi.Entry, c donburi.IComponentType) {
	s.keep(e, c)
	if d := s.deferredOf(c); d != nil {
		d.addNow(e)
		return
	}
	s.add(e, c)
}

// Remove takes the component c from the valid entry e now, whether it has the
// component or is waiting for it.
func (s *Store) Remove(e *donburi.Entry, c donburi.IComponentType) {
	s.changes.withdraw(e.Entity(), c)
	if d := s.deferredOf(c); d != nil {
		d.dropPending(e)
	}
	s.remove(e, c)
}

func (s *Store) add(e *donburi.Entry, c donburi.IComponentType) {
	if !e.HasComponent(c) {
		s.MakeRoomFor(e, c)
		e.AddComponent(c)
	}
	s.FixArchetypeCounters()
}

func (s *Store) remove(e *donburi.Entry, c donburi.IComponentType) {
	if e.HasComponent(c) {
		if len(e.Archetype().ComponentTypes()) == 1 {
			s.add(e, placeholder)
		}
		s.makeRoom(e.Archetype().ComponentTypes()...)
		e.RemoveComponent(c)
	}
	s.FixArchetypeCounters()
}

// Create makes an entity that has the given components.
func (s *Store) Create(types ...donburi.IComponentType) donburi.Entity {
	s.FixArchetypeCounters()
	s.makeRoom(types...)
	return s.World.Create(types...)
}

// MakeRoomFor precedes each call of Donburi's that gives e the component c.
func (s *Store) MakeRoomFor(e *donburi.Entry, c donburi.IComponentType) {
	s.makeRoom(c)
	s.makeRoom(e.Archetype().ComponentTypes()...)
}

// SortRows has the valid entries come in the given order within each archetype. They swap
// places only among themselves. No query may be running.
func (s *Store) SortRows(entries []*donburi.Entry) {
	s.refresh()
	byTable := map[int][]*donburi.Entry{}
	for _, e := range entries {
		byTable[TableOf(e)] = append(byTable[TableOf(e)], e)
	}
	for table, group := range byTable {
		var rows []int
		for _, e := range group {
			rows = append(rows, Locate(e).Component)
		}
		slices.Sort(rows)
		for i, e := range group {
			s.swapRows(table, Locate(e).Component, rows[i])
		}
	}
}

func (s *Store) swapRows(table, a, b int) {
	archetype := s.access.Archetypes[table]
	entities := archetype.Entities()
	entities[a], entities[b] = entities[b], entities[a]
	for _, row := range [...]int{a, b} {
		Locate(s.World.Entry(entities[row])).Component = row
	}
	for _, c := range archetype.ComponentTypes() {
		rows := storageOf[byte](s.access, c).storages[table]
		rows[a], rows[b] = rows[b], rows[a]
	}
}

// makeRoom lets the columns of types reach one more archetype. Donburi doubles a
// column only once when it falls short, which fails beyond 512 archetypes.
func (s *Store) makeRoom(types ...donburi.IComponentType) {
	const everyColumnReaches = 256
	if len(s.index.Layouts) < everyColumnReaches {
		return
	}
	access := s.World.StorageAccessor()
	for _, c := range types {
		column := storageOf[byte](access, c)
		if short := len(access.Archetypes) + 1 - len(column.storages); short > 0 {
			column.storages = append(column.storages, make([][]*byte, short)...)
		}
	}
}
