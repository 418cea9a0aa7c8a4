package store

import (
	"unsafe"

	"github.com/yohamta/donburi"
)

// pendingChanges holds the additions and removals of the game's own components
// that wait for [Store.Flush]. An entity has at most one for each component type.
type pendingChanges struct {
	all    []pendingChange
	latest Sparse[int] // for each entity, its latest change's place in all, from 1
}

type pendingChange struct {
	entity    donburi.Entity
	component donburi.IComponentType // nil once it is withdrawn
	removes   bool                   // or else it adds
	toRemove  unsafe.Pointer         // the data to remove, which may be nil
	stale     bool                   // adding the component again resets that data: see [Store.RemoveComponentLater]
	earlier   int                    // the place of the entity's change before this one
}

func (w *pendingChanges) find(entity donburi.Entity, c donburi.IComponentType) *pendingChange {
	if latest := w.latest.Find(entity); latest != nil {
		for place := *latest; place > 0; place = w.all[place-1].earlier {
			if w.all[place-1].component == c {
				return &w.all[place-1]
			}
		}
	}
	return nil
}

// set takes the place of any earlier change to the same component of the same entity.
func (w *pendingChanges) set(change pendingChange) {
	if old := w.find(change.entity, change.component); old != nil {
		change.earlier = old.earlier
		*old = change
		return
	}
	latest := w.latest.Ref(change.entity)
	change.earlier = *latest
	w.all = append(w.all, change)
	*latest = len(w.all)
}

func (w *pendingChanges) withdraw(entity donburi.Entity, c donburi.IComponentType) {
	if change := w.find(entity, c); change != nil {
		change.component = nil
	}
}

// AddComponentLater has the next flush give the valid entry e the component c.
func (s *Store) AddComponentLater(e *donburi.Entry, c donburi.IComponentType) {
	if e.HasComponent(c) && s.deferredOf(c) == nil {
		s.keep(e, c)
		return
	}
	s.changes.set(pendingChange{entity: e.Entity(), component: c})
}

// RemoveComponentLater has the next flush take the component c from the valid entry e.
// A component that is given other data in the meantime stays. One that is added
// again in the meantime stays with its default data, as if it had gone at once.
// The component of a [Deferred] column goes only if its data is empty by then.
func (s *Store) RemoveComponentLater(e *donburi.Entry, c donburi.IComponentType) {
	switch d := s.deferredOf(c); {
	case d != nil:
		s.changes.withdraw(e.Entity(), c)
		d.RemoveIfEmpty(e)
	case e.HasComponent(c):
		s.changes.set(pendingChange{entity: e.Entity(), component: c, removes: true, toRemove: e.Component(c), stale: true})
	default:
		s.changes.withdraw(e.Entity(), c)
	}
}

// DiscardComponentLater is RemoveComponentLater, but first empties the data of a [Deferred] column, such as a TimeScale.
func (s *Store) DiscardComponentLater(e *donburi.Entry, c donburi.IComponentType) {
	if d := s.deferredOf(c); d != nil && e.HasComponent(c) {
		d.dropPending(e)
		e.SetComponent(c, c.New())
	}
	s.RemoveComponentLater(e, c)
}

// keep withdraws any change to the component c of the valid entry e, for an addition.
func (s *Store) keep(e *donburi.Entry, c donburi.IComponentType) {
	if change := s.changes.find(e.Entity(), c); change != nil {
		if change.stale && e.HasComponent(c) && e.Component(c) == change.toRemove {
			e.SetComponent(c, c.New())
		}
		change.component = nil
	}
}

// KeepData has the components that are about to leave e keep their data if they are added again.
func (s *Store) KeepData(e *donburi.Entry) {
	if latest := s.changes.latest.Find(e.Entity()); latest != nil {
		for place := *latest; place > 0; place = s.changes.all[place-1].earlier {
			s.changes.all[place-1].stale = false
		}
	}
}

// WillHave reports whether the valid entry e has c, counting the pending changes.
func (s *Store) WillHave(e *donburi.Entry, c donburi.IComponentType) bool {
	if change := s.changes.find(e.Entity(), c); change != nil {
		return !change.removes || e.HasComponent(c) && e.Component(c) != change.toRemove
	}
	d := s.deferredOf(c)
	return e.HasComponent(c) || d != nil && d.Has(e)
}

// AppendComponents adds to found each component of the valid entry e of which WillHave is true,
// apart from the library's own that are yet to be added.
func (s *Store) AppendComponents(found []donburi.IComponentType, e *donburi.Entry) []donburi.IComponentType {
	layout, latest := e.Archetype().ComponentTypes(), s.changes.latest.Find(e.Entity())
	if latest == nil {
		return append(found, layout...)
	}
	for _, c := range layout {
		if s.WillHave(e, c) {
			found = append(found, c)
		}
	}
	for place := *latest; place > 0; place = s.changes.all[place-1].earlier {
		if c := s.changes.all[place-1].component; c != nil && !e.HasComponent(c) && s.WillHave(e, c) {
			found = append(found, c)
		}
	}
	return found
}

func (s *Store) deferredOf(c donburi.IComponentType) deferredColumn {
	for _, d := range s.deferred {
		if d.componentType() == c {
			return d
		}
	}
	return nil
}

// Flush makes the pending changes. No query may be running.
func (s *Store) Flush() {
	for i := 0; s.pending != 0 && i < len(s.deferred); i++ {
		s.deferred[i].flush()
	}
	for _, change := range s.changes.all {
		switch e := s.Entry(change.entity); {
		case e == nil || change.component == nil:
		case s.WillHave(e, change.component):
			s.add(e, change.component)
		default:
			s.remove(e, change.component)
		}
	}
	s.changes = pendingChanges{}
	s.FixArchetypeCounters()
}
