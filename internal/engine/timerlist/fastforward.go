package timerlist

import (
	"time"

	"github.com/ecstimer/ecstimer/internal/engine/rate"
	"github.com/ecstimer/ecstimer/internal/timing/clock"
	"github.com/ecstimer/ecstimer/internal/timing/timer"
)

// NextEvent looks for FastForward's next step. It returns the unscaled time until
// the next timer that is yet to fall due, and whether any is due already. It leaves
// out the timers that run in every frame, and those that Skip or Drop.
func (ls *Lists) NextEvent() (next time.Duration, overdue bool) {
	next = clock.Never
	look := func(c *rate.Clock, margin time.Duration) {
		ls.soonest(c, margin, func(t *Timer) {
			switch wait := t.state.End().Sub(t.now()).Reach(c.Rate.Scale); {
			case t.state.EveryFrame():
			case wait == 0:
				overdue = true
			default:
				next = min(next, wait)
			}
		})
	}
	near := make([]*rate.Clock, 0, 16)
	for _, c := range ls.clocks.All {
		if c.MayBeDueWithin(&c.Timers, next) {
			look(c, 0)
			near = append(near, c)
		}
	}
	// Only now look at the ties, so that a crowd of them costs nothing until it is about to fire.
	for _, c := range near {
		if c.MayBeDueWithin(&c.Timers, next) {
			look(c, c.TieMargin())
		}
	}
	return next, overdue
}

// soonest visits the timers of c that are due first. Those whose component the game has removed
// are still queued, and would end a step. So it ends them, and looks again.
func (ls *Lists) soonest(c *rate.Clock, margin time.Duration, visit func(*Timer)) {
	for {
		var gone []*Timer
		ls.deadlines.Soonest(&c.Timers, margin, func(t *Timer) {
			if t.isGone() {
				gone = append(gone, t)
			} else {
				visit(t)
			}
		})
		if len(gone) == 0 {
			return
		}
		for _, t := range gone {
			t.EndIfGone()
		}
	}
}

// CurrentRunsOnceAStep reports whether the timer that is being called runs once in each step of
// FastForward, where in play it would run in each frame of dt.
func (ls *Lists) CurrentRunsOnceAStep(dt time.Duration) bool {
	t := ls.firing.current.Item
	return t != nil && (t.state.EveryFrame() || t.state.Kind == timer.During || t.state.Policy != timer.CatchUp && t.state.Interval <= dt)
}
