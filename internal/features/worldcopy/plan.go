package worldcopy

import (
	"reflect"

	"github.com/ecstimer/ecstimer/internal/engine/actions"
	"github.com/ecstimer/ecstimer/internal/engine/fieldclock"
	"github.com/ecstimer/ecstimer/internal/engine/rate"
	"github.com/ecstimer/ecstimer/internal/engine/timerlist"
	"github.com/ecstimer/ecstimer/internal/state/anyvalue"
	"github.com/ecstimer/ecstimer/internal/state/digest"
	"github.com/ecstimer/ecstimer/internal/state/typeinfo"
)

type walkPlan struct {
	typ      *typeinfo.Type
	untagged bool // no tag or Clone method above it stops pointers from being followed
	follows  bool // it is a pointer that is followed
	describe func(anyvalue.Value, *digest.Writer)
	leaves   []leaf // of a struct
	elem     *walkPlan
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

func (w *walker) planOf(t *typeinfo.Type, untagged bool) *walkPlan {
	key := anyvalue.PlanKey{Type: t, Follows: untagged}
	if p := w.plans[key]; p != nil {
		return p
	}
	p := &walkPlan{typ: t, untagged: untagged, follows: untagged && w.view.Followed.Follows(t), describe: describerOf(t)}
	w.plans[key] = p
	if p.describe != nil || t.Role&typeinfo.Sync != 0 {
		return p
	}
	p.leaves = w.leavesOf(t, untagged)
	if t.Elem != nil && t.Role&(typeinfo.Entry|typeinfo.ComponentType) == 0 {
		p.elem = w.planOf(t.Elem, untagged)
	}
	return p
}

// leavesOf lists the parts of a struct of type t, through the structs inside it.
func (w *walker) leavesOf(t *typeinfo.Type, untagged bool) (leaves []leaf) {
	for _, f := range t.Fields {
		kind, untagged := f.Type.Kind, untagged && !f.NoFollow
		switch {
		case f.Name == "_" || f.Type.Size == 0 || f.Type.Role&typeinfo.Sync != 0:
		case kind == reflect.Struct && describerOf(f.Type) == nil:
			for _, l := range w.leavesOf(f.Type, untagged) {
				leaves = append(leaves, leaf{f.Name + "." + l.name, f.Offset + l.offset, l.plan, l.isWord, f.NoSum || l.noSum})
			}
		default:
			isWord := f.Type.Size == 8 && reflect.Int <= kind && kind <= reflect.Uintptr
			leaves = append(leaves, leaf{f.Name, f.Offset, w.planOf(f.Type, untagged), isWord, f.NoSum})
		}
	}
	return leaves
}
