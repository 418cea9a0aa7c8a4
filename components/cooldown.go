package components

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/clock"
	"github.com/ecstimer/ecstimer/internal/core"
)

// Cooldown limits how often something happens. It is a field for the game's own
// components: the zero value is ready, it may be copied, and nothing updates it.
//
// It runs on the clock of the entity that started it, so it follows that entity's
// pause and scale. It is ready once that entity or its [Timers] is removed.
type Cooldown struct {
	clock  *core.Set // nil when cleared or just loaded: time then stands at zero
	end    clock.Time
	length time.Duration
}

// maxBacklog is the most lag that a cooldown makes up for with extra uses in one frame.
const maxBacklog = 100 * time.Millisecond

// Try starts a wait of d on e's clock and returns true, if the cooldown is ready
// and e is not paused. A wait that ended within the latest frame is followed
// without a gap, so a held trigger keeps the true rate. For a d above 0 but
// shorter than a frame, call it until it fails. A lag spike gives no burst.
//
// If the cooldown was running on another entity, in any world, what is left moves
// to e. Try returns false if e is not valid, and panics if e is nil.
func (c *Cooldown) Try(e *donburi.Entry, d time.Duration) bool {
	w := core.For("components.Cooldown.Try", e)
	if w == nil {
		return false
	}
	set := w.EnsureSet(e)
	if !c.Ready() {
		c.clock, c.end = set, set.Now().Add(c.left())
		return false
	}
	if w.RateOf(e).Paused {
		return false
	}
	from := set.Now()
	if c.clock == set && from.Sub(c.end).Floor() < min(set.Step(), max(d, maxBacklog)) {
		from = c.end
	}
	c.run(set, from, d)
	return true
}

// Start begins a wait of d on e's clock, ready or not. It does nothing if e is
// not valid, and panics if e is nil.
func (c *Cooldown) Start(e *donburi.Entry, d time.Duration) {
	if w := core.For("components.Cooldown.Start", e); w != nil {
		set := w.EnsureSet(e)
		c.run(set, set.Now(), d)
	}
}

func (c *Cooldown) run(set *core.Set, from clock.Time, d time.Duration) {
	d = max(d, 0)
	*c = Cooldown{set, from.Add(clock.Wait(d)), d}
}

// Clear makes the cooldown ready.
func (c *Cooldown) Clear() { *c = Cooldown{} }

// Ready reports whether the wait is over.
func (c Cooldown) Ready() bool { return !clock.Time{}.Before(c.left()) }

// Remaining returns what is left of the wait, in the entity's time.
func (c Cooldown) Remaining() time.Duration {
	if c.Ready() {
		return 0
	}
	return max(c.left().Left(), 1)
}

// Progress returns how far the wait has come, from 0 to 1. It is 1 when ready.
func (c Cooldown) Progress() float64 {
	if c.Ready() {
		return 1
	}
	return float64(c.length-c.Remaining()) / float64(c.length)
}

func (c Cooldown) left() clock.Time {
	switch {
	case c.clock == nil:
		return c.end
	case c.clock.Alive():
		return c.end.Sub(c.clock.Now())
	}
	return clock.Time{}
}

// MarshalJSON writes the time left as a time.Duration is written: in nanoseconds.
func (c Cooldown) MarshalJSON() ([]byte, error) { return json.Marshal(c.Remaining()) }

// UnmarshalJSON reads the time left. JSON names no entity, so that time stands
// still until the next [Cooldown.Try]. To set it going at once, call
// c.Start(e, c.Remaining()).
func (c *Cooldown) UnmarshalJSON(data []byte) error {
	var left *time.Duration
	if err := json.Unmarshal(data, &left); err != nil {
		return fmt.Errorf("components.Cooldown: want the time left in whole nanoseconds: %w", err)
	}
	if left != nil {
		c.run(nil, clock.Time{}, *left)
	}
	return nil
}
