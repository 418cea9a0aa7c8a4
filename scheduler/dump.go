package scheduler

import (
	"io"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine"
	"github.com/ecstimer/ecstimer/internal/features/listing"
)

// Dump writes a table of w to out, by entity: the running timers and actions, and the
// cooldowns, charges, stopwatches and animators that lie in components. It shows the key or field,
// progress, time left, interval, count and time scale of each, and the reasons for any pause or time
// scale. A cooldown or other field that lies behind a pointer is listed once: with the entity whose
// clock it is on, or else with the nearest entity that reaches it. An entity's hook and its actions
// that have no known end share one line. The layout is for people, and may change. Package overlay
// draws the same table over a game.
func Dump(out io.Writer, w donburi.World) error {
	return listing.Build(engine.Of(w), listing.Unlimited).Print(out)
}
