package components

import (
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine/timerlist"
	"github.com/ecstimer/ecstimer/internal/timing/timer"
)

// Timers holds any number of an entity's timers. They end when the component is
// removed or overwritten, or when the entity is removed.
var Timers = donburi.NewComponentType[TimersData]().SetName("ecstimer.Timers")

// TimersData is the data of [Timers]. The zero value has no timers. A copy in a
// variable refers to the same timers, but a copy on a second entity starts empty.
// To move timers to another entity, use scheduler.Save and scheduler.Load.
type TimersData timerlist.Data

// Forever is the Repeat of a timer that runs until it is cancelled.
const Forever = -1

// MissedPolicy says what a repeating timer does when a frame is longer than its interval.
type MissedPolicy int

const (
	// CatchUp calls once for each interval, up to 1,000 times a frame. The last
	// of those calls reports the rest in [Tick.Missed].
	CatchUp MissedPolicy = iota
	// Skip calls once, reports the rest in [Tick.Missed], and keeps the phase.
	Skip
	// Drop calls once, forgets the rest, and counts again from the frame's end.
	Drop
)

// TimerSpec describes a timer. A negative duration counts as 0, and math.MaxInt64 never comes.
// With no Delay it fires as soon as timers next run: in the next frame, or from a hook in the same
// one. With no Repeat it fires once, whatever its Interval. It has no Handler, so it can be saved
// only if it is polled.
type TimerSpec struct {
	Key      string        // optional; replaces the entity's running timer of that key
	Delay    time.Duration // until the first call
	Interval time.Duration // between later calls; 0 is once a frame
	Repeat   int           // intervals after the first call, so 3 makes four calls; or Forever
	OnMissed MissedPolicy
	Func     Func // nil for a timer that is only polled
}

// Add starts a timer, and returns its handle. It panics if spec.Repeat is negative
// and not [Forever], or if spec.OnMissed is not a policy.
func (d *TimersData) Add(spec TimerSpec) *Timer {
	if spec.Repeat < Forever {
		panic(fmt.Sprintf("components.TimersData.Add: Repeat %d is negative, and not Forever", spec.Repeat))
	}
	if spec.OnMissed < CatchUp || spec.OnMissed > Drop {
		panic(fmt.Sprintf("components.TimersData.Add: OnMissed %d is not CatchUp, Skip or Drop", spec.OnMissed))
	}
	var does timerlist.Effect
	if spec.Func != nil {
		does = effect(spec.Func)
	}
	timing := timer.Spec{Delay: spec.Delay, Interval: spec.Interval, Repeat: int64(spec.Repeat), Policy: timer.Policy(spec.OnMissed)}
	return (*Timer)((*timerlist.Data)(d).Add(timing, spec.Key, does))
}

// All yields the running timers, in the order of scheduling. The loop may add and
// cancel timers; it is not given those that it adds.
func (d *TimersData) All() iter.Seq[*Timer] {
	return func(yield func(*Timer) bool) {
		var room [8]*timerlist.Timer
		for _, t := range slices.AppendSeq(room[:0], (*timerlist.Data)(d).List().Timers()) {
			if t.Active() && !yield((*Timer)(t)) {
				return
			}
		}
	}
}
