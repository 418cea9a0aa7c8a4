package scheduler_test

import (
	"math"
	"testing"
	"time"

	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
)

func TestAlphaGainsWithTimeAndLosesOneForEachTick(t *testing.T) {
	var i scheduler.Interpolator
	for _, draw := range []struct {
		what string
		tick int64
		tps  int
		at   time.Duration
		want float64
	}{
		{"the first call", 7, 4, 0, 1},
		{"a tick", 8, 4, sec / 16, 0.25},
		{"no tick", 8, 4, sec / 8, 0.5},
		{"time goes backward", 8, 4, 0, 0.5},
		{"and forward from there", 8, 4, sec / 16, 0.75},
		{"a late tick", 8, 4, sec, 1},
		{"five ticks at once", 13, 4, sec, 0},
		{"SyncWithFPS", 14, -1, sec, 1},
		{"no ticks at all", 15, 0, sec, 1},
	} {
		check.Is(t, draw.what, i.Alpha(draw.tick, draw.tps, time.Time{}.Add(draw.at)), draw.want)
	}
}

// Ebitengine rounds to the nearest tick, so each comes half a tick early.
func TestWhatIsDrawnKeepsPaceWithTheWallClock(t *testing.T) {
	const tps, hertz = 60, 144
	var i scheduler.Interpolator
	var drawn float64
	for draw := range 2 * hertz {
		now := time.Duration(draw) * sec / hertz
		tick := math.Round(now.Seconds() * tps)
		before := drawn
		drawn = tick - 1 + i.Alpha(int64(tick), tps, time.Time{}.Add(now))
		if moved := drawn - before; draw > hertz && math.Abs(moved-float64(tps)/hertz) > 1e-6 {
			t.Fatalf("draw %d moved by %v ticks", draw, moved)
		}
	}
}
