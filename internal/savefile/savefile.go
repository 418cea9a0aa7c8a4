// Package savefile reads, writes and checks the JSON of scheduler.Save.
// docs/saving.md describes the format.
package savefile

import (
	"fmt"
	"slices"
	"time"

	"github.com/ecstimer/ecstimer/internal/clock"
	"github.com/ecstimer/ecstimer/internal/core"
)

// Version is the format that Encode writes, and the newest that Decode reads.
const Version = 1

// File is the saved state of one entity.
type File struct {
	Version int      `json:"version"`
	Scale   *float64 `json:"scale,omitempty"`
	Paused  []string `json:"paused,omitempty"`
	Timers  []Timer  `json:"timers"`
}

// Kind names the call that made a timer.
type Kind string

// The kinds. Plain covers After, Every and TimersData.Add.
const (
	Plain       Kind = ""
	During      Kind = "during"
	RemoveAfter Kind = "removeAfter"
	AddFor      Kind = "addFor"
	PauseFor    Kind = "pauseFor"
)

// Chore reports whether k is one of the library's own timers.
func (k Kind) Chore() bool { return k == RemoveAfter || k == AddFor || k == PauseFor }

// Timer is one saved timer.
type Timer struct {
	Kind      Kind      `json:"kind,omitempty"`
	Key       string    `json:"key,omitempty"`
	Handler   string    `json:"handler,omitempty"`
	Reason    string    `json:"reason,omitempty"`
	Component string    `json:"component,omitempty"`
	Namesake  *Namesake `json:"namesake,omitempty"`

	Left     *Duration `json:"left"`
	Overdue  Duration  `json:"overdue,omitempty"`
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

	Order    int64       `json:"order"`
	Fraction int64       `json:"fraction,omitempty"`
	Carry    clock.Carry `json:"carry,omitempty"`
}

// Namesake tells apart component types that have one name.
type Namesake struct {
	Index int `json:"index"`
	Of    int `json:"of"`
}

// FromSnapshot returns the timing of snap. The caller fills in what it does.
func FromSnapshot(snap core.Snapshot) Timer {
	rest := clock.Join(snap.Wait, 0).Sub(snap.Elapsed)
	if snap.Done {
		rest = clock.Time{}
	}
	left, overdue := rest.Left(), clock.Time{}.Sub(rest).Floor()
	t := Timer{
		Key: snap.Key, Left: (*Duration)(&left), Overdue: Duration(overdue), Wait: Duration(snap.Wait),
		Delay: Duration(snap.Delay), Interval: Duration(snap.Interval), Covered: Duration(snap.Covered),
		Repeat: snap.Repeat, Count: snap.Count, OnMissed: Policy(snap.Policy), Order: snap.Order, Carry: snap.Carry,
		Paused: snap.Paused, Delayed: snap.Leading, JustFired: snap.JustFired, Done: snap.Done,
	}
	if fraction, ok := rest.Sub(clock.Join(left-overdue, 0)).Units(); ok {
		t.Fraction = fraction
	}
	if snap.Mode == core.Span {
		t.Kind = During
	}
	return t
}

// Snapshot undoes FromSnapshot.
func (t Timer) Snapshot() core.Snapshot {
	rest := clock.Join(time.Duration(*t.Left-t.Overdue), 0).Add(clock.Units(t.Fraction))
	snap := core.Snapshot{
		Spec: core.Spec{
			Key: t.Key, Delay: time.Duration(t.Delay), Interval: time.Duration(t.Interval),
			Repeat: t.Repeat, Policy: core.Policy(t.OnMissed),
		},
		Order: t.Order, Count: t.Count, Carry: t.Carry, Covered: time.Duration(t.Covered),
		Wait: time.Duration(t.Wait), Elapsed: clock.Join(time.Duration(t.Wait), 0).Sub(rest),
		Paused: t.Paused, Leading: t.Delayed, JustFired: t.JustFired, Done: t.Done,
	}
	if t.Kind == During {
		snap.Mode = core.Span
	}
	return snap
}

// Name describes the timer at index i, for a message.
func (t Timer) Name(i int) string {
	if t.Key != "" {
		return fmt.Sprintf("timer %d (key %.64q)", i+1, t.Key)
	}
	return fmt.Sprintf("timer %d", i+1)
}

// Duration is a time.Duration that is written as "1.5s".
type Duration time.Duration

// Policy is a core.Policy that is written by name.
type Policy core.Policy

var policies = []string{core.CatchUp: "catchUp", core.Skip: "skip", core.Drop: "drop"}

// MarshalText implements encoding.TextMarshaler.
func (d Duration) MarshalText() ([]byte, error) { return []byte(time.Duration(d).String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(string(text))
	if err != nil {
		return fmt.Errorf(`%.64q is not a duration such as "1.5s"`, text)
	}
	*d = Duration(parsed)
	return nil
}

// MarshalText implements encoding.TextMarshaler.
func (p Policy) MarshalText() ([]byte, error) { return []byte(policies[p]), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (p *Policy) UnmarshalText(text []byte) error {
	i := slices.Index(policies, string(text))
	if i < 0 {
		return fmt.Errorf("onMissed is %.64q; want one of %q", text, policies)
	}
	*p = Policy(i)
	return nil
}
