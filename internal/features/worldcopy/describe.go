package worldcopy

import (
	"errors"
	"fmt"
	"slices"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/state/anyvalue"
	"github.com/ecstimer/ecstimer/internal/state/digest"
	"github.com/ecstimer/ecstimer/internal/state/follow"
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

// DescriberOf returns the describer of the world of s. It returns an error if this Donburi is
// laid out in an unknown way, or if something in the type of any component is refused.
func DescriberOf(s *store.Store) (*Describer, error) {
	d := store.Attach(s, func(s *store.Store) *Describer { return &Describer{store: s} })
	if d.world == nil {
		mirror, err := mirrorOf(s.World)
		if err := errors.Join(err, store.CheckEvents()); err != nil {
			return nil, err
		}
		d.world, d.walker.Walk = mirror, d.walker.walkAny
	}
	return d, typesOf(s).check(d.world.archetypes)
}

// Write returns the world's checksum, and gives each value as text to line, unless that is nil.
// It returns an error if something inside an interface is refused.
func (d *Describer) Write(line func(path, value string)) (uint64, error) {
	sum, refused := d.write(view{line: line})
	if len(refused) > 0 {
		return 0, d.explain(nil)
	}
	return sum, nil
}

// explain returns the error for what is refused inside interfaces. It walks again, as paths are slow
// to keep. A capture has met the given types, some of them perhaps where a sum does not go.
func (d *Describer) explain(met []*typeinfo.Type) error {
	_, refused := d.write(view{line: func(string, string) {}, noSumToo: true})
	for _, t := range met {
		if !slices.ContainsFunc(refused, func(r refusedValue) bool { return r.typ == t }) {
			refused = append(refused, refusedValue{t, "(in a map whose keys hold pointers)"})
		}
	}
	var found follow.Refusals
	for _, r := range refused {
		d.walker.rules.Check(follow.Place{Type: r.typ, Mode: follow.All}, fmt.Sprintf("%s.(%v)", r.path, r.typ.Go), &found)
	}
	return found.Err()
}

// nilData counts for a component whose data is nil. It is an arbitrary number that no likely value has.
const nilData = 0xd6e8feb86659fd93

func (d *Describer) write(v view) (sum uint64, refused []refusedValue) {
	w := &d.walker
	if rules := typesOf(d.store).rules; rules != w.rules {
		w.rules, w.plans, d.tables = rules, map[follow.Place]*walkPlan{}, nil
	}
	w.begin(v)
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
			if row := (*c.rows)[loc.Component]; row != nil {
				w.walk(anyvalue.RowValue(c.plan.typ, row), c.plan)
			} else {
				w.mark(nilData, "no data")
			}
		}
	}
	for _, part := range d.store.Parts {
		part.Describe(&w.Writer)
	}
	w.walkQueued()
	d.writeOrder(&w.Writer)
	return w.Hash, w.refused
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
				t.columns = append(t.columns, column{plan: d.walker.planOf(a.placeOf(k))})
			}
		}
		for k, c := range layout {
			t.columns[k].name = nameOf(c)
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
