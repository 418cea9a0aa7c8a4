package action

import (
	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/clock"
	"github.com/ecstimer/ecstimer/internal/store"
)

// Run starts a on e. Its first step is in the next Update that begins.
// It does nothing if e is not valid, and panics if e is nil.
func Run(e *donburi.Entry, a Action) *Handle { return start("action.Run", e, "", a) }

// RunKeyed is [Run], but replaces e's running action of that key. These keys are
// apart from those of timers, and the empty key is no key.
func RunKeyed(e *donburi.Entry, key string, a Action) *Handle {
	return start("action.RunKeyed", e, key, a)
}

// Find returns e's running action of that key, or nil. It panics if e is nil.
func Find(e *donburi.Entry, key string) *Handle {
	if !store.Usable("action.Find", e) {
		return nil
	}
	return runnerOf(e).keyed[name{e.Entity(), key}]
}

func start(call string, e *donburi.Entry, key string, a Action) *Handle {
	if !store.Usable(call, e) {
		return new(Handle)
	}
	h := &Handle{runner: runnerOf(e), name: name{e.Entity(), key}, state: running, root: newCursor(&a)}
	h.runner.add(h)
	return h
}

// Handle is one run of an action. Its methods are safe on nil, after it ends,
// after its entity is removed, and from any callback.
type Handle struct {
	runner *runner
	name   name
	state  state
	place  int // among its entity's handles
	root   cursor
	now    clock.Time
	halted bool // for the rest of this frame
}

type name struct {
	entity donburi.Entity
	key    string
}

type state uint8

const (
	cancelled state = iota
	running
	done
)

// Cancel ends the action where it stands. It makes no further call.
func (h *Handle) Cancel() {
	if h != nil {
		h.end(cancelled)
	}
}

// Active reports whether the action is running, paused or not.
func (h *Handle) Active() bool {
	return h != nil && h.state == running && h.runner.world.World.Valid(h.name.entity)
}

// Done reports whether the action ran to its end, and was not cancelled.
func (h *Handle) Done() bool { return h != nil && h.state == done }

func (h *Handle) end(s state) {
	if h.state == running {
		h.state = s
		h.runner.forget(h)
	}
}

func (h *Handle) entry() *donburi.Entry { return h.runner.world.Entry(h.name.entity) }

// check follows each callback, which may have ended or paused h.
func (h *Handle) check() { h.halted = !h.Active() || h.runner.world.RateOf(h.entry()).Paused }

func (h *Handle) step() {
	w, e := h.runner.world, h.entry()
	if e == nil {
		h.Cancel()
		return
	}
	if rate := w.RateOf(e); !rate.Paused {
		h.now, h.halted = h.now.Add(w.Step(rate.Scale)), false
		if h.root.advance(h) {
			h.end(done)
		}
	}
}
