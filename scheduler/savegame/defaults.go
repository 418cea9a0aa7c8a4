package savegame

import (
	"encoding/json"
	"reflect"

	"github.com/ecstimer/ecstimer/internal/state/anyvalue"
	"github.com/ecstimer/ecstimer/internal/state/typeinfo"
)

// defaulted is a part of a component that the file lacks, and its default. That is put in last, as
// it may share memory with other entities.
type defaulted struct{ part, byDefault anyvalue.Value }

func (l *loadedComponent) applyDefaults() {
	for _, d := range l.defaults {
		d.part.Reflect().Set(d.byDefault.Reflect())
	}
}

// origin says how a part of a component has got its value.
type origin uint8

const (
	byJSON   origin = iota
	byOmit          // it was zero, and omitzero has left it out
	byMethod        // it lies inside a type that reads itself
)

// findDefaults notes the parts of v, whose JSON is text, that get the default. It goes through
// structs and arrays, but not through slices, maps or pointers.
func (l *loadedComponent) findDefaults(v, byDefault anyvalue.Value, text []byte, from origin) {
	t := v.Type
	isArray := t.Kind == reflect.Array && (t.Elem.Kind == reflect.Struct || t.Elem.Kind == reflect.Array)
	if t.Kind != reflect.Struct && !isArray || t.Role&typeinfo.ClockField != 0 || byDefault.Reflect().IsZero() {
		return
	}
	if t.HasJSON || t.Role&typeinfo.Binary != 0 {
		from, text = byMethod, nil
	}
	elements, members := partsOf(t, text)
	for i := range t.Len {
		first, _ := v.Elements()
		firstDefault, _ := byDefault.Elements()
		l.findInPart(first.Plus(i), firstDefault.Plus(i), elements[i], from, &typeinfo.Field{})
	}
	for _, m := range t.Members {
		if m.Indirect {
			continue
		}
		part, partDefault := v, byDefault
		for _, index := range m.Index {
			part, partDefault = part.Field(index), partDefault.Field(index)
		}
		l.findInPart(part, partDefault, members[m.Field], from, m.Field)
	}
}

// findInPart is findDefaults for a field or an element. Its text is nil if the file has none.
func (l *loadedComponent) findInPart(v, byDefault anyvalue.Value, text []byte, from origin, f *typeinfo.Field) {
	switch kind := v.Type.Kind; {
	case f.NoJSON && from == byMethod:
		if (kind == reflect.Pointer || kind == reflect.Func || kind == reflect.Interface) && v.IsNil() {
			l.defaults = append(l.defaults, defaulted{v, byDefault})
		}
	case f.TakesOtherKeys:
	case f.NoJSON, text == nil && from == byJSON && !f.OmitEmpty:
		l.defaults = append(l.defaults, defaulted{v, byDefault})
	case f.OmitEmpty && kind == reflect.Map && text == nil && v.IsNil() && !byDefault.IsNil():
		v.Reflect().Set(reflect.MakeMap(v.Type.Go))
	case text == nil && from == byJSON:
		l.findDefaults(v, byDefault, nil, byOmit)
	default:
		l.findDefaults(v, byDefault, text, from)
	}
}

// partsOf returns the text of each element or member of the array or struct t, whose own text may be nil.
func partsOf(t *typeinfo.Type, text []byte) (elements []json.RawMessage, members map[*typeinfo.Field][]byte) {
	if t.Kind == reflect.Array {
		json.Unmarshal(text, &elements) // it has been read as a t already
		return append(elements, make([]json.RawMessage, t.Len)...), nil
	}
	var byKey map[string]json.RawMessage
	json.Unmarshal(text, &byKey)
	members = map[*typeinfo.Field][]byte{}
	for key, part := range byKey {
		if m := t.Member(key); m != nil {
			members[m.Field] = part
		}
	}
	return nil, members
}
