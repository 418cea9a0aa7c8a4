package lua

import (
	"fmt"
	"slices"
	"time"

	"github.com/yohamta/donburi"
	glua "github.com/yuin/gopher-lua"

	"github.com/ecstimer/ecstimer/internal/clock"
	"github.com/ecstimer/ecstimer/internal/core"
	"github.com/ecstimer/ecstimer/internal/store"
)

// handler is one scheduled Lua function.
type handler struct {
	binding  *Binding
	id       int
	fn       *glua.LFunction // nil once it is stopped
	interval time.Duration
	started  bool
	since    clock.Time
}

// stop is safe on nil.
func (h *handler) stop() {
	if h != nil {
		h.fn = nil
		delete(h.binding.handlers, h.id)
	}
}

// runner holds the handlers of all of a world's bindings. It is a core.Layer.
type runner struct {
	world    *core.World
	now      clock.Time // the root's
	handlers []*handler // oldest first, with some that are stopped
}

func newRunner(s *store.Store) *runner {
	r := &runner{world: core.In(s)}
	r.world.Join(core.Scripts, r)
	return r
}

func (r *runner) add(h *handler) { r.handlers = append(r.handlers, h) }

func (r *runner) Run() {
	w := r.world
	if rate := w.LatestRootRate(); !rate.Paused {
		r.now = r.now.Add(w.Step(rate.Scale))
		for _, h := range slices.Backward(r.handlers) {
			if h.fn != nil && !w.RootRate().Paused {
				r.turn(h)
			}
		}
	}
	r.handlers = slices.DeleteFunc(r.handlers, func(h *handler) bool { return h.fn == nil })
}

func (r *runner) turn(h *handler) {
	state, sum := h.binding.state, r.now.Sub(h.since)
	switch {
	case state.IsClosed():
		h.binding.Close()
	case !h.started:
		h.started, h.since = true, r.now
	case !sum.Before(clock.Wait(h.interval)):
		h.since = r.now
		seconds := glua.LNumber(sum.Nanoseconds() / float64(time.Second))
		if err := state.CallByParam(glua.P{Fn: h.fn, Protect: true}, seconds); err != nil {
			h.stop()
			r.world.Fail(fmt.Errorf("lua: script handler %d is stopped: %w", h.id, err))
		}
	}
}

// Owners returns none: a handler belongs to no entity.
func (r *runner) Owners() []donburi.Entity { return nil }

func (r *runner) Cancel(donburi.Entity) {}

func (r *runner) Clear() {
	for _, h := range r.handlers {
		h.stop()
	}
}
