package components

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine"
	"github.com/ecstimer/ecstimer/internal/engine/fieldclock"
)

// Cooldown limits how often something happens. It is a field for the game's own
// components: the zero value is ready, it may be copied, and no system updates it.
//
// It runs on the clock of the entity that started it, so that entity's pause and time scale apply to
// it. It becomes ready when that entity is removed or cleared. It adds no component to the entity.
type Cooldown struct {
	_    fieldclock.Marker[*cooldownField]
	wait countdown
}

// Try starts a wait of d on e's clock and returns true, if the cooldown is ready
// and e is not paused.
//
// If the previous wait ended within the latest frame, the new one counts from that
// end, so a held trigger keeps the true rate. For a d above 0 but shorter than a
// frame, call Try in a loop until it fails. After a lag spike the wait starts afresh, so there is no
// burst. A lag spike is when the cooldown is overdue by more than its wait, and by more than 100 ms of
// unscaled time. In an action, the running frame counts as the latest.
//
// If the cooldown was running on another entity, in any world, what is left moves
// to e. Try returns false if e is not valid, and panics if e is nil.
func (c *Cooldown) Try(e *donburi.Entry, d time.Duration) bool {
	if c.wait.runsOn(e) {
		return false // as in most frames of a held trigger
	}
	switch eng := engine.For("components.Cooldown.Try", e); {
	case eng == nil:
	case !c.Ready():
		c.wait = c.wait.on(eng, e)
	case !eng.Rates.Of(e).Paused:
		c.wait = c.wait.followedBy(eng, e, max(d, 0))
		return true
	}
	return false
}

// Start begins a wait of d on e's clock, ready or not. It does nothing if e is
// not valid, and panics if e is nil.
func (c *Cooldown) Start(e *donburi.Entry, d time.Duration) {
	if eng := engine.For("components.Cooldown.Start", e); eng != nil {
		c.wait = newCountdown(d).on(eng, e)
	}
}

// Attach moves the cooldown to e's clock, as is needed after reading it from JSON.
// JSON holds only the time left, so pass the whole wait as length, for [Cooldown.Progress].
// It does nothing if e is not valid, and panics if e is nil or length is negative.
func (c *Cooldown) Attach(e *donburi.Entry, length time.Duration) {
	const call = "components.Cooldown.Attach"
	mustNotBeNegative(call, "the length", length)
	if eng := engine.For(call, e); eng != nil && !c.Ready() {
		c.wait = c.wait.on(eng, e)
		c.wait.length = max(length, c.Remaining())
	}
}

// Reduce takes d off the wait, and Progress rises to match. If d is more than the
// time left, the excess is lost. It panics if d is negative.
func (c *Cooldown) Reduce(d time.Duration) {
	mustNotBeNegative("components.Cooldown.Reduce", "the time", d)
	if c.Ready() {
		return
	}
	if d >= c.Remaining() {
		c.Clear()
		return
	}
	c.wait = c.wait.reduced(d)
}

// Clear makes the cooldown ready.
func (c *Cooldown) Clear() { *c = Cooldown{} }

// Ready reports whether the wait is over.
func (c Cooldown) Ready() bool { return c.wait.over() }

// Remaining returns what is left of the wait, in the entity's time.
func (c Cooldown) Remaining() time.Duration { return c.wait.remaining() }

// Progress returns how far the wait has come, from 0 to 1. It is 1 when ready.
func (c Cooldown) Progress() float64 { return c.wait.progress() }

// MarshalJSON writes the time left as a time.Duration is written: in nanoseconds.
func (c Cooldown) MarshalJSON() ([]byte, error) { return json.Marshal(c.Remaining()) }

// UnmarshalJSON reads the time left. JSON names no entity, so the cooldown stands
// still until [Cooldown.Attach] or [Cooldown.Try] gives it one.
func (c *Cooldown) UnmarshalJSON(data []byte) error {
	var left *time.Duration
	if err := json.Unmarshal(data, &left); err != nil {
		return fmt.Errorf("components.Cooldown: want the time left in whole nanoseconds: %w", err)
	}
	if left != nil {
		c.wait = newCountdown(*left)
	}
	return nil
}
