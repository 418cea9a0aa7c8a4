package model

import (
	"slices"
	"time"
)

// firing is one firing of a timer.
type firing struct {
	e           *entity
	key         string
	read, stays bool
}

// keepUnread follows each advance. Firings that stay come together by entity and key.
func (m *model) keepUnread() {
	var kept []*firing
	for _, f := range m.firings {
		if f.read || !f.stays && !f.e.stood {
			continue
		}
		f.stays = f.e.stood
		at := slices.IndexFunc(kept, func(other *firing) bool { return other.e == f.e && other.key == f.key })
		if at < 0 {
			at = len(kept)
		}
		kept = slices.Insert(kept, at, f)
	}
	m.firings = kept
}

// keepPaused precedes the end of a pause of the root, which no frame may have seen.
func (m *model) keepPaused() {
	for _, f := range m.firings {
		if m.early {
			_, paused := m.rate(f.e, false)
			f.stays = f.stays || paused
		} else if m.rootScale == nil {
			_, running := m.delta(f.e)
			f.stays = f.stays || !running
		}
	}
}

func (m *model) read(key string) {
	var found []int
	for _, f := range m.firings {
		if key != "" && f.key == key && f.e.alive {
			f.read = true
			found = append(found, slices.Index(m.slots[:], f.e))
		}
	}
	m.events = append(m.events, firedAre(key, found))
}

type span struct{ from, to time.Duration }

func (m *model) noteSpan() {
	m.unplayed = nil
	if e := m.slots[root]; !e.stood {
		m.unplayed = &span{floor(sub(e.now, e.step)), floor(e.now)}
	}
}

func (m *model) runSystems() {
	var runs systemRuns
	if s := m.unplayed; s != nil {
		first, last := s.from/outerInterval, s.to/outerInterval
		runs.Unpaused, runs.Outer, runs.InnerUnpaused = 1, int(last-first), int(last-first)
		runs.Inner = int(last*outerInterval/innerInterval - first*outerInterval/innerInterval)
	}
	m.unplayed = nil
	m.events = append(m.events, systemsRan(runs))
	for slot, e := range m.slots {
		_, running := m.delta(e)
		scale, rootScale := e.stepScale, m.slots[root].stepScale
		if e.step == nil {
			scale, _ = m.rate(e, false)
			rootScale = m.ownScale(m.slots[root])
		}
		var delta time.Duration
		if running = running && runs.Outer > 0; running && rootScale.Sign() > 0 {
			delta = floor(mul(rat(outerInterval), quo(scale, rootScale)))
		}
		m.events = append(m.events, runningIs(slot, running, delta))
	}
}
