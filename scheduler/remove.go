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
// nil restores, also removes its descendants and takes it off its parent's list of children. The parent
// gets a new list before any more of the game's code runs, so a list that the game holds stays whole.
// Only OnRemove may see an invalid entry in the list.
func (s *Scheduler) SetRemover(remove func(*donburi.Entry)) { s.state.Remover = remove }
