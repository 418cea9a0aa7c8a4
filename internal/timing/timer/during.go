package timer

import (
	"time"

	"github.com/ecstimer/ecstimer/internal/timing/clock"
)

// during is the rule of a timer that is called in every frame for a while. Its
// last call stops short at its end, so that the Deltas add up to its length.
type during struct{}

func (during) begin(s *State) {
	s.Wait = s.Interval
	if s.Delay > 0 {
		s.Wait, s.Flags = s.Delay, s.Flags|LeadIn
	}
}

func (during) reset(s *State, d time.Duration) { s.Delay, s.Interval = 0, d }

func (during) fire(s *State, f Frame) (Call, bool) {
	if s.Flags&LeadIn != 0 {
		s.Start = s.End()
		s.Wait = s.Interval
		s.Flags &^= LeadIn
		return Call{}, false
	}
	before := s.Covered
	s.Covered = min(f.Now.Sub(s.Start).Floor(), s.Wait)
	s.Count = clock.Sum(s.Count, 1)
	if !f.Now.Before(s.End()) {
		s.Finish()
	}
	return Call{Delta: s.Covered - before}, true
}

// UnderWay reports whether s is a During whose delay is over.
func (s *State) UnderWay() bool { return s.Kind == During && s.Flags&LeadIn == 0 }
