// Package anyvalue reads, walks and copies values of any of the game's types, with their private fields.
package anyvalue

import (
	"bytes"
	"cmp"
	"reflect"
	"slices"
	"unsafe"

	"github.com/ecstimer/ecstimer/internal/state/typeinfo"
)

// Value is a value of the game's, in place. Unlike a reflect.Value it reaches private fields.
type Value struct {
	Type *typeinfo.Type
	at   unsafe.Pointer
}

// ValueOf returns what pointer, which is not nil, points to.
func ValueOf(pointer any) Value { return ValueAt(reflect.ValueOf(pointer).Elem()) }

// ValueAt returns the addressable v.
func ValueAt(v reflect.Value) Value { return Value{typeinfo.Of(v.Type()), v.Addr().UnsafePointer()} }

// RowValue returns the data, of type t, that a row of Donburi's storage points to.
func RowValue(t *typeinfo.Type, row *byte) Value { return Value{t, unsafe.Pointer(row)} }

// At returns the value of type t that lies at an address.
func At(t reflect.Type, address unsafe.Pointer) Value { return Value{typeinfo.Of(t), address} }

// New returns a new zero value of type t.
func New(t *typeinfo.Type) Value { return Value{t, reflect.New(t.Go).UnsafePointer()} }

// As returns v's address. v must be laid out as a T is.
func As[T any](v Value) *T { return (*T)(v.at) }

// Reflect returns v for reading and writing.
func (v Value) Reflect() reflect.Value { return reflect.NewAt(v.Type.Go, v.at).Elem() }

// Pointer returns a pointer to v, for calling its methods.
func (v Value) Pointer() any { return reflect.NewAt(v.Type.Go, v.at).Interface() }

// PointerAs is Pointer for a type that is defined from v's.
func (v Value) PointerAs(t reflect.Type) any { return reflect.NewAt(t, v.at).Interface() }

// Address returns where v lies. It serves only to compare.
func (v Value) Address() uintptr { return uintptr(v.at) }

// Field returns field i of a struct.
func (v Value) Field(i int) Value {
	f := &v.Type.Fields[i]
	if f.Type.Size == 0 {
		return Value{f.Type, v.at} // its own address may lie past the struct's end
	}
	return Value{f.Type, unsafe.Add(v.at, f.Offset)}
}

// Part returns the value of type t that lies offset bytes into v. It must have a size.
func (v Value) Part(t *typeinfo.Type, offset uintptr) Value {
	return Value{t, unsafe.Add(v.at, offset)}
}

// Bytes returns the memory of n values, of which v is the first.
func (v Value) Bytes(n int) []byte { return bytesAt(v.at, 0, uintptr(n)*v.Type.Size) }

// Elements returns the first element of a slice or an array, and their number.
func (v Value) Elements() (first Value, n int) {
	if v.Type.Kind == reflect.Array {
		return Value{v.Type.Elem, v.at}, v.Type.Len
	}
	header := *As[[]struct{}](v)
	return Value{v.Type.Elem, unsafe.Pointer(unsafe.SliceData(header))}, len(header)
}

// MapLen returns the number of entries of a map.
func (v Value) MapLen() int { return len(*As[map[struct{}]struct{}](v)) }

// Plus returns the element that lies i places after v.
func (v Value) Plus(i int) Value { return Value{v.Type, unsafe.Add(v.at, uintptr(i)*v.Type.Size)} }

// IsNil reports whether a pointer, map, slice, function, channel or interface is nil.
func (v Value) IsNil() bool { return *As[unsafe.Pointer](v) == nil }

// Target returns what a pointer, which is not nil, points to.
func (v Value) Target() Value { return Value{v.Type.Elem, *As[unsafe.Pointer](v)} }

// Behind returns the memory that a pointer, a slice or a map leads to. A map counts as one byte.
func (v Value) Behind() (address, size uintptr) {
	switch address = *As[uintptr](v); {
	case address == 0:
		return 0, 0
	case v.Type.Kind == reflect.Map:
		return address, 1
	case v.Type.Kind == reflect.Slice:
		return address, uintptr(v.Reflect().Len()) * v.Type.Elem.Size
	}
	return address, v.Type.Elem.Size
}

// Entries returns copies of the keys and the values of a map, as two slices.
func (v Value) Entries() (keys, values reflect.Value) {
	m := v.Reflect()
	keys = reflect.MakeSlice(reflect.SliceOf(v.Type.Key.Go), m.Len(), m.Len())
	values = reflect.MakeSlice(reflect.SliceOf(v.Type.Elem.Go), m.Len(), m.Len())
	for i, each := 0, m.MapRange(); each.Next(); i++ {
		keys.Index(i).SetIterKey(each)
		values.Index(i).SetIterValue(each)
	}
	return keys, values
}

// MapEntry is a copy of an entry of a map.
type MapEntry struct {
	Key, Value Value
	Text       string // of the key
}

// SortedEntries returns the entries of a map, in the order of their keys' text, or else of their bytes.
func (v Value) SortedEntries() []MapEntry {
	keys, values := v.Entries()
	entries := make([]MapEntry, keys.Len())
	for i := range entries {
		entries[i] = MapEntry{ValueAt(keys.Index(i)), ValueAt(values.Index(i)), keyText(keys.Index(i))}
	}
	slices.SortFunc(entries, func(a, b MapEntry) int {
		return cmp.Or(cmp.Compare(a.Text, b.Text), bytes.Compare(a.Key.Bytes(1), b.Key.Bytes(1)))
	})
	return entries
}

// Bits returns a boolean or an integer in 64 bits, with its sign if it has one.
func (v Value) Bits() uint64 {
	var bits uint64
	switch v.Type.Size {
	case 8:
		return *As[uint64](v)
	case 4:
		bits = uint64(*As[uint32](v))
	case 2:
		bits = uint64(*As[uint16](v))
	default:
		bits = uint64(*As[uint8](v))
	}
	if spare := 64 - 8*v.Type.Size; reflect.Int <= v.Type.Kind && v.Type.Kind <= reflect.Int64 {
		return uint64(int64(bits<<spare) >> spare)
	}
	return bits
}
