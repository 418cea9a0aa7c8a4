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

// walkPlan says how a type is written.
type walkPlan struct {
	typ      *typeinfo.Type
	untagged bool // no tag or Clone method above it stops pointers from being followed
	follows  bool // it is a pointer that is followed
	describe func(anyvalue.Value, *digest.Writer)
	fields   []fieldPlan
	unsummed []fieldPlan // the fields that have the tag nosum
	leaves   []leaf      // the same as fields, for a checksum; filled in on first use
	elem     *walkPlan
}

// leaf is a part of a struct, at any depth, that is not itself a plain struct.
type leaf struct {
	offset uintptr
	plan   *walkPlan
	isWord bool // it is an integer of 64 bits
}

type fieldPlan struct {
	index int
	name  string
	plan  *walkPlan
}

// ownTypes are the library's types that describe themselves. The public ones are defined from these.
var ownTypes = []reflect.Type{
	reflect.TypeFor[timerlist.Timer](), reflect.TypeFor[timerlist.List](), reflect.TypeFor[timerlist.Data](), reflect.TypeFor[actions.Run](),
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
	for i, f := range t.Fields {
		if f.NoSum {
			p.unsummed = append(p.unsummed, fieldPlan{i, f.Name, w.planOf(f.Type, untagged && !f.NoFollow)})
		} else if f.Name != "_" {
			p.fields = append(p.fields, fieldPlan{i, f.Name, w.planOf(f.Type, untagged && !f.NoFollow)})
		}
	}
	if t.Elem != nil && t.Role&(typeinfo.Entry|typeinfo.ComponentType) == 0 {
		p.elem = w.planOf(t.Elem, untagged)
	}
	return p
}

// leavesOf lists the parts of a struct that lies at offset, through the structs inside it.
func leavesOf(p *walkPlan, offset uintptr) (leaves []leaf) {
	for _, f := range p.fields {
		t, at := f.plan.typ, offset+p.typ.Fields[f.index].Offset
		if t.Kind == reflect.Struct && f.plan.describe == nil {
			leaves = append(leaves, leavesOf(f.plan, at)...)
		} else if t.Size > 0 {
			leaves = append(leaves, leaf{at, f.plan, t.Size == 8 && reflect.Int <= t.Kind && t.Kind <= reflect.Uintptr})
		}
	}
	return leaves
}
