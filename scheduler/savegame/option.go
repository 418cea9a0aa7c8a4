package savegame

import (
	"fmt"
	"slices"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// UnregisteredActions stands, in [Blank], for the actions that action.Register has not named,
// for scripts, and for each OnEnd.
var UnregisteredActions donburi.IComponentType = &unregisteredActions{markerType}

// Blank has the components be saved as present, without their data. Each loads with its default
// data, or with what OnCreate or the root has put there. Blank chooses no entity.
//
// With components.UpdateHook it drops the hooks, and with [UnregisteredActions] those actions.
// The game starts them again after [Load]. It panics if a type is nil, or is itself from Blank or [Without].
func Blank(types ...donburi.IComponentType) donburi.IComponentType {
	mustBeTypes("savegame.Blank", types)
	return &blankTypes{markerType, slices.Clone(types)}
}

// Without leaves out each entity that has one of the components, such as a menu or a particle.
// [Load] does not create such an entity from a file that has it, and leaves it alone unless it
// removes its parent. A reference to it loads as donburi.Null. On the root, Without means only that component.
//
// It panics as [Blank] does, and for a built-in type, such as Transform or UpdateHook.
func Without(types ...donburi.IComponentType) donburi.IComponentType {
	mustBeTypes("savegame.Without", types)
	if i := slices.IndexFunc(types, store.IsBuiltIn); i >= 0 {
		panic(fmt.Sprintf("savegame.Without: %s is built in, and would take whole entities with it; to drop only its data use Blank, or else give those entities a tag of your own", types[i].Name()))
	}
	return &withoutTypes{markerType, slices.Clone(types)}
}

// No entity has markerType. It lets what Blank and Without return stand in a list of component types.
var markerType componentType = donburi.NewTag("ecstimer.savegame.Marker")

type (
	componentType = donburi.IComponentType

	unregisteredActions struct{ componentType }

	blankTypes struct {
		componentType
		types []donburi.IComponentType
	}
	withoutTypes blankTypes
)

func (*unregisteredActions) Name() string { return "ecstimer.UnregisteredActions" }

func mustBeTypes(call string, types []donburi.IComponentType) {
	for _, c := range types {
		switch c.(type) {
		case nil:
			panic(call + ": a component type is nil")
		case *blankTypes, *withoutTypes:
			panic(call + ": Blank and Without do not nest; put them side by side in the list")
		}
	}
}

// typeList is the list that a game gives to Save and Load.
type typeList struct {
	plain, blank, without []donburi.IComponentType
	kept                  []donburi.IComponentType // plain and blank together
}

func newTypeList(call string, types []donburi.IComponentType) (list typeList) {
	for _, c := range types {
		switch c := c.(type) {
		case nil:
			panic(call + ": a component type is nil")
		case *unregisteredActions:
			panic(call + ": UnregisteredActions chooses no entity; give it to Blank")
		case *blankTypes:
			list.blank = append(list.blank, c.types...)
		case *withoutTypes:
			list.without = append(list.without, c.types...)
		default:
			list.plain = append(list.plain, c)
		}
	}
	list.kept = slices.Concat(list.plain, list.blank)
	return list
}

func (l typeList) isBlank(c donburi.IComponentType) bool { return slices.Contains(l.blank, c) }
