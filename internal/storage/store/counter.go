package store

import "github.com/yohamta/donburi"

// Donburi counts the rows of each archetype. It starts that counter one too high when the
// first entity arrives by AddComponent or RemoveComponent, and the next Create of that layout
// then panics. A counter that starts at -1 is right for a move and for a Create, and stays right.

// spareCounters is the number of archetypes that do not exist yet, and whose counters are set.
const spareCounters = 256

func init() {
	donburi.RegisterInitializer(func(w donburi.World) { setCounters(w.StorageAccessor(), 0) })
}

// FixArchetypeCounters sets the counters of more archetypes, as the spare ones are used up. It also
// corrects any that Donburi has started, as in a world that is older than this package's init.
func (s *Store) FixArchetypeCounters() {
	s.refresh()
	if s.fixed < len(s.masks)+spareCounters {
		s.fixed = setCounters(s.World.StorageAccessor(), s.fixed)
	}
}

// setCounters sets the counters from the archetype first to the last spare one, and returns the index after that.
func setCounters(access donburi.StorageAccessor, first int) (end int) {
	end = len(access.Archetypes) + spareCounters
	for i := first; i < end; i++ {
		lastRow := -1
		if i < len(access.Archetypes) {
			lastRow += access.Archetypes[i].Count()
		}
		setCounter(access.Components.PushComponents, access.Components.Move, i, lastRow)
	}
	return end
}

// setCounter has type parameters because Donburi's index types have no public names.
func setCounter[A, R ~int](raise func([]donburi.IComponentType, A) R, move func(from, to A), archetype, want int) {
	for counter := int(raise(nil, A(archetype))); counter > want; counter-- {
		move(A(archetype), -1)
	}
}
