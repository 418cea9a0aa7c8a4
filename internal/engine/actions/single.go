package actions

import (
	"time"

	"github.com/ecstimer/ecstimer/internal/engine/rate"
	"github.com/ecstimer/ecstimer/internal/storage/store"
	"github.com/ecstimer/ecstimer/internal/timing/clock"
)

// singleTween is a shortcut for the commonest frame of a run: one tween is running,
// and nothing ends. It repeats what that frame needs from the cursors and the step,
// which lie all over memory. It gives the same result as [Run.play].
type singleTween struct {
	tween     tweener // nil while the shortcut does not apply
	start     clock.Time
	untilNext time.Duration // from start until the run's next event
	duration  time.Duration // negative on the way back through a Yoyo
	ease      func(float64) float64
}

// findSingleTween is called after each full play.
func (r *Run) findSingleTween() {
	c := &r.root
	if r.status != active || c.needs != needsUpdate || r.paused || r.speed != 1 || r.parentTime || r.toFinish || r.skip > 0 || r.behind {
		return
	}
	for !c.isLeaf() {
		parts, found := c.activeParts(), 0
		for i := range parts {
			if parts[i].needs != 0 {
				c = &parts[i]
				found++
			}
		}
		if found != 1 || c.onActor {
			return
		}
	}
	r.single = singleTween{c.tweener(), c.start, r.root.next.Sub(c.start).Floor(), c.step.Duration, c.step.Ease}
	if c.backward {
		r.single.duration = -c.step.Duration
	}
}

// playSingleTween plays r by the shortcut, and reports whether that was possible.
func (rn *Runner) playSingleTween(r *Run) bool {
	if !rn.store.StillAlive(r.entry, r.entity) {
		return false
	}
	own, single := rn.rates.ForCall(r.entry), &r.single
	dt := rn.frame.Length(own.Scale)
	now := r.base.Add(r.reader.Now()).Add(dt)
	elapsed := now.Sub(single.start).Floor()
	if own.Paused || elapsed == 0 || elapsed >= single.untilNext || now.Before(r.played) || now.Before(r.base) {
		return false
	}
	p := &rn.playing
	r.played = now
	p.run, p.at = r, now
	progress := float64(elapsed) / float64(single.duration)
	if single.duration < 0 {
		progress = 1 + progress
	}
	tween := single.tween
	if single.ease != nil {
		progress = single.ease(progress)
	}
	rn.callGame(rate.Moment{Entity: r.entity, Scale: own.Scale, Ahead: dt}, func() { tween.Apply(store.Repair(r.entry, r.entity), progress) })
	if single.tween == nil { // the callback has changed or ended the run
		rn.endPlaying()
	}
	p.run = nil
	return true
}
