package savegame

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"

	"github.com/ecstimer/ecstimer/internal/state/anyvalue"
	"github.com/ecstimer/ecstimer/internal/state/typeinfo"
)

// readBack decodes a component as Load would, and returns the first part that differs from data, or nil.
func readBack(c *savedType, data anyvalue.Value, text []byte, fields []*savedField) (*valueFault, error) {
	dropped := false
	loaded, err := decodeComponent(c, text, fields, version(format.Version), func(string) bool {
		dropped = true
		return false
	})
	if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), ": "))
	}
	loaded.applyDefaults()
	path, differs := firstDifference(data, loaded.data, true)
	if !differs && !dropped {
		return nil, nil
	}
	return &valueFault{path, path, errAltered}, nil
}

// firstDifference compares what JSON writes by its own rules. It trusts the methods of a type, which
// JSON calls on a pointer only if the value is addressable. Its path has no indexes.
func firstDifference(a, b anyvalue.Value, addressable bool) (path string, differs bool) {
	t := a.Type
	if t.Role&(typeinfo.ClockField|typeinfo.Binary) != 0 || t.UsesOwnJSON(addressable) || t.Size == 0 {
		return "", false
	}
	switch t.Kind {
	case reflect.Struct:
		for i, f := range t.Fields {
			if f.NoJSON || f.Name == "_" {
				continue
			}
			if path, differs := firstDifference(a.Field(i), b.Field(i), addressable); differs {
				return ownPath(t, "."+f.Name+path), true
			}
		}
	case reflect.Pointer:
		if a.IsNil() || b.IsNil() {
			return "", a.IsNil() != b.IsNil()
		}
		return firstDifference(a.Target(), b.Target(), true)
	case reflect.Slice, reflect.Array:
		firstA, n := a.Elements()
		firstB, loaded := b.Elements()
		differs = n != loaded
		for i := 0; i < n && !differs && t.Holds&typeinfo.Unusual != 0; i++ {
			path, differs = firstDifference(firstA.Plus(i), firstB.Plus(i), addressable || t.Kind == reflect.Slice)
		}
	case reflect.Map:
		entriesA, entriesB := a.SortedEntries(), b.SortedEntries()
		differs = len(entriesA) != len(entriesB)
		for i := 0; i < len(entriesA) && !differs; i++ {
			path, differs = firstDifference(entriesA[i].Value, entriesB[i].Value, false)
			sameString := t.Key.Kind != reflect.String || entriesA[i].Key.Reflect().Equal(entriesB[i].Key.Reflect())
			differs = differs || entriesA[i].Text != entriesB[i].Text || !sameString
		}
	default:
		differs = !reflect.DeepEqual(a.Pointer(), b.Pointer())
	}
	return path, differs
}

// ownPath returns a path inside t, or "" if t is not the game's to change.
func ownPath(t *typeinfo.Type, path string) string {
	if t.IsForeign() {
		return ""
	}
	return path
}

// pathOfFault returns the innermost field of a struct that cannot be written and read, as JSON's errors name none.
func pathOfFault(v anyvalue.Value) string {
	for i, f := range v.Type.Fields {
		if f.JSONName == "" && !f.Flattened || v.Type.HasJSON {
			continue
		}
		text, err := anyvalue.Marshal(v.Field(i))
		if err != nil || !canDecode(f.Type, text) {
			return ownPath(v.Type, "."+f.Name+pathOfFault(v.Field(i)))
		}
	}
	return ""
}

func canDecode(t *typeinfo.Type, text []byte) bool {
	defer func() { recover() }() // see decodeComponent
	return json.Unmarshal(text, anyvalue.New(t).Pointer()) == nil
}
