package worldcopy

import (
	"reflect"
	"slices"

	"github.com/ecstimer/ecstimer/internal/engine/actions"
	"github.com/ecstimer/ecstimer/internal/engine/fieldclock"
	"github.com/ecstimer/ecstimer/internal/engine/rate"
	"github.com/ecstimer/ecstimer/internal/engine/timerlist"
	"github.com/ecstimer/ecstimer/internal/state/anyvalue"
	"github.com/ecstimer/ecstimer/internal/state/digest"
	"github.com/ecstimer/ecstimer/internal/state/follow"
	"github.com/ecstimer/ecstimer/internal/state/typeinfo"
)

// walkPlan says how a walk writes the type at one place.
type walkPlan struct {
	typ      *typeinfo.Type
	mode     follow.Mode
	follows  bool // it is a pointer, a slice, a map or an interface that is followed
	describe func(anyvalue.Value, *digest.Writer)
	leaves   []leaf // of a struct
	elem     *walkPlan
	sortable bool                              // it is a map whose keys count by their values, and so have an order
	dynamic  map[anyvalue.TypeKey]*dynamicPlan // of an interface, unless it is shared or opaque
}

// dynamicPlan says how a walk writes the values of one type inside an interface.
type dynamicPlan struct {
	anyvalue.DynamicType
	name    string
	plan    *walkPlan
	refused bool
}

// leaf is a part of a struct, at any depth, that is not itself a plain struct.
type leaf struct {
	name   string // such as "Base.Health"
	offset uintptr
	plan   *walkPlan
	isWord bool // it is an integer of 64 bits
	noSum  bool // it, or a struct around it, has the tag nosum
}

// ownTypes are the library's types that describe themselves. The public ones are defined from these.
var ownTypes = []reflect.Type{
	reflect.TypeFor[timerlist.Timer](), reflect.TypeFor[timerlist.Data](), reflect.TypeFor[actions.Run](),
	reflect.TypeFor[rate.Reasons](), reflect.TypeFor[fieldclock.Clock](), reflect.TypeFor[fieldclock.Stamp](),
}

func describerOf(t *typeinfo.Type) func(anyvalue.Value, *digest.Writer) {
	for _, own := range ownTypes {
		if t.Kind == reflect.Struct && t.Go.ConvertibleTo(own) {
			return func(v anyvalue.Value, w *digest.Writer) { v.PointerAs(own).(digest.Describer).Describe(w) }
		}
	}
	return nil
}

func (w *walker) planOf(at follow.Place) *walkPlan {
	if p := w.plans[at]; p != nil {
		return p
	}
	t := at.Type
	p := &walkPlan{typ: t, mode: at.Mode, follows: w.rules.Follows(at), describe: describerOf(t)}
	w.plans[at] = p
	switch {
	case p.describe != nil || t.Role&(typeinfo.Sync|typeinfo.Entry|typeinfo.ComponentType) != 0:
	case t.Kind == reflect.Struct:
		p.leaves = w.leavesOf(at)
	case t.Kind == reflect.Interface && !w.rules.StopsAt(t):
		p.dynamic = map[anyvalue.TypeKey]*dynamicPlan{}
	case p.follows || t.Kind == reflect.Array || t.Kind == reflect.Pointer && describerOf(t.Elem) != nil:
		p.elem = w.planOf(at.Elem())
		p.sortable = t.Kind == reflect.Map && !countsByAddress(t.Key)
	}
	return p
}

// planOfUniqueValue returns the plan for the pointer inside a unique.Handle, which counts as its value.
// Handles of a recursive type wait in the queue, as they may make a long chain, or share their parts.
func (w *walker) planOfUniqueValue(pointer *typeinfo.Type) *walkPlan {
	elem := w.planOf(follow.Place{Type: pointer.Elem, Mode: follow.Nothing})
	return &walkPlan{typ: pointer, mode: follow.Nothing, follows: pointer.Holds&typeinfo.Recursive != 0, elem: elem}
}

// countsByAddress reports whether two keys of type t may differ only in a pointer.
func countsByAddress(t *typeinfo.Type) bool {
	switch {
	case t.Holds&typeinfo.Pointer == 0:
		return false
	case t.Kind == reflect.Array:
		return countsByAddress(t.Elem)
	case t.Kind != reflect.Struct || t.Holds&typeinfo.Recursive != 0:
		return true
	}
	return slices.ContainsFunc(t.Fields, func(f typeinfo.Field) bool {
		if f.IsUniqueValue() {
			return countsByAddress(f.Type.Elem)
		}
		return countsByAddress(f.Type)
	})
}

// dynamicPlanOf returns the plan for the value in the interface v, which is not nil. Even
// if the interface is not followed, that value is put back, so it counts.
func (w *walker) dynamicPlanOf(v anyvalue.Value, p *walkPlan) *dynamicPlan {
	d := p.dynamic[v.TypeKey()]
	if d == nil {
		t := v.DynamicType()
		at := follow.Place{Type: t.Type, Mode: follow.Nothing}
		if p.follows {
			at.Mode = p.mode
		}
		d = &dynamicPlan{t, t.Type.Go.String(), w.planOf(at), at.Mode == follow.All && w.rules.Refuses(at)}
		p.dynamic[v.TypeKey()] = d
	}
	return d
}

// leavesOf lists the parts of a struct, through the structs inside it.
func (w *walker) leavesOf(at follow.Place) (leaves []leaf) {
	for _, f := range at.Type.Fields {
		switch kind := f.Type.Kind; {
		case f.Name == "_" || f.Type.Size == 0 || f.Type.Role&typeinfo.Sync != 0:
		case f.IsUniqueValue():
			leaves = append(leaves, leaf{name: f.Name, offset: f.Offset, plan: w.planOfUniqueValue(f.Type)})
		case kind == reflect.Struct && describerOf(f.Type) == nil:
			for _, l := range w.leavesOf(at.Field(f)) {
				leaves = append(leaves, leaf{f.Name + "." + l.name, f.Offset + l.offset, l.plan, l.isWord, f.NoSum || l.noSum})
			}
		default:
			isWord := f.Type.Size == 8 && reflect.Int <= kind && kind <= reflect.Uintptr
			leaves = append(leaves, leaf{f.Name, f.Offset, w.planOf(at.Field(f)), isWord, f.NoSum})
		}
	}
	return leaves
}
