package actions

import (
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/clock"
	"github.com/ecstimer/ecstimer/internal/rate"
	"github.com/ecstimer/ecstimer/internal/store"
)

// loneTween is a shortcut for the commonest frame of a run: one tween is running,
// and nothing ends. It repeats what that frame needs from the cursors and the step,
// which lie all over memory. It gives the same result as [Run.step].
type loneTween struct {
	cursor   *cursor // nil while the shortcut does not apply
	start    clock.Time
	calm     time.Duration // from start until the run's next event
	ease     func(float64) float64
	tween    func(*donburi.Entry, float64)
	backward bool
	duration time.Duration
}

// findLoneTween follows each full step.
func (r *Run) findLoneTween() {
	c := &r.root
	if r.status != active || c.needs != needsUpdate || r.paused || r.speed != 1 || r.toFinish || r.skip > 0 || r.behind {
		return
	}
	for !c.isLeaf() {
		parts, found := c.activeParts(), 0
		for i := range parts {
			if parts[i].needs != 0 {
				c, found = &parts[i], found+1
			}
		}
		if found != 1 {
			return
		}
	}
	r.lone = loneTween{c, c.start, r.root.next.Sub(c.start).Floor(), c.step.Ease, c.step.Tween, c.backward, c.step.Duration}
}

// stepLoneTween steps r by the shortcut, and reports whether that was possible.
func (rn *Runner) stepLoneTween(r *Run) bool {
	if !rn.store.StillAlive(r.entry, r.entity) {
		return false
	}
	own, lone := rn.rates.ForCall(r.entry), &r.lone
	step := rn.frame.Step(own.Scale)
	now := r.base.Add(r.reader.Now()).Add(step)
	elapsed := now.Sub(lone.start).Floor()
	if own.Paused || elapsed == 0 || elapsed >= lone.calm || now.Before(r.played) || now.Before(r.base) {
		return false
	}

	p := &rn.playing
	r.played, p.run, p.step, p.at = now, r, step, now
	*rn.clocks.Moment() = rate.Moment{Entry: r.entry, Scale: own.Scale, Ahead: step}
	progress := float64(elapsed) / float64(lone.duration)
	if lone.backward {
		progress = 1 - progress
	}
	if lone.ease != nil {
		progress = lone.ease(progress)
	}
	if e := store.Repair(r.entry, r.entity); lone.tween != nil {
		lone.tween(e, progress)
	} else if c := lone.cursor; c != nil {
		c.motion.apply(c.step, e, progress)
	}
	rn.timers.BindNew()
	rn.endPlaying()
	return true
}
