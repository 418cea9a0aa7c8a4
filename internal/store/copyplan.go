package store

import (
	"reflect"
	"unsafe"
)

const wordSize = unsafe.Sizeof(uintptr(0))

// copyPlan says how [Memory] copies a type. Working that out takes reflection,
// which is slow, so it is done once.
type copyPlan struct {
	size        uintptr
	isPointer   []bool // for each word; nil if none is
	slices      []sliceField
	maps        []mapField
	cloneMethod int // the index of Clone among the methods of a pointer to the type, or -1
}

type sliceField struct {
	offset uintptr
	elem   *copyPlan
}

type mapField struct {
	offset uintptr
	plan   *mapPlan
}

// mapPlan also holds the recorded entries of all the maps that it describes.
type mapPlan struct {
	typ          reflect.Type
	elem         *copyPlan
	keys, values reflect.Value // slices
	key, value   reflect.Value // scratch space for one entry
	iterator     reflect.MapIter
}

func (p *mapPlan) reset() {
	for _, list := range [...]reflect.Value{p.keys, p.values} {
		list.Clear()
		list.SetLen(0)
	}
}

func (p *copyPlan) nested() bool { return len(p.slices) > 0 || len(p.maps) > 0 }

func (m *Memory) planOf(t reflect.Type) *copyPlan {
	if p := m.plans[t]; p != nil {
		return p
	}
	if m.plans == nil {
		m.plans = map[reflect.Type]*copyPlan{}
	}
	p := &copyPlan{size: t.Size(), cloneMethod: -1}
	m.plans[t] = p // before its fields, which may lead back to t
	m.describe(p, t, 0)

	pointer := reflect.PointerTo(t)
	if method, ok := pointer.MethodByName("Clone"); ok && method.Type == reflect.FuncOf([]reflect.Type{pointer}, []reflect.Type{t}, false) {
		p.cloneMethod = method.Index
	}
	return p
}

// describe adds to p a part of type t that lies at offset.
func (m *Memory) describe(p *copyPlan, t reflect.Type, offset uintptr) {
	pointerAt := func(offset uintptr) {
		if p.isPointer == nil {
			p.isPointer = make([]bool, p.size/wordSize)
		}
		p.isPointer[offset/wordSize] = true
	}
	switch t.Kind() {
	case reflect.Struct:
		for i := range t.NumField() {
			m.describe(p, t.Field(i).Type, offset+t.Field(i).Offset)
		}
	case reflect.Array:
		for i := 0; i < t.Len() && holdsPointers(t); i++ {
			m.describe(p, t.Elem(), offset+uintptr(i)*t.Elem().Size())
		}
	case reflect.Slice:
		pointerAt(offset)
		p.slices = append(p.slices, sliceField{offset, m.planOf(t.Elem())})
	case reflect.Map:
		pointerAt(offset)
		list := func(of reflect.Type) reflect.Value { return reflect.New(reflect.SliceOf(of)).Elem() }
		p.maps = append(p.maps, mapField{offset, &mapPlan{
			typ: t, elem: m.planOf(t.Elem()), keys: list(t.Key()), values: list(t.Elem()),
			key: reflect.New(t.Key()).Elem(), value: reflect.New(t.Elem()).Elem(),
		}})
	case reflect.Interface:
		pointerAt(offset)
		pointerAt(offset + wordSize)
	default:
		if holdsPointers(t) {
			pointerAt(offset) // the first word of a string too
		}
	}
}

func holdsPointers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Struct:
		for i := range t.NumField() {
			if holdsPointers(t.Field(i).Type) {
				return true
			}
		}
	case reflect.Array:
		return t.Len() > 0 && holdsPointers(t.Elem())
	case reflect.Pointer, reflect.UnsafePointer, reflect.String, reflect.Slice, reflect.Map, reflect.Chan, reflect.Func, reflect.Interface:
		return true
	}
	return false
}
