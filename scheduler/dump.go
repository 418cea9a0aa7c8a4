package scheduler

import (
	"io"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/core"
	"github.com/ecstimer/ecstimer/internal/listing"
)

// Dump writes a table of all running timers of w to out, by entity and soonest
// first: key, progress, time left, count, scale, and why it is paused. The layout
// is for people and may change. Package overlay draws the same over a game.
func Dump(out io.Writer, w donburi.World) error {
	return listing.Build(core.Of(w), listing.Unlimited).Print(out)
}
