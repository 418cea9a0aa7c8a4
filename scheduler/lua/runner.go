package lua

import (
	"errors"
	"fmt"
	"slices"
	"time"

	glua "github.com/yuin/gopher-lua"

	"github.com/ecstimer/ecstimer/internal/engine"
	"github.com/ecstimer/ecstimer/internal/storage/store"
	"github.com/ecstimer/ecstimer/internal/timing/clock"
)

type handler struct {
	binding  *Binding
	id       int
	fn       *glua.LFunction // nil once it is stopped
	interval time.Duration
	started  bool
	// sum is what the root's clock has gained since the latest call. Unlike a
	// reading of that clock, it stays right when a checkpoint turns the clock back.
	sum clock.Time
}

// stop is safe on nil.
func (h *handler) stop() {
	if h != nil {
		h.fn = nil
		delete(h.binding.api.handlers, h.id)
	}
}

// runner holds the handlers of all of a world's bindings. It implements engine.LuaHandlers.
type runner struct {
	engine   *engine.Engine
	handlers []*handler // oldest first, with some that are stopped
	expired  error      // of the context that this frame has found to be done
}

func newRunner(s *store.Store) *runner {
	r := &runner{engine: engine.Of(s.World)}
	r.engine.Lua = r
	return r
}

func (r *runner) Run() {
	if root := r.engine.Clocks.Root; !root.Rate.Paused {
		r.expired = nil
		for _, h := range slices.Backward(r.handlers) {
			if h.started {
				h.sum = h.sum.Add(root.Gain)
			}
			if h.fn != nil && !r.engine.Rates.OfRoot().Paused {
				r.dispatch(h)
			}
		}
	}
	r.handlers = slices.DeleteFunc(r.handlers, func(h *handler) bool { return h.fn == nil })
}

func (r *runner) dispatch(h *handler) {
	state := h.binding.api.state
	switch {
	case state.IsClosed():
		h.binding.Close()
	case !h.started:
		h.started = true
	case h.sum.Before(clock.Wait(h.interval)):
	case contextError(state) != nil: // the call would fail at once, through no fault of the handler's
		if r.expired == nil {
			r.expired = contextError(state)
			r.engine.Frame.Fail(fmt.Errorf("lua: script handlers are stopped until the state has a new context: %w", r.expired))
		}
	default:
		seconds := glua.LNumber(h.sum.Nanoseconds() / float64(time.Second))
		h.sum = clock.Time{}
		if err := call(state, h.fn, seconds); state.IsClosed() {
			h.binding.Close()
		} else if err != nil {
			h.stop()
			r.expired = contextError(state)
			r.engine.Frame.Fail(fmt.Errorf("lua: script handler %d is stopped: %w", h.id, errors.Join(err, r.expired)))
		}
	}
}

func contextError(state *glua.LState) error {
	if ctx := state.Context(); ctx != nil {
		return ctx.Err()
	}
	return nil
}

// call calls fn. If fn closes the state, gopher-lua panics on its way out.
func call(state *glua.LState, fn *glua.LFunction, argument glua.LValue) error {
	defer func() {
		if state.IsClosed() {
			recover()
		}
	}()
	return state.CallByParam(glua.P{Fn: fn, Protect: true}, argument)
}

func (r *runner) Starting() bool {
	return !r.engine.Clocks.Root.Rate.Paused && slices.ContainsFunc(r.handlers, func(h *handler) bool { return h.fn != nil && !h.started })
}

func (r *runner) Clear() {
	for _, h := range r.handlers {
		h.stop()
	}
}
