package systems

import (
	"iter"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine"
	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// Running yields each entity of q with its scheduler.Delta, unless a pause has made that 0.
// So the pauses and time scales of the entity, of its ancestors and of the root all apply. A time scale
// of 0 is not a pause. Inside [Every], each Delta is the entity's share of the interval.
//
// The entities and their Deltas are taken as the loop begins. So the loop may change anything,
// and loops may nest. It skips an entity that is removed before its turn. Like any query, it
// must not run inside World.OnCreate. It panics if w or q is nil.
func Running(w donburi.World, q *donburi.Query) iter.Seq2[*donburi.Entry, time.Duration] {
	if w == nil || q == nil {
		panic("systems.Running: the world or the query is nil")
	}
	return func(yield func(*donburi.Entry, time.Duration) bool) { yieldRunning(w, q, yield) }
}

// runningEntity is an entity that a loop has yet to visit.
type runningEntity struct {
	entry  *donburi.Entry
	entity donburi.Entity
	delta  time.Duration
}

func yieldRunning(w donburi.World, q *donburi.Query, yield func(*donburi.Entry, time.Duration) bool) {
	eng := engine.Of(w)
	buffers, deltas := store.BuffersOf[runningEntity](eng.Store), eng.Clocks.Deltas()
	all := buffers.Take()
	for e := range q.Iter(w) {
		if delta, paused := deltas.Of(e); !paused {
			all = append(all, runningEntity{e, e.Entity(), delta})
		}
	}
	defer buffers.Return(all)
	for _, next := range all {
		if e := eng.Store.EntryIfAlive(next.entry, next.entity); e != nil && !yield(e, next.delta) {
			return
		}
	}
}
