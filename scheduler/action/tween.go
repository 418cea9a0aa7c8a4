package action

import (
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine/actions"
)

// Tween calls f in each frame for d, with a progress from 0 to 1 that has gone
// through ease. The last call gets exactly 1. It panics if f is nil.
func Tween(d time.Duration, ease func(float64) float64, f func(e *donburi.Entry, progress float64)) Action {
	mustHave("Tween", f != nil)
	return newAction(actions.Step{Kind: actions.Tween, Duration: d, Ease: ease, Tween: f})
}

// Animate plays the frames of a sprite. It calls show with 0, waits for the first
// duration, calls show with 1, and so on. It panics if show is nil.
func Animate(show func(e *donburi.Entry, index int), durations ...time.Duration) Action {
	mustHave("Animate", show != nil)
	frames := make([]time.Duration, len(durations))
	for i, d := range durations {
		frames[i] = max(d, 0)
	}
	return newAction(actions.Step{Kind: actions.Animate, Show: show, Frames: frames})
}
