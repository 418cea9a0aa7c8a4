package store

import (
	"fmt"
	"reflect"
	"strings"
	"unsafe"

	"github.com/yohamta/donburi"
	dmath "github.com/yohamta/donburi/features/math"
	"github.com/yohamta/donburi/features/transform"
)

// This file holds the private Donburi types that every game's frames depend on,
// each with the reason why no exported call serves. They are checked at start-up,
// so a Donburi that has changed one stops the program instead of corrupting a world.

// entry mirrors donburi.Entry. No exported call gives an entry's row, or says
// whether its id is alive once the game has spoiled it.
type entry struct {
	World  unsafe.Pointer
	id     uint32
	entity donburi.Entity
	loc    *Location
}

// Location mirrors Donburi's storage.Location.
type Location struct {
	Archetype int
	Component int
	Valid     bool
}

// storage mirrors Donburi's storage.Storage: pointers by archetype, then row.
// No exported call reaches the stale pointers behind the last row.
type storage[T any] struct {
	storages [][]*T
}

// Index mirrors Donburi's storage.Index, which has a layout for each archetype. To count
// them through the World interface before each callback would slow a scene of moves by a tenth.
type Index struct {
	Layouts [][]donburi.IComponentType
}

// Parent mirrors the component in which package transform keeps a parent.
// transform.GetParent denies a parent whose entry the game has spoiled.
type Parent struct {
	Parent *donburi.Entry
}

// Children mirrors the component in which package transform keeps children.
// No exported call shortens the list without a copy for each child.
type Children struct {
	Children []*donburi.Entry
}

// Transform mirrors transform.TransformData, for the flag that GetParent reads.
type Transform struct {
	LocalPosition dmath.Vec2
	LocalRotation float64
	LocalScale    dmath.Vec2
	HasParent     bool
}

// The private component types of package transform.
var (
	ParentType   = transformType[Parent]("hierarchyParentData")
	ChildrenType = transformType[Children]("hierarchyChildrenData")
)

func init() {
	mustMirror[entry](reflect.TypeFor[donburi.Entry]())
	mustMirror[storage[byte]](reflect.TypeOf(donburi.StorageAccessor{}.Components.Storage).Out(0).Elem())
	mustMirror[*Index](reflect.TypeOf(donburi.StorageAccessor{}.Index))
	mustMirror[Transform](transform.Transform.Typ())
}

func transformType[Mirror any](name string) donburi.IComponentType {
	pkg := transform.Transform.Typ().PkgPath()
	for _, c := range donburi.AllComponentTypes() {
		if c.Typ().PkgPath() == pkg && c.Typ().Name() == name {
			mustMirror[Mirror](c.Typ())
			return c
		}
	}
	panic(unsupported("transform." + name).Error())
}

// IsBuiltIn reports whether c is a component type of the library's, of package transform's or of package events'.
func IsBuiltIn(c donburi.IComponentType) bool {
	return c == transform.Transform || c == ParentType || c == ChildrenType || isEventType(c.Typ()) || strings.HasPrefix(c.Name(), "ecstimer.")
}

// Locate returns where the entity of e's id stands, if there is one. Only this package may change that.
func Locate(e *donburi.Entry) *Location { return (*entry)(unsafe.Pointer(e)).loc }

func indexOf(w donburi.World) *Index { return (*Index)(unsafe.Pointer(w.StorageAccessor().Index)) }

func storageOf[T any](access donburi.StorageAccessor, c donburi.IComponentType) *storage[T] {
	return (*storage[T])(unsafe.Pointer(access.Components.Storage(c)))
}

// Repair makes e valid for entity, which has e's id and is alive, in case the
// game has spoiled it. It precedes each call that hands e to the game.
func Repair(e *donburi.Entry, entity donburi.Entity) *donburi.Entry {
	if e.Entity() != entity {
		e.World.Entry(entity)
	}
	return e
}

// Tombstone returns an entry for the removed entity that had e's id. Unlike e, it
// does not come to mean another entity when the id is reused.
func Tombstone(e *donburi.Entry, removed donburi.Entity) *donburi.Entry {
	tombstone := *(*entry)(unsafe.Pointer(e))
	tombstone.entity, tombstone.loc = removed, new(Location)
	return (*donburi.Entry)(unsafe.Pointer(&tombstone))
}

// ClosureOf returns what the func value *f points to: the address of its code,
// which is followed by what it has captured. Copies of one value give the same.
func ClosureOf[F ~func(A), A any](f *F) *uintptr { return *(**uintptr)(unsafe.Pointer(f)) }

// checkMirror returns an error unless memory of type theirs can be used as a Mirror.
func checkMirror[Mirror any](theirs reflect.Type) error {
	if !sameLayout(reflect.TypeFor[Mirror](), theirs) {
		return unsupported(theirs.String())
	}
	return nil
}

// MirrorOf returns what the pointer theirs points to as a Mirror, or an error if
// the two are not laid out alike. The check is slow, so callers keep the result.
func MirrorOf[Mirror any](theirs reflect.Value) (*Mirror, error) {
	if err := checkMirror[*Mirror](theirs.Type()); err != nil {
		return nil, err
	}
	return (*Mirror)(theirs.UnsafePointer()), nil
}

func mustMirror[Mirror any](theirs reflect.Type) {
	if err := checkMirror[Mirror](theirs); err != nil {
		panic(err.Error())
	}
}

// sameLayout compares two types all the way down. An unsafe.Pointer on either
// side matches any pointer, as that side does not look behind it.
func sameLayout(ours, theirs reflect.Type) bool {
	pointer := func(t reflect.Type) bool { return t.Kind() == reflect.Pointer || t.Kind() == reflect.UnsafePointer }
	switch {
	case ours == theirs:
		return true
	case ours.Kind() == reflect.UnsafePointer || theirs.Kind() == reflect.UnsafePointer:
		return pointer(ours) && pointer(theirs)
	case ours.Kind() != theirs.Kind() || ours.Size() != theirs.Size():
		return false
	case ours.PkgPath() != "" && !strings.HasPrefix(ours.PkgPath(), "github.com/ecstimer/ecstimer/"):
		return false // a mirror that names another module's type needs that very type
	}
	switch ours.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array:
		return sameLayout(ours.Elem(), theirs.Elem())
	case reflect.Map:
		return sameLayout(ours.Key(), theirs.Key()) && sameLayout(ours.Elem(), theirs.Elem())
	case reflect.Func, reflect.Interface, reflect.Chan:
		return false
	case reflect.Struct:
		if ours.NumField() != theirs.NumField() {
			return false
		}
		for i := range ours.NumField() {
			if a, b := ours.Field(i), theirs.Field(i); !strings.EqualFold(a.Name, b.Name) || !sameLayout(a.Type, b.Type) {
				return false
			}
		}
	}
	return true
}

func unsupported(what string) error {
	return fmt.Errorf("ecstimer: this Donburi's %s is not laid out as in github.com/yohamta/donburi v1.15.7 and v1.15.8; "+
		"require one of those, and check go.mod and go.work for a replace that points to a fork", what)
}
