package scheduler

import (
	"github.com/yohamta/donburi"
)

// Clear makes e ready to be used again from a pool:
//
//   - It ends all of e's timers, those of [RemoveAfter] too, and its hook and actions.
//     Scripts unwind before it returns, except one that is the caller. No OnEnd or
//     OnDone is called.
//   - It ends e's pauses, sets its time scale to 1, and removes the components of AddFor.
//     If the game adds such a component again at once, it has its default data.
//   - Cooldowns and charges on e's clock become ready, and stopwatches and animators stop.
//   - It takes back a [RemoveLater].
//
// It leaves e's children alone. It is safe inside a query, because components leave
// only at the next Update or [Scheduler.Flush].
func Clear(e *donburi.Entry) {
	if s := of("scheduler.Clear", e); s != nil {
		s.clear(e.Entity())
	}
}

// Clear is [Clear] for every entity, the root too. It also drops the posted functions
// and the Lua handlers. It keeps [Scheduler.Now], the handlers, the registered
// actions and the remover.
//
// An entity that had a [RemoveAfter] or a [RemoveLater] is then removed as by RemoveLater,
// so that a level's bullets do not live for ever. Those of RemoveLater go first, and then the
// others in the order of scheduling. The root is never removed.
//
// Call it to change the level, and before dropping a world in which scripts may be
// running, so that their goroutines end. To restart the game, make a new world: Now goes on
// after a Clear, and so does the rhythm of systems.Every.
func (s *Scheduler) Clear() {
	eng := s.engine
	eng.Actions.ClearAll()
	toRemove := s.state.ToBeRemoved()
	for _, archetype := range eng.Store.World.Archetypes() {
		for _, entity := range archetype.Entities() {
			s.clear(entity)
		}
	}
	eng.Removals.MarkInOrder(toRemove)
	if eng.Lua != nil {
		eng.Lua.Clear()
	}
	eng.Posts.Clear()
}

func (s *Scheduler) clear(entity donburi.Entity) {
	s.engine.Actions.Clear(entity) // first, as the deferred calls of a script may schedule anything
	e := s.engine.Store.Entry(entity)
	if e == nil {
		return
	}
	s.state.Reset(e)
	s.engine.Timers.NoteClear(entity)
	s.hooks.Cancel(e)
	s.engine.Fields.Stop(entity)
}
