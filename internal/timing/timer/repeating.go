package timer

import (
	"time"

	"github.com/ecstimer/ecstimer/internal/timing/clock"
)

// Policy says what a repeating timer does over a long frame.
type Policy uint8

// The policies, as package components documents them.
const (
	CatchUp Policy = iota
	Skip
	Drop
)

// repeating is the rule of delay, repeat and long frames.
type repeating struct{}

func (repeating) begin(s *State) { s.Wait = s.Delay }

func (repeating) reset(s *State, d time.Duration) { s.Delay, s.Interval = d, d }

func (repeating) fire(s *State, f Frame) (Call, bool) {
	var call Call
	end := s.End() // of the time that this call covers, and so the start of the next wait
	switch {
	case s.Interval == 0:
		if s.Wait == 0 {
			end = f.Now
		}
	case s.Policy == Drop:
		if longFrame := f.Now.Sub(end).Floor() >= s.Interval || f.Gain > s.Interval; longFrame && s.Count != s.Repeat {
			end = f.Now
		}
	case s.Policy == Skip || f.Last:
		call.Missed = int64(min(f.Now.Sub(end).Floor(), clock.Never-1) / s.Interval)
		if s.Repeat != Forever {
			call.Missed = min(call.Missed, s.Repeat-s.Count)
		}
		end = end.Add(clock.Join(time.Duration(call.Missed)*s.Interval, 0))
	}
	call.Delta = s.Carry.Take(end.Sub(s.Start))
	s.nextWait(end, 1+call.Missed)
	return call, true
}

// CatchesUp reports whether s is called again in a frame in which it is still due.
func (s *State) CatchesUp() bool { return s.Kind == Repeating && s.Policy == CatchUp && s.Wait > 0 }

// EveryFrame reports whether s is called once in each frame, whatever the frame's length.
func (s *State) EveryFrame() bool {
	return s.Wait == 0 && s.Interval == 0 && s.Repeat != 0 && s.Flags&LeadIn == 0
}
