package anyvalue

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/state/typeinfo"
)

// pathStep is a field, an element or an entry. If it is none of those, it is what a pointer leads to.
type pathStep struct {
	field *typeinfo.Field
	index string // with its brackets, for an entry
	n     int    // from 1, for an element
}

// Path returns the way from the value that is being walked to the current part, such as .Guns[2].Reload.
func (w *Walker) Path() string { return w.spell(true, goName) }

// FieldPath is Path without indexes and keys, such as .Guns.Reload.
func (w *Walker) FieldPath() string { return w.spell(false, goName) }

func goName(f *typeinfo.Field) string { return f.Name }

// JSONPath is Path by the fields' JSON names, where they have any.
func (w *Walker) JSONPath() string {
	return w.spell(true, func(f *typeinfo.Field) string {
		switch {
		case f.Flattened && !f.Type.Pointee().HasJSON && f.Type.Pointee().Role&typeinfo.Binary == 0:
			return ""
		case strings.ContainsAny(f.JSONName, ".["):
			return strconv.Quote(f.JSONName)
		}
		return cmp.Or(f.JSONName, f.Name)
	})
}

func (w *Walker) spell(indexes bool, nameOf func(*typeinfo.Field) string) string {
	path := make([]byte, 0, 64)
	for _, step := range w.path {
		switch {
		case step.field != nil && nameOf(step.field) != "":
			path = append(append(path, '.'), nameOf(step.field)...)
		case indexes && step.n > 0:
			path = fmt.Appendf(path, "[%d]", step.n-1)
		case indexes:
			path = append(path, step.index...)
		}
	}
	return string(path)
}

// keyText returns a map's key as JSON has it, which is the same in every run of a program. It follows no pointer.
func keyText(key reflect.Value) string {
	if e, ok := key.Interface().(*donburi.Entry); ok && e != nil {
		return fmt.Sprint("#", e.Id())
	}
	if !holdsPointer(key) {
		if text, err := json.Marshal(key.Interface()); err == nil {
			return string(text)
		}
	}
	return "?"
}

// holdsPointer reports whether JSON would go on through a pointer in the comparable v.
func holdsPointer(v reflect.Value) (found bool) {
	switch v.Kind() {
	case reflect.Interface:
		return holdsPointer(v.Elem())
	case reflect.Struct:
		for i := range v.NumField() {
			found = found || holdsPointer(v.Field(i)) && !typeinfo.Of(v.Type()).HasJSON
		}
	case reflect.Array:
		for i := range v.Len() {
			found = found || holdsPointer(v.Index(i))
		}
	}
	return found || v.Kind() == reflect.Pointer
}

// GoPath is the inverse of JSONPath for a value of type t, which a patch may have changed since. Names match as
// JSON's keys do, or else as Go names; with goFirst it is the other way round. It also returns the
// names of path without its indexes, and the type of the part, which is nil if t has no such part.
func GoPath(t *typeinfo.Type, path string, goFirst bool) (goPath, names string, part *typeinfo.Type) {
	for depth := 0; path != "" && t != nil && depth <= MaxDepth; depth++ {
		if t.Kind == reflect.Pointer {
			t = t.Elem
			continue
		}
		name, step, rest := firstStep(path)
		if step == "" {
			step, t = fieldNamed(t, name, goFirst)
			names += "." + name
		} else {
			t = t.Elem
		}
		goPath += step
		path = rest
	}
	if path != "" {
		t = nil
	}
	return goPath, names, t
}

// firstStep splits off the start of path, which is a name after a dot, or else an index or a key in its brackets.
func firstStep(path string) (name, index, rest string) {
	if path[0] != '.' {
		dec := json.NewDecoder(strings.NewReader(path[1:]))
		dec.Decode(new(json.RawMessage)) // a bad key gives a path that matches nothing
		end := min(int(dec.InputOffset())+len("[]"), len(path))
		return "", path[:end], path[end:]
	}
	path = path[1:]
	if quoted, err := strconv.QuotedPrefix(path); err == nil {
		name, _ = strconv.Unquote(quoted)
		return name, "", path[len(quoted):]
	}
	if end := strings.IndexAny(path, ".["); end >= 0 {
		return path[:end], "", path[end:]
	}
	return path, "", ""
}

// fieldNamed returns the Go path and the type of a field of t, or a nil type.
func fieldNamed(t *typeinfo.Type, name string, goFirst bool) (string, *typeinfo.Type) {
	i, member := slices.IndexFunc(t.Fields, func(f typeinfo.Field) bool { return f.Name == name }), t.Member(name)
	if i >= 0 && (goFirst || member == nil) {
		return "." + name, t.Fields[i].Type
	}
	if member != nil {
		return member.Path, member.Type
	}
	for _, f := range t.Fields { // a field with no JSON name, in a struct that has no step of its own
		if f.Flattened && f.Type.Kind == reflect.Struct {
			if path, inner := fieldNamed(f.Type, name, goFirst); inner != nil {
				return "." + f.Name + path, inner
			}
		}
	}
	return "", nil
}
