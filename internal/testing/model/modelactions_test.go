package model

import (
	"cmp"
	"math/big"
	"slices"
	"time"
)

// run is an action that waits for D and then calls, N+2 times.
type run struct {
	op
	id, calls int
	e         *entity
	cancelled bool
	start     *big.Rat // on its entity's clock; nil until its first frame
}

// moment is where in the frame the running action stands.
type moment struct {
	e            *entity
	scale, ahead *big.Rat
	parentTime   bool
}

// fields are an entity's cooldown and stopwatch, as times on its clock. Any may be nil.
type fields struct {
	cooldownEnd           *big.Rat
	cooldownLength        time.Duration
	watchStart, watchStop *big.Rat
	clip                  string
	clipStart, clipStop   *big.Rat
}

func (m *model) startAction(e *entity, o op) {
	m.cancelActions(e, func(r *run) bool { return o.Name != "" && r.Name == o.Name })
	m.actions = append(m.actions, &run{op: o, id: len(m.actions) + 1, e: e})
}

func (m *model) cancelActions(e *entity, match func(*run) bool) {
	for _, r := range m.actions {
		r.cancelled = r.cancelled || r.e == e && match(r)
	}
}

func (m *model) runActions() {
	runs := slices.Clone(m.actions)
	for _, r := range runs {
		if r.start == nil {
			r.start = r.now()
		}
	}
	for _, r := range runs {
		scale, _ := m.rate(r.e, r.ParentTime)
		for r.calls < r.N+2 && !r.cancelled && r.e.alive {
			ahead := sub(add(r.start, rat(time.Duration(r.calls+1)*r.D)), r.now())
			if _, paused := m.rate(r.e, r.ParentTime); paused || ahead.Cmp(mul(m.dt, scale)) > 0 {
				break
			}
			m.moment = moment{r.e, scale, atLeast(ahead, rat(0)), r.ParentTime}
			m.events = append(m.events, acted(r.id, floor(m.nowOf(m.slots[root]))))
			if r.calls++; r.calls == r.Nth {
				m.play(r.Do)
			}
		}
	}
	m.moment = moment{}
}

func (r *run) now() *big.Rat {
	if r.ParentTime {
		return r.e.parentNow
	}
	return r.e.now
}

// ahead returns how far the moment is ahead of e's clock, or of its parent time.
func (m *model) ahead(e *entity, parentTime bool) *big.Rat {
	switch scale, paused := m.rate(e, parentTime); {
	case e == m.moment.e && parentTime == m.moment.parentTime:
		return m.moment.ahead
	case m.moment.e == nil || paused || m.moment.ahead.Sign() == 0:
		return rat(0)
	default:
		return mul(quo(m.moment.ahead, m.moment.scale), scale)
	}
}

func (m *model) nowOf(e *entity) *big.Rat { return add(e.now, m.ahead(e, false)) }

func (m *model) cooldownLeft(e *entity) time.Duration {
	if e.cooldownEnd == nil || e.cooldownEnd.Cmp(m.nowOf(e)) <= 0 {
		return 0
	}
	return min(max(floor(sub(e.cooldownEnd, m.nowOf(e))), 1), e.cooldownLength)
}

func (m *model) try(e *entity, o op) {
	scale, paused := m.rate(e, false)
	dt := m.dt
	if m.moment.e == nil {
		dt, scale = m.lastDt, e.stepScale
	}
	ready := m.cooldownLeft(e) == 0
	if ready && !paused {
		from := m.nowOf(e)
		if e.cooldownEnd != nil && from.Cmp(e.cooldownEnd) > 0 &&
			floor(sub(from, e.cooldownEnd)) < min(floor(mul(dt, scale)), max(o.D, floor(mul(rat(100*ms), scale)))) {
			from = e.cooldownEnd
		}
		e.cooldownEnd, e.cooldownLength = add(from, rat(o.D)), o.D
	}
	m.events = append(m.events, tried(o.Slot, ready && !paused, m.cooldownLeft(e)))
}

func (m *model) stopFields(e *entity) {
	if e.cooldownEnd = nil; e.watchStart != nil && e.watchStop == nil {
		e.watchStop = m.nowOf(e)
	}
	if e.clipStart != nil && e.clipStop == nil {
		e.clipStop = m.nowOf(e)
	}
}

func (m *model) observeWatch(slot int) event {
	switch e := m.slots[slot]; {
	case e.watchStart == nil:
		return watchIs(slot, false, 0)
	case e.watchStop != nil:
		return watchIs(slot, false, floor(sub(e.watchStop, e.watchStart)))
	default:
		return watchIs(slot, true, floor(sub(e.now, e.watchStart)))
	}
}

func (m *model) observeAnimator(slot int) event {
	e := m.slots[slot]
	if e.clipStart == nil {
		return animatorIs(slot, 0, 0)
	}
	elapsed := floor(sub(cmp.Or(e.clipStop, e.now), e.clipStart))
	return animatorIs(slot, int(elapsed/clipImage%3), elapsed)
}
