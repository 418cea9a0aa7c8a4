package scheduler

import (
	"fmt"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/core"
)

// Handle gives f a name, for the option [Handler] and for [Load]. A later call
// replaces f, for running timers too. It panics if name is empty or f is nil.
func (s *Scheduler) Handle(name string, f components.Func) {
	if name == "" || f == nil {
		panic(fmt.Sprintf("scheduler.Handle(%q): want a name and a function that is not nil", name))
	}
	s.handler(name).f = f
}

// handler is a named callback. Its f is nil until Handle.
type handler struct {
	world *core.World
	name  string
	f     components.Func
}

// handler returns the world's one handler of that name, or nil for "".
func (s *Scheduler) handler(name string) *handler {
	h := s.handlers[name]
	if h == nil && name != "" {
		h = &handler{world: s.world, name: name}
		s.handlers[name] = h
	}
	return h
}

func (h *handler) Fire(c core.Call) {
	if h.f == nil {
		h.world.Fail(fmt.Errorf("scheduler: a timer of %v lost a call: its handler %q has no function; give it one with Handle", c.Entry.Entity(), h.name))
		return
	}
	callback(h.f).Fire(c)
}

func (h *handler) String() string { return h.name }

func (h *handler) named() *handler { return h }

// standIn is a handler with a callback to use while it has no function.
type standIn struct {
	*handler
	callback callback
}

func (s standIn) Fire(c core.Call) {
	if s.f == nil {
		s.callback.Fire(c)
		return
	}
	s.handler.Fire(c)
}

// callback is a Func that has no name.
type callback components.Func

func (f callback) Fire(c core.Call) {
	f(Tick{Entry: c.Entry, Timer: (*components.Timer)(c.Timer), Delta: c.Delta, Count: c.Count, Missed: c.Missed})
}

// effect returns what a timer with this handler name and callback does, or nil.
func (s *Scheduler) effect(name string, f components.Func) core.Effect {
	switch {
	case name != "" && f != nil:
		return standIn{s.handler(name), callback(f)}
	case name != "":
		return s.handler(name)
	case f != nil:
		return callback(f)
	}
	return nil
}
