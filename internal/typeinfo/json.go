package typeinfo

import (
	"bytes"
	"cmp"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"
)

// Loss is a part of a type that does not come back from JSON.
type Loss struct {
	Path string // of the field, such as ".Stats.secret", or "" for the type itself
	What string // such as "is private"
	Mend string // what the game can do about it
}

// JSONLoss returns the first part of t that JSON would lose, or nil. If whole is set, it also counts
// what package savegame handles apart: an entity, a clock field, a binary value or a field with the tag json:"-".
func (t *Type) JSONLoss(whole bool) *Loss {
	return (&lossFinder{whole, map[lossPlace]bool{}}).find(t, true)
}

type lossFinder struct {
	whole bool
	seen  map[lossPlace]bool
}

type lossPlace struct {
	t           *Type
	addressable bool
}

const leaveOut = `leave it out with the tag json:"-"`

// find is JSONLoss. JSON calls the methods of a pointer only on an addressable value.
func (f *lossFinder) find(t *Type, addressable bool) *Loss {
	if f.seen[lossPlace{t, addressable}] {
		return nil
	}
	f.seen[lossPlace{t, addressable}] = true
	if loss := f.findInRole(t); loss != nil {
		return loss
	}
	if t.HasJSON && writesJSON(t.Go, addressable) || t.Role&Binary != 0 && !f.whole {
		return t.takenOver()
	}
	if writesJSON(t.Go, addressable) && t.Kind != reflect.Pointer && t.Kind != reflect.Interface {
		return &Loss{"", fmt.Sprintf("is a %v, which can write JSON but not read it", t.Go), "give it UnmarshalJSON, or " + leaveOut}
	}
	switch t.Kind {
	case reflect.Struct:
		return f.findInStruct(t, addressable, map[string]bool{})
	case reflect.Map:
		if k := t.Key; !k.isKey() {
			return &Loss{"", fmt.Sprintf("is a map with keys of type %v, which JSON cannot write", k.Go), "give that type MarshalText and UnmarshalText, or use a slice"}
		}
		return cmp.Or(f.findInRole(t.Key), f.find(t.Elem, false))
	case reflect.Array:
		return f.find(t.Elem, addressable)
	case reflect.Slice, reflect.Pointer:
		return f.find(t.Elem, true)
	case reflect.Func:
		return &Loss{"", "is a function", "keep a name for it instead, or " + leaveOut}
	case reflect.Interface:
		return &Loss{"", "is an interface", "use a concrete type, or " + leaveOut}
	case reflect.Chan, reflect.UnsafePointer, reflect.Complex64, reflect.Complex128:
		return &Loss{"", fmt.Sprintf("is a %v, which JSON cannot write", t.Go), leaveOut}
	}
	return nil
}

func (f *lossFinder) findInRole(t *Type) *Loss {
	switch {
	case t.Role&Entry != 0:
		return &Loss{"", "is a *donburi.Entry", "keep a donburi.Entity instead, or " + leaveOut}
	case t.Role&Handle != 0:
		return &Loss{"", fmt.Sprintf("is a handle, %v", t.Go), "give it a key and use Find instead, or " + leaveOut}
	case f.whole && t.Role&Entity != 0, f.whole && t.HasJSON && t.Holds&Entity != 0:
		return &Loss{"", "holds a donburi.Entity, which means nothing after a load", "keep that in a component"}
	case f.whole && t.Role&ClockField != 0:
		return &Loss{"", fmt.Sprintf("is a %v, which loses its clock", t.Go), "keep that in a component"}
	}
	return nil
}

// findInStruct is given the JSON names that the struct which embeds t has already used.
func (f *lossFinder) findInStruct(t *Type, addressable bool, names map[string]bool) *Loss {
	for _, field := range t.Fields {
		var loss *Loss
		switch inner := field.Type; {
		case field.Name == "_" || inner.Size == 0 || field.NoJSON && !f.whole:
		case field.NoJSON:
			loss = &Loss{"", `has the tag json:"-"`, "take the tag off"}
		case field.JSONName != "" && names[field.JSONName]:
			loss = &Loss{"", "has the JSON name of another field", "give it another with a tag"}
		case field.JSONName != "":
			names[field.JSONName] = true
			loss = f.find(inner, addressable)
		case field.Embedded && inner.Role&ClockField != 0:
			loss = embeddedLoss(inner)
		case field.Embedded && inner.Kind == reflect.Struct:
			loss = f.findInStruct(inner, addressable, names)
		case field.Embedded && field.Exported:
			loss = f.find(inner, addressable)
		default:
			loss = &Loss{"", "is private", "export it, or " + leaveOut}
		}
		if loss != nil {
			loss.Path = "." + field.Name + loss.Path
			return loss
		}
	}
	return nil
}

// takenOver returns the loss of a struct that owes its methods to a field that it embeds beside others.
func (t *Type) takenOver() *Loss {
	others := slices.ContainsFunc(t.Fields, func(f Field) bool { return !f.Embedded && !f.NoJSON && f.Type.Size > 0 })
	if len(t.Fields) < 2 || declares(t.Go, "MarshalJSON") || declares(t.Go, "MarshalText") || declares(t.Go, "MarshalBinary") {
		return nil
	}
	for i, field := range t.Fields {
		inner := field.Type
		if inner.Kind == reflect.Pointer {
			inner = inner.Elem
		}
		if field.Embedded && (inner.HasJSON || inner.Role&Binary != 0) && (others || t.Fields[(i+1)%len(t.Fields)].Embedded) {
			loss := embeddedLoss(inner)
			loss.Path = "." + field.Name
			return loss
		}
	}
	return nil
}

func embeddedLoss(t *Type) *Loss {
	return &Loss{"", fmt.Sprintf("is an embedded %v, which takes over the JSON of its whole struct", t.Go), "give the field a name"}
}

// declares reports whether t has a method of that name that is not promoted from an embedded field.
func declares(t reflect.Type, name string) bool {
	for _, receiver := range []reflect.Type{t, reflect.PointerTo(t)} {
		if method, ok := receiver.MethodByName(name); ok {
			pc := method.Func.Pointer()
			if file, _ := runtime.FuncForPC(pc).FileLine(pc); file != "<autogenerated>" {
				return true
			}
		}
	}
	return false
}

func (t *Type) isKey() bool {
	integer := reflect.Int <= t.Kind && t.Kind <= reflect.Uintptr
	return integer || t.Kind == reflect.String || t.Go.Implements(reflect.TypeFor[encoding.TextMarshaler]()) && implements[encoding.TextUnmarshaler](t.Go)
}

func readsJSON(t reflect.Type) bool {
	return implements[json.Unmarshaler](t) || implements[encoding.TextUnmarshaler](t)
}

func writesJSON(t reflect.Type, addressable bool) bool {
	if addressable {
		t = reflect.PointerTo(t)
	}
	return t.Implements(reflect.TypeFor[json.Marshaler]()) || t.Implements(reflect.TypeFor[encoding.TextMarshaler]())
}

// Marshal is json.Marshal, but refuses text that it would alter.
func Marshal(value any) ([]byte, error) {
	data, err := json.Marshal(value)
	// JSON writes this escape only for a byte that is not UTF-8.
	if bytes.Contains(data, []byte(`\ufffd`)) && bytes.Contains(bytes.ReplaceAll(data, []byte(`\\`), nil), []byte(`\ufffd`)) {
		return nil, errors.New("it holds text that is not UTF-8; keep such bytes in a []byte")
	}
	return data, err
}
