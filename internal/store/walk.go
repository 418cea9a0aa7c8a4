package store

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"github.com/ecstimer/ecstimer/internal/typeinfo"
)

// Walker visits the parts of a game's value that have some roles.
type Walker struct {
	// Roles are those to visit. Nothing inside such a part is visited.
	Roles typeinfo.Role
	// Visit is given each part. It may change the part if Writes is set.
	Visit func(Value)
	// Writes has each map be written back after its entries have been visited. An entry whose
	// key has become a donburi.Null is dropped.
	Writes bool
	// OnlyJSON leaves out the fields that have the tag json:"-".
	OnlyJSON bool
	// Again, if it is not nil, is told of each pointer that has been reached before.
	Again func(Value)

	// TooDeep is set if a value is nested more than MaxDepth deep, and so is not wholly visited.
	TooDeep bool

	path []pathStep
	seen Seen
}

// MaxDepth is how deep a Walker goes. A file that is nested much deeper could not be read again.
const MaxDepth = 1000

// pathStep is a field, an element or an entry.
type pathStep struct {
	field string
	index int
	key   reflect.Value
}

// Path returns the way from the value that is being walked to the current part, such as .Guns[2].Reload.
func (w *Walker) Path() string {
	var path []byte
	for _, step := range w.path {
		switch {
		case step.field != "":
			path = append(append(path, '.'), step.field...)
		case step.key.IsValid():
			path = fmt.Appendf(path, "[%s]", keyText(step.key))
		case step.index >= 0:
			path = fmt.Appendf(path, "[%d]", step.index)
		}
	}
	return string(path)
}

// keyText returns a map's key as JSON has it, which is the same in every run of a program.
func keyText(key reflect.Value) string {
	text, err := json.Marshal(key.Interface())
	if err != nil {
		return "?"
	}
	return string(text)
}

// Walk visits v. It goes through structs, arrays, slices, maps and pointers, but not interfaces.
// It passes each pointer once, in all the walks of w.
func (w *Walker) Walk(v Value) {
	t := v.Type
	switch {
	case t.Role&w.Roles != 0:
		w.Visit(v)
	case t.Role&(typeinfo.Entry|typeinfo.ComponentType|typeinfo.Handle|typeinfo.ClockField|typeinfo.Binary) != 0:
	case !w.enters(t):
	case len(w.path) >= MaxDepth:
		w.TooDeep = true
	case t.Kind == reflect.Struct:
		w.walkFields(v)
	case t.Kind == reflect.Slice || t.Kind == reflect.Array:
		first, n := v.Elements()
		for i := 0; i < n && !w.TooDeep && w.enters(t.Elem); i++ {
			w.enter(pathStep{index: i}, first.Plus(i))
		}
	case t.Kind == reflect.Map && !v.IsNil():
		w.walkMap(v)
	case t.Kind == reflect.Pointer && !v.IsNil() && t.Elem.Size > 0:
		if _, isNew := w.seen.Visit(v.Target(), 1, true); isNew {
			w.enter(pathStep{index: -1}, v.Target())
		} else if w.Again != nil {
			w.Again(v)
		}
	}
}

// enters reports whether a value of type t may hold anything to visit, or a pointer to look out for.
func (w *Walker) enters(t *typeinfo.Type) bool {
	return t.Holds&w.Roles != 0 || w.Again != nil && t.Holds&typeinfo.Container != 0 && !t.HasJSON
}

func (w *Walker) enter(step pathStep, v Value) {
	w.path = append(w.path, step)
	w.Walk(v)
	w.path = w.path[:len(w.path)-1]
}

func (w *Walker) walkFields(v Value) {
	for i := range v.Type.Fields {
		if f := &v.Type.Fields[i]; !f.NoJSON || !w.OnlyJSON {
			w.enter(pathStep{field: f.Name}, v.Field(i))
		}
	}
}

// walkMap visits the entries in the order of their keys' text.
func (w *Walker) walkMap(v Value) {
	keys, values := v.Entries()
	order, texts := make([]int, keys.Len()), make([]string, keys.Len())
	for i := range order {
		order[i], texts[i] = i, keyText(keys.Index(i))
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(texts[a], texts[b]) })
	if w.Writes {
		v.Reflect().Clear()
	}
	for _, i := range order {
		key, value := keys.Index(i), values.Index(i)
		wasZero := key.IsZero()
		if !w.TooDeep {
			w.enter(pathStep{key: key}, ValueAt(value))
			w.enter(pathStep{key: key}, ValueAt(key))
		}
		if w.Writes && (wasZero || !key.IsZero()) {
			v.Reflect().SetMapIndex(key, value)
		}
	}
}
