package timerlist

import "github.com/ecstimer/ecstimer/internal/due"

// In a large world, nearly all that a due timer needs is a cache miss. Met one by
// one between long stretches of work, the misses add up. These short loops meet
// them a batch ahead, where the processor overlaps them. They change nothing.

const prefetchBatch = 64

func (ls *Lists) prefetchTimers(timers []*Timer) {
	sum := ls.firing.fetched
	for _, t := range timers {
		sum += int64(t.state.Wait) + t.rank + int64(len(t.key))
	}
	for _, t := range timers {
		sum += int64(t.list.entity)
	}
	ls.firing.fetched = sum
}

func (ls *Lists) prefetchEntities(entries []due.Entry[*Timer]) {
	sum := ls.firing.fetched
	for i := range entries {
		if e := entries[i].Item.list.entry; e != nil {
			sum += int64(ls.store.MaskOf(e))
		}
	}
	for i := range entries {
		if e := entries[i].Item.list.entry; e != nil {
			if d := ls.column.At(e); d != nil && d.list != nil {
				sum += int64(ls.store.EntityOf(e))
			}
		}
	}
	ls.firing.fetched = sum
}
