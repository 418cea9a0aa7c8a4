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
	actions   []*run
	hooks     int
	seq       int
	frame     int
	dt        *big.Rat // of the running or the latest frame
	lastDt    *big.Rat // of the latest advance
	early     bool     // a frame is running, and its clocks have not advanced
	rootScale *big.Rat // fixed for the frame; nil between frames
	calling   *timer
	firings   []*firing // those that Fired yields, unless their entity has gone
	unplayed  *span     // the root's time in the latest frame, until the systems have run for it
	moment    moment
	events    []event
}

type entity struct {
	alive, independent bool
	shielded, marked   bool
	parent             *entity
	scale              *big.Rat
	reasons            map[string]bool // those that are not timed
	hook               *hook
	fields

	now, parentNow *big.Rat
	step           *big.Rat // what the latest advance added to now; nil for an entity that is newer
	stepScale      *big.Rat
	stood          bool // it was paused at the latest advance
	endPaused      bool // it had an untimed pause as the latest frame ended

	// A component that the game adds stays apart from waiting data until the library
	// next changes or flushes that. If the game removes it first, it changed nothing.
	list, waitingList *list
	hasPaused         bool // the component is in the world
	addedPaused       bool // and the game has added it, apart from any that is waiting
}

// list stands for one value of the Timers component.
type list struct{ _ byte } // a size, so that two have different addresses

type hook struct {
	op
	id, seq, calls int
	e              *entity
}

type timer struct {
	op
	id, seq                 int
	list                    *list
	e                       *entity
	key                     string
	delay, interval         time.Duration
	running, done, paused   bool
	forgotten               bool     // it is done, and its key has been cancelled or taken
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
	m := &model{dt: rat(0), lastDt: rat(0)}
	for slot := range slots {
		m.spawn(slot, slot == root)
	}
	return m
}

func (m *model) spawn(slot int, timers bool) {
	e := &entity{alive: true, scale: rat(1), now: rat(0), parentNow: rat(0), reasons: map[string]bool{}}
	if timers {
		e.list = new(list)
	}
	m.slots[slot], m.entities = e, append(m.entities, e)
}

func (e *entity) has(l *list) bool { return e.alive && l != nil && (l == e.list || l == e.waitingList) }

func (m *model) active(t *timer) bool { return t.running && t.e.has(t.list) }

func (m *model) each(e *entity, match func(*timer) bool, do func(*timer)) {
	for _, t := range m.timers {
		if t.e == e && m.active(t) && match(t) {
			do(t)
		}
	}
}

func (m *model) cancel(e *entity, match func(*timer) bool) {
	for _, t := range m.timers {
		if t.e == e && t.e.has(t.list) && match(t) {
			t.running, t.forgotten = false, true
		}
	}
}

func isStun(t *timer) bool  { return t.Kind == "pauseFor" }
func isTimed(t *timer) bool { return isStun(t) || t.Kind == "scaleFor" }

func onParentTime(t *timer) bool { return isTimed(t) || t.ParentTime }

func isBuiltin(t *timer) bool { return isTimed(t) || t.Kind == "removeAfter" || t.Kind == "addFor" }

func (e *entity) untimed() bool { return len(e.reasons) > 0 || e.addedPaused }

func (m *model) pausedItself(e *entity) bool {
	paused := e.untimed()
	m.each(e, isStun, func(*timer) { paused = true })
	return paused
}

func (m *model) pausedBy(e *entity, reason string) bool {
	paused := e.reasons[reason] || reason == "" && e.addedPaused
	m.each(e, isStun, func(t *timer) { paused = paused || t.Name == reason })
	return paused
}

func (m *model) ownScale(e *entity) *big.Rat {
	scale := e.scale
	m.each(e, func(t *timer) bool { return t.Kind == "scaleFor" }, func(t *timer) { scale = mul(scale, big.NewRat(int64(t.Percent), 100)) })
	return scale
}

// line returns e and the entities whose pause and scale reach it.
func (m *model) line(e *entity) (line []*entity) {
	for at := e; at != nil && at.alive && at != m.slots[root] && !slices.Contains(line, at); at = at.parent {
		if line = append(line, at); at.independent {
			return line
		}
	}
	return append(line, m.slots[root])
}

// rate walks up from e. For a timed pause or scale of e, it leaves out e's scale and timed pauses.
func (m *model) rate(e *entity, timed bool) (scale *big.Rat, paused bool) {
	scale = rat(1)
	for _, at := range m.line(e) {
		switch {
		case timed && at == e:
			paused = e.untimed()
			continue
		case at == m.slots[root] && m.rootScale != nil:
			scale = mul(scale, m.rootScale)
		default:
			scale = mul(scale, m.ownScale(at))
		}
		paused = paused || m.pausedItself(at)
	}
	return scale, paused
}

// ensureList gives a component that the game has added the list that is waiting, and returns e's list.
func (m *model) ensureList(e *entity) *list {
	if e.list != nil && e.waitingList != nil {
		e.list, e.waitingList = e.waitingList, nil
	}
	if e.list == nil && e.waitingList == nil {
		e.waitingList = new(list)
	}
	return cmp.Or(e.list, e.waitingList)
}

func (e *entity) mergePaused() {
	if e.addedPaused {
		e.reasons[""] = true
	}
	e.addedPaused = false
}

func (m *model) flush() {
	for _, e := range m.entities {
		if e.waitingList != nil {
			e.list, e.waitingList = m.ensureList(e), nil
		}
		e.mergePaused()
		e.hasPaused = e.reasons[""]
	}
}

