package actions

import (
	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/clock"
)

// motion is the start values of a To or a By in one run.
type motion struct {
	origin
	earlier []origin // of each round that a Yoyo has yet to take back
}

type origin struct {
	from Value // the field's value at progress 0
	last Value // what a By last wrote, to tell what others have added since
}

// begin reads the start value, or on the way back recalls it.
func (m *motion) begin(c *cursor, e *donburi.Entry) {
	if last := len(m.earlier) - 1; c.backward && last >= 0 {
		m.origin, m.earlier = m.earlier[last], m.earlier[:last]
		return
	}
	now := c.step.Property.Get(e)
	if m.origin = (origin{now, now}); c.backward && c.step.Kind == By {
		m.from = Value{now[0] - c.step.Value[0], now[1] - c.step.Value[1]}
	}
}

// apply sets the field for an eased progress. The conversions forbid fused
// operations, so that all machines agree.
func (m *motion) apply(s *Step, e *donburi.Entry, progress float64) {
	var v Value
	if s.Kind == To {
		for i := range v {
			v[i] = m.from[i] + float64((s.Value[i]-m.from[i])*progress)
		}
		switch progress {
		case 0:
			v = m.from
		case 1:
			v = s.Value
		}
		s.Property.Set(e, v)
		return
	}
	for i, now := range s.Property.Get(e) {
		m.from[i] += now - m.last[i]
		v[i] = m.from[i] + float64(s.Value[i]*progress)
	}
	m.last = s.Property.Set(e, v)
}

// applyTween shows the Tween, To or By c at an eased progress.
func (c *cursor) applyTween(e *donburi.Entry, progress float64) {
	if c.motion != nil {
		c.motion.apply(c.step, e, progress)
	} else {
		c.step.Tween(e, progress)
	}
}

// endTween makes a tween's last call, which is at exactly 1, or 0 on the way back.
func (r *Run) endTween(c *cursor, at clock.Time) {
	progress, remember := 1.0, c.inYoyo && !c.backward && c.motion != nil
	if c.backward {
		progress = 0
	}
	r.complete(c, at)
	if c.applyTween(r.calling(at), progress); remember {
		c.motion.earlier = append(c.motion.earlier, c.motion.origin)
	}
}

// updateTweensBefore updates the running tweens that are listed before c, whose
// event is at the time at. ends says that the event ends c.
func (r *Run) updateTweensBefore(c *cursor, at clock.Time, ends bool) {
	p := c.parent
	if p == nil {
		return
	}
	ends = ends && r.endsWith(p, c)
	if r.updateTweensBefore(p, at, ends); !p.step.isGroup() {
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
	updated := c.updatedIn == r.steps
	if c.needs&needsUpdate == 0 || updated && !dropped {
		return
	}
	c.updatedIn = r.steps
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
	c.applyTween(r.calling(*to), progress)
	r.runner.timers.BindNew()
}
