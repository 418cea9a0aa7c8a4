package rate

import (
	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/timing/clock"
)

// Moment is the point within a frame that an action has reached. Actions run
// before the clocks advance, so it lies ahead of them. The zero value is no moment.
type Moment struct {
	Entity     donburi.Entity // the entity that runs the action
	Scale      float64        // the time scale of the action's clock
	Ahead      clock.Time     // how far the action is past the time that its clock shows
	ParentTime bool           // the action runs on the entity's parent time, and not on its own clock
}

// Ahead returns how far the current moment is ahead of e's clock. It is the same
// fraction of the frame for every entity, and zero outside an action.
func (c *Clocks) Ahead(e *donburi.Entry) clock.Time { return c.AheadOn(e, false) }

// AheadOn is Ahead for e's own clock, or for that of its parent time.
func (c *Clocks) AheadOn(e *donburi.Entry, parentTime bool) clock.Time {
	if m := &c.Moment; m.Entity == donburi.Null || m.ParentTime == parentTime && m.Entity == c.rates.store.EntityOf(e) {
		return m.Ahead
	}
	return c.aheadAt(c.rates.ForCallOn(e, parentTime))
}

// RunningFrame returns the unscaled length of the running frame, and e's scale in it.
func (c *Clocks) RunningFrame(e *donburi.Entry) (dt clock.Time, scale float64) {
	return c.rates.frame.Dt, c.rates.ForCall(e).Scale
}

// AheadOfRoot is Ahead for the root, which need not exist.
func (c *Clocks) AheadOfRoot() clock.Time {
	if root := c.rates.Root(); root != nil {
		return c.Ahead(root)
	}
	return c.aheadAt(c.rates.OfRoot())
}

func (c *Clocks) aheadAt(rate Rate) clock.Time {
	switch m, f := &c.Moment, c.rates.frame; {
	case rate.Paused || rate.Scale == 0 || !m.Ahead.Positive():
		return clock.Time{}
	case rate.Scale == m.Scale:
		return m.Ahead
	case m.Ahead == f.Length(m.Scale):
		return f.Length(rate.Scale)
	default:
		return m.Ahead.Div(m.Scale / rate.Scale)
	}
}
