package scheduler

import (
	"fmt"
	"time"

	"github.com/ecstimer/ecstimer/internal/clock"
	"github.com/ecstimer/ecstimer/systems"
)

// maxEmptySteps is the most steps in a row that take no time. More would mean that
// something is due again as soon as it has run, such as an After(0) that repeats itself.
const maxEmptySteps = 16

// FastForward runs the game through total of unscaled time, for offline progress
// or to skip a night. Unlike one long [Scheduler.Update], it gives the same calls
// in the same order as playing would, even when callbacks start timers or pauses.
//
// It runs one Update for each event: a timer falling due, the end of a timed pause
// or scale, or the end of an action's step. Its cost therefore follows the number
// of events, and not total. No step is longer than maxStep, unless that is 0.
//
// Hooks, tweens, Lua handlers and timers with an interval of 0 run once a step.
// Timers with the policy Skip or Drop do not end a step, so they cost nothing.
// Afterwards [Delta] is 0 until the next Update, so that nothing jumps.
//
// It stops at the first error of an Update, and returns it. For a negative time or
// a call from a callback, it returns an error and changes nothing.
func (s *Scheduler) FastForward(total, maxStep time.Duration) error {
	const call = "scheduler.FastForward"
	eng := s.engine
	switch {
	case total < 0:
		return fmt.Errorf("%s: total %v is negative", call, total)
	case maxStep < 0:
		return fmt.Errorf("%s: maxStep %v is negative", call, maxStep)
	case eng.Frame.Running:
		return eng.Frame.Check(call, total)
	case maxStep == 0:
		maxStep = clock.Never
	}
	defer eng.Clocks.SetLatestDt(clock.Time{})

	eng.ForgetRemoved() // each Update ends with these two
	eng.ApplyDeferred()
	emptySteps := 0
	for left := clock.Frame(total); left.Positive(); {
		next, overdue := s.nextEvent()
		if !overdue {
			emptySteps = 0
		} else if emptySteps < maxEmptySteps {
			next = 0
			emptySteps++
		}
		step := left
		if next = min(next, maxStep); next < left.Floor() {
			step = clock.Join(next, 0)
		}
		left, eng.Frame.ExactDt = left.Sub(step), step
		if err := systems.Update(eng.Store.World, step.Floor()); err != nil {
			return err
		}
	}
	return nil
}

// nextEvent returns the unscaled time until the next event that is yet to come, and
// whether any is due already.
func (s *Scheduler) nextEvent() (next time.Duration, overdue bool) {
	eng := s.engine
	eng.Clocks.Sync()
	eng.Timers.BindWaiting()
	timer, timerOverdue := eng.Timers.NextEvent()
	action, actionOverdue := eng.Actions.NextEvent()
	return min(timer, action), timerOverdue || actionOverdue
}
