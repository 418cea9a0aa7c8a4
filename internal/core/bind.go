package core

import "github.com/yohamta/donburi"

// Timers is the data of the Timers component. It only refers to the set, so that
// handles stay good when the game copies the value.
type Timers struct{ set *Set }

// Set returns the set, which it makes at first use.
func (d *Timers) Set() *Set {
	if d.set == nil {
		d.set = new(Set)
	}
	return d.set
}

// Peek returns the set, or nil if there is none yet.
func (d *Timers) Peek() *Set { return d.set }

// SetOf returns the set of e, or nil.
func (w *World) SetOf(e *donburi.Entry) *Set {
	d := w.timers.Get(e)
	if d == nil || d.set == nil {
		return nil
	}
	if !w.claim(d.set, e.Entity()) {
		// A copy of another entity's component. The two may even share d.
		w.timers.Put(e, new(Timers))
		return nil
	}
	return d.set
}

// EnsureSet is SetOf, but gives e a set if it has none.
func (w *World) EnsureSet(e *donburi.Entry) *Set {
	s := w.SetOf(e)
	if s == nil {
		s = w.timers.Ensure(e, Timers{}).Set()
		w.claim(s, e.Entity())
	}
	return s
}

// EachSet calls visit for every entity that has a set.
func (w *World) EachSet(visit func(donburi.Entity, *Set)) {
	w.timers.Each(func(entity donburi.Entity, d *Timers) {
		if d.set != nil && w.claim(d.set, entity) {
			visit(entity, d.set)
		}
	})
}

// claim binds s to entity if it is nobody's yet, and reports whether it is entity's.
func (w *World) claim(s *Set, entity donburi.Entity) bool {
	if s.world == nil {
		s.world, s.entity, s.offset = w, entity, s.offset.Sub(w.now)
		for t := range s.Listed() {
			t.seq = w.order.redeem(t.seq)
		}
	}
	return s.world == w && s.entity == entity
}

// mergeTimers moves the timers of a component that the game added into the set
// that was waiting for one. Of two with one key, the later stays.
func (w *World) mergeTimers(e *donburi.Entry, added, waiting *Timers) {
	from, to := added.set, waiting.set
	added.set = to
	if from == nil || from == to || !w.claim(from, e.Entity()) {
		return
	}
	for t := range from.Listed() {
		if rival := to.Find(t.key); rival != nil && rival.seq > t.seq {
			from.Discard(t)
			continue
		}
		from.unlink(t)
		elapsed := t.now().Sub(t.start)
		t.set = to
		t.start = t.now().Sub(elapsed)
		to.link(t)
	}
}

// entry returns the entry of the entity that holds the bound set s, or nil if
// the entity or its component is gone.
func (s *Set) entry() *donburi.Entry {
	if e := s.world.Entry(s.entity); e != nil {
		if d := s.world.timers.Get(e); d != nil && d.set == s {
			return e
		}
	}
	return nil
}

// Alive reports whether s is still an entity's, or may yet become one's.
func (s *Set) Alive() bool { return s.world == nil || s.entry() != nil }
