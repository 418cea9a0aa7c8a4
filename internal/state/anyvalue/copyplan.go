package anyvalue

import (
	"reflect"
	"unsafe"

	"github.com/ecstimer/ecstimer/internal/state/follow"
	"github.com/ecstimer/ecstimer/internal/state/typeinfo"
)

const wordSize = unsafe.Sizeof(uintptr(0))

// copyPlan says how [Memory] copies a type. Offsets are from the start of a value.
type copyPlan struct {
	size     uintptr
	mode     follow.Mode
	plain    []span    // the bytes that hold no pointer
	pointers []uintptr // the offsets of the words that do
	links    []link    // what leads to more that is to be recorded
}

type span struct{ offset, size uintptr }

// link is a pointer, a slice, a map or an interface that is followed, or a part that is restored in a way of its own.
type link struct {
	offset uintptr
	typ    *typeinfo.Type
	clips  bool      // it stands for the header of a slice that has typeinfo.Field.CleanCapacity
	elem   *copyPlan // of a slice or a pointer
	maps   *mapPlan
}

// dynamicPlan says how to copy what the values of one type lead to, from inside an interface.
type dynamicPlan struct {
	DynamicType
	*copyPlan
	refused bool
}

// isFlat reports whether values of the type can be copied as one run of bytes.
func (p *copyPlan) isFlat() bool { return len(p.plain) == 1 && p.plain[0].size == p.size }

func (m *Memory) planOf(at follow.Place) *copyPlan {
	p := m.plans[at]
	if p == nil {
		p = &copyPlan{size: at.Type.Size, mode: at.Mode}
		m.plans[at] = p // before its fields, which may lead back to it
		m.addPart(p, at, 0)
	}
	return p
}

// dynamicPlanOf returns the plan for the value in the interface v, which is not nil.
func (m *Memory) dynamicPlanOf(v Value) *dynamicPlan {
	p := m.dynamicPlans[v.TypeKey()]
	if p == nil {
		t := v.DynamicType()
		at := follow.Place{Type: t.Type, Mode: follow.All}
		p = &dynamicPlan{t, m.planOf(at), m.rules.Refuses(at)}
		m.dynamicPlans[v.TypeKey()] = p
	}
	return p
}

func (m *Memory) addPart(p *copyPlan, at follow.Place, offset uintptr) {
	switch t := at.Type; {
	case t.IsPool() && at.Mode == follow.All: // any other pool may be in use on another goroutine
		p.links = append(p.links, link{offset: offset, typ: t})
	case t.Role&typeinfo.Sync != 0 && t.Kind == reflect.Struct:
	case t.Holds&(typeinfo.Reference|typeinfo.Sync) == 0:
		p.addPlain(offset, t.Size)
	case t.Kind == reflect.Struct:
		for _, f := range t.Fields {
			if f.CleanCapacity {
				p.links = append(p.links, link{offset: offset + f.Offset, typ: f.Type, clips: true})
				m.addLink(p, at.Field(f), offset+f.Offset)
			} else {
				m.addPart(p, at.Field(f), offset+f.Offset)
			}
		}
	case t.Kind == reflect.Array:
		for i := range t.Len {
			m.addPart(p, at.Elem(), offset+uintptr(i)*t.Elem.Size)
		}
	case t.Kind == reflect.Interface:
		p.pointers = append(p.pointers, offset, offset+wordSize)
		m.addLink(p, at, offset)
	default:
		p.pointers = append(p.pointers, offset) // the first word of a string or a slice too
		p.addPlain(offset+wordSize, t.Size-wordSize)
		m.addLink(p, at, offset)
	}
}

// addLink does nothing unless the rules follow what lies at that place.
func (m *Memory) addLink(p *copyPlan, at follow.Place, offset uintptr) {
	if !m.rules.Follows(at) {
		return
	}
	l := link{offset: offset, typ: at.Type}
	switch at.Type.Kind {
	case reflect.Map:
		l.maps = newMapPlan(at.Type, m.planOf(at.Key()), m.planOf(at.Elem()))
	case reflect.Pointer, reflect.Slice:
		l.elem = m.planOf(at.Elem())
	}
	p.links = append(p.links, l)
}

func (p *copyPlan) addPlain(offset, size uintptr) {
	if last := len(p.plain) - 1; last >= 0 && p.plain[last].offset+p.plain[last].size == offset {
		p.plain[last].size += size
	} else if size > 0 {
		p.plain = append(p.plain, span{offset, size})
	}
}
