// Package callback holds what a timer calls: a named handler, an unnamed function, and its OnDone.
package callback

import (
	"fmt"

	"github.com/ecstimer/ecstimer/internal/engine/frame"
	"github.com/ecstimer/ecstimer/internal/engine/timerlist"
	"github.com/ecstimer/ecstimer/internal/state/digest"
	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// Handler is a name that timers call.
type Handler struct {
	handlers *Handlers `save:"shared" state:"kept"`
	name     string
	function timerlist.Effect // nil unless it is in byName
	alone    Callbacks        // shared by the timers that have nothing but this handler
}

// find returns the function that the name has now, or nil.
func (h *Handler) find() timerlist.Effect {
	if h.function != nil {
		return h.function
	}
	if registered := h.handlers.byName[h.name]; registered != nil {
		return registered.function
	}
	return nil
}

// Handlers holds the handlers of one world.
type Handlers struct {
	frame  *frame.Frame
	byName map[string]*Handler // only those that have a function, so that the other names go with their timers
}

// NewHandlers returns handlers that report a lost call to f.
func NewHandlers(f *frame.Frame) *Handlers { return &Handlers{f, map[string]*Handler{}} }

// Named returns a handler of that name, or nil for "".
func (hs *Handlers) Named(name string) *Handler {
	h := hs.byName[name]
	if h == nil && name != "" {
		h = &Handler{handlers: hs, name: name}
		h.alone.Handler = h
	}
	return h
}

// Register gives name, which is not "", its function.
func (hs *Handlers) Register(name string, function timerlist.Effect) {
	h := hs.Named(name)
	h.function, hs.byName[name] = function, h
}

// HasFunction reports whether Scheduler.Handle has been called for name.
func (hs *Handlers) HasFunction(name string) bool { return hs.byName[name] != nil }

// Callbacks is the effect of a timer that has options. It never changes, so timers
// and checkpoints may share it. Any field may be empty.
type Callbacks struct {
	Handler *Handler
	Unnamed timerlist.Effect // called while Handler has no function
	OnDone  timerlist.Effect
	Text    string // of the option Data
}

// Fire implements timerlist.Effect.
func (cs *Callbacks) Fire(c timerlist.Call) {
	entity := c.Entry.Entity()
	switch h := cs.Handler; {
	case h != nil && h.find() != nil:
		h.find().Fire(c)
	case cs.Unnamed != nil:
		cs.Unnamed.Fire(c)
	case h != nil:
		h.handlers.frame.Fail(fmt.Errorf("scheduler: a timer of %v fired and called nothing: its handler %q has no function; register one with Scheduler.Handle", entity, h.name))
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

// HasHandler reports whether the timer calls a name.
func (cs *Callbacks) HasHandler() bool { return cs.Handler != nil }

// LacksFunction tells a listing that a call would be lost.
func (cs *Callbacks) LacksFunction() bool {
	return cs.Handler != nil && cs.Handler.find() == nil && cs.Unnamed == nil
}

// Describe is for rewind.Sum.
func (cs *Callbacks) Describe(w *digest.Writer) {
	w.String("Handler", cs.String())
	w.String("Data", cs.Text)
	w.Bool("Func", cs.Unnamed != nil)
	w.Bool("OnDone", cs.OnDone != nil)
}

// Empty reports whether cs has nothing at all.
func (cs *Callbacks) Empty() bool {
	return cs.Handler == nil && cs.Unnamed == nil && cs.OnDone == nil && cs.Text == ""
}

// Effect returns the smallest effect that does what cs does, or nil.
func (cs Callbacks) Effect() timerlist.Effect {
	switch {
	case cs.Empty():
		return nil
	case cs.OnDone != nil || cs.Text != "" || cs.Handler != nil && cs.Unnamed != nil:
		own := cs
		return &own
	case cs.Handler != nil:
		return &cs.Handler.alone
	}
	return cs.Unnamed
}
