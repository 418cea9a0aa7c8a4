// Package scheduling holds what package scheduler adds to the engine: the built-in timers
// such as RemoveAfter, and the saving and loading of one entity. Package savegame uses it too.
package scheduling

import (
	"cmp"
	"slices"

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

// ToBeRemoved returns the entities that have a RemoveLater, in the order of marking, and then those that have
// a RemoveAfter, even one that has just run out, in the order of scheduling. It leaves out the root.
func (s *State) ToBeRemoved() []donburi.Entity {
	eng, removal := s.engine, timerlist.Job{Kind: timerlist.RemoveAfter}
	var ranks []store.Item[int64]
	if s.ending.job == removal {
		ranks = append(ranks, store.Item[int64]{Entity: s.ending.entity, Value: s.ending.rank})
	}
	for _, entity := range eng.Timers.Owners() {
		if t := eng.Timers.FindJob(eng.Store.Entry(entity), removal); t != nil {
			ranks = append(ranks, store.Item[int64]{Entity: entity, Value: t.Rank()})
		}
	}
	slices.SortStableFunc(ranks, func(a, b store.Item[int64]) int { return cmp.Compare(a.Value, b.Value) })

	entities := eng.Removals.All()
	for _, item := range ranks {
		entities = append(entities, item.Entity)
	}
	return slices.DeleteFunc(entities, func(entity donburi.Entity) bool {
		e := eng.Store.Entry(entity)
		return e == nil || eng.Rates.IsRoot(e)
	})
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
	eng.Timers.DiscardIf(e, func(t *timerlist.Timer) bool {
		if !t.Done() {
			takeAway(t.Job())
		}
		return true
	})
	eng.Fired.Forget(e.Entity())
	eng.Rates.Reset(e)
	eng.Removals.Unmark(e.Entity())
}
