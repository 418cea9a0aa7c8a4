package scheduler

import (
	"io"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/access"
	"github.com/ecstimer/ecstimer/internal/listing"
)

// Dump writes a table of the running timers, actions and hooks of w to out, by
// entity and soonest first. It gives the key, progress, time left, count and scale
// of each, and why it is paused. The layout is for people, and may change. Package
// overlay draws the same table over a game.
func Dump(out io.Writer, w donburi.World) error {
	return listing.Build(access.Engine(w), listing.Unlimited).Print(out)
}
