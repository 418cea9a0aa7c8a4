package actions

import (
	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/timing/clock"
)

type tweener interface {
	Apply(e *donburi.Entry, progress float64)
}

type tweenFunc func(*donburi.Entry, float64)

func (f tweenFunc) Apply(e *donburi.Entry, progress float64) { f(e, progress) }

// tweener returns what shows the Tween or Change c, or nil if it has no round to take back.
func (c *cursor) tweener() tweener {
	if c.step.Kind == Tween {
		return tweenFunc(c.step.Tween)
	}
	return c.state
}

func (r *Run) show(c *cursor, at clock.Time, progress float64) {
	if tween := c.tweener(); tween != nil {
		r.call(c, at, func(e *donburi.Entry) { tween.Apply(e, progress) })
	}
}

// endTween makes a tween's last call, which is at exactly 1, or 0 on the way back.
func (r *Run) endTween(c *cursor, at clock.Time) {
	progress := 1.0
	if c.backward {
		progress = 0
	} else if c.inYoyo && c.state != nil {
		c.yoyo.kept++
	}
	r.complete(c, at)
	r.show(c, at, progress)
}

// updateTweensBefore updates the running tweens that are listed before c, whose
// event is at the time at. ends says that the event ends c.
func (r *Run) updateTweensBefore(c *cursor, at clock.Time, ends bool) {
	p := c.parent
	if p == nil {
		return
	}
	ends = ends && r.endsWith(p, c)
	r.updateTweensBefore(p, at, ends)
	if !p.step.is(sideBySide) {
		return
	}
	for i := 0; &p.parts[i] != c; i++ {
		if ends && p.step.Kind == Race {
			r.updateTweens(&p.parts[i], &at, true)
		} else {
			r.updateTweens(&p.parts[i], &r.runner.playing.limit, false)
		}
	}
}

// updateTweens takes the tweens at and below c to the time *to, which a callback
// may change. It leaves out those that have been updated in this frame, and those
// that end in it, unless they are about to be dropped.
func (r *Run) updateTweens(c *cursor, to *clock.Time, dropped bool) {
	updated := c.updatedIn == r.plays
	if c.needs&needsUpdate == 0 || updated && !dropped {
		return
	}
	c.updatedIn = r.plays
	if !c.isLeaf() {
		parts := c.activeParts()
		for i := range parts {
			r.updateTweens(&parts[i], to, dropped)
		}
		return
	}

	// On the way back through a Parallel, a tween's start can lie ahead. If this frame
	// has already taken it past its start, a Race that ends sooner takes it back there.
	if to.Before(c.start) && (!updated || c.shown < 0) || !to.Before(c.next) && !dropped {
		c.shown = -1
		return
	}
	fraction := 1.0
	if to.Before(c.next) {
		fraction = float64(to.Sub(c.start).Floor()) / float64(c.step.Duration)
	}
	if updated && fraction == c.shown || !r.mayGoOn() {
		return
	}
	c.shown = fraction
	progress := fraction
	if c.backward {
		progress = 1 - fraction
	}
	if c.step.Ease != nil && fraction != 1 && progress != 1 {
		progress = c.step.Ease(progress)
	}
	r.show(c, *to, progress)
}
