// Package timer holds the state of one timer, and the rules that turn time into
// calls. It knows nothing of entities: each method is told the time.
//
// There is one rule for each [Kind], in repeating.go, during.go and cocos.go.
package timer

import (
	"time"

	"github.com/ecstimer/ecstimer/internal/timing/clock"
)

// Forever is the Repeat of a timer that does not end.
const Forever = -1

// Kind names the rule by which a timer fires.
type Kind uint8

const (
	// Repeating calls after Delay, and then every Interval.
	Repeating Kind = iota
	// During waits for Delay, and then calls in every frame for Interval.
	During
	// Cocos keeps cocos2d-x's time: it loses its first frame, and each excess.
	Cocos
)

// rule is all that differs between the kinds.
type rule interface {
	// begin sets the first wait, which starts at s.Start.
	begin(s *State)
	// fire updates s, which is due, and returns the call to make, if there is one.
	fire(s *State, f Frame) (Call, bool)
	// reset makes d the length of the timer.
	reset(s *State, d time.Duration)
}

var rules = [...]rule{Repeating: repeating{}, During: during{}, Cocos: cocos{}}

// Status says whether a timer is running, and if not, why.
type Status uint8

// The statuses. The zero State is cancelled.
const (
	Cancelled Status = iota
	Running
	Done
)

// Flags are the yes-or-no facts of a timer.
type Flags uint8

const (
	// Paused is set while the timer has a pause of its own.
	Paused Flags = 1 << iota
	// LeadIn is set while the current wait ends without a call.
	LeadIn
	// ParentTime is set if the timer runs on its entity's parent time.
	ParentTime
	// FirstFreeFlag and the bits above it are for whoever owns the timer.
	FirstFreeFlag
)

// Spec describes a timer.
type Spec struct {
	Kind            Kind
	Delay, Interval time.Duration
	Repeat          int64
	Policy          Policy
	ParentTime      bool
}

// State is one timer. It is a plain value, which may be copied and compared.
type State struct {
	// Start is when the current wait began. While the timer is not [State.Ticking],
	// it is measured on a clock that stands at zero.
	Start    clock.Time
	Wait     time.Duration // the length of the current wait
	Interval time.Duration
	Carry    clock.Carry // the fraction of a nanosecond that the next Delta is owed
	Kind     Kind
	Policy   Policy
	Status   Status
	Flags    Flags
	Count    int64 // the intervals completed
	Repeat   int64
	Delay    time.Duration
	Covered  time.Duration // how much of a During its calls have reported
}

// Frame is what a rule needs to know about the frame in which a timer fires.
type Frame struct {
	Now  clock.Time    // the frame's end
	Gain time.Duration // how far the clock moved in it
	Last bool          // this call must stand for all the intervals that have passed
}

// Call is what one call of a timer covers.
type Call struct {
	Delta  time.Duration
	Missed int64
}

// New returns a timer that has not begun.
func New(spec Spec) State {
	s := State{Kind: spec.Kind, Delay: max(spec.Delay, 0), Interval: max(spec.Interval, 0), Repeat: spec.Repeat, Policy: spec.Policy}
	if spec.ParentTime {
		s.Flags = ParentTime
	}
	return s
}

// Begin runs s from its beginning, at the time start. A paused timer stays paused.
func (s *State) Begin(start clock.Time) {
	s.Status, s.Flags = Running, s.Flags&^LeadIn
	s.Count = 0
	s.Covered = 0
	s.Carry = 0
	s.Start = s.read(start)
	rules[s.Kind].begin(s)
}

// Fire updates s, which is due, and returns the call to make, if there is one.
// The timer is updated before its callback runs, so a panic cannot make it fire twice.
func (s *State) Fire(f Frame) (Call, bool) { return rules[s.Kind].fire(s, f) }

// Reset makes d the length of s, for the next Begin.
func (s *State) Reset(d time.Duration) { rules[s.Kind].reset(s, max(d, 0)) }

