package typeinfo

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"time"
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

// readJSONTag fills in what JSON makes of the field. It reports whether the tag
// or the embedding is one that can lose a value.
func (field *Field) readJSONTag(f reflect.StructField) (unusual bool) {
	tag := f.Tag.Get("json")
	written, rest, _ := strings.Cut(tag, ",")
	options := strings.Split(rest, ",")
	field.NoJSON = tag == "-"
	field.OmitEmpty = slices.Contains(options, "omitempty") || slices.Contains(options, "omitzero")
	if field.NoJSON {
		return false
	}
	name, inlines := askJSON(f.Tag)
	inner := f.Type
	if inner.Kind() == reflect.Pointer {
		inner = inner.Elem()
	}
	// JSON also reaches into an embedded private struct, but cannot make one for a pointer.
	if f.IsExported() || f.Anonymous && f.Type.Kind() == reflect.Struct {
		field.Flattened = name == "" && inner.Kind() == reflect.Struct && (f.Anonymous || inlines)
		field.TakesOtherKeys = inlines && !field.Flattened
		if !field.Flattened {
			field.JSONName, field.named = cmp.Or(name, f.Name), name != ""
		}
	}
	return name != written || rest != "" && rest != "omitempty" || field.Flattened && inner != f.Type
}

// askJSON has package json write a field that has the tag, since its rules differ between releases
// of Go. It returns the name that the tag gives, if any, and whether the field's own fields take its place.
func askJSON(tag reflect.StructTag) (name string, inlines bool) {
	if tag.Get("json") == "" {
		return "", false
	}
	type inner struct{ EcstimerInner int }
	probe := reflect.New(reflect.StructOf([]reflect.StructField{{Name: "EcstimerOuter", Type: reflect.TypeFor[inner](), Tag: tag}}))
	probe.Elem().Field(0).Set(reflect.ValueOf(inner{1}))
	var members map[string]json.RawMessage
	text, _ := json.Marshal(probe.Interface()) // a tag that JSON refuses fails with the real value too
	json.Unmarshal(text, &members)
	for key := range members {
		if key != "EcstimerOuter" && key != "EcstimerInner" {
			return key, false
		}
	}
	return "", members["EcstimerInner"] != nil
}

// isUnusual reports whether JSON can lose a value of the type t, whatever lies inside it. Any method
// counts, as a later release of Go may call one that this package does not know.
func isUnusual(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer { // one that leads to a nil is written as a nil
		return slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Map}, t.Elem().Kind())
	}
	path := t.PkgPath()
	knownPlain := t == reflect.TypeFor[time.Duration]() || IsDonburi(path) || strings.HasPrefix(path, libraryPath+"internal/") && !strings.Contains(path, "test")
	return readsJSON(t) || writesJSON(t, true) || reflect.PointerTo(t).NumMethod() > 0 && !knownPlain
}
