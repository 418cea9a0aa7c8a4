package anyvalue

import (
	"reflect"
	"unsafe"

	"github.com/ecstimer/ecstimer/internal/state/typeinfo"
)

// DynamicType is the type of the value in an interface. Finding it is slow, so a walk keeps it under its [TypeKey].
type DynamicType struct {
	Type   *typeinfo.Type
	Inline bool // the value lies in the interface itself, as a pointer does
}

// TypeKey is equal for two interfaces only if their values have the same type.
type TypeKey unsafe.Pointer

// TypeKey returns the key of an interface.
func (v Value) TypeKey() TypeKey { return *As[TypeKey](v) }

// DynamicType returns the type of the value in an interface that is not nil.
func (v Value) DynamicType() DynamicType {
	t := typeinfo.Of(v.Reflect().Elem().Type())
	if t.Size != wordSize || t.Holds&typeinfo.Reference == 0 {
		return DynamicType{Type: t}
	}
	zero := reflect.Zero(t.Go).Interface() // which is a nil word if it is inline
	return DynamicType{t, (*[2]unsafe.Pointer)(unsafe.Pointer(&zero))[1] == nil}
}

// In returns the value in the interface v, which has that type. It must not be written to.
func (t DynamicType) In(v Value) Value {
	word := unsafe.Add(v.at, wordSize)
	if t.Inline {
		return Value{t.Type, word}
	}
	return Value{t.Type, *(*unsafe.Pointer)(word)}
}
