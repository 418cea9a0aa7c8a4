package actions

import (
	"cmp"
	"time"

	"github.com/ecstimer/ecstimer/internal/timing/clock"
)

// Outlook is what FastForward needs to know of the runs to choose its next step.
type Outlook struct {
	Next    time.Duration // the unscaled time until the next event that is yet to come
	Overdue bool          // an event, an OnEnd or a script's unwinding is due already
	Polling bool          // a run waits for the next frame
	// Streak is 0 unless a run has just ended an Until's wait or has asked for the next
	// frame. It is then the fewest frames in a row in which such a run has done so.
	Streak int
}

// streaks counts, for Outlook.Streak, the frames in a row in which each run has been noted.
// It is empty outside FastForward.
type streaks struct {
	latest, before map[*Run]int
}

// note is told of a run that has ended an Until's wait, or has asked for the next frame.
func (s *streaks) note(r *Run) {
	if s.latest != nil {
		s.latest[r] = s.before[r] + 1
	}
}

// BeginFastForward precedes the first Outlook of a FastForward.
func (rn *Runner) BeginFastForward() { rn.streaks = streaks{map[*Run]int{}, map[*Run]int{}} }

// EndFastForward is called after the last step of a FastForward.
func (rn *Runner) EndFastForward() { rn.streaks = streaks{} }

// Outlook precedes each step of FastForward.
//
// Its Next stops 1 ns short of an event that may run the game's code. Actions run before
// the clocks advance, so a pause or a scale that is set there applies to the whole step.
func (rn *Runner) Outlook() Outlook {
	o := Outlook{Next: clock.Never, Overdue: len(rn.endings)+len(rn.toUnwind) > 0}
	s := &rn.streaks
	for _, streak := range s.latest {
		o.Streak = min(cmp.Or(o.Streak, streak), streak)
	}
	clear(s.before)
	s.latest, s.before = s.before, s.latest
	for _, runs := range [2][]*Run{rn.awake, rn.woken} {
		for _, r := range runs {
			o.add(r)
		}
	}
	if rn.counts.asleep == 0 {
		return o
	}
	for _, c := range rn.clocks.All {
		if c.MayBeDueWithin(&c.Actions, o.Next) {
			rn.sleeping.Soonest(&c.Actions, c.TieMargin(), o.add)
		}
	}
	return o
}

func (o *Outlook) add(r *Run) {
	if r.status != active || r.paused {
		return
	}
	c := r.clock()
	if c.Rate.Paused {
		return
	}
	o.Polling = o.Polling || r.root.needs&needsWaking != 0
	switch wait := r.root.next.Sub(r.timeAt(r.reader.Now())).Reach(c.Rate.Scale * r.speed); {
	case wait == 0 || r.toFinish || r.skip > 0:
		o.Overdue = true
	case wait > 1 && wait != clock.Never && r.callsGame():
		o.Next = min(o.Next, wait-1)
	default:
		o.Next = min(o.Next, wait)
	}
}
