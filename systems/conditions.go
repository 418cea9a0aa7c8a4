package systems

import (
	"time"

	"github.com/yohamta/donburi/ecs"

	"github.com/ecstimer/ecstimer/internal/engine"
)

// maxRuns is the most times that Every runs its system in a frame.
const maxRuns = 1000

// Every returns a system that runs system once for each multiple of d that the root's time has
// passed in the latest frame, up to 1,000 times. Those are the frames of a timer on the root
// that began at time 0. Add it after the scheduler's own system.
//
// It keeps no state, so a save, a rewind or a patch of d needs no further call. It repeats
// nothing after a load, and does not run for the time of a FastForward. With a d of 0 or less
// it is [Unpaused]. It panics if system is nil.
func Every(d time.Duration, system ecs.System) ecs.System {
	if system == nil {
		panic("systems.Every: the system is nil")
	}
	if d <= 0 {
		return Unpaused(system)
	}
	return func(game *ecs.ECS) {
		from, to := engine.Of(game.World).Clocks.LatestSpan()
		for range min(to/d-from/d, maxRuns) {
			system(game)
		}
	}
}

// Unpaused returns a system that runs system, unless a pause held the root's clock in the latest
// frame. So a hit-stop of 3 frames skips exactly 3. Scale 0 is not a pause. Add it after the
// scheduler's own system. It panics if system is nil.
func Unpaused(system ecs.System) ecs.System {
	if system == nil {
		panic("systems.Unpaused: the system is nil")
	}
	return func(game *ecs.ECS) {
		if !engine.Of(game.World).Clocks.RootWasPaused() {
			system(game)
		}
	}
}
