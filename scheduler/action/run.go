package action

import (
	"fmt"
	"time"

	"github.com/yohamta/donburi"

	_ "github.com/ecstimer/ecstimer/components" // it sets engine.Types
	"github.com/ecstimer/ecstimer/internal/engine"
	"github.com/ecstimer/ecstimer/internal/engine/actions"
	"github.com/ecstimer/ecstimer/internal/engine/rate"
)

// Run starts a on e. Its first step is in the next Update that begins.
// It does nothing if e is not valid, and panics if e is nil.
func Run(e *donburi.Entry, a Action) *Handle { return start("action.Run", e, "", a) }

// RunKeyed is [Run], but replaces e's running action of that key. These keys are
// separate from those of timers, and the empty key is no key. If the old action
// has been told to [Handle.Finish] or [Handle.Skip], it does that before the new one begins.
//
// That holds even if the old handle is paused. After Finish, only a loop of over 1,000 rounds needs
// more frames. After Skip, the old action plays that far and is then cancelled. An action whose last
// [Call] starts another under its own key is done, and not cancelled.
func RunKeyed(e *donburi.Entry, key string, a Action) *Handle {
	return start("action.RunKeyed", e, key, a)
}

func start(call string, e *donburi.Entry, key string, a Action) *Handle {
	if eng := engine.For(call, e); eng != nil {
		return (*Handle)(eng.Actions.Start(e, key, a.step()))
	}
	return new(Handle)
}

// Find returns e's running action of that key, or nil. It panics if e is nil.
func Find(e *donburi.Entry, key string) *Handle {
	if eng := engine.For("action.Find", e); eng != nil {
		return (*Handle)(eng.Actions.Find(e.Entity(), key))
	}
	return nil
}

// Register returns a with a name, so that scheduler.Save saves its runs in w. Run
// the returned action as it is: as a step inside another, it has no name. Register
// each name before scheduler.Load. A later call for a name replaces the earlier.
//
// Between a save and its load, durations, counts, targets and easings may change.
// The kinds of the steps and their nesting may not.
//
// It panics if w is nil, name is empty, or a contains a [Lazy], a [Script] or an [On].
// It also panics if the value of a [Lerp] or a [With] holds a donburi.Entity, or would
// not come back whole from JSON.
//
// A load repeats no [Call]. If a patch shortens a step, a saved position past its end is clamped. A
// [Yoyo] that is under way still ends where it began: its [Repeat] makes no fewer rounds than before,
// and on the way back exactly as many. Save returns an error if a With has built a step at which
// Register would panic.
func Register(w donburi.World, name string, a Action) Action {
	if w == nil {
		panic(fmt.Sprintf("action.Register(%q): the world is nil", name))
	}
	if name == "" {
		panic("action.Register: the name is empty")
	}
	if err := a.step().CanSave(); err != nil {
		panic(fmt.Sprintf("action.Register(%q): %v", name, err))
	}
	return Action{root: engine.Of(w).Actions.Register(name, a.step())}
}

// Handle is one run of an action. Its methods are safe on nil, after the action has
// ended, after its entity is removed, and from any callback. Do not copy the value.
type Handle actions.Run

func (h *Handle) run() *actions.Run { return (*actions.Run)(h) }

// Cancel ends the action where it is. It makes no further call.
func (h *Handle) Cancel() { h.run().Cancel() }

// Pause stops this action alone.
func (h *Handle) Pause() { h.run().SetPaused(true) }

// Resume undoes [Handle.Pause]. It does not resume a paused entity.
func (h *Handle) Resume() { h.run().SetPaused(false) }

// SetSpeed multiplies this action's time by speed, on top of its entity's time scale.
// It panics if speed is NaN, infinite or negative.
func (h *Handle) SetSpeed(speed float64) {
	if !rate.GoodScale(speed) {
		panic(fmt.Sprintf("action.Handle.SetSpeed: the speed is %v; it must be finite and not negative", speed))
	}
	h.run().SetSpeed(speed)
}

// UseParentTime makes the action count time, from now on, as a timer with the option
// scheduler.ParentTime does. A hit flash then plays on through its entity's stun or slow,
// and still stops in the pause menu.
func (h *Handle) UseParentTime() { h.run().UseParentTime() }

// Skip moves the action ahead by d, in the next Update in which it is not paused.
// It makes every [Call] on the way. It panics if d is negative.
func (h *Handle) Skip(d time.Duration) {
	if d < 0 {
		panic(fmt.Sprintf("action.Handle.Skip: the time %v is negative", d))
	}
	h.run().Skip(d)
}

// Finish is [Handle.Skip] to the action's end. An [Until] counts as true, and a
// [Forever] stops after its current round, but wins no [Race] that another part can win.
// The action is cancelled if a [Script] has not returned after 1,000 more steps, or
// a [Lazy] still returns itself after 100,000 rounds.
func (h *Handle) Finish() { h.run().Finish() }

// OnEnd arranges a call of f after the action ends, in that Update or the next.
// done is false if the action was cancelled or replaced, or its entity was removed.
// A timer that f starts counts from the action's end. Several functions are called in the order in
// which they were added. It panics if f is nil.
func (h *Handle) OnEnd(f func(done bool)) {
	mustHave("Handle.OnEnd", f != nil)
	h.run().OnEnd(f)
}

// Active reports whether the action is running, paused or not.
func (h *Handle) Active() bool { return h.run().Active() }

// Done reports whether the action ran to its end, and was not cancelled.
func (h *Handle) Done() bool { return h.run().Done() }

// Paused reports whether [Handle.Pause] has stopped the action. For its entity's pause,
// ask scheduler.IsPaused.
func (h *Handle) Paused() bool { return h.run().Paused() }

// Elapsed returns how much of the action has been played.
func (h *Handle) Elapsed() time.Duration { return h.run().Elapsed() }

// Progress returns how far the action has come, from 0 to 1. The length of an action
// that contains an [Until], [Forever], [Lazy], [With] or [Script] is not known, so its
// Progress is 0 until it is done.
func (h *Handle) Progress() float64 { return h.run().Progress() }
