package scheduling

import (
	"fmt"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/engine/frame"
	"github.com/ecstimer/ecstimer/internal/engine/timerlist"
	"github.com/ecstimer/ecstimer/internal/state/digest"
	"github.com/ecstimer/ecstimer/internal/storage/store"
)

type handler struct {
	frame *frame.Frame `save:"shared"`
	name  string
	Func  components.Func // nil until Scheduler.Handle
	alone Callbacks       // shared by the timers that have nothing but this handler
}

// Handler returns the world's one handler of that name, or nil for "".
func (s *State) Handler(name string) *handler {
	if name == "" {
		return nil
	}
	h := s.handlers[name]
	if h == nil {
		h = &handler{frame: &s.engine.Frame, name: name}
		h.alone.Handler, s.handlers[name] = h, h
	}
	return h
}

// Callback is the effect of a timer that has nothing but an unnamed callback.
type Callback components.Func

func (f Callback) Fire(c timerlist.Call) {
	f(components.Tick{Entry: c.Entry, Timer: (*components.Timer)(c.Timer), Delta: c.Delta, Count: c.Count, Missed: c.Missed})
}

// Callbacks is the effect of a timer that has options. It never changes, so timers
// and checkpoints may share it. Any field may be empty.
type Callbacks struct {
	Handler *handler
	Unnamed Callback // called while Handler has no function
	OnDone  Callback
	Text    string // of the option Data
}

func (cs *Callbacks) Fire(c timerlist.Call) {
	entity := c.Entry.Entity()
	switch h := cs.Handler; {
	case h != nil && h.Func != nil:
		Callback(h.Func).Fire(c)
	case cs.Unnamed != nil:
		cs.Unnamed.Fire(c)
	case h != nil:
		h.frame.Fail(fmt.Errorf("scheduler: a timer of %v lost a call: its handler %q has no function; give it one with Handle", entity, h.name))
	}
	if cs.OnDone != nil && c.Timer.Done() && !c.Cleared() && c.Entry.World.Valid(entity) {
		store.Repair(c.Entry, entity)
		cs.OnDone.Fire(c)
	}
}

// Data is for components.Timer.Data.
func (cs *Callbacks) Data() string { return cs.Text }

// String names the timer in a listing.
func (cs *Callbacks) String() string {
	if cs.Handler == nil {
		return ""
	}
	return cs.Handler.name
}

// LacksFunction tells a listing that a call would be lost.
func (cs *Callbacks) LacksFunction() bool {
	return cs.Handler != nil && cs.Handler.Func == nil && cs.Unnamed == nil
}

// Describe is for rewind.Sum.
func (cs *Callbacks) Describe(w *digest.Writer) {
	w.String("Handler", cs.String())
	w.String("Data", cs.Text)
	w.Bool("Func", cs.Unnamed != nil)
	w.Bool("OnDone", cs.OnDone != nil)
}

func (cs *Callbacks) empty() bool {
	return cs.Handler == nil && cs.Unnamed == nil && cs.OnDone == nil && cs.Text == ""
}

// Effect returns the smallest effect that does what cs does, or nil.
func (cs Callbacks) Effect() timerlist.Effect {
	switch {
	case cs.empty():
		return nil
	case cs.OnDone != nil || cs.Text != "" || cs.Handler != nil && cs.Unnamed != nil:
		own := cs
		return &own
	case cs.Handler != nil:
		return &cs.Handler.alone
	}
	return cs.Unnamed
}
