package worldcopy

import (
	"cmp"
	"reflect"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/state/anyvalue"
	"github.com/ecstimer/ecstimer/internal/state/digest"
	"github.com/ecstimer/ecstimer/internal/state/typeinfo"
	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// Describer writes the state of one world: all that a [Copy] and the library's parts put back.
type Describer struct {
	store  *store.Store
	world  *world
	walker walker
	tables []table // by archetype
}

// table is how the components of one archetype are written.
type table struct {
	archetype *archetype
	columns   []column
}

type column struct {
	name string
	plan *walkPlan
	rows *[]*byte
}

// DescriberOf returns the describer of the world of s, or an error as [New] does.
func DescriberOf(s *store.Store) (*Describer, error) {
	d := store.Attach(s, func(s *store.Store) *Describer { return &Describer{store: s} })
	if d.world == nil {
		c, err := New(s.World)
		if err != nil {
			return nil, err
		}
		d.world, d.walker.Walk = c.world, d.walker.walkAny
	}
	return d, nil
}

// View says what a Describer is to write.
type View struct {
	Followed anyvalue.Followed
	NoSumToo bool // the tag nosum is ignored
	// Line is given each value as text. It may be nil.
	Line func(path, value string)
	// Behind looks at the pointers that are not followed and have no tag. Only the plain values that
	// they point to are then written and summed.
	Behind bool
	// Unfollowed is told of the type that each such pointer points to, before its values. It may be nil.
	Unfollowed func(target reflect.Type)
}

// Write writes the world, and returns its checksum.
func (d *Describer) Write(view View) uint64 {
	w := &d.walker
	if w.begin(view) {
		d.tables = nil
	}
	defer w.end()
	d.findColumns()
	for id, loc := range d.world.entities.LocationMap {
		if id == 0 || !loc.Valid {
			continue
		}
		t := &d.tables[loc.Archetype]
		for i := range t.columns {
			c := &t.columns[i]
			w.Begin(t.archetype.entities[loc.Component], c.name)
			w.walk(anyvalue.RowValue(c.plan.typ, (*c.rows)[loc.Component]), c.plan)
		}
	}
	for _, part := range d.store.Parts {
		part.Describe(&w.Writer)
	}
	w.walkQueued()
	d.writeOrder(&w.Writer)
	if view.Behind {
		return w.behindHash
	}
	return w.Hash
}

func (d *Describer) findColumns() {
	archetypes := d.world.archetypes
	d.tables = append(d.tables, make([]table, max(len(archetypes)-len(d.tables), 0))...)
	for i, a := range archetypes {
		if len(a.entities) == 0 {
			continue
		}
		t, layout := &d.tables[i], a.layout.componentTypes
		if t.archetype != a {
			*t = table{archetype: a}
			for k := range layout {
				data := typeinfo.Of(store.DataType(layout, k))
				t.columns = append(t.columns, column{plan: d.walker.planOf(data, !data.HasClone)})
			}
		}
		for k, c := range layout {
			t.columns[k].name = cmp.Or(c.Name(), c.Typ().String())
			t.columns[k].rows = d.world.rowsOf(c, i)
		}
	}
}

// writeOrder writes what decides the order of queries, and the ids that come next.
func (d *Describer) writeOrder(w *digest.Writer) {
	for i, a := range d.world.archetypes {
		w.Begin(donburi.Null, "archetype")
		w.EnterIndex(i)
		for _, c := range a.layout.componentTypes {
			w.String("Component", c.Name())
		}
		for _, entity := range a.entities {
			w.Entity("Entity", entity)
		}
	}
	w.Begin(donburi.Null, "ids")
	w.Uint("Next", uint64(d.world.nextEntityID))
	for _, entity := range d.world.destroyed {
		w.Entity("Free", entity)
	}
}
