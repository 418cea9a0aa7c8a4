package components

import "github.com/yohamta/donburi"

// UpdateHook calls a function in every frame in which its entity is not paused,
// before the timers.
var UpdateHook = donburi.NewComponentType[UpdateHookData]().SetName("ecstimer.UpdateHook")

// UpdateHookData is an entity's one hook. Hooks run by rising Priority, and ties
// in the order in which they were set. A hook that the game writes or changes here
// counts as set when the next frame begins. Several of those go by entity id.
type UpdateHookData struct {
	Priority int
	Func     Func // nil runs nothing
}
