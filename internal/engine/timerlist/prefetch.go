package timerlist

import (
	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine/due"
)

// In a large world, nearly all that a due timer needs is a cache miss. Met one by
// one between long stretches of work, the misses add up. These short loops meet
// them a batch ahead, where the processor overlaps them. They change nothing.

const prefetchBatch = 32

func (ls *Lists) prefetchTimers(timers []*Timer) {
	sum := ls.firing.fetched
	for _, t := range timers {
		sum += int64(t.state.Start.Frac()) + int64(t.state.Covered) + int64(len(t.key))
	}
	for _, t := range timers {
		sum += int64(t.list.entity)
	}
	ls.firing.fetched = sum
}

func (ls *Lists) prefetchEntities(batch []due.Entry[*Timer]) {
	var room [prefetchBatch]*donburi.Entry
	entries := room[:0]
	for i := range batch {
		if e := batch[i].Item.list.entry; e != nil {
			entries = append(entries, e)
		}
	}
	ls.store.Prefetch(entries)
	for _, e := range entries {
		if d := ls.column.At(e); d != nil && d.list != nil {
			ls.firing.fetched++
		}
	}
}
