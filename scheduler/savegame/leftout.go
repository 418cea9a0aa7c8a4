package savegame

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/state/anyvalue"
	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// LeftOut lists in plain words, for a game's tests, the two things that a [Save] leaves out with no error:
//
//   - the entities that [Only] does not include;
//   - shared data, which loads as copies.
//
// There is one line for each kind of loss, in a stable order. A line starts with the cause and its
// field or set of components, and ends with a count and an example:
//
//	entity Smoke+Sprite: it is not saved, and Load leaves it alone (12, such as #4)
//
// The wording is for people, and may change in a later release.
func LeftOut(w donburi.World, options ...Option) (lines []string) {
	l := lossList{saver: newSaver(newGame("savegame.LeftOut", w, options)), losses: map[string]*loss{}}
	for _, e := range l.entries {
		l.addRegions(e)
	}
	l.addShared()
	for _, item := range l.unmatched.Items {
		l.addUnmatched(l.Store.Entry(item.Entity))
	}
	for _, kind := range slices.Sorted(maps.Keys(l.losses)) {
		found := l.losses[kind]
		lines = append(lines, fmt.Sprintf("%s (%d, such as #%d)", kind, found.count, found.entity.Id()))
	}
	return lines
}

type lossList struct {
	*saver
	losses  map[string]*loss   // by the start of the line
	below   store.Sparse[bool] // whether an ancestor is saved, as far as is known
	regions []region
}

// loss is one kind of loss, with the example of the lowest id.
type loss struct {
	count  int
	entity donburi.Entity
}

// region is the memory of a component, or that behind a pointer, a slice or a map in one.
type region struct {
	start, size uintptr
	entity      donburi.Entity
	field       string
}

func (l *lossList) add(kind string, entity donburi.Entity) {
	found := cmp.Or(l.losses[kind], &loss{0, entity})
	found.count++
	found.entity = min(found.entity, entity)
	l.losses[kind] = found
}

// addRegions notes the memory of the data that is saved of e.
func (l *lossList) addRegions(e *donburi.Entry) {
	for _, c := range l.componentsOf(e) {
		t := l.typeOf(c)
		if !t.own || t.blank || t.without {
			continue
		}
		data, ok := dataOf(e, c)
		if !ok || !e.HasComponent(c) || anyvalue.CheckSize(data) == anyvalue.ErrTooLarge {
			continue
		}
		w, name := anyvalue.Walker{OnlyJSON: true}, printable(c.Name())
		w.Container = func(v anyvalue.Value) {
			start, size := v.Behind()
			l.regions = append(l.regions, region{start, size, e.Entity(), name + w.FieldPath()})
		}
		l.regions = append(l.regions, region{data.Address(), data.Type.Size, e.Entity(), name})
		w.Walk(data)
	}
}

// addShared adds each region that lies in another. Of two that are equal, the later field counts.
func (l *lossList) addShared() {
	regions := slices.DeleteFunc(l.regions, func(r region) bool { return r.size == 0 })
	slices.SortStableFunc(regions, func(a, b region) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.size, a.size)) })
	var outer region
	for _, r := range regions {
		if r.start < outer.start+outer.size {
			l.add("shared data in "+r.field+": it is also in "+outer.field+", and loads as a copy", r.entity)
		}
		if r.start+r.size > outer.start+outer.size {
			outer = r
		}
	}
}

func (l *lossList) addUnmatched(e *donburi.Entry) {
	fate := "Load leaves it alone"
	if belowSaved, _ := l.selfOrAncestor(e, l.isSaved, &l.below); belowSaved {
		fate = "Load removes it with its parent"
	}
	l.add("entity "+nameOf(e)+": it is not saved, and "+fate, e.Entity())
}
