package store

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/transform"
)

// This file holds all that depends on how Donburi lays out its private types.
// The assumptions are checked at start-up, so a Donburi that breaks one stops
// the program with a message instead of corrupting a world.

// location mirrors Donburi's storage.Location.
type location struct {
	Archetype int
	Component int
	Valid     bool
}

// entry mirrors donburi.Entry.
type entry struct {
	World  unsafe.Pointer
	id     uint32
	entity donburi.Entity
	loc    *location
}

// storage mirrors Donburi's storage.Storage: pointers by archetype, then row.
type storage[T any] struct {
	storages [][]*T
}

// Parent mirrors the component in which package transform keeps a parent.
type Parent struct {
	Parent *donburi.Entry
}

// Children mirrors the component in which package transform keeps children.
type Children struct {
	Children []*donburi.Entry
}

// The private component types of package transform.
var (
	ParentType   = transformType[Parent]("hierarchyParentData")
	ChildrenType = transformType[Children]("hierarchyChildrenData")
)

func init() {
	entryType := reflect.TypeFor[donburi.Entry]()
	mustMirror[entry](entryType)
	mustMirror[location](entryType.Field(3).Type.Elem())
	mustMirror[storage[byte]](reflect.TypeOf(donburi.StorageAccessor{}.Components.Storage).Out(0).Elem())
}

func locate(e *donburi.Entry) *location { return (*entry)(unsafe.Pointer(e)).loc }

func storageOf[T any](access donburi.StorageAccessor, c donburi.IComponentType) *storage[T] {
	return (*storage[T])(unsafe.Pointer(access.Components.Storage(c)))
}

// ClosureOf returns what the func value *f points to: the address of its code,
// which is followed by what it has captured. Copies of one value give the same.
func ClosureOf[F ~func(A), A any](f *F) *uintptr { return *(**uintptr)(unsafe.Pointer(f)) }

func transformType[Mirror any](name string) donburi.IComponentType {
	pkg := transform.Transform.Typ().PkgPath()
	for _, c := range donburi.AllComponentTypes() {
		if c.Typ().PkgPath() == pkg && c.Typ().Name() == name {
			mustMirror[Mirror](c.Typ())
			return c
		}
	}
	panic(unsupported(name))
}

func mustMirror[Mirror any](theirs reflect.Type) {
	ours := reflect.TypeFor[Mirror]()
	same := ours.NumField() == theirs.NumField()
	for i := 0; same && i < ours.NumField(); i++ {
		a, b := ours.Field(i), theirs.Field(i)
		same = a.Name == b.Name && a.Offset == b.Offset && a.Type.Size() == b.Type.Size()
	}
	if !same {
		panic(unsupported(theirs.String()))
	}
}

func unsupported(what string) string {
	return fmt.Sprintf("ecstimer: this Donburi has changed its %s; require github.com/yohamta/donburi v1.15.7", what)
}
