package savegame

import (
	"fmt"
	"slices"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// Option says what a save does without. Pass the same options to [Save] and to [Load].
// Several options add up, and the zero value does nothing.
type Option struct {
	only, blank, without []donburi.IComponentType
	dropsActions         bool
}

// Only includes just the entities that have one of the components. The save then holds the root, those entities
// and their ancestors, with all their components. [Load] leaves the other entities alone, and [LeftOut] lists them.
//
// It panics if it gets no type, or a nil one.
//
// To include the entities of a layer of Donburi's ecs package, pass the layer's tag.
func Only(types ...donburi.IComponentType) Option {
	if len(types) == 0 {
		panic("savegame.Only: it has no component types; to save every entity, leave this option out")
	}
	return Option{only: cloneTypes("savegame.Only", types)}
}

// Blank saves the components as present, without their data. Each loads with its default
// data, or with what OnCreate or the root has put there.
//
// With components.UpdateHook it drops the hooks, which the game sets again after [Load]. It panics if a type is nil.
func Blank(types ...donburi.IComponentType) Option {
	return Option{blank: cloneTypes("savegame.Blank", types)}
}

// Without excludes each entity that has one of the components, such as a menu or a particle.
// [Load] does not create such an entity from a file that has it, and leaves it alone unless it
// removes its parent. A reference to it loads as donburi.Null. On the root, Without excludes only that component.
//
// It panics if a type is nil, or is built in, such as Transform or UpdateHook.
func Without(types ...donburi.IComponentType) Option {
	types = cloneTypes("savegame.Without", types)
	if i := slices.IndexFunc(types, store.IsBuiltIn); i >= 0 {
		panic(fmt.Sprintf("savegame.Without: %s is built in, and would take whole entities with it; to drop only its data use Blank, or else add a tag of your own to those entities", types[i].Name()))
	}
	return Option{without: types}
}

// DropActions drops the actions that action.Register has not named, the scripts, and each OnEnd.
// The game starts them again after [Load].
func DropActions() Option { return Option{dropsActions: true} }

func cloneTypes(call string, types []donburi.IComponentType) []donburi.IComponentType {
	if slices.Contains(types, nil) {
		panic(call + ": a component type is nil")
	}
	return slices.Clone(types)
}

// addUp returns one option that does what all of them do.
func addUp(options []Option) (sum Option) {
	for _, o := range options {
		sum.only = append(sum.only, o.only...)
		sum.blank = append(sum.blank, o.blank...)
		sum.without = append(sum.without, o.without...)
		sum.dropsActions = sum.dropsActions || o.dropsActions
	}
	return sum
}

func (o Option) isBlank(c donburi.IComponentType) bool { return slices.Contains(o.blank, c) }
