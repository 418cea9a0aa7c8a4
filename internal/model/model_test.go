package model

import (
	"cmp"
	"math/big"
	"slices"
	"time"

	"github.com/ecstimer/ecstimer/components"
)

// model keeps the rules in the plainest way: exact fractions, a countdown for
// each timer, and a search of everything at each step.
type model struct {
	slots     [slots]*entity
	entities  []*entity
	timers    []*timer
	hooks     int
	seq       int
	frame     int
	rootScale *big.Rat // fixed for the frame
	calling   *timer
	events    []event
}

type entity struct {
	alive, independent bool
	parent             *entity
	scale              *big.Rat
	reasons            map[string]bool // those that are not timed
	hook               *hook
	step               *big.Rat // its share of the latest frame

	clock                            int // counts the losses of its Timers
	wantsTimers, hasTimers, hasPause bool
}

type hook struct {
	op
	id, seq, calls int
}

type timer struct {
	op
	id, seq, clock          int
	e                       *entity
	key                     string
	delay, interval         time.Duration
	running, done, paused   bool
	left, since, step, rate *big.Rat // since is the time that no call has reported
	count, calls, fired     int
	inFrame                 int  // calls
	owed, eachFrame         bool // owed: may be called in this frame
}

func rat(d time.Duration) *big.Rat { return big.NewRat(int64(d), 1) }
func add(a, b *big.Rat) *big.Rat   { return new(big.Rat).Add(a, b) }
func sub(a, b *big.Rat) *big.Rat   { return new(big.Rat).Sub(a, b) }
func mul(a, b *big.Rat) *big.Rat   { return new(big.Rat).Mul(a, b) }
func quo(a, b *big.Rat) *big.Rat   { return new(big.Rat).Quo(a, b) }

func floor(r *big.Rat) time.Duration {
	return time.Duration(max(new(big.Int).Div(r.Num(), r.Denom()).Int64(), 0))
}

func newModel() *model {
	m := new(model)
	for slot := range slots {
		m.spawn(slot, slot == root)
	}
	return m
}

func (m *model) spawn(slot int, timers bool) {
	m.slots[slot] = &entity{alive: true, scale: rat(1), reasons: map[string]bool{}, hasTimers: timers}
	m.entities = append(m.entities, m.slots[slot])
}

func (t *timer) active() bool { return t.running && t.e.alive && t.clock == t.e.clock }

func (m *model) each(e *entity, match func(*timer) bool, do func(*timer)) {
	for _, t := range m.timers {
		if t.e == e && t.active() && match(t) {
			do(t)
		}
	}
}

func (m *model) cancel(e *entity, match func(*timer) bool) {
	m.each(e, match, func(t *timer) { t.running = false })
}

func isStun(t *timer) bool { return t.Kind == "pauseFor" }

func (m *model) pausedItself(e *entity) bool {
	paused := len(e.reasons) > 0
	m.each(e, isStun, func(*timer) { paused = true })
	return paused
}

// rate walks up from e. For a stun of e it leaves out e's scale and timed pauses.
func (m *model) rate(e *entity, stun bool) (scale *big.Rat, paused bool) {
	scale = rat(1)
	var line []*entity
	for at := e; at != nil && at.alive && at != m.slots[root] && !slices.Contains(line, at); at = at.parent {
		if line = append(line, at); at.independent {
			break
		}
	}
	if len(line) == 0 || !line[len(line)-1].independent {
		line = append(line, m.slots[root])
	}
	for _, at := range line {
		switch {
		case stun && at == e:
			paused = len(e.reasons) > 0
			continue
		case at == m.slots[root]:
			scale = mul(scale, m.rootScale)
		default:
			scale = mul(scale, at.scale)
		}
		paused = paused || m.pausedItself(at)
	}
	return scale, paused
}

func (m *model) flush() {
	for _, e := range m.entities {
		e.hasTimers, e.hasPause = e.hasTimers || e.wantsTimers, m.pausedItself(e)
	}
}

func (m *model) update(dt *big.Rat) {
	m.frame++
	m.rootScale = m.slots[root].scale
	m.flush()
	m.runHooks(dt)
	m.flush()
	m.advance(dt)
	for t := m.earliest(dt); t != nil; t = m.earliest(dt) {
		if _, paused := m.rate(t.e, isStun(t)); paused || t.paused {
			t.owed = false
		} else {
			m.fire(t)
		}
	}
	m.flush()
	m.rootScale = m.slots[root].scale
	m.observe(dt)
}

