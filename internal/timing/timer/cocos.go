package timer

import "time"

// cocos is the rule of cocos2d-x 3.2. The first frame only starts the timer, and
// each call but the one after a delay forgets the time by which it was late.
type cocos struct{}

func (cocos) begin(s *State) { s.Wait, s.Flags = 0, s.Flags|LeadIn }

func (cocos) reset(s *State, d time.Duration) { s.Delay, s.Interval = d, d }

func (cocos) fire(s *State, f Frame) (Call, bool) {
	if s.Flags&LeadIn != 0 {
		s.Start = f.Now
		s.Wait = s.Interval
		s.Flags &^= LeadIn
		if s.Delay > 0 {
			s.Wait = s.Delay
		}
		return Call{}, false
	}
	call, from := Call{Delta: f.Now.Sub(s.Start).Floor()}, f.Now
	if s.inDelay() {
		from = s.End()
	}
	s.nextWait(from, 1)
	return call, true
}

// inDelay reports whether the current wait is the delay, and not an interval.
func (s *State) inDelay() bool { return s.Count == 0 && (s.Kind != Cocos || s.Delay > 0) }

// SetIntervalNow sets the interval, and with it the current wait unless that is
// the delay. It reports whether the current wait has changed.
func (s *State) SetIntervalNow(d time.Duration) bool {
	s.Interval = max(d, 0)
	if s.Status != Running || s.Flags&LeadIn != 0 || s.inDelay() {
		return false
	}
	s.Wait = s.Interval
	return true
}
