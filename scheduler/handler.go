package scheduler

import (
	"fmt"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/engine/frame"
	"github.com/ecstimer/ecstimer/internal/engine/timerlist"
	"github.com/ecstimer/ecstimer/internal/state/digest"
	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// Handle gives f a name, for the option [Handler] and for [Load]. A later call
// replaces f, for running timers too. It panics if name is empty or f is nil.
func (s *Scheduler) Handle(name string, f components.Func) {
	if name == "" || f == nil {
		panic(fmt.Sprintf("scheduler.Handle(%q): want a name and a function that is not nil", name))
	}
	s.handler(name).f = f
}

// handler is a named callback.
type handler struct {
	frame *frame.Frame `save:"shared"`
	name  string
	f     components.Func // nil until Handle
	alone callbacks       // shared by the timers that have nothing but this handler
}

// handler returns the world's one handler of that name, or nil for "".
func (s *Scheduler) handler(name string) *handler {
	if name == "" {
		return nil
	}
	h := s.handlers[name]
	if h == nil {
		h = &handler{frame: &s.engine.Frame, name: name}
		h.alone.handler, s.handlers[name] = h, h
	}
	return h
}

// callback is the effect of a timer that has nothing but an unnamed callback.
type callback components.Func

func (f callback) Fire(c timerlist.Call) {
	f(Tick{Entry: c.Entry, Timer: (*components.Timer)(c.Timer), Delta: c.Delta, Count: c.Count, Missed: c.Missed})
}

// callbacks is the effect of a timer that has options. It never changes, so timers
// and checkpoints may share it. Any field may be empty.
type callbacks struct {
	handler *handler
	unnamed callback // called while handler has no function
	onDone  callback
	data    string
}

func (cs *callbacks) Fire(c timerlist.Call) {
	entity := c.Entry.Entity()
	switch h := cs.handler; {
	case h != nil && h.f != nil:
		callback(h.f).Fire(c)
	case cs.unnamed != nil:
		cs.unnamed.Fire(c)
	case h != nil:
		h.frame.Fail(fmt.Errorf("scheduler: a timer of %v lost a call: its handler %q has no function; give it one with Handle", entity, h.name))
	}
	if cs.onDone != nil && c.Timer.Done() && !c.Cleared() && c.Entry.World.Valid(entity) {
		store.Repair(c.Entry, entity)
		cs.onDone.Fire(c)
	}
}

// Data is for components.Timer.Data.
func (cs *callbacks) Data() string { return cs.data }

// String names the timer in a listing.
func (cs *callbacks) String() string {
	if cs.handler == nil {
		return ""
	}
	return cs.handler.name
}

// LacksFunction tells a listing that a call would be lost.
func (cs *callbacks) LacksFunction() bool {
	return cs.handler != nil && cs.handler.f == nil && cs.unnamed == nil
}

// Describe is for rewind.Sum.
func (cs *callbacks) Describe(w *digest.Writer) {
	w.String("Handler", cs.String())
	w.String("Data", cs.data)
	w.Bool("Func", cs.unnamed != nil)
	w.Bool("OnDone", cs.onDone != nil)
}

func (cs *callbacks) empty() bool {
	return cs.handler == nil && cs.unnamed == nil && cs.onDone == nil && cs.data == ""
}

// effect returns the smallest effect that does what cs does, or nil.
func (cs callbacks) effect() timerlist.Effect {
	switch {
	case cs.empty():
		return nil
	case cs.onDone != nil || cs.data != "" || cs.handler != nil && cs.unnamed != nil:
		own := cs
		return &own
	case cs.handler != nil:
		return &cs.handler.alone
	}
	return cs.unnamed
}
