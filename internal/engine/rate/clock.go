package rate

import (
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine/due"
	"github.com/ecstimer/ecstimer/internal/timing/clock"
)

// Clock is the time of all the entities that share a pause and a scale.
type Clock struct {
	Now  clock.Time
	Rate Rate       // as of the latest Sync
	Gain clock.Time // what the latest Advance added to Now
	// GainScale is the scale of the latest Advance, even if the clock was paused.
	GainScale float64

	parentTime *Clock         // see [Clocks.ParentTime]; nil until it is needed
	owner      *donburi.Entry // the entity whose pause, scale or Independent this clock is for
	seen       uint64         `state:"cache"` // the latest Sync that found the owner to need a clock
	rated      uint64         `state:"cache"` // the latest Sync that set Rate

	// Timers holds the deadlines of timers, except those with the policy Skip or
	// Drop, which FastForward must not see. Actions holds those of actions.
	Timers, SkippingTimers, Actions due.Queue
}

func (c *Clock) advance(gain clock.Time) {
	if c.Rate.Paused {
		gain = clock.Time{}
	}
	c.Now = c.Now.Add(gain)
	c.Gain, c.GainScale = gain, c.Rate.Scale
}

// MayBeDueWithin is false if c is paused, or certainly reaches no deadline of q in d of unscaled time.
func (c *Clock) MayBeDueWithin(q *due.Queue, d time.Duration) bool {
	const slack = 1 + 1e-9 // with the few nanoseconds, it covers every rounding
	return !c.Rate.Paused && !q.Empty() && float64(q.NotBefore()-c.Now.Floor())-4 <= (float64(d)+4)*slack*c.Rate.Scale
}

// TieMargin is how far past a queue's first deadline FastForward must look. A queue keeps
// whole nanoseconds, so a deadline within this margin may really be the earliest.
func (c *Clock) TieMargin() time.Duration { return clock.Wait(3).Scale(max(c.Rate.Scale, 1)).Floor() }

// Reader reads an entity's time from the clock that the entity is on. Its time
// does not jump when the entity moves to another clock. With no clock it stands
// still, and the zero value stands at zero.
type Reader struct {
	Clock  *Clock     `save:"shared"`
	Offset clock.Time // from the clock's time
}

// Now returns the reader's time.
func (r *Reader) Now() clock.Time {
	if r.Clock == nil {
		return r.Offset
	}
	return r.Clock.Now.Add(r.Offset)
}

// MoveTo makes r go on from its present time on c, which may be nil.
func (r *Reader) MoveTo(c *Clock) {
	r.Offset, r.Clock = r.Now(), c
	if c != nil {
		r.Offset = r.Offset.Sub(c.Now)
	}
}
