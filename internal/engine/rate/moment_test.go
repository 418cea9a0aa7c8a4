package rate_test

import (
	"testing"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine/frame"
	"github.com/ecstimer/ecstimer/internal/engine/rate"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/internal/timing/clock"
)

func TestAMomentIsTheSameFractionOfTheFrameForEveryEntity(t *testing.T) {
	f := newFamily(t)
	fast, paused := f.node(), f.node()
	f.Rates.SetScale(f.parent, 0.5)
	f.Rates.SetScale(fast, 2)
	f.Rates.Pause(paused, "menu")
	f.Frame.Begin(dt, frame.WithTimers)
	f.Rates.BeginFrame()
	check.Is(t, "ahead outside an action", f.Clocks.Ahead(fast).Ceil(), 0)

	// An action of the child has reached the middle of the frame. The results are rounded down by less than a nanosecond.
	f.Clocks.Moment = rate.Moment{Entity: f.child.Entity(), Scale: 0.5, Ahead: clock.Wait(dt / 4)}
	for e, want := range map[*donburi.Entry]time.Duration{f.child: dt / 4, f.parent: dt / 4, f.root: dt / 2, fast: dt, paused: 0} {
		check.Is(t, "ahead of the clock of "+e.Entity().String(), f.Clocks.Ahead(e).Ceil(), want)
	}
	check.Is(t, "ahead of the fast entity's parent time", f.Clocks.AheadOn(fast, true).Ceil(), dt/2)
	check.Is(t, "Now", f.Clocks.Now().Ceil(), dt/2)
}
