package anyvalue

import (
	"reflect"

	"github.com/ecstimer/ecstimer/internal/state/follow"
	"github.com/ecstimer/ecstimer/internal/state/typeinfo"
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
	// OnlyJSON leaves out the fields that have the tag json:"-". Only with it are the keys of maps visited.
	OnlyJSON bool
	// Skip, if it is not nil, is asked before each pointer, slice and map is entered.
	Skip func(Value) bool
	// Container, if it is not nil, is told of each pointer, slice and map, short of a type that has JSON methods.
	Container func(Value)
	// Again, if it is not nil, is told of each pointer that has been reached before.
	Again func(Value)

	// TooDeep is set if a value is nested more than MaxDepth deep, and so is not wholly visited.
	TooDeep bool

	path      []pathStep
	inOwnJSON bool
	seen      Seen
}

// MaxDepth is how deep a Walker goes. A file that is nested much deeper could not be read again.
const MaxDepth = 1000

// Field returns the field that the current part is, or nil.
func (w *Walker) Field() *typeinfo.Field {
	if len(w.path) == 0 {
		return nil
	}
	return w.path[len(w.path)-1].field
}

// InOwnJSON reports whether the current part lies inside a value that has JSON methods.
func (w *Walker) InOwnJSON() bool { return w.inOwnJSON }

// Walk visits v. It goes through structs, arrays, slices, maps and pointers, but not interfaces.
// It passes each pointer once, in all the walks of w.
func (w *Walker) Walk(v Value) {
	t := v.Type
	if w.Container != nil && t.Role&typeinfo.Container != 0 && !t.HasJSON {
		w.Container(v)
	}
	switch {
	case t.Role&w.Roles != 0:
		w.Visit(v)
	case t.Role&(typeinfo.Entry|typeinfo.ComponentType|typeinfo.Handle|typeinfo.ClockField|typeinfo.Binary) != 0:
	case !w.enters(t):
	case w.Skip != nil && t.Role&typeinfo.Container != 0 && (v.IsNil() || w.Skip(v)):
	case len(w.path) >= MaxDepth:
		w.TooDeep = true
	case t.Kind == reflect.Struct:
		for i := range t.Fields {
			if f := &t.Fields[i]; !f.NoJSON || !w.OnlyJSON {
				w.enter(t, pathStep{field: f}, v.Field(i))
			}
		}
	case t.Kind == reflect.Slice || t.Kind == reflect.Array:
		first, n := v.Elements()
		for i := 0; i < n && !w.TooDeep && w.enters(t.Elem); i++ {
			w.enter(t, pathStep{n: i + 1}, first.Plus(i))
		}
	case t.Kind == reflect.Map && !v.IsNil() && (w.enters(t.Key) || w.enters(t.Elem)):
		w.walkMap(v)
	case t.Kind == reflect.Pointer && !v.IsNil() && t.Elem.Size > 0:
		if _, isNew := w.seen.Visit(v.Target(), 1, follow.All); isNew {
			w.enter(t, pathStep{}, v.Target())
		} else if w.Again != nil {
			w.Again(v)
		}
	}
}

// enters reports whether a value of type t may hold anything to visit, or a container to tell of.
func (w *Walker) enters(t *typeinfo.Type) bool {
	return t.Holds&w.Roles != 0 || w.Container != nil && t.Holds&typeinfo.Container != 0 && !t.HasJSON
}

// enter walks v, which is a part of a value of type outer.
func (w *Walker) enter(outer *typeinfo.Type, step pathStep, v Value) {
	was := w.inOwnJSON
	w.path, w.inOwnJSON = append(w.path, step), was || outer.HasJSON
	w.Walk(v)
	w.path, w.inOwnJSON = w.path[:len(w.path)-1], was
}

// walkMap visits the entries in the order of their keys' text.
func (w *Walker) walkMap(v Value) {
	entries := v.SortedEntries()
	if w.Writes {
		v.Reflect().Clear()
	}
	for _, e := range entries {
		wasZero := e.Key.Reflect().IsZero()
		if step := (pathStep{index: "[" + e.Text + "]"}); !w.TooDeep {
			w.enter(v.Type, step, e.Value)
			if w.OnlyJSON && e.Key.Type.Role&typeinfo.Binary == 0 { // such a key is a number or a string, and JSON has all of it
				w.enter(v.Type, step, e.Key)
			}
		}
		if w.Writes && (wasZero || !e.Key.Reflect().IsZero()) {
			v.Reflect().SetMapIndex(e.Key.Reflect(), e.Value.Reflect())
		}
	}
}