func (m *model) update(dt *big.Rat) {
	m.removeMarked()
	m.frame++
	m.dt, m.early, m.rootScale = dt, true, m.ownScale(m.slots[root])
	m.flush()
	hooks := m.gatherHooks()
	m.runActions()
	m.runHooks(hooks)
	m.flush()
	m.advance(dt)
	m.keepUnread()
	m.noteSpan()
	for t := m.earliest(dt); t != nil; t = m.earliest(dt) {
		if _, paused := m.rate(t.e, onParentTime(t)); paused || t.paused {
			t.owed = false
		} else {
			m.fire(t)
		}
	}
	m.removeMarked()
	m.flush()
	m.rootScale = nil
	for _, e := range m.entities {
		e.endPaused = e.untimed()
	}
	m.observeFrame()
}

func (m *model) gatherHooks() (hooks []*hook) {
	for _, e := range m.entities {
		if e.hook != nil {
			hooks = append(hooks, e.hook)
		}
	}
	slices.SortFunc(hooks, func(a, b *hook) int { return cmp.Or(a.N-b.N, a.seq-b.seq) })
	return hooks
}

func (m *model) runHooks(hooks []*hook) {
	for _, h := range hooks {
		if scale, paused := m.rate(h.e, false); h.e.alive && h.e.hook == h && !paused {
			m.events = append(m.events, called(h.id, 0, 0, floor(mul(m.dt, scale))))
			if h.calls++; h.calls == h.Nth {
				m.play(h.Do)
			}
		}
	}
}

func (m *model) advance(dt *big.Rat) {
	m.early, m.lastDt = false, dt
	for _, e := range m.entities {
		if scale, paused := m.rate(e, true); !paused {
			e.parentNow = add(e.parentNow, mul(dt, scale))
		}
		e.step = rat(0)
		if e.stepScale, e.stood = m.rate(e, false); !e.stood && e.alive {
			e.step = mul(dt, e.stepScale)
		}
		e.now = add(e.now, e.step)
	}
	for _, t := range m.timers {
		scale, paused := m.rate(t.e, onParentTime(t))
		t.inFrame, t.owed = 0, m.active(t) && !t.paused && !paused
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
		if !t.owed || !m.active(t) || t.since.Sign() < 0 || t.left.Sign() > 0 && t.Kind != "during" {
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
	m.firings = append(m.firings, &firing{e: t.e, key: t.key, stays: t.e.stood})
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
	case "addFor":
		t.e.shielded = false
	case "pauseFor", "scaleFor":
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

func (m *model) removeMarked() {
	for _, e := range m.entities {
		if e.alive && e.marked {
			m.removeTree(e)
		}
	}
}

func (m *model) removeTree(e *entity) {
	m.remove(e)
	for _, child := range m.entities {
		if child.alive && child.parent == e {
			m.removeTree(child)
		}
	}
}

func (m *model) remove(e *entity) {
	if e.alive {
		m.stopFields(e)
	}
	e.alive = false
}

func (m *model) observeFrame() {
	for slot, e := range m.slots {
		m.events = append(m.events, fieldsAre(slot, e.alive && e.shielded, m.cooldownLeft(e)), m.observeWatch(slot), m.observeAnimator(slot), m.observeComponents(slot))
	}
	for _, t := range m.timers {
		var left time.Duration
		if m.active(t) {
			left = floor(sub(t.left, t.ahead()))
		}
		m.events = append(m.events, timerIs(t.id, m.active(t), t.done, t.fired == m.frame, t.count, left))
	}
}

func (m *model) observeComponents(slot int) event {
	e, listed := m.slots[slot], 0
	for _, t := range m.timers {
		if t.e == e && e.has(t.list) && (t.running || t.done && t.fired == m.frame && !t.forgotten) {
			listed++
		}
	}
	return componentsAre(slot, e.alive && e.reasons[""], listed)
}

// ahead returns the time until t starts.
func (t *timer) ahead() *big.Rat { return atLeast(sub(rat(0), t.since), rat(0)) }

func atLeast(a, b *big.Rat) *big.Rat { return slices.MaxFunc([]*big.Rat{a, b}, (*big.Rat).Cmp) }

func (m *model) observeEntities() {
	for slot, e := range m.slots {
		_, paused := m.rate(e, false)
		byA, timers := m.pausedBy(e, "a"), 0
		m.each(e, m.active, func(*timer) { timers++ })
		delta, _ := m.delta(e)
		m.events = append(m.events, entityIs(slot, e.alive, e.alive && paused, e.alive && byA, timers, delta))
	}
	for slot, e := range m.slots {
		delta, running := m.delta(e)
		m.events = append(m.events, runningIs(slot, running, delta))
	}
	for _, key := range alwaysRead {
		m.read(key)
	}
}

// delta is Delta between two frames. running is false if e is gone, or a pause has made its Delta 0.
func (m *model) delta(e *entity) (delta time.Duration, running bool) {
	scale, paused := m.rate(e, false)
	allNew := true
	for _, at := range m.line(e) {
		isNew := at.step == nil
		if isNew && m.pausedItself(at) || !isNew && (at.untimed() && !at.endPaused || paused && allNew && at.stood) {
			return 0, false
		}
		allNew = allNew && isNew
	}
	if !e.alive || e.stood {
		return 0, false
	}
	return floor(cmp.Or(e.step, mul(m.dt, scale))), true
}