// Ticking reports whether s counts the time of its clock.
func (s *State) Ticking() bool { return s.Status == Running && s.Flags&Paused == 0 }

// read returns the time on the clock that s runs on.
func (s *State) read(now clock.Time) clock.Time {
	if s.Ticking() {
		return now
	}
	return clock.Time{}
}

// End returns when the current wait ends.
func (s *State) End() clock.Time { return s.Start.Add(clock.Wait(s.Wait)) }

// Deadline returns when s next needs [State.Fire].
func (s *State) Deadline() clock.Time {
	if s.UnderWay() {
		return s.Start
	}
	return s.End()
}

// Due reports whether s is running and has reached its deadline, paused or not.
func (s *State) Due(now clock.Time) bool {
	return s.Status == Running && !s.read(now).Before(s.Deadline())
}

// Overrun returns the time since the current wait ended. It is negative until then.
func (s *State) Overrun(now clock.Time) clock.Time { return s.read(now).Sub(s.End()) }

// Cancel ends s where it stands.
func (s *State) Cancel(now clock.Time) { s.change(now, Cancelled, s.Flags) }

// Pause stops s where it stands.
func (s *State) Pause(now clock.Time) { s.change(now, s.Status, s.Flags|Paused) }

// Resume undoes Pause.
func (s *State) Resume(now clock.Time) { s.change(now, s.Status, s.Flags&^Paused) }

// change sets the status and the flags, and keeps the place in the current wait.
func (s *State) change(now clock.Time, status Status, flags Flags) {
	passed := s.Passed(now)
	s.Status, s.Flags = status, flags
	s.SetPassed(now, passed)
}

// Passed returns the exact time since the current wait began. It is negative for
// a timer that an action started at a moment that the clock has yet to reach.
func (s *State) Passed(now clock.Time) clock.Time { return s.read(now).Sub(s.Start) }

// SetPassed moves the current wait so that Passed returns passed.
func (s *State) SetPassed(now, passed clock.Time) { s.Start = s.read(now).Sub(passed) }

// SetRemaining makes the current wait end d after now, or d after its start if that is later.
func (s *State) SetRemaining(now clock.Time, d time.Duration) {
	now, d = clock.Later(s.read(now), s.Start), max(d, 0)
	elapsed := s.Carry.Take(now.Sub(s.Start))
	if d != clock.Never {
		elapsed = min(elapsed, clock.Never-1-d)
	}
	s.Start, s.Wait = now.Sub(clock.Join(elapsed, 0)), clock.Sum(elapsed, d)
	s.Covered = min(s.Covered, elapsed)
}

// Left returns how much of the current wait is left.
func (s *State) Left(now clock.Time) time.Duration {
	return min(s.End().Sub(s.read(now)).Left(), s.Wait)
}

// Elapsed returns how much of the current wait has passed.
func (s *State) Elapsed(now clock.Time) time.Duration {
	if s.Wait == clock.Never {
		return s.Passed(now).Floor()
	}
	return s.Wait - s.Left(now)
}

// Progress returns Elapsed as a share of the current wait.
func (s *State) Progress(now clock.Time) float64 {
	switch {
	case s.Flags&LeadIn != 0 || s.Wait == clock.Never:
		return 0
	case s.Wait == 0:
		return 1
	}
	return float64(s.Elapsed(now)) / float64(s.Wait)
}

// nextWait counts the intervals that have ended, and starts the next wait at
// from. After the last interval it finishes the timer instead.
func (s *State) nextWait(from clock.Time, intervals int64) {
	s.Count = clock.Sum(s.Count, intervals)
	if s.Repeat != Forever && s.Count > s.Repeat {
		s.Finish()
		return
	}
	s.Start, s.Wait = from, s.Interval
}

// Finish ends s at the end of its last wait.
func (s *State) Finish() { s.Status, s.Start = Done, clock.Wait(s.Wait).Neg() }
