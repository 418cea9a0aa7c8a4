package core

import (
	"iter"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/clock"
	"github.com/ecstimer/ecstimer/internal/store"
)

// shortList is the most timers that a set searches for a key with no index.
const shortList = 8

// Set is the clock and the timers of one entity.
type Set struct {
	world  *World // nil until a World first sees it
	entity donburi.Entity
	offset clock.Time    // of its clock from the world's
	alarm  time.Duration // on its clock; no timer needs a turn before this
	spot   store.Spot    // of the copy of its alarm: see alarms

	first *Timer            // a list in the order of scheduling; first.prev is the last
	keys  map[string]*Timer // nil while the list is short
}

// Add starts a timer, in place of any that has its key.
func (s *Set) Add(spec Spec) *Timer {
	t := newTimer(s, spec)
	t.begin()
	return t
}

// Find returns the timer of key that is running or has just finished, or nil.
func (s *Set) Find(key string) *Timer {
	if s == nil || key == "" {
		return nil
	}
	if s.keys != nil {
		return s.keys[key]
	}
	for t, n := s.first, 0; t != nil; t, n = t.next, n+1 {
		if t.key == key {
			return t
		}
		if n == shortList {
			s.index()
			return s.keys[key]
		}
	}
	return nil
}

func (s *Set) index() {
	s.keys = map[string]*Timer{}
	for t := s.first; t != nil; t = t.next {
		if t.key != "" {
			s.keys[t.key] = t
		}
	}
}

// Listed yields the timers that Find can return, and the running ones that have
// no key. The loop may cancel the one that it is given, and change no other.
func (s *Set) Listed() iter.Seq[*Timer] {
	return func(yield func(*Timer) bool) {
		if s == nil {
			return
		}
		for t := s.first; t != nil; {
			next := t.next
			if !yield(t) {
				return
			}
			t = next
		}
	}
}

// All yields the running timers in the order of scheduling. The loop may change
// anything: it is given those that ran when it began and still do.
func (s *Set) All() iter.Seq[*Timer] {
	return func(yield func(*Timer) bool) {
		timers := make([]*Timer, 0, shortList)
		for t := range s.Listed() {
			timers = append(timers, t)
		}
		for _, t := range timers {
			if t.Active() && !yield(t) {
				return
			}
		}
	}
}

// Discard cancels t, which may be nil, and forgets it even if it has just finished.
func (s *Set) Discard(t *Timer) {
	if t != nil {
		t.Cancel()
		s.unlink(t)
	}
}

// CancelAll discards every timer but the chores.
func (s *Set) CancelAll() {
	for t := range s.Listed() {
		if _, chore := t.effect.(Chore); !chore {
			s.Discard(t)
		}
	}
}

// link lists t by its seq, in place of any timer that has its key.
func (s *Set) link(t *Timer) {
	s.Discard(s.Find(t.key))
	if s.keys != nil && t.key != "" {
		s.keys[t.key] = t
	}
	switch {
	case s.first == nil:
		s.first, t.prev = t, t
	case t.seq < s.first.seq:
		t.prev, t.next = s.first.prev, s.first
		s.first.prev, s.first = t, t
	default:
		after := s.first.prev
		for t.seq < after.seq {
			after = after.prev
		}
		t.prev, t.next, after.next = after, after.next, t
		s.behind(t).prev = t
	}
	s.expect(t)
}

// unlink takes t off the list, if it is there.
func (s *Set) unlink(t *Timer) {
	if t.prev == nil {
		return
	}
	s.behind(t).prev = t.prev
	if t == s.first {
		s.first = t.next
	} else {
		t.prev.next = t.next
	}
	t.prev, t.next = nil, nil
	if s.first == nil {
		s.keys = nil
	} else if s.keys != nil {
		delete(s.keys, t.key)
	}
}

// behind returns the timer whose prev is t.
func (s *Set) behind(t *Timer) *Timer {
	if t.next != nil {
		return t.next
	}
	return s.first
}

// Now returns the entity's time.
func (s *Set) Now() clock.Time {
	if s.world == nil {
		return s.offset
	}
	return s.world.now.Add(s.offset)
}

// Step returns how far the latest advance took, or would but for a pause have
// taken, the clock of the bound set s.
func (s *Set) Step() time.Duration {
	return s.world.lastDt.Scale(s.world.LatestRate(s.entity).Scale).Floor()
}
