package rate

import (
	"time"

	"github.com/ecstimer/ecstimer/internal/timing/clock"
)

// latestFrame is what the latest frame did to the root's clock. A step of FastForward is not a frame.
type latestFrame struct {
	from, to clock.Time // as Now counts them
	paused   bool
	played   bool // false before the first frame, and after a load
}

// noteLatestFrame is called after each Advance.
func (c *Clocks) noteLatestFrame() {
	now := c.Root.Now.Sub(c.epoch)
	c.latest = latestFrame{from: now.Sub(c.Root.Gain), to: now, paused: c.Root.Rate.Paused, played: true}
}

// LatestSpan returns the root's time, as Now counts it, before and after the latest frame. ok is
// false if the root was paused in that frame, or if no frame has run since the start or the latest load.
func (c *Clocks) LatestSpan() (from, to time.Duration, ok bool) {
	return c.latest.from.Floor(), c.latest.to.Floor(), c.latest.played && !c.latest.paused
}

// ForgetLatestSpan is called after a load, since the loaded game has not played the latest frame.
func (c *Clocks) ForgetLatestSpan() { c.latest = latestFrame{} }
