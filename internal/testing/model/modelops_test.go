package model

import (
	"cmp"
	"math/big"
	"slices"
	"strings"
	"time"

	"github.com/ecstimer/ecstimer/components"
)

func (m *model) play(ops []op) {
	for _, o := range ops {
		switch e := m.slots[o.Slot]; {
		case o.Kind == "update" && o.TPS > 0:
			m.update(big.NewRat(int64(time.Second), int64(o.TPS)))
		case o.Kind == "update":
			m.update(rat(o.D))
		case o.Kind == "rollBack" || o.Kind == "crowd":
		case o.Kind == "reload":
			m.removeMarked()
			m.flush()
			m.firings, m.unplayed = nil, nil
		case o.Kind == "read":
			m.read(seldomRead)
		case o.Kind == "systems":
			m.runSystems()
		case strings.HasPrefix(o.Kind, "t."):
			if len(m.timers) > 0 {
				m.onTimer(m.timers[o.handle(len(m.timers))], o)
			}
		case o.Slot == root && spareTheRoot[o.Kind]:
		case o.Kind == "spawn":
			m.remove(e)
			m.spawn(o.Slot, o.N > 1)
		case e.alive:
			m.onEntity(e, o)
		}
	}
}

var spareTheRoot = map[string]bool{"spawn": true, "remove": true, "removeAfter": true, "removeLater": true, "reparent": true, "orphan": true, "independent": true}

func (m *model) onEntity(e *entity, o op) {
	switch o.Kind {
	case "add":
		e.list = cmp.Or(e.list, new(list))
		o.D, o.Interval = max(cmp.Or(o.D, o.Interval), 0), max(cmp.Or(o.Interval, o.D), 0)
		m.schedule(e, m.ensureList(e), o, o.Name, o.Interval)
	case "every":
		m.schedule(e, m.ensureList(e), o, o.Name, o.Interval)
	case "during":
		m.schedule(e, m.ensureList(e), o, o.Name, o.D)
	case "removeAfter":
		m.keepEarlierEnd(e, o)
	case "pauseFor", "scaleFor", "addFor":
		m.keepLaterEnd(e, o)
	case "action":
		m.startAction(e, o)
	case "try":
		m.try(e, o)
	case "removeLater":
		e.marked = true
	case "animate":
		if e.clip != "clip "+o.Name || e.clipStop != nil {
			e.clip, e.clipStart, e.clipStop = "clip "+o.Name, m.nowOf(e), nil
		}
	case "watch":
		e.watchStart, e.watchStop = m.nowOf(e), nil
	case "hook":
		m.seq++
		m.hooks++
		e.hook = &hook{op: o, id: -m.hooks, seq: m.seq, e: e}
	case "cancel":
		m.freeKey(e, o.Name)
	case "cancelAll":
		m.cancel(e, func(t *timer) bool { return !isBuiltin(t) })
		m.cancelActions(e, func(*run) bool { return true })
		e.hook = nil
	case "clear":
		m.each(e, func(t *timer) bool { return t.Kind == "addFor" }, func(*timer) { e.shielded = false })
		m.cancel(e, func(*timer) bool { return true })
		m.cancelActions(e, func(*run) bool { return true })
		e.hook, e.reasons, e.addedPaused, e.scale = nil, map[string]bool{}, false, rat(1)
		e.marked = false
		m.firings = slices.DeleteFunc(m.firings, func(f *firing) bool { return f.e == e })
		m.stopFields(e)
	case "cancelUpdate":
		e.hook = nil
	case "pause":
		if o.Name == "" {
			e.mergePaused()
		}
		e.reasons[o.Name], e.endPaused = true, false
	case "resume":
		if e == m.slots[root] && m.pausedBy(e, o.Name) {
			m.keepPaused()
		}
		if o.Name == "" {
			e.mergePaused()
		}
		delete(e.reasons, o.Name)
		m.cancel(e, func(t *timer) bool { return t.running && isTimed(t) && t.Name == o.Name })
	case "addPaused":
		if !e.hasPaused {
			e.hasPaused, e.addedPaused = true, true
		}
	case "removePaused":
		if e.hasPaused && !e.addedPaused {
			delete(e.reasons, "")
		}
		e.hasPaused, e.addedPaused = false, false
	case "removeTimers":
		e.list = nil
	case "scale":
		e.scale = big.NewRat(int64(o.Percent), 100)
	case "independent":
		e.independent = !e.independent
	case "reparent":
		if m.slots[o.Other].alive {
			e.parent = m.slots[o.Other]
		}
	case "orphan":
		e.parent = nil
	case "remove":
		m.remove(e)
	}
}

