// Package access gives package scheduler and its subpackages those parts of a world
// that need the types of package components, or that reach into the game's data.
package access

import (
	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/engine"
	"github.com/ecstimer/ecstimer/internal/engine/fieldclock"
	"github.com/ecstimer/ecstimer/internal/engine/hookorder"
	"github.com/ecstimer/ecstimer/internal/engine/rate"
	"github.com/ecstimer/ecstimer/internal/state/anyvalue"
	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// Hooks returns the hooks of eng's world.
func Hooks(eng *engine.Engine) *hookorder.Order[components.Tick] {
	return hookorder.Of[components.Tick](eng.Store, components.UpdateHook)
}

// Root returns the root of eng's world. It makes one if there is none.
func Root(eng *engine.Engine) *donburi.Entry {
	if eng.Rates.Root() == nil {
		eng.Store.Create(rate.RootTag, components.Timers)
	}
	root := eng.Rates.Root()
	return store.Repair(root, eng.Store.EntityOf(root))
}

// DataOf returns the data of e's component at place i of its layout.
func DataOf(e *donburi.Entry, i int) anyvalue.Value {
	layout := e.Archetype().ComponentTypes()
	return anyvalue.At(store.DataType(layout, i), e.Component(layout[i]))
}

// ClockFieldOf returns v, which has the role typeinfo.ClockField, as a field.
func ClockFieldOf(v anyvalue.Value) fieldclock.ClockField {
	return v.PointerAs(v.Type.AsField).(fieldclock.ClockField)
}
