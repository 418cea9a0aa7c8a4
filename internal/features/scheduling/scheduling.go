// Package scheduling holds what package scheduler adds to the engine: the built-in timers
// such as RemoveAfter, and the saving and loading of one entity. Package savegame uses it too.
package scheduling

import (
	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine"
	"github.com/ecstimer/ecstimer/internal/engine/timerlist"
	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// ECSPause is the reason for which the root is paused while Donburi's ecs.ECS is. That is a
// state of the program and not of the game, so no save holds it, and FastForward ignores it.
const ECSPause = "ecs.ECS.Pause"

// State is one world's remover and built-in timers.
type State struct {
	// Remover removes an entity, if it is not nil.
	Remover func(*donburi.Entry) `state:"kept"`

	engine       *engine.Engine
	plainRemoval builtinTimer // shared by the RemoveAfter timers that have no options
	ending       endingJob
}

// Of returns the State of the world of eng.
func Of(eng *engine.Engine) *State {
	return store.Attach(eng.Store, func(*store.Store) *State {
		s := &State{engine: eng}
		s.plainRemoval = builtinTimer{s: s, job: timerlist.Job{Kind: timerlist.RemoveAfter}}
		eng.Removals.Remove = s.remove
		return s
	})
}

func (s *State) remove(e *donburi.Entry) {
	s.engine.Removals.Unmark(e.Entity()) // so that a pool does not get it twice
	if s.Remover != nil {
		s.engine.Tree.Prune()
		s.Remover(e)
		return
	}
	entity, removed := e.Entity(), false
	defer func() { // an OnRemove callback of the game's may panic
		if !removed && s.engine.Store.World.Valid(entity) {
			s.engine.Removals.Mark(entity)
		}
	}()
	s.engine.Tree.Remove(e)
	removed = true
}

// IsToBeRemoved reports whether e has a RemoveLater or a RemoveAfter, even one that has just run out.
func (s *State) IsToBeRemoved(e *donburi.Entry) bool {
	removal := timerlist.Job{Kind: timerlist.RemoveAfter}
	return s.engine.Removals.Marked(e.Entity()) || s.engine.Timers.FindJob(e, removal) != nil ||
		s.ending.entity == e.Entity() && s.ending.job == removal
}

// Reset takes from e its timers with their calls, its pauses and scales, and the components of its AddFor timers.
func (s *State) Reset(e *donburi.Entry) {
	eng := s.engine
	takeAway := func(job timerlist.Job) {
		if job.Kind == timerlist.AddFor {
			eng.Store.RemoveComponentLater(e, job.Component)
		}
	}
	if s.ending.entity == e.Entity() {
		takeAway(s.ending.job)
		s.ending = endingJob{}
	}
	eng.Timers.CancelIf(e, func(t *timerlist.Timer) bool {
		if !t.Done() {
			takeAway(t.Job())
		}
		return true
	})
	eng.Fired.Forget(e.Entity())
	eng.Rates.Reset(e)
	eng.Removals.Unmark(e.Entity())
}
