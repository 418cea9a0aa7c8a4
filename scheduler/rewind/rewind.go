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
// A component is restored through its structs, arrays, slices and maps. Pointers,
// interfaces and functions are put back but not followed, so images are not copied.
// For state behind pointers, such as a physics library's, call [Follow]. A component of
// type T that has a method Clone() T is copied with that instead.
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

// Checkpoint is a world at one time. The zero value is empty. A copy of a
// Checkpoint shares its contents with the original.
type Checkpoint struct {
	_     [0]func() // so that programs do not come to compare checkpoints
	saved *contents
}

type contents struct {
	engine *engine.Engine
	world  *worldcopy.Copy
	log    snapshot.Log
}

// Capture records w, in place of what c held. It reuses c's memory, so capturing a
// steady world again allocates nothing.
//
// It returns an error, and changes nothing, inside an Update, while an action.Script
// is running, or on a Donburi whose layout it does not know. It panics if w is nil.
func (c *Checkpoint) Capture(w donburi.World) error {
	const call = "rewind.Checkpoint.Capture"
	eng, err := engineBetweenFrames(call, w)
	if err != nil {
		return err
	}
	if entity, found := eng.Actions.RunsScript(); found {
		return fmt.Errorf("%s: an action.Script is running on %v, and its stack cannot be copied", call, entity)
	}
	if c.saved == nil || c.saved.engine != eng {
		world, err := worldcopy.New(w)
		if err != nil {
			return fmt.Errorf("%s: %w", call, err)
		}
		c.saved = &contents{engine: eng, world: world}
	}

	eng.History.Record(&c.saved.log)
	eng.Capture(&c.saved.log)
	c.saved.world.Capture(&c.saved.log)
	c.saved.log.Finish()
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
// It returns an error, and changes nothing, inside an Update or if c is empty.
// Do not call it inside a query.
func (c *Checkpoint) Restore() error {
	const call = "rewind.Checkpoint.Restore"
	if c.saved == nil {
		return errors.New(call + ": the checkpoint is empty; call Capture first")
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
