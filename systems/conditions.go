package systems

import (
	"time"

	"github.com/yohamta/donburi/ecs"

	"github.com/ecstimer/ecstimer/internal/engine"
	"github.com/ecstimer/ecstimer/internal/engine/pacing"
)

// Every returns a system that runs system on a fixed timestep: once for each multiple of d that the root's
// time has passed in the latest frame, up to 1,000 times. Add it after the scheduler's own system.
//
// Inside system, time is the interval:
//
//   - [Running] and scheduler.Delta give d, times the entity's time scale over the root's.
//   - Another Every, and [Unpaused], count these steps in place of frames.
//   - Scheduler.Now and cooldowns stay at the frame's end.
//   - [Fired] and Timer.JustFired panic. Read firings in a system of its own.
//   - Update, Hooks, Timers and FastForward of the same world return an error.
//   - A load or a restore ends the steps of that frame.
//
// In each world, the returned system runs only once for a frame's time, however often it is called. So make
// it once, and keep it. It repeats nothing after a load, and does not run for the time of a FastForward.
//
// With a d of 0 or less it is [Unpaused]. It panics if system is nil.
func Every(d time.Duration, system ecs.System) ecs.System {
	if system == nil {
		panic("systems.Every: the system is nil")
	}
	if d <= 0 {
		return Unpaused(system)
	}
	id := new(pacing.System)
	return func(game *ecs.ECS) { engine.Of(game.World).Pacer.RunSteps(id, d, func() { system(game) }) }
}

// Unpaused returns a system that runs system once for each frame in which the root was not paused. So
// a hit-stop of 3 frames skips exactly 3. A time scale of 0 is not a pause. Add it after the scheduler's own system.
//
// Like [Every], it does not run again until the next Update, also after a load. So a system that reads [Fired] or
// [Running] is right inside Unpaused even if the game skips Update in its pause. It panics if system is nil.
func Unpaused(system ecs.System) ecs.System {
	if system == nil {
		panic("systems.Unpaused: the system is nil")
	}
	id := new(pacing.System)
	return func(game *ecs.ECS) { engine.Of(game.World).Pacer.RunOnce(id, func() { system(game) }) }
}
