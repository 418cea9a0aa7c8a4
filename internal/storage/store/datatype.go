package store

import (
	"reflect"
	"sync"
	"unsafe"

	"github.com/yohamta/donburi"
)

// eventType mirrors the private component that package events gives each bus.
type eventType struct {
	EventName string
	Process   func(donburi.World)
}

// DataType returns the type of the data that the entities of a layout hold for its
// component i.
//
// That is the component's own Typ, except in a bus of Donburi's package events. A bus
// is declared with the type of its event, but holds its subscribers and its queue.
// It comes just before its eventTypeData in the layout.
func DataType(layout []donburi.IComponentType, i int) reflect.Type {
	declared := layout[i].Typ()
	if i+1 == len(layout) || !isEventType(layout[i+1].Typ()) {
		return declared
	}
	if bus, ok := busTypes.Load(declared); ok {
		return bus.(reflect.Type)
	}
	bus := reflect.StructOf([]reflect.StructField{
		{Name: "Subscribers", Type: reflect.TypeFor[[]func()]()},
		{Name: "Queue", Type: reflect.SliceOf(declared)},
	})
	busTypes.Store(declared, bus)
	return bus
}

var busTypes sync.Map

func isEventType(t reflect.Type) bool {
	return t.Name() == "eventTypeData" && t.PkgPath() == "github.com/yohamta/donburi/features/events"
}

// CheckEvents returns an error if the program has Donburi's package events, and that is
// not laid out as [DataType] takes it to be.
func CheckEvents() error {
	for _, c := range donburi.AllComponentTypes() {
		if isEventType(c.Typ()) {
			return checkMirror[eventType](c.Typ())
		}
	}
	return nil
}

// ComponentAt returns the component of e in whose data *field lies, or nil.
func ComponentAt[T any](e *donburi.Entry, field *T) donburi.IComponentType {
	layout := e.Archetype().ComponentTypes()
	for i, c := range layout {
		if uintptr(unsafe.Pointer(field))-uintptr(e.Component(c)) < DataType(layout, i).Size() {
			return c
		}
	}
	return nil
}

// IsBus reports whether the entities of a layout are buses of Donburi's package events.
func IsBus(layout []donburi.IComponentType) bool {
	return len(layout) > 1 && isEventType(layout[1].Typ())
}

// IsBusType reports whether c is the component in which one of w's buses keeps its events. Such a type
// is declared as a component of the game's is, so only a world that has the bus can tell.
func IsBusType(w donburi.World, c donburi.IComponentType) bool {
	for _, archetype := range w.Archetypes() {
		if layout := archetype.ComponentTypes(); IsBus(layout) && layout[0] == c {
			return true
		}
	}
	return false
}
