// Package savefile reads, writes and checks the JSON of scheduler.Save.
// docs/formats.md describes the format.
package savefile

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ecstimer/ecstimer/internal/engine/timerlist"
	"github.com/ecstimer/ecstimer/internal/timing/clock"
	"github.com/ecstimer/ecstimer/internal/timing/timer"
)

// Version is the format that Encode writes, and the newest that Decode reads.
// It reads every field of the earlier ones.
const Version = 3

// File is the saved state of one entity.
type File struct {
	Version int          `json:"version"`
	Root    *Root        `json:"root,omitempty"`
	Scale   *float64     `json:"scale,omitempty"`
	Paused  reasonList   `json:"paused,omitempty"`
	Timers  List[Timer]  `json:"timers"`
	Actions List[Action] `json:"actions,omitempty"`

	RemoveLater bool `json:"removeLater,omitempty"`
}

// Root is what the root's save holds of the whole world.
type Root struct {
	Now         Time   `json:"now"`
	Frames      uint32 `json:"phase"`
	HookFrames  uint32 `json:"hookPhase,omitempty"`
	LastDt      Time   `json:"lastDt,omitzero"`
	Order       int64  `json:"order"`
	ActionOrder int64  `json:"actionOrder,omitempty"`
}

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

// Job undoes KindOf. It returns timerlist.NoJob for any other kind.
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

// Saved undoes NewTimer.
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

// Action is one saved run of a registered action.
type Action struct {
	Name  string `json:"name"`
	Key   string `json:"key,omitempty"`
	Order int64  `json:"order"`

	Started bool     `json:"started,omitempty"`
	Paused  bool     `json:"paused,omitempty"`
	Finish  bool     `json:"finish,omitempty"`
	Behind  bool     `json:"behind,omitempty"`
	Speed   *float64 `json:"speed,omitempty"`
	Skip    Duration `json:"skip,omitempty"`

	ParentTime   bool  `json:"parentTime,omitempty"`
	Replaced     bool  `json:"replaced,omitempty"`
	FinishRounds int32 `json:"finishRounds,omitempty"`

	Base   Time `json:"base,omitzero"`
	Since  Time `json:"since,omitzero"`
	Played Time `json:"played,omitzero"`

	Steps List[Step] `json:"steps"`
}

// Describe names the action at index i, for a message.
func (a Action) Describe(i int) string { return describe("action", i, a.Key) }

// Step is one step of an Action. Its parts follow it in the list.
type Step struct {
	Kind   string      `json:"kind"`
	Parts  int         `json:"parts,omitempty"`
	Stage  string      `json:"phase,omitempty"`
	Index  int         `json:"index,omitempty"`
	Start  Time        `json:"start,omitzero"`
	Length Duration    `json:"length,omitempty"`
	Times  int         `json:"times,omitempty"`
	Rounds List[Round] `json:"rounds,omitempty"`
	Values []float64   `json:"values,omitempty"` // of all the rounds, in version 2
}

// AllRounds returns the rounds of s, whichever version it is of.
func (s Step) AllRounds() []*Round {
	rounds := slices.Clip(s.Rounds)
	for values := range slices.Chunk(s.Values, 4) {
		rounds = append(rounds, &Round{Values: values})
	}
	return rounds
}

// Round is the state of one round of a Step. Each kind uses the fields that it needs.
type Round struct {
	Values    []float64       `json:"values,omitempty"`
	Value     json.RawMessage `json:"value,omitempty"`
	Unread    bool            `json:"unread,omitempty"`
	Component string          `json:"component,omitempty"`
	Namesake  *Namesake       `json:"namesake,omitempty"`
}

// Describe names the round at index i, for a message.
func (r Round) Describe(i int) string { return describe("round", i, "") }

// Describe names the step at index i, for a message.
func (s Step) Describe(i int) string { return describe("step", i, "") }

func describe(what string, i int, key string) string {
	if key != "" {
		return fmt.Sprintf("%s %d (key %.64q)", what, i+1, key)
	}
	return fmt.Sprintf("%s %d", what, i+1)
}

// Duration is a time.Duration that is written as "1.5s".
type Duration time.Duration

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

// Time is a clock.Time. It is written as a Duration is, and then any fraction of a
// nanosecond in units of 2⁻³² ns: "16.666666ms+2863311531".
type Time clock.Time

// MarshalText implements encoding.TextMarshaler.
func (t Time) MarshalText() ([]byte, error) {
	d, fraction := clock.Time(t).Split()
	if fraction == 0 {
		return Duration(d).MarshalText()
	}
	return fmt.Appendf(nil, "%v+%d", d, fraction), nil
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (t *Time) UnmarshalText(text []byte) error {
	whole, rest, hasFraction := strings.Cut(string(text), "+")
	d, err := time.ParseDuration(whole)
	var fraction uint64
	if hasFraction && err == nil {
		fraction, err = strconv.ParseUint(rest, 10, 32)
	}
	if err != nil {
		return fmt.Errorf(`%.64q is not a time such as "1.5s" or "16.666666ms+2863311531"`, text)
	}
	*t = Time(clock.Join(d, uint32(fraction)))
	return nil
}

func (t Time) negative() bool { return clock.Time(t).Before(clock.Time{}) }

// Policy is a timer.Policy that is written by name.
type Policy timer.Policy

var policies = []string{timer.CatchUp: "catchUp", timer.Skip: "skip", timer.Drop: "drop"}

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
