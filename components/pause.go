package components

import (
	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine/rate"
)

// Paused stops the timers, hook, actions and cooldowns of its entity, and of that
// entity's descendants in Donburi's transform hierarchy. Adding it is scheduler.Pause with no
// reason, and removing it undoes that. Unlike scheduler.Resume, removing it ends no PauseFor or ScaleFor.
//
// It is the game's own pause alone. A stun or a named pause neither adds nor removes it.
// To ask whether an entity is paused for any cause, use scheduler.IsPaused.
var Paused = donburi.NewComponentType[PausedData]().SetName("ecstimer.Paused")

// PausedData is the data of [Paused]. A game has nothing to read or set in it.
type PausedData rate.Pause

// TimeScale multiplies the time of its entity and of that entity's descendants.
// It starts at 1. A time scale of 0 is not a pause: hooks still run, with a Delta of 0.
// A NaN, infinite or negative time scale counts as 0, and the frame returns an error.
var TimeScale = donburi.NewComponentType[float64](1.0).SetName("ecstimer.TimeScale")

// Independent makes its entity ignore the pauses and time scales of its ancestors and of
// the root. The entity's own still apply to it and its descendants. Add it to menus.
var Independent = donburi.NewTag("ecstimer.Independent")
