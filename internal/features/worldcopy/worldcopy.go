// Package worldcopy records a Donburi world, and puts it back.
//
// Donburi cannot create an entity with a given id, so nothing is rebuilt. The old
// values go back to the addresses that they came from, and every pointer stays right.
package worldcopy

import (
	"slices"
	"sync/atomic"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/state/anyvalue"
	"github.com/ecstimer/ecstimer/internal/state/snapshot"
	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// Copy is the entities and components of a world at one time. Get one from [Describer.NewCopy].
type Copy struct {
	describer *Describer // of the world

	archetypes []*archetype
	ids        []idState // from id 1
	rows       []*byte   // for each archetype, the rows of each of its components
	data       anyvalue.Memory
}

type idState struct {
	location store.Location
	entry    *donburi.Entry // a load replaces it
	entity   donburi.Entity // in that entry
}

// lastWorldID counts down, as donburi.NewWorld counts up. An id only keys the caches of queries.
var lastWorldID atomic.Int64

// NewCopy returns an empty copy of d's world.
func (d *Describer) NewCopy() *Copy {
	return &Copy{describer: d}
}

func (w *world) rowsOf(c donburi.IComponentType, archetype int) *[]*byte {
	return &w.components.storages[c.Id()].storages[archetype]
}

// Capture records the world in c and log. Its types must have passed [DescriberOf]. It returns
// an error if something inside an interface is refused, and the record is then not whole.
func (c *Copy) Capture(log *snapshot.Log) error {
	w := c.describer.world
	snapshot.Slice(log, &w.index.Layouts)
	snapshot.Slice(log, &w.archetypes)
	snapshot.Slice(log, &w.destroyed)
	snapshot.Value(log, &w.nextEntityID)
	snapshot.Value(log, &w.entities.Len)

	c.ids = c.ids[:0]
	for id := 1; id < len(w.entries); id++ {
		c.ids = append(c.ids, idState{*w.entities.LocationMap[id], w.entries[id], w.entries[id].Entity()})
	}

	clear(c.rows)
	c.archetypes, c.rows = append(c.archetypes[:0], w.archetypes...), c.rows[:0]
	s := c.describer.store
	seen := store.Attach(s, func(*store.Store) *anyvalue.Seen { return new(anyvalue.Seen) })
	defer seen.Clear()
	c.data.Reset(typesOf(s).rules, seen)
	entities := snapshot.SlicesOf[donburi.Entity](log)
	for i, a := range w.archetypes {
		entities.Add(&a.entities)
		if len(a.entities) == 0 {
			continue
		}
		for k, component := range a.layout.componentTypes {
			rows := *w.rowsOf(component, i)
			c.rows = append(c.rows, rows...)
			c.data.Record(a.placeOf(k), rows)
		}
	}
	if refused := c.data.Refused(); len(refused) > 0 {
		return c.describer.explain(refused)
	}
	return nil
}

// Empty is the first step of a restore: it takes the data out of the world.
// Restoring the log is the second, and [Copy.Fill] the third.
func (c *Copy) Empty() {
	w := c.describer.world
	for i, a := range w.archetypes {
		w.components.componentIndices[i] = -1
		if len(a.entities) == 0 {
			continue
		}
		for _, component := range a.layout.componentTypes {
			rows := w.rowsOf(component, i)
			clear(*rows)
			*rows = (*rows)[:0]
		}
	}
	// Archetypes that were made after the capture go, or the order of queries would
	// depend on them. A query remembers archetypes by the world's id, so that changes.
	if n := len(w.archetypes); n > len(c.archetypes) || !slices.Equal(w.archetypes, c.archetypes[:n]) {
		w.id = donburi.WorldId(lastWorldID.Add(-1))
	}
}

// Fill puts the recorded data into the world.
func (c *Copy) Fill() {
	w := c.describer.world
	recorded := c.rows
	for i, a := range w.archetypes {
		n := len(a.entities)
		w.components.componentIndices[i] = n - 1
		if n == 0 {
			continue
		}
		for _, component := range a.layout.componentTypes {
			rows := w.rowsOf(component, i)
			*rows, recorded = append(*rows, recorded[:n]...), recorded[n:]
		}
	}
	c.data.Restore()

	// The table of ids keeps its length, or World.Valid would panic for a later entity.
	for i, loc := range w.entities.LocationMap[1:] {
		if i >= len(c.ids) {
			*loc = store.Location{}
			continue
		}
		was, entry := &c.ids[i], &w.entries[i+1]
		*loc = was.location
		if *entry != was.entry {
			store.Retire(*entry)
			*entry = was.entry
		}
		if was.entry.Entity() != was.entity || store.Locate(was.entry) != loc {
			c.describer.store.World.Entry(was.entity)
		}
	}
}
