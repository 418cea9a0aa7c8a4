package scheduler

import "github.com/yohamta/donburi"

// RemoveLater removes e as [RemoveAfter] does, through [Scheduler.SetRemover] too, but no
// pause delays it. It is the safe way to remove an entity inside a query.
//
// Inside Update, e goes as that Update ends. Outside, it goes at [Scheduler.Flush], or as
// the next Update begins. A second call does nothing, and [Clear] takes it back.
func RemoveLater(e *donburi.Entry) {
	if s := of("scheduler.RemoveLater", e); s != nil {
		s.engine.Removals.Mark(e.Entity())
	}
}

// SetRemover sets how [RemoveAfter] and [RemoveLater] remove an entity. The default, which
// nil restores, also removes its descendants and takes it off its parent's list.
func (s *Scheduler) SetRemover(remove func(*donburi.Entry)) { s.remover = remove }

func (s *Scheduler) remove(e *donburi.Entry) {
	s.engine.Removals.Unmark(e.Entity()) // so that a pool does not get it twice
	if s.remover != nil {
		s.engine.Tree.Prune()
		s.remover(e)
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
