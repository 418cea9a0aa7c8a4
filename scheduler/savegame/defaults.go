package savegame

import (
	"encoding/json"
	"fmt"
	"reflect"
	"sync"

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
		from = byMethod
	}
	parts := reflect.New(partsType(t))
	if from == byJSON {
		json.Unmarshal(text, parts.Interface()) // it has been read as a t already
	}
	for i := range t.Len {
		first, _ := v.Elements()
		firstDefault, _ := byDefault.Elements()
		l.findInPart(first.Plus(i), firstDefault.Plus(i), parts.Elem().Index(i).Bytes(), from, &typeinfo.Field{})
	}
	for i, m := range t.Members {
		if m.Indirect {
			continue
		}
		part, partDefault := v, byDefault
		for _, index := range m.Index {
			part, partDefault = part.Field(index), partDefault.Field(index)
		}
		l.findInPart(part, partDefault, parts.Elem().Field(i).Bytes(), from, m.Field)
	}
}

// findInPart is findDefaults for a field or an element. Its text is nil if the file has none.
func (l *loadedComponent) findInPart(v, byDefault anyvalue.Value, text []byte, from origin, f *typeinfo.Field) {
	switch kind := v.Type.Kind; {
	case f.NoJSON && from == byMethod:
		if (kind == reflect.Pointer || kind == reflect.Func || kind == reflect.Interface) && v.IsNil() {
			l.defaults = append(l.defaults, defaulted{v, byDefault})
		}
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

// partsType returns a type into which JSON reads the text of each element or member of t,
// by its own rules for keys.
func partsType(t *typeinfo.Type) reflect.Type {
	text := reflect.TypeFor[json.RawMessage]()
	if t.Kind == reflect.Array {
		return reflect.ArrayOf(t.Len, text)
	}
	if found, ok := partsTypes.Load(t); ok {
		return found.(reflect.Type)
	}
	fields := make([]reflect.StructField, len(t.Members))
	for i, m := range t.Members {
		fields[i] = reflect.StructField{Name: fmt.Sprint("Member", i), Type: text, Tag: `json:"-"`}
		if m.JSONName != "" && !m.Hidden {
			fields[i].Tag = reflect.StructTag(fmt.Sprintf("json:%q", m.JSONName+",omitempty"))
		}
	}
	found, _ := partsTypes.LoadOrStore(t, reflect.StructOf(fields))
	return found.(reflect.Type)
}

var partsTypes sync.Map
