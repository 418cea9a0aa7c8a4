package anyvalue

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/ecstimer/ecstimer/internal/state/typeinfo"
)

// maxParts is the most values that can be in 64 MiB of JSON.
const maxParts = 32 << 20

// The errors of [CheckSize].
var (
	ErrTooDeep  = fmt.Errorf("is nested more than %d deep; use a slice for a long chain", MaxDepth)
	ErrTooLarge = errors.New("would take more than 64 MiB, as JSON writes a shared part again each time that it is reached; keep an index instead")
)

// CheckSize returns an error if json.Marshal might overflow the stack on v, or never return.
// It trusts a type's own JSON methods.
func CheckSize(v Value) error {
	parts := 0
	return checkSize(v, 0, &parts)
}

func checkSize(v Value, depth int, parts *int) (err error) {
	t := v.Type
	*parts++
	switch {
	case t.Holds&typeinfo.Recursive == 0 || t.HasJSON || t.Role&typeinfo.Container != 0 && v.IsNil():
	case depth >= MaxDepth:
		return ErrTooDeep
	case *parts > maxParts:
		return ErrTooLarge
	case t.Kind == reflect.Pointer:
		return checkSize(v.Target(), depth+1, parts)
	case t.Kind == reflect.Struct:
		for i := 0; i < len(t.Fields) && err == nil; i++ {
			if f := &t.Fields[i]; f.JSONName != "" || f.Flattened {
				err = checkSize(v.Field(i), depth+1, parts)
			}
		}
	case t.Kind == reflect.Map:
		_, values := v.Entries()
		for i := 0; i < values.Len() && err == nil; i++ {
			err = checkSize(ValueAt(values.Index(i)), depth+1, parts)
		}
	default:
		first, n := v.Elements()
		for i := 0; i < n && err == nil; i++ {
			err = checkSize(first.Plus(i), depth+1, parts)
		}
	}
	return err
}
