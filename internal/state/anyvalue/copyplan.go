package anyvalue

import (
	"reflect"
	"slices"
	"sync"
	"unsafe"

	"github.com/ecstimer/ecstimer/internal/state/typeinfo"
)

const wordSize = unsafe.Sizeof(uintptr(0))

// copyPlan says how [Memory] copies a type. Offsets are from the start of a value.
type copyPlan struct {
	size     uintptr
	follows  bool
	plain    []span    // the bytes that hold no pointer
	pointers []uintptr // the offsets of the words that do
	links    []link    // what leads to more that is to be recorded
}

type span struct{ offset, size uintptr }

// link is a slice, a map, a followed pointer, an interface or a sync.Pool.
type link struct {
	offset uintptr
	typ    *typeinfo.Type
	elem   *copyPlan // of a slice or a pointer
	maps   *mapPlan
}

// mapPlan also holds the recorded entries of all the maps that it describes.
type mapPlan struct {
	keyPlan, valuePlan *copyPlan
	keys, values       reflect.Value // slices
	key, value         reflect.Value // scratch space for one entry
	iterator           reflect.MapIter
}

// isFlat reports whether values of the type can be copied as one run of bytes.
func (p *copyPlan) isFlat() bool { return len(p.plain) == 1 && p.plain[0].size == p.size }

func (m *Memory) planOf(key PlanKey) *copyPlan {
	p := m.plans[key]
	if p == nil {
		p = &copyPlan{size: key.Type.Size, follows: key.Follows}
		m.plans[key] = p // before its fields, which may lead back to it
		m.addPart(p, key.Type, 0, key.Follows)
	}
	return p
}

func (m *Memory) addPart(p *copyPlan, t *typeinfo.Type, offset uintptr, follows bool) {
	switch {
	case t.Go == reflect.TypeFor[sync.Pool]():
		p.links = append(p.links, link{offset: offset, typ: t})
	case t.Role&typeinfo.Sync != 0 && t.Kind == reflect.Struct:
	case t.Holds&(typeinfo.Reference|typeinfo.Sync) == 0:
		p.addPlain(offset, t.Size)
	case t.Kind == reflect.Struct:
		for _, f := range t.Fields {
			m.addPart(p, f.Type, offset+f.Offset, follows && !f.NoFollow)
		}
	case t.Kind == reflect.Array:
		for i := range t.Len {
			m.addPart(p, t.Elem, offset+uintptr(i)*t.Elem.Size, follows)
		}
	case t.Kind == reflect.Interface:
		p.pointers = append(p.pointers, offset, offset+wordSize)
		if follows {
			p.links = append(p.links, link{offset: offset, typ: t})
		}
	default:
		p.pointers = append(p.pointers, offset) // the first word of a string or a slice too
		p.addPlain(offset+wordSize, t.Size-wordSize)
		if t.Kind == reflect.Slice || follows && m.followed.Follows(t) {
			elem := m.planOf(PlanKey{t.Elem, follows})
			p.links = append(p.links, link{offset: offset, typ: t, elem: elem})
		} else if t.Kind == reflect.Map {
			maps := m.newMapPlan(t, follows)
			p.links = append(p.links, link{offset: offset, typ: t, maps: maps})
		}
	}
}

func (p *copyPlan) addPlain(offset, size uintptr) {
	if last := len(p.plain) - 1; last >= 0 && p.plain[last].offset+p.plain[last].size == offset {
		p.plain[last].size += size
	} else if size > 0 {
		p.plain = append(p.plain, span{offset, size})
	}
}

func (m *Memory) newMapPlan(t *typeinfo.Type, follows bool) *mapPlan {
	zero := func(t reflect.Type) reflect.Value { return reflect.New(t).Elem() }
	return &mapPlan{
		keyPlan: m.planOf(PlanKey{t.Key, follows}), valuePlan: m.planOf(PlanKey{t.Elem, follows}),
		keys: zero(reflect.SliceOf(t.Key.Go)), values: zero(reflect.SliceOf(t.Elem.Go)),
		key: zero(t.Key.Go), value: zero(t.Elem.Go),
	}
}

func (p *mapPlan) reset() {
	for _, list := range [...]reflect.Value{p.keys, p.values} {
		list.Clear()
		list.SetLen(0)
	}
}

// Followed lists the packages to whose types a checkpoint follows pointers. It only grows.
type Followed []string

// Follows reports whether a pointer of type t is followed.
func (f Followed) Follows(t *typeinfo.Type) bool {
	return t.Kind == reflect.Pointer && slices.Contains(f, t.Elem.Go.PkgPath())
}

// PlanKey is a type, and whether pointers are followed at the place where it is met.
type PlanKey struct {
	Type    *typeinfo.Type
	Follows bool
}
