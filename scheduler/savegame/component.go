package savegame

import (
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/engine/savefile"
	"github.com/ecstimer/ecstimer/internal/features/access"
	"github.com/ecstimer/ecstimer/internal/state/anyvalue"
	"github.com/ecstimer/ecstimer/internal/state/typeinfo"
	"github.com/ecstimer/ecstimer/internal/timing/clock"
)

// loadedComponent is the data of one component, which still has the entities of the file.
type loadedComponent struct {
	typ      *savedType
	data     anyvalue.Value
	fields   map[fieldKey]*savedField
	defaults []defaulted
	version  version
	drop     dropFunc
}

// dropFunc is told the JSON path, without indexes, of each value that a component's type has no place for.
// It returns false if it wants no more.
type dropFunc func(path string) bool

// fieldKey has the kind, so that a field is not given the state of a type that a patch has replaced.
type fieldKey struct{ goPath, kind string }

// decodeComponent decodes into a zero value, because Donburi shares a default's maps and slices.
// Its error starts with the path of the field.
func decodeComponent(c *savedType, text json.RawMessage, fields []*savedField, v version, drop dropFunc) (l *loadedComponent, err error) {
	defer func() { // as when a method is promoted through a pointer, which is nil in a new value
		if value := recover(); value != nil {
			err = fmt.Errorf(": reading it panics: %v", value)
		}
	}()
	l = &loadedComponent{typ: c, version: v, drop: drop}
	if err := l.decodeJSON(text); err != nil {
		return nil, fmt.Errorf(": %w", err)
	}
	err = l.decodeFields(fields)
	l.findDefaults(l.data, c.byDefault, text, byJSON)
	return l, err
}

// decodeJSON also notes the values that it drops. Listing those is slow, so it first has package json
// say whether there are any. That does not notice the elements beyond the end of an array.
func (l *loadedComponent) decodeJSON(text []byte) error {
	t := l.typ.byDefault.Type
	l.data = anyvalue.New(t)
	if savefile.DecodeStrictly(text, l.data.Pointer()) != nil {
		l.data = anyvalue.New(t)
		if err := json.Unmarshal(text, l.data.Pointer()); err != nil {
			return err
		}
	} else if t.Holds&typeinfo.Array == 0 {
		return nil
	}
	scan(t, text, l.drop)
	return nil
}

// decodeFields finds the places of the entity's saved fields, and reads the binary ones.
func (l *loadedComponent) decodeFields(fields []*savedField) (err error) {
	w := anyvalue.Walker{Roles: typeinfo.Binary | typeinfo.ClockField, OnlyJSON: true, Writes: true}
	makeEmptyMap := func(v anyvalue.Value) {
		if isOmittedMap(&w, v) && l.fields[fieldKey{w.Path(), emptyMap}] != nil {
			v.Reflect().Set(reflect.MakeMap(v.Type.Go))
		}
	}
	waits := make([]time.Duration, 0, 4) // what is left of each saved cooldown
	for _, f := range fields {
		if f.Component != l.typ.Name() {
			continue
		}
		l.placeField(f)
		if f.Kind == emptyMap {
			w.Container = makeEmptyMap
		} else if f.Length > 0 {
			waits = append(waits, max(clock.Time(f.Ago).Neg().Left(), 1))
		}
	}
	slices.Sort(waits)
	w.Visit = func(v anyvalue.Value) {
		if isCooldown(v) {
			l.dropPlainNumber(&w, v, waits)
		} else if f := l.fieldAt(&w, v); f != nil && v.Type.Role&typeinfo.Binary != 0 {
			if fault := loadBinary(v, f.Bytes); fault != nil && err == nil {
				err = fmt.Errorf("%s: %w", w.Path(), fault)
			}
		}
	}
	w.Walk(l.data)
	return err
}

// placeField notes where f belongs. It drops bytes whose field a patch has given another type.
func (l *loadedComponent) placeField(f *savedField) {
	goPath, names, part := anyvalue.GoPath(l.data.Type, f.Path, l.version.hasGoPaths())
	if part == nil {
		return
	}
	if l.fields == nil {
		l.fields = map[fieldKey]*savedField{}
	}
	l.fields[fieldKey{goPath, f.Kind}] = f
	for depth := 0; part.Kind == reflect.Pointer && depth < anyvalue.MaxDepth; depth++ {
		part = part.Elem
	}
	if f.Bytes != nil && (part.Role&typeinfo.Binary == 0 || kindOf(anyvalue.Value{Type: part}) != f.Kind) {
		l.drop(names)
	}
}

// dropPlainNumber drops the number that the Cooldown v, at which w stands, has read, unless a Cooldown wrote
// it. A count of 30 frames would otherwise load as 30 ns. waits is in order.
func (l *loadedComponent) dropPlainNumber(w *anyvalue.Walker, v anyvalue.Value, waits []time.Duration) {
	cooldown := anyvalue.As[components.Cooldown](v)
	left := cooldown.Remaining()
	// A patch may have moved a cooldown, so it is known by its time left as well as by its path.
	if _, saved := slices.BinarySearch(waits, left); left == 0 || saved || l.fieldAt(w, v) != nil || l.version.mayBeCooldown(left) {
		return
	}
	cooldown.Clear()
	_, names, _ := anyvalue.GoPath(l.data.Type, w.JSONPath(), false)
	l.drop(names)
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
		switch field, f := access.ClockFieldOf(v), l.fieldAt(&w, v); {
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
	if e.Component(l.typ.IComponentType) == nil {
		e.SetComponent(l.typ.IComponentType, l.typ.New())
	}
	// The data is copied in, so that a pointer that the game has to a component of the root stays good.
	access.DataOf(e, slices.Index(e.Archetype().ComponentTypes(), l.typ.IComponentType)).Reflect().Set(l.data.Reflect())
}
