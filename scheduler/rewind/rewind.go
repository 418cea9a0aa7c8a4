// Package rewind puts a whole world back as it was, for rollback netcode, replays,
// retries and time travel:
//
//	var start rewind.Checkpoint
//	if err := start.Capture(world); err != nil {
//		return err
//	}
//	// Play on. Then, to try again:
//	if err := start.Restore(); err != nil {
//		return err
//	}
//
// After a restore, the same inputs give the same frames, to the nanosecond. That
// needs all of the game's state to be in components. Callbacks are kept, but the
// variables that they have captured are not rewound.
//
// A checkpoint follows every pointer, slice, map and interface in a component, so it covers a physics
// library or a random generator. Values are written back in place, and every pointer to them stays right.
// Images, fonts, audio players, files and their like are not copied. Call [Share] for anything else that
// is no part of the state. A component of type T that has a method Clone() T is copied with that instead.
//
// [Check] finds, in a test, state that a rollback would miss. [Sum] tells two peers whether
// they are in sync, and [Describe] where they are not.
//
// A checkpoint lives in memory, and belongs to one world. To write a game to disk,
// use package savegame.
package rewind

import (
	"errors"
	"fmt"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine"
	"github.com/ecstimer/ecstimer/internal/features/access"
	"github.com/ecstimer/ecstimer/internal/features/worldcopy"
	"github.com/ecstimer/ecstimer/internal/state/snapshot"
)

// Checkpoint is a snapshot of a world. The zero value is empty.
//
// A copy of a Checkpoint shares its memory with the original, so a Capture into either makes the
// other stale. For a history, capture into each element of a slice.
type Checkpoint struct {
	_       [0]func() // so that programs do not come to compare checkpoints
	saved   *contents
	capture int `rewind:"nosum"` // the value of saved.captures after this checkpoint's own Capture
}

type contents struct {
	engine   *engine.Engine
	world    *worldcopy.Copy
	log      snapshot.Log
	captures int
}

func (c *Checkpoint) isStale() bool { return c.capture != c.saved.captures }

// Capture records w, in place of what c held. It reuses c's memory, so capturing a
// steady world again allocates nothing.
//
// It returns an error for a pointer to a type that may lie outside the game's state, such as one that holds a
// World or a lock. The error lists each such field with the ways to fix it, even if the pointer is nil or no
// entity has the component any more. Such an error for a value inside an interface leaves c empty. Every other
// error leaves c as it was.
//
// It also returns an error inside an Update, while an action.Script is running, or on a Donburi whose
// layout it does not know. It panics if w is nil.
//
// A script whose entity has been removed counts as running until the next Update has unwound it.
func (c *Checkpoint) Capture(w donburi.World) error {
	const call = "rewind.Checkpoint.Capture"
	eng, err := engineBetweenFrames(call, w)
	if err != nil {
		return err
	}
	if entity, found := eng.Actions.RunsScript(); found {
		return fmt.Errorf("%s: an action.Script is running on %v, and its stack cannot be copied", call, entity)
	}
	describer, err := worldcopy.DescriberOf(eng.Store)
	if err != nil {
		return fmt.Errorf("%s: %w", call, err)
	}
	if c.saved == nil || c.saved.engine != eng || c.isStale() {
		c.saved = &contents{engine: eng, world: describer.NewCopy()}
	}
	c.saved.captures++
	c.capture = c.saved.captures

	eng.History.Record(&c.saved.log)
	eng.Capture(&c.saved.log)
	err = c.saved.world.Capture(&c.saved.log)
	c.saved.log.Finish()
	if err != nil {
		*c = Checkpoint{}
		return fmt.Errorf("%s: %w", call, err)
	}
	return nil
}

// Restore puts the world back as it was at [Checkpoint.Capture]: its entities and
// their ids, the ids that come next, components, the order of queries, the hierarchy,
// clocks, timers, hooks, actions and waiting changes. It calls no OnCreate, OnRemove
// or OnEnd. It unwinds any scripts, and leaves posted functions and Lua alone.
//
// Entries, handles, cooldowns and stopwatches from before the capture work again.
// Handles from after it are inactive. Entity values from after it are invalid, and
// their ids are issued again. Checkpoints can be restored in any order, and any
// number of times.
//
// It returns an error, and changes nothing, inside an Update, or if c is empty or a stale copy.
// Do not call it inside a query.
//
// The rare cases:
//   - The queues and subscribers of Donburi's events are restored too.
//   - Restore writes only what has changed, so worlds on several goroutines may share data that they
//     only read. They cannot share a Donburi query, an event type, or a component type's Each and
//     First, which write a map for each new world Id.
//   - Every method of a handle from undone frames is safe, and Restart ignores it. A handle whose timer
//     had already ended is recognised only for the next 64 restores.
//   - If the undone frames gave an entity a set of components that the world had never had, the world
//     gets a new Id. Each Donburi query then keeps about 70 bytes for the old id. If that happens in
//     most rollbacks, create and remove one entity of each such set before the first capture.
func (c *Checkpoint) Restore() error {
	const call = "rewind.Checkpoint.Restore"
	if c.saved == nil {
		return errors.New(call + ": the checkpoint is empty; call Capture first")
	}
	if c.isStale() {
		return errors.New(call + ": the checkpoint is a copy, and a later Capture into the other has overwritten it; use a separate Checkpoint for each Capture that you keep")
	}
	eng, err := engineBetweenFrames(call, c.saved.engine.Store.World)
	if err != nil {
		return err
	}
	eng.Actions.EndScripts()
	eng.History.Restore(&c.saved.log, func() {
		eng.EndHandles()
		c.saved.world.Empty()
	})
	c.saved.world.Fill()
	eng.Restored()
	return nil
}

// engineBetweenFrames returns the engine of w with all its parts, or an error inside a frame.
func engineBetweenFrames(call string, w donburi.World) (*engine.Engine, error) {
	if w == nil {
		panic(call + ": the world is nil")
	}
	eng := engine.Of(w)
	access.Hooks(eng) // this adds the hooks to the parts that are captured
	if err := eng.CheckBetweenFrames(); err != nil {
		return nil, fmt.Errorf("%s: %w", call, err)
	}
	return eng, nil
}
