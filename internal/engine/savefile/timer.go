package savefile

import (
	"slices"
	"time"

	"github.com/ecstimer/ecstimer/internal/engine/timerlist"
	"github.com/ecstimer/ecstimer/internal/timing/clock"
	"github.com/ecstimer/ecstimer/internal/timing/timer"
)

// Kind names the call that made a timer.
type Kind string

// The kinds that are not built-in timers. Plain covers After, Every and TimersData.Add.
const (
	Plain  Kind = ""
	During Kind = "during"
)

var jobKinds = [...]Kind{
	timerlist.RemoveAfter: "removeAfter", timerlist.AddFor: "addFor", timerlist.PauseFor: "pauseFor", timerlist.ScaleFor: "scaleFor",
}

// KindOf returns the kind of a built-in timer.
func KindOf(job timerlist.JobKind) Kind { return jobKinds[job] }

// Job is the inverse of KindOf. It returns timerlist.NoJob for any other kind.
func (k Kind) Job() timerlist.JobKind { return timerlist.JobKind(max(slices.Index(jobKinds[:], k), 0)) }

// Timer is one saved timer.
type Timer struct {
	Kind      Kind      `json:"kind,omitempty"`
	Key       string    `json:"key,omitempty"`
	Handler   string    `json:"handler,omitempty"`
	Data      string    `json:"data,omitempty"`
	Reason    string    `json:"reason,omitempty"`
	Scale     *float64  `json:"scale,omitempty"`
	Component string    `json:"component,omitempty"`
	Namesake  *Namesake `json:"namesake,omitempty"`

	Left     *Duration `json:"left"`
	Overdue  Duration  `json:"overdue,omitempty"`
	StartsIn Duration  `json:"startsIn,omitempty"`
	Wait     Duration  `json:"wait"`
	Delay    Duration  `json:"delay,omitempty"`
	Interval Duration  `json:"interval,omitempty"`
	Repeat   int64     `json:"repeat,omitempty"`
	Count    int64     `json:"count,omitempty"`
	OnMissed Policy    `json:"onMissed,omitempty"`
	Covered  Duration  `json:"covered,omitempty"`

	Paused    bool `json:"paused,omitempty"`
	Delayed   bool `json:"delayed,omitempty"`
	JustFired bool `json:"justFired,omitempty"`
	Done      bool `json:"done,omitempty"`
	Removed   bool `json:"removed,omitempty"`

	ParentTime bool `json:"parentTime,omitempty"`

	Order    int64       `json:"order"`
	Fraction int64       `json:"fraction,omitempty"`
	Carry    clock.Carry `json:"carry,omitempty"`
}

// NewTimer returns the timing of saved. The caller fills in what the timer does.
func NewTimer(saved timerlist.Saved) Timer {
	s := saved.State
	passed := s.Passed(clock.Time{})
	startsIn := passed.Neg().Ceil()
	rest := clock.Join(s.Wait, 0).Sub(passed).Sub(clock.Join(startsIn, 0))
	if s.Status == timer.Done {
		rest = clock.Time{}
	}
	left, overdue := rest.Left(), rest.Neg().Floor()
	t := Timer{
		Key: saved.Key, Left: (*Duration)(&left), Overdue: Duration(overdue), StartsIn: Duration(startsIn), Wait: Duration(s.Wait),
		Delay: Duration(s.Delay), Interval: Duration(s.Interval), Covered: Duration(s.Covered),
		Repeat: s.Repeat, Count: s.Count, OnMissed: Policy(s.Policy), Order: saved.Rank, Carry: s.Carry,
		Paused: s.Flags&timer.Paused != 0, Delayed: s.Flags&timer.LeadIn != 0, JustFired: saved.JustFired, Done: s.Status == timer.Done,
		ParentTime: s.Flags&timer.ParentTime != 0,
	}
	if fraction, ok := rest.Sub(clock.Join(left-overdue, 0)).Units(); ok {
		t.Fraction = fraction
	}
	if s.Kind == timer.During {
		t.Kind = During
	}
	return t
}

// passed returns how much of the current wait has passed, leaving out StartsIn.
func (t Timer) passed() clock.Time {
	return clock.Join(time.Duration(t.Wait), 0).Sub(clock.Join(time.Duration(*t.Left-t.Overdue), 0)).Sub(clock.Units(t.Fraction))
}

// Saved is the inverse of NewTimer.
func (t Timer) Saved() timerlist.Saved {
	s := timer.State{
		Start: clock.Join(time.Duration(t.StartsIn), 0).Sub(t.passed()), Wait: time.Duration(t.Wait), Status: timer.Running,
		Delay: time.Duration(t.Delay), Interval: time.Duration(t.Interval), Covered: time.Duration(t.Covered),
		Repeat: t.Repeat, Count: t.Count, Policy: timer.Policy(t.OnMissed), Carry: t.Carry,
	}
	if t.Kind == During {
		s.Kind = timer.During
	}
	if t.Paused {
		s.Flags |= timer.Paused
	}
	if t.ParentTime {
		s.Flags |= timer.ParentTime
	}
	if t.Delayed {
		s.Flags |= timer.LeadIn
	}
	if t.Done {
		s.Finish()
	}
	return timerlist.Saved{State: s, Key: t.Key, Rank: t.Order, JustFired: t.JustFired}
}

// Describe names the timer at index i, for a message.
func (t Timer) Describe(i int) string { return describe("timer", i, t.Key) }
