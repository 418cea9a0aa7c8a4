package components

import (
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine"
	"github.com/ecstimer/ecstimer/internal/engine/fieldclock"
	"github.com/ecstimer/ecstimer/internal/engine/savefile"
	"github.com/ecstimer/ecstimer/internal/timing/clock"
)

// These types make each public type that keeps time a fieldclock.ClockField.
type (
	cooldownField  Cooldown
	chargesField   Charges
	stopwatchField Stopwatch
	animatorField  Animator
)

// state keeps a wait that is over too, as a held trigger counts on from its end.
func (c countdown) state() fieldclock.State {
	if c.lost() {
		return fieldclock.State{}
	}
	s := c.end.Clock.State()
	s.Live = !c.over()
	s.Ago, s.Length = savefile.Time(c.end.Ago()), savefile.Duration(c.length)
	return s
}

func countdownOf(s fieldclock.State, on *donburi.Entry) countdown {
	c := partCountdown(clock.Time(s.Ago).Neg(), time.Duration(s.Length))
	if on != nil {
		c.end = fieldclock.StampAgo(engine.Of(on.World).Fields.Load(on, s), clock.Time(s.Ago))
	}
	return c
}

func (c *cooldownField) State() fieldclock.State { return c.wait.state() }

func (c *cooldownField) SetState(s fieldclock.State, on *donburi.Entry) { c.wait = countdownOf(s, on) }

func (c *chargesField) State() fieldclock.State {
	if c.next.lost() {
		return fieldclock.State{}
	}
	s := c.next.state()
	s.Live = Charges(*c).current().used > 0
	s.Used, s.Excess = c.used, c.excess
	s.Interval = savefile.Duration(c.interval)
	return s
}

func (c *chargesField) SetState(s fieldclock.State, on *donburi.Entry) {
	c.used, c.excess = s.Used, s.Excess
	c.next, c.interval = countdownOf(s, on), time.Duration(s.Interval)
}

func (w *stopwatchField) State() fieldclock.State {
	s := w.clock.State()
	s.Live = Stopwatch(*w).Running()
	s.Ago, s.Started = savefile.Time(w.start.Ago()), w.started
	s.Running = w.running
	return s
}

func (w *stopwatchField) SetState(s fieldclock.State, on *donburi.Entry) {
	var c *fieldclock.Clock
	if on != nil {
		c = engine.Of(on.World).Fields.Load(on, s)
	} else if s.Cleared {
		c = fieldclock.Gone()
	}
	(*Stopwatch)(w).set(c, clock.Time(s.Ago), s.Running)
	w.started = s.Started
}

func (a *animatorField) State() fieldclock.State { return (*stopwatchField)(&a.watch).State() }

func (a *animatorField) SetState(s fieldclock.State, on *donburi.Entry) {
	(*stopwatchField)(&a.watch).SetState(s, on)
}
