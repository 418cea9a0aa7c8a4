package savegame

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine/rate"
	"github.com/ecstimer/ecstimer/internal/engine/timerlist"
	"github.com/ecstimer/ecstimer/internal/features/access"
	"github.com/ecstimer/ecstimer/internal/state/anyvalue"
	"github.com/ecstimer/ecstimer/internal/state/typeinfo"
	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// LeftOut lists in plain words what a [Save] would drop or change now, for a game's tests:
//
//   - the hooks, unregistered actions and other components of the saved entities;
//   - the entities that are not saved, references to them, and which of them Load would remove with a parent;
//   - events that wait in a queue, and shared data, which loads as copies;
//   - an ancestor with timers, actions or a pause but none of types: once its children are gone, Load doubles it.
//
// There is one line for each kind of loss, in a stable order. A line starts with the cause and its
// component, field or set of components, and ends with a count and an example:
//
//	hook of Enemy+Sprite: start it again after Load (12, such as #4)
//
// The wording is for people, and may change in a later release.
func LeftOut(w donburi.World, types ...donburi.IComponentType) (lines []string) {
	g, _ := newGame("savegame.LeftOut", w, types)
	entries, _ := g.selected()
	l := lossList{saver: newSaver(g, entries), losses: map[string]*loss{}, live: map[donburi.Entity]bool{}}
	all := g.all()
	for _, e := range all {
		l.live[e.Entity()] = true
	}
	access.Hooks(g.Engine).Each(func(entity donburi.Entity, _ int) {
		if l.isSaved(entity) {
			l.add("hook of "+l.nameOf(g.Store.Entry(entity))+": start it again after Load", entity, "")
		}
	})
	for _, e := range all {
		if l.isSaved(e.Entity()) {
			l.addSaved(e)
		} else if !g.willBeRemoved(e.Entity()) {
			l.addUnsaved(e)
		}
	}
	l.addShared()
	for _, kind := range slices.Sorted(maps.Keys(l.losses)) {
		found := l.losses[kind]
		lines = append(lines, fmt.Sprintf("%s (%d, such as #%d%s)", kind, found.count, found.entity.Id(), found.detail))
	}
	return lines
}

type lossList struct {
	*saver
	losses  map[string]*loss        // by the start of the line
	live    map[donburi.Entity]bool // World.Valid panics for an entity of another world
	below   store.Sparse[bool]      // whether an ancestor is saved, as far as is known
	regions []region
}

// loss is one kind of loss, with the example of the lowest id.
type loss struct {
	count  int
	entity donburi.Entity
	detail string
}

// region is the memory of a component, or that behind a pointer, a slice or a map in one.
type region struct {
	start, size uintptr
	entity      donburi.Entity
	field       string
}

func (l *lossList) add(kind string, entity donburi.Entity, detail string) {
	found := cmp.Or(l.losses[kind], &loss{0, entity, detail})
	found.count++
	if entity < found.entity {
		found.entity, found.detail = entity, detail
	}
	l.losses[kind] = found
}

func (l *lossList) nameOf(e *donburi.Entry) string {
	if l.Rates.IsRoot(e) {
		return "the root"
	}
	return componentsOf(e)
}

func (l *lossList) addSaved(e *donburi.Entry) {
	runs := l.Actions.RunsOf(e.Entity())
	for _, run := range runs {
		if listed := run.Listing(); listed.Name == "" {
			detail := ""
			if listed.Key != "" {
				detail = fmt.Sprintf(", with the key %q", listed.Key)
			}
			l.add("unregistered action of "+l.nameOf(e)+": register it, or start it again after Load", e.Entity(), detail)
		}
	}
	if !l.hasSavedType(e) && !l.Rates.IsRoot(e) && len(runs)+len(l.Timers.Timers(nil, e))+len(l.Rates.Reasons(e, rate.Pauses)) > 0 {
		l.add("ancestor "+componentsOf(e)+": it has timers, actions or a pause, and once its children are gone each Load doubles it; give it a saved tag", e.Entity(), "")
	}
	for i, c := range e.Archetype().ComponentTypes() {
		_, isLayer := store.LayerOf(c)
		switch data := access.DataOf(e, i); {
		case store.IsBuiltIn(c) || isLayer || !l.Store.WillHave(e, c):
		case l.owns(c):
			l.addInside(e.Entity(), printable(c.Name()), data)
		case l.Timers.FindJob(e, timerlist.Job{Kind: timerlist.AddFor, Component: c}) == nil:
			l.add("component "+printable(c.Name())+": it is not among the saved types", e.Entity(), "")
		case data.Type.Size > 0 && c.Typ() != reflect.TypeFor[donburi.Tag]():
			l.add("data of "+printable(c.Name())+": the component comes back with its AddFor, but its data does not", e.Entity(), "")
		}
	}
}

// addInside adds the references in a saved component, and notes its memory.
func (l *lossList) addInside(entity donburi.Entity, component string, data anyvalue.Value) {
	w := anyvalue.Walker{Roles: typeinfo.Entity, OnlyJSON: true}
	w.Visit = func(v anyvalue.Value) {
		if other := *anyvalue.As[donburi.Entity](v); l.live[other] && !l.isSaved(other) && !l.willBeRemoved(other) {
			l.add("reference in "+component+w.FieldPath()+": it is to an entity that is not saved", entity, fmt.Sprintf(" to #%d", other.Id()))
		}
	}
	w.Container = func(v anyvalue.Value) {
		start, size := v.Behind()
		l.regions = append(l.regions, region{start, size, entity, component + w.FieldPath()})
	}
	l.regions = append(l.regions, region{data.Address(), data.Type.Size, entity, component})
	w.Walk(data)
}

// addShared adds each region that lies in another. Of two that are equal, the later field counts.
func (l *lossList) addShared() {
	regions := slices.DeleteFunc(l.regions, func(r region) bool { return r.size == 0 })
	slices.SortStableFunc(regions, func(a, b region) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.size, a.size)) })
	var outer region
	for _, r := range regions {
		if r.start < outer.start+outer.size {
			l.add("shared data in "+r.field+": it is also in "+outer.field+", and loads as a copy", r.entity, "")
		}
		if r.start+r.size > outer.start+outer.size {
			outer = r
		}
	}
}

func (l *lossList) addUnsaved(e *donburi.Entry) {
	belowSaved, _ := l.selfOrAncestor(e, l.isSaved, &l.below)
	switch layout := e.Archetype().ComponentTypes(); {
	case store.IsBus(layout):
		_, waiting := access.DataOf(e, 0).Field(1).Elements()
		for range waiting {
			l.add("event "+printable(layout[0].Name())+": it waits in a queue; process the events before Save", e.Entity(), "")
		}
	case belowSaved:
		l.add("entity "+componentsOf(e)+": it is not saved, and Load removes it with its parent", e.Entity(), "")
	default:
		l.add("entity "+componentsOf(e)+": it is not saved, and Load leaves it alone", e.Entity(), "")
	}
}
