package savegame

import (
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/features/access"
	"github.com/ecstimer/ecstimer/internal/state/anyvalue"
	"github.com/ecstimer/ecstimer/internal/state/typeinfo"
)

// loadedComponent is the data of one component, which still has the entities of the file.
type loadedComponent struct {
	typ      *savedType
	data     anyvalue.Value
	fields   map[fieldKey]*savedField
	defaults []defaulted
}

// fieldKey has the kind, so that a field is not given the state of a type that a patch has replaced.
type fieldKey struct{ goPath, kind string }

// decodeComponent decodes into a zero value, because Donburi shares a default's maps and slices.
// Its error starts with the path of the field.
func decodeComponent(c *savedType, text json.RawMessage, fields []*savedField, version int) (l *loadedComponent, err error) {
	l = &loadedComponent{typ: c, data: anyvalue.New(c.byDefault.Type), fields: map[fieldKey]*savedField{}}
	if err := json.Unmarshal(text, l.data.Pointer()); err != nil {
		return nil, fmt.Errorf(": %w", err)
	}
	w := anyvalue.Walker{Roles: typeinfo.Binary, OnlyJSON: true, Writes: true}
	makeEmptyMap := func(v anyvalue.Value) {
		if isOmittedMap(&w, v) && l.fields[fieldKey{w.Path(), emptyMap}] != nil {
			v.Reflect().Set(reflect.MakeMap(v.Type.Go))
		}
	}
	for _, f := range fields {
		if f.Component != c.Name() {
			continue
		}
		if goPath, _, ok := anyvalue.GoPath(l.data.Type, f.Path, version == 1); ok {
			l.fields[fieldKey{goPath, f.Kind}] = f
		}
		if f.Kind == emptyMap {
			w.Container = makeEmptyMap
		}
	}
	w.Visit = func(v anyvalue.Value) {
		f := l.fieldAt(&w, v)
		if f == nil {
			return
		}
		f.used = true
		if fault := loadBinary(v, f.Bytes); fault != nil && err == nil {
			err = fmt.Errorf("%s: %w", w.Path(), fault)
		}
	}
	w.Walk(l.data)
	l.findDefaults(l.data, c.byDefault, text, byJSON)
	return l, err
}

// fieldAt returns the saved state of v, at which w stands, or nil.
func (l *loadedComponent) fieldAt(w *anyvalue.Walker, v anyvalue.Value) *savedField {
	return l.fields[fieldKey{w.Path(), kindOf(v)}]
}

// loadBinary reads into a new value, since UnmarshalBinary may add to what is there.
// What it leaves zero keeps the value that v has from JSON.
func loadBinary(v anyvalue.Value, bytes []byte) error {
	read := anyvalue.New(v.Type)
	err := read.Pointer().(encoding.BinaryUnmarshaler).UnmarshalBinary(bytes)
	copyNonZero(v, read)
	return err
}

func copyNonZero(to, from anyvalue.Value) {
	for i := range to.Type.Fields {
		copyNonZero(to.Field(i), from.Field(i))
	}
	if to.Type.Kind != reflect.Struct && !from.Reflect().IsZero() {
		to.Reflect().Set(from.Reflect())
	}
}

// install gives e the data. created returns the new entity for one of the file's, or nil.
func (l *loadedComponent) install(e *donburi.Entry, created func(donburi.Entity) *donburi.Entry) {
	w := anyvalue.Walker{Roles: typeinfo.Entity | typeinfo.ClockField, OnlyJSON: true, Writes: true}
	w.Visit = func(v anyvalue.Value) {
		if v.Type.Role&typeinfo.Entity != 0 {
			entity := anyvalue.As[donburi.Entity](v)
			now := created(*entity)
			*entity = donburi.Null
			if now != nil {
				*entity = now.Entity()
			}
			return
		}
		switch field, f := access.FieldOf(v), l.fieldAt(&w, v); {
		case f == nil && field.State().Live: // a patch has moved it, so only its JSON is known
			field.SetState(field.State(), e)
		case f == nil:
		case f.Entity != donburi.Null && created(f.Entity) == nil:
			field.SetState(f.State, e)
		default:
			field.SetState(f.State, created(f.Entity))
		}
	}
	w.Walk(l.data)
	l.applyDefaults()
	// The data is copied in, so that a pointer that the game has to a component of the root stays good.
	access.DataOf(e, slices.Index(e.Archetype().ComponentTypes(), l.typ.IComponentType)).Reflect().Set(l.data.Reflect())
}
