package components

import (
	"cmp"
	"fmt"
	"iter"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine"
	"github.com/ecstimer/ecstimer/internal/engine/callback"
	"github.com/ecstimer/ecstimer/internal/engine/timerlist"
	"github.com/ecstimer/ecstimer/internal/timing/timer"
)

// TimersData is the data of [Timers]. Get it from Timers.Get, which tells it its entity. A copy in a
// variable refers to the same timers, but a copy on a second entity starts empty. To give many
// entities the same timers, keep a []TimerSpec. To move timers, use scheduler.Save and scheduler.Load.
type TimersData timerlist.Data

// owner returns the entry that has d, or nil if that entity or its component has gone.
func (d *TimersData) owner() *donburi.Entry { return (*timerlist.Data)(d).Owner(Timers) }

// Forever is the Repeat of a timer that runs until it is cancelled.
const Forever int = -1

// NoWait is a Delay that ends as soon as timers next run: in the next frame, or from a hook
// in the same one. As an Interval it means once a frame.
const NoWait time.Duration = -1

// MissedPolicy says what a repeating timer does when a frame is longer than its interval.
type MissedPolicy int

const (
	// CatchUp fires once for each interval, up to 1,000 times a frame. The last
	// of those firings reports the rest in [Tick.Missed].
	CatchUp MissedPolicy = iota
	// Skip fires once, reports the rest in [Tick.Missed], and keeps the phase.
	Skip
	// Drop fires once, forgets the rest, and counts again from the frame's end.
	Drop
)

// TimerSpec describes a timer. Whichever of Delay and Interval is 0 takes the other's value,
// so with no Delay the timer first fires after one Interval. If both are 0, or one is negative,
// that means [NoWait]. A duration of math.MaxInt64 never ends.
type TimerSpec struct {
	Key      string        // optional; replaces the entity's running timer of that key
	Delay    time.Duration // until the first firing
	Interval time.Duration // between later firings
	Repeat   int           // firings after the first, so 0 fires once and 3 four times; or Forever
	OnMissed MissedPolicy
	Func     Func   // nil for a timer that is only polled, or has a Handler
	Handler  string // as the option scheduler.Handler, so that the timer can be saved
}

// Add starts a timer, and returns its handle. If the entity or its component has gone, the timer
// is not active. Add panics if d is not from Timers.Get, if spec.Repeat is negative and not
// [Forever], or if spec.OnMissed is not a policy.
func (d *TimersData) Add(spec TimerSpec) *Timer {
	if !(*timerlist.Data)(d).HasEntity() {
		panic("components.TimersData.Add: this value belongs to no entity; get it from Timers.Get, and keep a prefab as a []TimerSpec")
	}
	if spec.Repeat < Forever {
		panic(fmt.Sprintf("components.TimersData.Add: Repeat %d is negative, and not Forever", spec.Repeat))
	}
	if spec.OnMissed < CatchUp || spec.OnMissed > Drop {
		panic(fmt.Sprintf("components.TimersData.Add: OnMissed %d is not CatchUp, Skip or Drop", spec.OnMissed))
	}
	e := d.owner()
	if e == nil {
		return new(Timer)
	}
	eng := engine.Of(e.World)
	calls := callback.Callbacks{Handler: eng.Handlers.Named(spec.Handler)}
	if spec.Func != nil {
		calls.Unnamed = effect(spec.Func)
	}
	timing := timer.Spec{
		Delay: cmp.Or(spec.Delay, spec.Interval), Interval: cmp.Or(spec.Interval, spec.Delay),
		Repeat: int64(spec.Repeat), Policy: timer.Policy(spec.OnMissed),
	}
	return (*Timer)(eng.Timers.Ensure(e).Add(timing, spec.Key, calls.Effect()))
}

// All yields the running timers, and those whose last firing was in the latest frame, in the order
// of scheduling. So a loop that asks [Timer.JustFired] also sees a timer that fires once. The loop
// may add and cancel timers; it does not visit the timers that it adds.
func (d *TimersData) All() iter.Seq[*Timer] {
	return func(yield func(*Timer) bool) {
		e := d.owner()
		if e == nil {
			return
		}
		var room [8]*timerlist.Timer
		for _, t := range engine.Of(e.World).Timers.Timers(room[:0], e) {
			if (t.Active() || t.Done()) && !yield((*Timer)(t)) {
				return
			}
		}
	}
}
