// Package systems runs the frames of a world, and gives the game's own systems its time.
//
// [Update] is the whole frame, and is what a Scheduler calls:
//
//	func (g *Game) Update() error { return systems.Update(g.world, time.Second/60) }
//
// A game that wants systems of its own in the middle of the frame calls [Hooks] and then
// [Timers] instead. With Donburi's ecs.ECS, add Scheduler.System.
//
// Those three return an error, and change nothing, for a negative dt, or for a call from
// a callback or from inside [Every]. A NaN, infinite or negative time scale stops that entity's clock; the rest
// of the frame runs, and the error names the entity. All three may move entities
// between archetypes, so do not call them inside a query.
//
// These are for the systems that come after the frame:
//
//   - Run a system at an interval: [Every].
//   - Skip it in a pause or a hit-stop: [Unpaused].
//   - Loop over what is not paused, each entity with its own dt: [Running].
//   - React to the timers that have fired: [Fired].
package systems

import (
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine"
	"github.com/ecstimer/ecstimer/internal/engine/frame"
	"github.com/ecstimer/ecstimer/internal/timing/clock"
)

// Update runs one frame of dt: actions, hooks, timers, Lua handlers, and then
// posted functions. A dt of time.Second/n, for n up to 1,000, means exactly 1/n s.
func Update(w donburi.World, dt time.Duration) error {
	eng, err := begin("systems.Update", w, dt, frame.WithTimers)
	if err != nil {
		return err
	}
	defer end(eng)

	if runActionsAndHooks(eng) {
		eng.MarkChanged()
		takeInChanges(eng)
	}
	return runSecondHalf(eng)
}

// Hooks is the first half of [Update]. It steps the actions, and then calls the
// UpdateHook of each entity that is not paused, by rising priority.
func Hooks(w donburi.World, dt time.Duration) error {
	eng, err := begin("systems.Hooks", w, dt, frame.HooksOnly)
	if err != nil {
		return err
	}
	defer end(eng)
	runActionsAndHooks(eng)
	return finish(eng)
}

// Timers is the second half of [Update]. It advances each entity's clock by its share of dt,
// and fires the timers that are due. It then calls the Lua handlers and the posted functions. If [Hooks]
// has not come before it, it first steps the actions.
//
// A RemoveLater or a change of the root's time scale from before Timers takes effect as it begins.
func Timers(w donburi.World, dt time.Duration) error {
	afterHooks := engine.Of(w).Frame.Scope == frame.HooksOnly
	eng, err := begin("systems.Timers", w, dt, frame.WithTimers)
	if err != nil {
		return err
	}
	defer end(eng)
	if !afterHooks && runActions(eng) {
		eng.MarkChanged()
		takeInChanges(eng)
	}
	return runSecondHalf(eng)
}

// runActionsAndHooks reports whether it may have run the game's code.
func runActionsAndHooks(eng *engine.Engine) bool {
	hooks := gatherHooks(eng) // a hook that is set from here on waits for the next frame
	acted := runActions(eng)
	return runHooks(eng, hooks) || acted
}

// runSecondHalf runs all that comes after the hooks.
func runSecondHalf(eng *engine.Engine) error {
	advanceClocks(eng)
	runTimers(eng)
	if eng.Lua != nil {
		eng.Lua.Run()
	}
	eng.Posts.Deliver()
	eng.RemoveMarked()
	eng.DropRemoved()
	eng.Actions.NotifyEnded()
	return finish(eng)
}

// begin starts a frame. Unless it returns an error, the caller defers end.
func begin(call string, w donburi.World, dt time.Duration, scope frame.Scope) (*engine.Engine, error) {
	eng := engine.Of(w)
	if err := eng.Frame.Check(call, dt); err != nil {
		return nil, err
	}
	eng.RemoveMarked()
	eng.Frame.Begin(dt, scope)
	takeInChanges(eng)
	eng.Rates.BeginFrame()
	return eng, nil
}

// takeInChanges takes in what the game has changed, outside the frame or in its callbacks.
func takeInChanges(eng *engine.Engine) {
	eng.DropRemoved()
	eng.ApplyDeferred()
	if eng.Frame.BadScales == nil {
		eng.Frame.BadScales = eng.Rates.CheckScales()
	}
}

// finish runs the last of the game's code in a frame, and returns the frame's errors.
func finish(eng *engine.Engine) error {
	eng.RemoveMarked()
	eng.Frame.Finished = true
	return eng.Frame.Err()
}

// end finishes a frame, also one that a panic has cut short.
func end(eng *engine.Engine) {
	if !eng.Frame.Finished && !eng.Frame.Advanced {
		abandon(eng)
	}
	eng.MarkChanged()
	eng.Timers.EndFiring()
	eng.DropRemoved()
	eng.ApplyDeferred()
	eng.Clocks.EndFrame()
	eng.Frame.Running = false
}

// abandon is called after a panic that came before the clocks advanced. It makes the frame one of no
// length, so that the game's systems do not repeat the frame before.
func abandon(eng *engine.Engine) {
	eng.Frame.SetDt(clock.Time{})
	endJustFired(eng)
	eng.Fired.AbandonFrame()
}

// runActions steps the actions, and reports whether that may have run the game's code.
func runActions(eng *engine.Engine) bool {
	if eng.Actions.Idle() {
		return false
	}
	eng.Sync()
	eng.Actions.Play()
	eng.Actions.NotifyEnded()
	return true
}
