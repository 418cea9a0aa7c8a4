package anyvalue

import (
	"reflect"
	"slices"

	"github.com/ecstimer/ecstimer/internal/state/typeinfo"
)

// Followed lists the packages to whose types a checkpoint follows pointers. It only grows.
type Followed []string

// Follows reports whether a pointer of type t is followed.
func (f Followed) Follows(t *typeinfo.Type) bool {
	return t.Kind == reflect.Pointer && slices.Contains(f, t.Elem.Go.PkgPath())
}

// PlanKey is a type, and whether pointers are followed at the place where it is met.
type PlanKey struct {
	Type    *typeinfo.Type
	Follows bool
}
