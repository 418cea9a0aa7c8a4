package actions

import (
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/clock"
	"github.com/ecstimer/ecstimer/internal/rate"
	"github.com/ecstimer/ecstimer/internal/store"
)

// singleTween is a shortcut for the commonest frame of a run: one tween is running,
// and nothing ends. It repeats what that frame needs from the cursors and the step,
// which lie all over memory. It gives the same result as [Run.play].
type singleTween struct {
	cursor    *cursor // nil while the shortcut does not apply
	start     clock.Time
	untilNext time.Duration // from start until the run's next event
	duration  time.Duration
	ease      func(float64) float64
	tween     func(*donburi.Entry, float64) // nil unless it is a Tween that runs forward
}

// findSingleTween follows each full step.
func (r *Run) findSingleTween() {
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
	r.single = singleTween{c, c.start, r.root.next.Sub(c.start).Floor(), c.step.Duration, c.step.Ease, nil}
	if !c.backward {
		r.single.tween = c.step.Tween
	}
}

// stepSingleTween steps r by the shortcut, and reports whether that was possible.
func (rn *Runner) stepSingleTween(r *Run) bool {
	if !rn.store.StillAlive(r.entry, r.entity) {
		return false
	}
	own, single := rn.rates.ForCall(r.entry), &r.single
	step := rn.frame.Step(own.Scale)
	now := r.base.Add(r.reader.Now()).Add(step)
	elapsed := now.Sub(single.start).Floor()
	if own.Paused || elapsed == 0 || elapsed >= single.untilNext || now.Before(r.played) || now.Before(r.base) {
		return false
	}

	p := &rn.playing
	r.played = now
	p.run, p.at = r, now
	p.scale, p.dt = own.Scale, step
	c, tween, progress := single.cursor, single.tween, float64(elapsed)/float64(single.duration)
	if tween == nil && c.backward {
		progress = 1 - progress
	}
	if single.ease != nil {
		progress = single.ease(progress)
	}
	rn.callGame(rate.Moment{Entity: r.entity, Scale: own.Scale, Ahead: step}, func() {
		if e := store.Repair(r.entry, r.entity); tween != nil {
			tween(e, progress)
		} else {
			c.applyTween(e, progress)
		}
	})
	if single.cursor == nil { // the callback has changed or ended the run
		rn.endPlaying()
	}
	p.run = nil
	return true
}
