package components

import (
	"fmt"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine"
	"github.com/ecstimer/ecstimer/internal/engine/fieldclock"
	"github.com/ecstimer/ecstimer/internal/timing/clock"
)

func mustNotBeNegative(call, what string, d time.Duration) {
	if d < 0 {
		panic(fmt.Sprintf("%s: %s %v is negative", call, what, d))
	}
}

// countdown is a wait on an entity's clock: that of a Cooldown, or of the next of
// some Charges. With no clock it stands still. The zero value is over.
type countdown struct {
	end    fieldclock.Stamp
	length time.Duration
}

// maxBacklog is the most unscaled lag that a held trigger makes up for with extra uses.
const maxBacklog = 100 * time.Millisecond

// momentError is the most by which rounding makes an action's moment early: 1/2048 ns.
var momentError = clock.Units(1 << 21)

// newCountdown returns a whole wait of d that has no clock yet. A negative d counts as 0.
func newCountdown(d time.Duration) countdown { return partCountdown(clock.Wait(max(d, 0)), max(d, 0)) }

// partCountdown is newCountdown for a wait of which only the time left remains.
func partCountdown(left clock.Time, length time.Duration) countdown {
	return countdown{end: fieldclock.StampAgo(nil, left.Neg()), length: length}
}

// lost reports whether the entity has been removed or cleared.
func (c countdown) lost() bool { return c.end.Clock != nil && !c.end.Clock.Running() }

// overrun returns the time since the end. It is negative until then.
func (c countdown) overrun() clock.Time {
	if c.end.Clock.InAction() {
		return c.end.Ago().Add(momentError)
	}
	return c.end.Ago()
}

// reached reports whether the clock has come to the end. That differs from over for
// a wait of 0 that an action has started, which ends ahead of the clock.
func (c countdown) reached() bool { return !c.overrun().Before(clock.Time{}) }

func (c countdown) over() bool { return c.length == 0 || c.lost() || c.reached() }

// runsOn is a quick test that c is not over, and is on the clock of e. If it is false,
// both may still be so.
func (c *countdown) runsOn(e *donburi.Entry) bool { return c.length > 0 && c.end.IsAheadOf(e) }

func (c countdown) remaining() time.Duration {
	if c.over() {
		return 0
	}
	return min(max(c.end.Ago().Neg().Left(), 1), c.length)
}

func (c countdown) progress() float64 {
	if c.over() {
		return 1
	}
	return float64(c.length-c.remaining()) / float64(c.length)
}

// on returns what is left of c, which is not lost, on the clock of e.
func (c countdown) on(eng *engine.Engine, e *donburi.Entry) countdown {
	to := eng.Fields.Of(e)
	if to == c.end.Clock {
		return c
	}
	return countdown{fieldclock.StampAgo(to, c.end.Ago()), c.length}
}

// followedBy returns the wait of d on e's clock that comes after c, which is over.
// If c ended within the latest frame there is no gap between the two, so a held
// trigger keeps the true rate.
func (c countdown) followedBy(eng *engine.Engine, e *donburi.Entry, d time.Duration) countdown {
	next := newCountdown(d).on(eng, e)
	if c.end.Clock == next.end.Clock && !c.lost() && c.reached() {
		dt, scale := c.end.Clock.LatestFrame()
		if eng.Frame.FastForward {
			dt = frameInFastForward(eng, dt, scale)
		}
		if c.overrun().Floor() < min(dt, max(d, clock.Wait(maxBacklog).Scale(scale).Floor())) {
			next.end = c.end.Add(clock.Wait(d))
		}
	}
	return next
}

// frameInFastForward returns the length that counts as the latest frame during a step of FastForward.
// For most callers it is one frame at 60 TPS. Hooks and some timers run once a step in place of once a
// frame, so for them it is the whole step. An action that calls the game gets a step of 1 ns, and so one frame.
func frameInFastForward(eng *engine.Engine, step time.Duration, scale float64) time.Duration {
	const dt = time.Second / 60
	played := clock.Frame(dt).Scale(scale).Floor()
	if !eng.Frame.Advanced || eng.Timers.CurrentRunsOnceAStep(dt) {
		return max(step, played)
	}
	return played
}

func (c countdown) reduced(d time.Duration) countdown {
	c.end = c.end.Add(clock.Join(-d, 0))
	return c
}
