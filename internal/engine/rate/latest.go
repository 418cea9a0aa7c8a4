package rate

import (
	"time"

	"github.com/ecstimer/ecstimer/internal/timing/clock"
)

// latestFrame is what the latest Advance did to the root's clock.
type latestFrame struct {
	start  clock.Time // the clock's time before it
	paused bool       // a step of FastForward leaves this alone
}

// noteLatestFrame precedes each Advance.
func (c *Clocks) noteLatestFrame() {
	c.latest.start = c.Root.Now
	if !c.rates.frame.FastForward {
		c.latest.paused = c.Root.Rate.Paused
	}
}

// LatestSpan returns the root's time, as Now counts it, before and after the latest frame.
func (c *Clocks) LatestSpan() (from, to time.Duration) {
	return c.latest.start.Sub(c.epoch).Floor(), c.Root.Now.Sub(c.epoch).Floor()
}

// RootWasPaused reports whether a pause held the root's clock in the latest frame.
func (c *Clocks) RootWasPaused() bool { return c.latest.paused }
