package savegame

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/state/anyvalue"
	"github.com/ecstimer/ecstimer/internal/state/typeinfo"
	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// componentMemory finds the component, if any, in whose data a pointer's target lies. It reads only the columns whose
// type could contain that target, so most pointers cost one look in a map. The zero value is ready.
type componentMemory struct {
	byTarget map[*typeinfo.Type][]*column
	byType   map[donburi.IComponentType]*column
}

// column is where the data of one component type lies.
type column struct {
	component donburi.IComponentType
	rows      []row // by address
}

type row struct {
	address uintptr
	entity  donburi.Entity
}

// find returns the component that the pointer or the slice v leads into, and its entity. Otherwise the component is nil.
func (m *componentMemory) find(w donburi.World, v anyvalue.Value) (donburi.Entity, donburi.IComponentType) {
	address, size := v.Behind()
	if size == 0 || v.Type.Kind == reflect.Map {
		return donburi.Null, nil
	}
	for _, c := range m.columnsFor(w, v.Type.Elem) {
		i, exact := slices.BinarySearchFunc(c.rows, address, func(r row, address uintptr) int { return cmp.Compare(r.address, address) })
		if !exact {
			i--
		}
		if i >= 0 && address-c.rows[i].address < c.component.Typ().Size() {
			return c.rows[i].entity, c.component
		}
	}
	return donburi.Null, nil
}

func (m *componentMemory) columnsFor(w donburi.World, target *typeinfo.Type) []*column {
	columns, known := m.byTarget[target]
	if known {
		return columns
	}
	if m.byTarget == nil {
		m.byTarget, m.byType = map[*typeinfo.Type][]*column{}, map[donburi.IComponentType]*column{}
	}
	checked := map[donburi.IComponentType]bool{}
	for _, archetype := range w.Archetypes() {
		layout := archetype.ComponentTypes()
		for _, c := range layout {
			if !checked[c] && !store.IsBus(layout) && contains(typeinfo.Of(c.Typ()), target) {
				columns = append(columns, m.columnOf(w, c))
			}
			checked[c] = true
		}
	}
	m.byTarget[target] = columns
	return columns
}

func (m *componentMemory) columnOf(w donburi.World, c donburi.IComponentType) *column {
	if found := m.byType[c]; found != nil {
		return found
	}
	made := &column{component: c}
	for _, archetype := range w.Archetypes() {
		if archetype.Layout().HasComponent(c) {
			for _, entity := range archetype.Entities() {
				made.rows = append(made.rows, row{uintptr(w.Entry(entity).Component(c)), entity})
			}
		}
	}
	slices.SortFunc(made.rows, func(a, b row) int { return cmp.Or(cmp.Compare(a.address, b.address), cmp.Compare(a.entity, b.entity)) })
	m.byType[c] = made
	return made
}

// contains reports whether a pointer to a target can point into a value of type t, with or without a conversion.
func contains(t, target *typeinfo.Type) bool {
	if t.Size < target.Size {
		return false
	}
	return t.Kind == target.Kind && reflect.PointerTo(t.Go).ConvertibleTo(reflect.PointerTo(target.Go)) ||
		t.Kind == reflect.Array && contains(t.Elem, target) ||
		slices.ContainsFunc(t.Fields, func(f typeinfo.Field) bool { return contains(f.Type, target) })
}
