package listing

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine"
	"github.com/ecstimer/ecstimer/internal/features/access"
	"github.com/ecstimer/ecstimer/internal/state/anyvalue"
	"github.com/ecstimer/ecstimer/internal/state/digest"
	"github.com/ecstimer/ecstimer/internal/state/follow"
	"github.com/ecstimer/ecstimer/internal/state/typeinfo"
)

// place is a component, or what a pointer leads to.
type place struct {
	value anyvalue.Value
	from  donburi.Entity // the first that reaches it
	name  string
	order int // 0 for a component; otherwise the position, from 1, of the component's pointer that leads here
}

// findClockFields returns each clock field of a world once, by entity. One that lies in a component stays with its entity.
// One behind a pointer goes with the entity whose clock it is on, or else with the nearest that reaches it.
func findClockFields(eng *engine.Engine) map[donburi.Entity][]*clockField {
	var seen anyvalue.Seen
	queue, fields := componentsWithClockFields(eng.Store.World), map[donburi.Entity][]*clockField{}
	var at place
	found := 0
	order := func() int { // so that a field behind a pointer is listed where that pointer stands
		found++
		return cmp.Or(at.order, found)
	}
	w := anyvalue.Walker{Roles: typeinfo.ClockField}
	w.Skip = func(v anyvalue.Value) bool {
		_, isNew := seen.VisitBehind(v, follow.All)
		if isNew && v.Type.Kind == reflect.Pointer {
			queue = append(queue, place{v.Target(), at.from, digest.Shorten(at.name + w.Path()), order()})
		}
		return !isNew || v.Type.Kind == reflect.Pointer
	}
	w.Visit = func(v anyvalue.Value) {
		if _, isNew := seen.Visit(v, 0, follow.All); !isNew { // a pointer may lead into the middle of a value
			return
		}
		name, owner := digest.Printable(strings.TrimPrefix(at.name+w.Path(), ".")), at.from
		f := &clockField{name, order(), v.Pointer(), access.ClockFieldOf(v).State()}
		if at.order > 0 && f.clockEntry(eng) != nil {
			owner = f.state.Entity
		}
		fields[owner] = append(fields[owner], f)
	}
	for i := 0; i < len(queue); i++ {
		at = queue[i]
		w.Walk(at.value)
	}
	for _, list := range fields {
		slices.SortStableFunc(list, func(a, b *clockField) int { return cmp.Compare(a.order, b.order) })
	}
	return fields
}

// componentsWithClockFields returns the components that may hold a clock field, in the order of their entities' ids.
func componentsWithClockFields(w donburi.World) (places []place) {
	for _, archetype := range w.Archetypes() {
		for i, c := range archetype.ComponentTypes() {
			if typeinfo.Of(c.Typ()).Holds&typeinfo.ClockField == 0 {
				continue
			}
			for _, entity := range archetype.Entities() {
				if e := w.Entry(entity); e.Component(c) != nil {
					places = append(places, place{value: access.DataOf(e, i), from: entity, name: c.Name()})
				}
			}
		}
	}
	slices.SortStableFunc(places, func(a, b place) int { return cmp.Compare(a.from, b.from) })
	return places
}
