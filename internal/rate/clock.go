package rate

import (
	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/clock"
	"github.com/ecstimer/ecstimer/internal/due"
	"github.com/ecstimer/ecstimer/internal/snapshot"
)

// Clock is the time of all the entities that share a pause and a scale.
type Clock struct {
	Now  clock.Time
	Rate Rate       // as of the latest Sync
	Gain clock.Time // what the latest Advance added to Now
	// GainScale is the scale of the latest Advance, even if the clock was paused.
	GainScale float64

	// Above counts the timed pauses and scales of this clock's owner, at the rate of
	// [Rates.Above]. It is nil until the owner has one.
	Above *Clock

	owner       *donburi.Entry // the entity whose pause, scale or Independent this clock is for
	parent      *Clock         // the clock that the owner's parent is on
	seen        uint32         // the latest Sync that found the owner to need a clock
	hasChildren bool           // as of that Sync
	rated       uint32         // the latest Sync that set Rate

	// Timers holds the deadlines of timers, except those with the policy Skip or
	// Drop, which FastForward must not see. Actions holds those of actions.
	Timers, SkippingTimers, Actions due.Queue
}

func (c *Clock) advance(step clock.Time) {
	if c.Rate.Paused {
		step = clock.Time{}
	}
	c.Now, c.Gain, c.GainScale = c.Now.Add(step), step, c.Rate.Scale
}

func (c *Clock) capture(log *snapshot.Log, clocks *snapshot.Values[Clock]) {
	clocks.Add(c)
	c.Timers.Capture(log)
	c.SkippingTimers.Capture(log)
	c.Actions.Capture(log)
	if c.Above != nil {
		c.Above.capture(log, clocks)
	}
}

// Reader reads an entity's time from the clock that the entity is on. Its time
// does not jump when the entity moves to another clock. With no clock it stands
// still, and the zero value stands at zero.
type Reader struct {
	Clock  *Clock
	Offset clock.Time // from the clock's time
}

// Now returns the reader's time.
func (r *Reader) Now() clock.Time {
	if r.Clock == nil {
		return r.Offset
	}
	return r.Clock.Now.Add(r.Offset)
}

// MoveTo has r go on from its present time on c, which may be nil.
func (r *Reader) MoveTo(c *Clock) {
	r.Offset, r.Clock = r.Now(), c
	if c != nil {
		r.Offset = r.Offset.Sub(c.Now)
	}
}
