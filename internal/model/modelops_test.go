package model

import (
	"math/big"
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
		case strings.HasPrefix(o.Kind, "t."):
			if len(m.timers) > 0 {
				m.onTimer(m.timers[o.handle(len(m.timers))], o)
			}
		case o.Slot == root && spareTheRoot[o.Kind]:
		case o.Kind == "spawn":
			e.alive = false
			m.spawn(o.Slot, o.N > 1)
		case e.alive:
			m.onEntity(e, o)
		}
	}
}

var spareTheRoot = map[string]bool{"spawn": true, "remove": true, "removeAfter": true, "reparent": true, "orphan": true, "independent": true}

func (m *model) onEntity(e *entity, o op) {
	sameStun := func(t *timer) bool { return isStun(t) && t.Name == o.Name }
	switch o.Kind {
	case "every", "add":
		e.hasTimers = e.hasTimers || o.Kind == "add"
		m.schedule(e, o, o.Name, o.Interval)
	case "during":
		m.schedule(e, o, o.Name, o.D)
	case "removeAfter":
		o.N, o.Policy = 0, components.CatchUp
		m.schedule(e, o, "", o.D)
	case "pauseFor":
		o.N, o.Policy, o.D = 0, components.CatchUp, max(o.D, ms)
		kept := false
		m.each(e, sameStun, func(t *timer) { kept = floor(t.left) >= o.D })
		if !kept {
			m.schedule(e, o, "", o.D)
		}
	case "hook":
		m.seq++
		m.hooks++
		e.hook = &hook{op: o, id: -m.hooks, seq: m.seq}
	case "cancel":
		m.cancel(e, func(t *timer) bool { return o.Name != "" && t.key == o.Name })
	case "cancelAll":
		m.cancel(e, func(t *timer) bool { return !isStun(t) && t.Kind != "removeAfter" })
		e.hook = nil
	case "cancelUpdate":
		e.hook = nil
	case "pause":
		e.reasons[o.Name] = true
	case "resume":
		delete(e.reasons, o.Name)
		m.cancel(e, sameStun)
	case "addPaused":
		if !e.hasPause {
			e.hasPause, e.reasons[""] = true, true
		}
	case "removePaused":
		if e.hasPause {
			e.hasPause, e.reasons = false, map[string]bool{}
			m.cancel(e, isStun)
		}
	case "removeTimers":
		if e.hasTimers {
			e.hasTimers, e.wantsTimers = false, false
			e.clock++
		}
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
		e.alive = false
	}
}

func (m *model) schedule(e *entity, o op, key string, interval time.Duration) {
	t := &timer{op: o, id: len(m.timers), e: e, clock: e.clock, key: key, delay: o.D, interval: interval}
	e.wantsTimers = true
	m.timers = append(m.timers, t)
	m.restart(t)
}

func (m *model) restart(t *timer) {
	if !t.e.alive || t.clock != t.e.clock {
		return
	}
	m.cancel(t.e, func(rival *timer) bool {
		sameChore := rival.Kind == t.Kind && (t.Kind == "removeAfter" || isStun(t) && rival.Name == t.Name)
		return sameChore || t.key != "" && rival.key == t.key
	})
	m.seq++
	t.seq, t.running, t.done, t.owed, t.count = m.seq, true, false, false, 0
	t.left, t.since, t.eachFrame = rat(t.delay), rat(0), t.delay == 0
	if t.Kind == "during" {
		t.left = rat(t.interval)
	}
}

func (m *model) onTimer(t *timer, o op) {
	if isStun(t) {
		o.D = max(o.D, ms)
	}
	switch o.Kind {
	case "t.cancel":
		t.running = false
	case "t.pause":
		t.paused = t.paused || t.active()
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
		if t.active() {
			t.left, t.owed, t.eachFrame = rat(o.D), false, o.D == 0 && t.since.Sign() == 0
		}
	}
}