func sameJob(a, b *timer) bool {
	return isBuiltin(a) && a.Kind == b.Kind && (!isTimed(a) || a.Name == b.Name)
}

func (m *model) freeKey(e *entity, key string) {
	hasKey := func(t *timer) bool { return key != "" && t.key == key }
	m.each(e, hasKey, m.endEffect)
	m.cancel(e, hasKey)
}

// endEffect precedes the cancelling of t.
func (m *model) endEffect(t *timer) {
	if t.Kind == "addFor" && m.active(t) {
		t.e.shielded = false
	}
}

func (m *model) keepEarlierEnd(e *entity, o op) {
	o.N, o.Policy = 0, components.CatchUp
	l, kept := m.ensureList(e), false
	m.each(e, func(t *timer) bool { return t.Kind == o.Kind }, func(t *timer) {
		o.ParentTime = o.ParentTime || t.ParentTime
		kept = floor(sub(t.left, m.startsIn(t))) <= o.D && o.ParentTime == t.ParentTime
		t.paused = t.paused && !kept
	})
	if !kept {
		m.schedule(e, l, o, "", o.D)
	}
}

func (m *model) keepLaterEnd(e *entity, o op) {
	o.N, o.Policy, o.D = 0, components.CatchUp, max(o.D, ms)
	l, asked, kept, key := m.ensureList(e), &timer{op: o, e: e}, false, ""
	if o.Kind == "addFor" {
		key = o.Name
	}
	m.each(e, func(t *timer) bool { return sameJob(t, asked) }, func(t *timer) {
		kept = floor(sub(t.left, m.startsIn(t))) >= o.D && (o.Kind != "scaleFor" || o.Percent == t.Percent)
		if kept && o.ParentTime {
			was := m.startsIn(t)
			t.ParentTime = true
			if shift := sub(m.startsIn(t), was); !t.paused {
				t.left, t.since = add(t.left, shift), sub(t.since, shift)
			}
		}
		o.ParentTime = o.ParentTime || t.ParentTime
		if kept && t.key != key {
			m.freeKey(e, key)
			t.key = key
		}
		if kept {
			m.began(t)
		}
	})
	if !kept {
		m.schedule(e, l, o, key, o.D)
	}
}

func (m *model) schedule(e *entity, l *list, o op, key string, interval time.Duration) {
	t := &timer{op: o, id: len(m.timers), e: e, list: l, key: key, delay: o.D, interval: interval}
	m.timers = append(m.timers, t)
	m.restart(t)
}

// startsIn returns how far ahead of its clock t starts, if it starts now.
func (m *model) startsIn(t *timer) *big.Rat {
	switch {
	case !isTimed(t):
		return m.ahead(t.e, t.ParentTime)
	case t.Kind == "scaleFor" && t.e == m.slots[root] && m.early && !t.e.untimed():
		return m.dt // the root's scale waits for the next frame
	}
	return rat(0)
}

func (m *model) restart(t *timer) {
	if !t.e.has(t.list) {
		return
	}
	ahead := m.startsIn(t)
	if t.paused {
		ahead = rat(0)
	}
	m.cancel(t.e, func(rival *timer) bool { return rival.running && sameJob(rival, t) })
	m.freeKey(t.e, t.key)
	m.seq++
	t.forgotten = false
	t.seq, t.running, t.done, t.owed, t.count = m.seq, true, false, false, 0
	t.left, t.since, t.eachFrame = add(rat(t.delay), ahead), sub(rat(0), ahead), t.delay == 0
	if t.Kind == "during" {
		t.left = add(rat(t.interval), ahead)
	}
	m.began(t)
}

func (m *model) began(t *timer) { t.e.shielded = t.e.shielded || t.Kind == "addFor" }

func (m *model) onTimer(t *timer, o op) {
	if isBuiltin(t) {
		o.D = max(o.D, ms)
	}
	switch o.Kind {
	case "t.cancel":
		m.endEffect(t)
		t.running = false
	case "t.pause":
		t.paused = t.paused || m.active(t)
	case "t.resume":
		t.paused = false
	case "t.restart":
		m.restart(t)
	case "t.reset":
		t.delay, t.interval = o.D, o.D
		m.restart(t)
	case "t.setInterval":
		t.interval = o.D
		if m.calling == t && t.owed && t.Kind != "during" {
			t.left, t.eachFrame = sub(rat(o.D), t.since), o.D == 0
		}
	case "t.setRemaining":
		if m.active(t) {
			t.left, t.owed, t.eachFrame = add(rat(o.D), t.ahead()), false, o.D == 0 && t.since.Sign() <= 0
		}
	}
}
