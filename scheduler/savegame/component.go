package savegame

import (
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/fieldclock"
	"github.com/ecstimer/ecstimer/internal/store"
	"github.com/ecstimer/ecstimer/internal/typeinfo"
)

// loadedComponent is the data of one component, which still has the entities of the file.
type loadedComponent struct {
	typ      donburi.IComponentType
	data     store.Value
	fields   map[string]*savedField // by path
	defaults [][]int                // the indexes that lead to each top-level field that the file lacks
}

// decodeComponent decodes into a zero value, because Donburi shares a default's maps and slices.
// Its error starts with the path of the field.
func decodeComponent(c donburi.IComponentType, text json.RawMessage, fields []*savedField) (l *loadedComponent, err error) {
	pointer := reflect.New(c.Typ())
	l = &loadedComponent{typ: c, data: store.ValueAt(pointer.Elem())}
	if err := json.Unmarshal(text, pointer.Interface()); err != nil {
		return nil, fmt.Errorf(": %w", err)
	}
	l.defaults = missingFields(l.data.Type, text)
	for _, f := range fields {
		if f.Component == c.Name() {
			if l.fields == nil {
				l.fields = map[string]*savedField{}
			}
			l.fields[f.Path] = f
		}
	}
	w := store.Walker{Roles: typeinfo.Binary, OnlyJSON: true, Writes: true}
	w.Visit = func(v store.Value) {
		if f := l.fieldAt(&w, v); f != nil && err == nil {
			if fault := v.Reflect().Addr().Interface().(encoding.BinaryUnmarshaler).UnmarshalBinary(f.Bytes); fault != nil {
				err = fmt.Errorf("%s: %w", f.Path, fault)
			}
		}
	}
	w.Walk(l.data)
	return l, err
}

// fieldAt returns the saved state of v, at which w stands. It returns nil if a patch has changed v's type.
func (l *loadedComponent) fieldAt(w *store.Walker, v store.Value) *savedField {
	if f := l.fields[w.Path()]; f != nil && f.Kind == v.Type.Go.Name() {
		return f
	}
	return nil
}

// missingFields returns the fields of the struct t that text lacks, though Save would have written them.
func missingFields(t *typeinfo.Type, text json.RawMessage) [][]int {
	var keys map[string]skipped
	if t.Kind != reflect.Struct || t.HasJSON || t.Role&typeinfo.Binary != 0 || json.Unmarshal(text, &keys) != nil {
		return nil
	}
	return fieldsWithout(keys, t, nil)
}

// fieldsWithout counts the fields of an embedded struct as top-level, as JSON does. An embedded
// pointer that is nil writes no key, so it is never missing.
func fieldsWithout(keys map[string]skipped, t *typeinfo.Type, above []int) (missing [][]int) {
	for i, f := range t.Fields {
		switch flattened := f.Embedded && f.JSONName == "" && !f.NoJSON; {
		case flattened:
			missing = append(missing, fieldsWithout(keys, f.Type, append(slices.Clip(above), i))...)
		case f.JSONName == "" || !f.OmitEmpty && !hasKey(keys, f.JSONName):
			missing = append(missing, append(slices.Clip(above), i))
		}
	}
	return missing
}

// skipped takes any JSON, and keeps none of it.
type skipped struct{}

func (*skipped) UnmarshalJSON([]byte) error { return nil }

// hasKey reports whether any of keys sets the field of that JSON name.
func hasKey(keys map[string]skipped, name string) bool {
	if _, ok := keys[name]; ok {
		return true
	}
	for key := range keys {
		if strings.EqualFold(key, name) { // as JSON reads it
			return true
		}
	}
	return false
}

// install gives e the data. created has the new entity for each of the file's.
func (l *loadedComponent) install(e *donburi.Entry, created map[donburi.Entity]*donburi.Entry) {
	w := store.Walker{Roles: typeinfo.Entity | typeinfo.ClockField, OnlyJSON: true, Writes: true}
	w.Visit = func(v store.Value) {
		if v.Type.Role&typeinfo.Entity != 0 {
			entity := store.As[donburi.Entity](v)
			if now := created[*entity]; now != nil {
				*entity = now.Entity()
			} else {
				*entity = donburi.Null
			}
			return
		}
		field := fieldclock.AsField(v.Reflect().Addr().Interface())
		if f := l.fieldAt(&w, v); f != nil {
			field.SetState(f.state(), created[f.Clock])
		} else if state := field.State(); state.Live { // a patch has moved it, so only its JSON is known
			field.SetState(state, e)
		}
	}
	w.Walk(l.data)
	for _, indexes := range l.defaults {
		field, byDefault := l.data, store.Default(l.typ)
		for _, i := range indexes {
			field, byDefault = field.Field(i), byDefault.Field(i)
		}
		field.Reflect().Set(byDefault.Reflect())
	}
	// The data is copied in, so that a pointer that the game has to a component of the root stays good.
	store.DataOf(e, slices.Index(e.Archetype().ComponentTypes(), l.typ)).Reflect().Set(l.data.Reflect())
}
