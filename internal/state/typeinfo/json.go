package typeinfo

import (
	"cmp"
	"encoding"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"unicode"
)

// This file says how encoding/json sees a type.

// Member is a field of a struct, or of a struct whose fields JSON writes in that one's place.
type Member struct {
	*Field
	Path     string // of Go names, such as ".Base.Health"
	Index    []int  // of each field on that path
	Indirect bool   // it lies behind an embedded pointer
	Hidden   bool   // JSON leaves it out, as another member has its name
}

// Member returns the member of a struct that JSON reads the key into, or nil.
func (t *Type) Member(key string) (found *Member) {
	for i := range t.Members {
		switch m := &t.Members[i]; {
		case m.JSONName == "" || m.Hidden:
		case m.JSONName == key:
			return m
		case found == nil && strings.EqualFold(m.JSONName, key):
			found = m
		}
	}
	return found
}

// membersOf lists the members of t. Of several with one name, JSON keeps the least deep,
// or else the only one of those that has the name from a tag.
func membersOf(t *Type) []Member {
	members := appendMembers(nil, Member{}, []*Type{t})
	for i := range members {
		m := &members[i]
		for k, rival := range members {
			deeper := len(m.Index) - len(rival.Index)
			if k != i && m.JSONName != "" && m.JSONName == rival.JSONName && (deeper > 0 || deeper == 0 && (rival.named || !m.named)) {
				m.Hidden = true
			}
		}
	}
	return members
}

// appendMembers adds the members of the last of structs, each of which embeds the next.
func appendMembers(members []Member, above Member, structs []*Type) []Member {
	fields := structs[len(structs)-1].Fields
	for i := range fields {
		f := &fields[i]
		m := Member{Field: f, Path: above.Path + "." + f.Name, Index: append(slices.Clip(above.Index), i), Indirect: above.Indirect}
		inner := f.Type.Pointee()
		m.Hidden = f.Flattened && slices.Contains(structs, inner)
		if !f.Flattened || m.Hidden {
			members = append(members, m)
			continue
		}
		m.Indirect = m.Indirect || inner != f.Type
		members = appendMembers(members, m, append(slices.Clip(structs), inner))
	}
	return members
}

// Pointee returns the type that a pointer leads to, and any other type as it is.
func (t *Type) Pointee() *Type {
	if t.Kind == reflect.Pointer {
		return t.Elem
	}
	return t
}

// obeysInline is true if encoding/json is built with GOEXPERIMENT=jsonv2.
func obeysInline() bool {
	text, _ := json.Marshal(struct {
		Field struct{} `json:",inline"`
	}{})
	return string(text) == "{}"
}

// readJSONTag fills in what JSON makes of the field. It reports whether the tag
// or the embedding is one that can lose a value.
func (field *Field) readJSONTag(f reflect.StructField) (unusual bool) {
	name, rest, _ := strings.Cut(f.Tag.Get("json"), ",")
	options := strings.Split(rest, ",")
	field.NoJSON = f.Tag.Get("json") == "-"
	field.OmitEmpty = slices.Contains(options, "omitempty") || slices.Contains(options, "omitzero")
	if field.NoJSON {
		return false
	}
	ignored := strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^_{|}~ ", r)
	})
	if ignored {
		name = ""
	}
	inner := f.Type
	if inner.Kind() == reflect.Pointer {
		inner = inner.Elem()
	}
	// JSON also reaches into an embedded private struct, but cannot make one for a pointer.
	if f.IsExported() || f.Anonymous && f.Type.Kind() == reflect.Struct {
		field.Flattened = name == "" && inner.Kind() == reflect.Struct && (f.Anonymous || slices.Contains(options, "inline") && obeysInline())
		if !field.Flattened {
			field.JSONName, field.named = cmp.Or(name, f.Name), name != ""
		}
	}
	return ignored || rest != "" && rest != "omitempty" || field.Flattened && inner != f.Type
}

// isUnusual reports whether JSON can lose a value of the type t, whatever lies inside it.
func isUnusual(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer { // one that leads to a nil is written as a nil
		return slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Map}, t.Elem().Kind())
	}
	return readsJSON(t) || writesJSON(t, true) || t == reflect.TypeFor[json.Number]()
}

// UsesOwnJSON reports whether t has JSON or text methods, and JSON calls all of them.
// It calls the methods of a pointer only on an addressable value.
func (t *Type) UsesOwnJSON(addressable bool) bool {
	return t.HasJSON && writesJSON(t.Go, addressable) == writesJSON(t.Go, true)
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
