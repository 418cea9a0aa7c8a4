// Package follow decides which pointers, slices, maps and interfaces a checkpoint goes
// through, and which types it refuses. Captures and sums ask the same rules, so they agree.
package follow

import (
	"maps"
	"reflect"

	"github.com/ecstimer/ecstimer/internal/state/typeinfo"
)

// Mode says how far a walk goes from the place that it has reached.
type Mode uint8

// The modes, from the one that goes furthest.
const (
	All        Mode = iota // through every pointer, slice, map and interface
	Cloned                 // the same in a component that has Clone, where nothing is refused
	Containers             // through slices and maps, in the private fields of opaque types
	Tagged                 // under nofollow: through the slices and maps that hold pointers or interfaces
	Nothing                // in the key of a map, in a unique.Handle, and in an interface that is not followed
)

// Place is a type, and the mode in which a walk meets it.
type Place struct {
	Type *typeinfo.Type
	Mode Mode
}

// Component returns the place at which a walk of a component's data starts.
func Component(data *typeinfo.Type) Place {
	if data.HasClone {
		return Place{data, Cloned}
	}
	return Place{data, All}
}

// Field returns the place of a field of the struct at p.
func (p Place) Field(f typeinfo.Field) Place {
	switch {
	case f.NoFollow:
		return Place{f.Type, max(p.Mode, Tagged)}
	case f.IsUniqueValue():
		return Place{f.Type, Nothing}
	case keepsItsOwnState(f.PrivateTo), f.PrivateTo == "strings" && f.Name == "addr": // a copied Builder still points to the original
		return Place{f.Type, max(p.Mode, Containers)}
	}
	return Place{f.Type, p.Mode}
}

// Elem returns the place of an element, or of a pointer's target.
func (p Place) Elem() Place { return Place{p.Type.Elem, p.Mode} }

// Key returns the place of a map's key.
func (p Place) Key() Place { return Place{p.Type.Key, p.Mode} }

// Declaration is what a game has said about a type.
type Declaration uint8

// The declarations.
const (
	undeclared Declaration = iota
	Shared                 // it is no part of the state
	Followed               // it is state, even if it would be refused
)

// Rules holds the declarations of one world. They never change, so a plan that was made
// from them stays right. The zero value has none.
type Rules struct {
	declared map[reflect.Type]Declaration
}

// With returns the rules in which t is declared as d. That is r itself if t already is.
func (r *Rules) With(t reflect.Type, d Declaration) *Rules {
	if r.declared[t] == d {
		return r
	}
	declared := map[reflect.Type]Declaration{}
	maps.Copy(declared, r.declared)
	declared[t] = d
	return &Rules{declared}
}

// Follows reports whether a walk goes on through the pointer, slice, map or interface at p.
func (r *Rules) Follows(p Place) bool {
	t := p.Type
	if isCgo(t) {
		return false
	}
	switch t.Kind {
	case reflect.Pointer:
		return p.Mode <= Cloned && !r.StopsAt(t) && r.whyRefused(t.Elem) == ""
	case reflect.Interface:
		return p.Mode <= Cloned && !r.StopsAt(t)
	case reflect.Slice, reflect.Map:
		const pointers = typeinfo.Pointer | typeinfo.Entry | typeinfo.ComponentType | typeinfo.Interface
		return !r.StopsAt(t) && (p.Mode < Tagged || p.Mode == Tagged && t.Holds&pointers != 0)
	}
	return false
}

// StopsAt reports whether what a t leads to is no part of the state.
func (r *Rules) StopsAt(t *typeinfo.Type) bool {
	if d := r.declarationOf(t); d != undeclared {
		return d == Shared
	}
	return isOpaque(t)
}

// declarationOf returns what the game has said about the target of a pointer, or else about t itself.
func (r *Rules) declarationOf(t *typeinfo.Type) Declaration {
	if t.Kind == reflect.Pointer {
		t = t.Elem
	}
	return r.declared[t.Go]
}
