package scheduler

import (
	"fmt"
	"time"

	"github.com/ecstimer/ecstimer/internal/engine"
	"github.com/ecstimer/ecstimer/internal/timing/clock"
	"github.com/ecstimer/ecstimer/systems"
)

// maxEmptySteps is the most steps in a row that take no time. More would mean that
// something is due again as soon as it has run, such as an After(0) that repeats itself.
const maxEmptySteps = 16

// FastForward runs the game through total of unscaled time, for offline progress
// or to skip a night. Unlike one long [Scheduler.Update], it fires the same timers in the same order as
// playing would, even when callbacks start timers or pauses.
//
// It runs one Update for each event: a timer falling due, the end of a timed pause or time scale, or
// the end of an action's step. Its cost therefore depends on the number of events, and not on total. No
// step is longer than maxStep, unless that is 0.
//
// Hooks, tweens, Lua handlers and timers with an interval of 0 run once a step.
// Timers with the policy Skip or Drop do not end a step, so they cost nothing.
// Whatever waits for the next frame, such as an action.Until, gets a step of no length after each
// event. An Until that becomes true with no event is seen only as the step ends, so pass a maxStep for
// it. Afterwards [Delta] is 0 until the next Update, so that nothing jumps.
//
// A Try of a cooldown in a hook, or in a timer whose interval is at most 1/60 s, counts as a trigger
// that has been held through the whole step. One in an action, or in a timer whose interval is whole
// frames, succeeds as often as at 60 TPS. With other intervals it can differ, since in play a callback
// reads the time of the frame's end. With a timer of 125 ms and a cooldown of 120 ms, play gives 240
// successes a minute, and FastForward 480.
//
// An action's Call gets a step of 1 ns to itself. A timer that is already due, a posted function, an OnEnd
// and a new Lua handler get a step of no length. After 16 such steps in a row, time moves on regardless.
// Likewise, steps for what waits for the next frame then start at 1 µs, and double after every four.
//
// It stops at the first error of an Update, and returns it. For a negative time, or
// a call from a callback or from inside systems.Every, it returns an error and changes nothing.
func (s *Scheduler) FastForward(total, maxStep time.Duration) error {
	const call = "scheduler.FastForward"
	eng := s.engine
	switch {
	case total < 0:
		return fmt.Errorf("%s: total %v is negative", call, total)
	case maxStep < 0:
		return fmt.Errorf("%s: maxStep %v is negative", call, maxStep)
	case maxStep == 0:
		maxStep = clock.Never
	}
	if err := eng.Frame.Check(call, total); err != nil {
		return err
	}
	eng.Frame.FastForward = true
	wasPaused := s.setECSPause(false)
	defer func() {
		s.setECSPause(wasPaused)
		eng.Frame.FastForward = false
		eng.Clocks.SetLatestDt(clock.Time{})
	}()

	eng.RemoveMarked() // each Update ends with these three
	eng.DropRemoved()
	eng.ApplyDeferred()
	eng.Actions.BeginFastForward()
	defer eng.Actions.EndFastForward()
	steps := stepChooser{engine: eng, gameRan: true}
	for left := clock.Frame(total); left.Positive(); {
		step := left
		if next := steps.next(maxStep); next < left.Floor() {
			step = clock.Join(next, 0)
		}
		left = left.Sub(step)
		eng.Frame.ExactDt = step
		if err := systems.Update(eng.Store.World, step.Floor()); err != nil {
			return err
		}
	}
	return nil
}

type stepChooser struct {
	engine     *engine.Engine
	emptySteps int  // in a row, for what was overdue
	sinceEvent int  // the steps since one ended at an event
	gameRan    bool // the latest step was for an event or for something overdue
}

func (c *stepChooser) next(maxStep time.Duration) time.Duration {
	eng := c.engine
	eng.Sync()
	event, overdue := eng.Timers.NextEvent()
	actions := eng.Actions.Outlook()
	event = min(event, actions.Next)
	overdue = overdue || actions.Overdue || eng.Posts.Any() || eng.Lua != nil && eng.Lua.Starting()

	c.sinceEvent++
	if !overdue {
		c.emptySteps = 0
	} else if c.emptySteps < maxEmptySteps {
		c.emptySteps++
		c.gameRan = true
		return 0
	}
	step := min(event, maxStep)
	switch {
	case !actions.Polling:
	case c.gameRan:
		step = min(step, shortStep(c.sinceEvent))
	case actions.Streak > 0:
		step = min(step, shortStep(max(c.sinceEvent, actions.Streak)))
	}
	c.gameRan = step == event
	if c.gameRan {
		c.sinceEvent = 0
	}
	return step
}

// shortStep returns the length of the nth step in a row that is taken for an action that
// waits for the next frame. They grow, so that one which always does cannot stop time.
func shortStep(n int) time.Duration {
	const doubleEvery, mostDoublings = 4, 52
	if n <= maxEmptySteps {
		return 0
	}
	return time.Microsecond << min((n-maxEmptySteps)/doubleEvery, mostDoublings)
}