func (m *model) runHooks(dt *big.Rat) {
	owners := map[*hook]*entity{}
	var hooks []*hook
	for _, e := range m.entities {
		if e.hook != nil {
			hooks, owners[e.hook] = append(hooks, e.hook), e
		}
	}
	slices.SortFunc(hooks, func(a, b *hook) int { return cmp.Or(a.N-b.N, a.seq-b.seq) })
	for _, h := range hooks {
		e := owners[h]
		if scale, paused := m.rate(e, false); e.alive && e.hook == h && !paused {
			m.events = append(m.events, called(h.id, 0, 0, floor(mul(dt, scale))))
			if h.calls++; h.calls == h.Nth {
				m.play(h.Do)
			}
		}
	}
}

func (m *model) advance(dt *big.Rat) {
	for _, e := range m.entities {
		e.step = rat(0)
		if scale, paused := m.rate(e, false); !paused {
			e.step = mul(dt, scale)
		}
	}
	for _, t := range m.timers {
		scale, paused := m.rate(t.e, isStun(t))
		t.inFrame, t.owed = 0, t.active() && !t.paused && !paused
		if t.owed {
			t.rate, t.step = scale, mul(dt, scale)
			t.left, t.since = sub(t.left, t.step), add(t.since, t.step)
		}
	}
}

// earliest returns the owed timer that fell due first, or nil.
func (m *model) earliest(dt *big.Rat) (first *timer) {
	var firstAt *big.Rat // from the frame's end
	for _, t := range m.timers {
		if !t.owed || !t.active() || t.left.Sign() > 0 && t.Kind != "during" {
			continue
		}
		at := sub(rat(0), dt)
		if t.rate.Sign() > 0 && t.left.Sign() <= 0 {
			at = quo(t.left, t.rate)
		}
		if first == nil || cmp.Or(at.Cmp(firstAt), t.seq-first.seq) < 0 {
			first, firstAt = t, at
		}
	}
	return first
}

func (m *model) fire(t *timer) {
	t.fired = m.frame
	t.inFrame++
	late, missed, last := sub(rat(0), t.left), 0, t.count == t.N // late is what this call leaves unreported
	switch {
	case t.Kind == "during":
		if last = t.left.Sign() <= 0; !last {
			late = rat(0)
		}
	case t.interval == 0:
		if t.eachFrame {
			late = rat(0)
		}
	case t.Policy == components.Drop:
		if !last && (floor(late) >= t.interval || floor(t.step) > t.interval) {
			late = rat(0)
		}
	case t.Policy == components.Skip || t.inFrame == 1000:
		for late.Cmp(rat(t.interval)) >= 0 && !last {
			late, missed = sub(late, rat(t.interval)), missed+1
			last = t.count+missed == t.N
		}
	}
	delta := floor(sub(t.since, late))
	t.count += 1 + missed
	t.since, t.running, t.done = late, !last, last
	if t.Kind != "during" {
		t.left, t.eachFrame = sub(rat(t.interval), late), t.interval == 0
	}

	switch m.calling = t; t.Kind {
	case "removeAfter":
		m.removeTree(t.e)
	case "pauseFor":
	default:
		m.events = append(m.events, called(t.id, t.count, missed, delta))
		if t.calls++; t.calls == t.Nth {
			m.play(t.Do)
		}
	}
	m.calling = nil
	if t.Kind == "during" || t.Policy != components.CatchUp || t.eachFrame || t.inFrame == 1000 {
		t.owed = false
	}
}

func (m *model) removeTree(e *entity) {
	e.alive = false
	for _, child := range m.entities {
		if child.alive && child.parent == e {
			m.removeTree(child)
		}
	}
}

func (m *model) observe(dt *big.Rat) {
	for slot, e := range m.slots {
		scale, paused := m.rate(e, false)
		var delta time.Duration
		if e.alive && !paused { // an entity that is newer than the advance has no step
			delta = floor(cmp.Or(e.step, mul(dt, scale)))
		}
		m.events = append(m.events, entityIs(slot, e.alive, e.alive && paused, delta))
	}
	for _, t := range m.timers {
		var left time.Duration
		if t.active() {
			left = floor(t.left)
		}
		m.events = append(m.events, timerIs(t.id, t.active(), t.done, t.fired == m.frame, t.count, left))
	}
}
