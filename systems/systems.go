// Package systems runs hooks and timers with no Scheduler. Call what the game
// needs once a frame, from its own list of systems:
//
//	if err := systems.Hooks(world, time.Second/60); err != nil {
//		return err
//	}
//	return systems.Timers(world, time.Second/60)
//
// Each is complete alone: it follows pause and scale, and makes the component
// changes that were deferred. Actions, script handlers and posted functions need
// a Scheduler, whose Update includes both of these.
//
// Both return an error, having changed nothing, for a negative dt or a call from
// a callback. For a NaN, infinite or negative scale they hold that entity's clock,
// run all else, and return an error that names the entity. Both may move entities,
// so do not call them inside a query.
package systems

import (
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/core"
	"github.com/ecstimer/ecstimer/internal/hooks"
)

// Hooks calls the UpdateHook of each entity that is not paused, by rising priority.
func Hooks(w donburi.World, dt time.Duration) error {
	world := core.Of(w)
	if err := world.Begin("systems.Hooks", dt, core.HooksOnly); err != nil {
		return err
	}
	defer world.End()
	h := hooks.Of(world)
	h.Gather()
	h.Run()
	return world.Err()
}

// Timers advances each entity's clock by its share of dt, then calls the timers
// that are due, in the order in which they fell due.
func Timers(w donburi.World, dt time.Duration) error {
	world := core.Of(w)
	if err := world.Begin("systems.Timers", dt, core.WithTimers); err != nil {
		return err
	}
	defer world.End()
	world.RunTimers()
	return world.Err()
}
