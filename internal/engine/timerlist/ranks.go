package timerlist

import (
	"cmp"
	"slices"
	"sync/atomic"
)

// serials numbers the timers of unbound lists, which cannot reach a world's counter
// and yet must keep their place among its timers. Serials are only ever compared,
// so what other worlds do has no effect on a rank.
var serials atomic.Int64

// latestSerial returns a serial that comes after all that have been given, and before the next.
func latestSerial() int64 { return 2*serials.Load() + 1 }

// giveRank places t after every other timer. On an unbound list, that means those of every world.
func (t *Timer) giveRank() {
	ls := t.list.lists
	if ls == nil {
		t.serial = 2 * serials.Add(1)
		return
	}
	t.serial = 0
	if len(ls.recent) > 0 || unbound.Load() > 0 {
		t.serial = latestSerial()
	}
	ls.rankLast(t)
}

// rankLast gives t the next rank. If t has a serial, renumber may yet swap that rank for another.
func (ls *Lists) rankLast(t *Timer) {
	t.rank = ls.Ranks.Take(1, ls.HighestRank)
	if t.serial == 0 {
		return
	}
	if len(ls.recent) == cap(ls.recent) {
		ls.dropEnded()
		ls.recent = slices.Grow(ls.recent, len(ls.recent))
	}
	ls.recent = append(ls.recent, recentRank{t, t.rank})
}

// recentRank is a rank that renumber may still change.
type recentRank struct {
	timer *Timer
	rank  int64
}

func (ls *Lists) dropEnded() {
	ls.recent = slices.DeleteFunc(ls.recent, func(r recentRank) bool { return r.timer.prev == nil || r.timer.rank != r.rank })
}

// byScheduling orders two listed timers by when they were scheduled, renumbered or not.
func byScheduling(a, b *Timer) int {
	return cmp.Or(cmp.Compare(a.serial, b.serial), cmp.Compare(a.rank, b.rank))
}

// renumber reassigns the recent ranks, in the order of scheduling.
func (ls *Lists) renumber() {
	if len(ls.recent) == 0 {
		return
	}
	ls.dropEnded()
	byTimer := func(a, b recentRank) int { return byScheduling(a.timer, b.timer) }
	sorted := ls.recent
	if !slices.IsSortedFunc(sorted, byTimer) {
		sorted = slices.SortedFunc(slices.Values(sorted), byTimer)
	}
	for i, r := range sorted {
		r.timer.rank = ls.recent[i].rank
		r.timer.serial = 0
	}
	const kept = 256
	clear(ls.recent)
	if cap(ls.recent) > kept {
		ls.recent = nil
	}
	ls.recent = ls.recent[:0]
}

// HighestRank returns the highest rank of a listed timer.
func (ls *Lists) HighestRank() (highest int64) {
	for _, t := range ls.appendAll(nil) {
		highest = max(highest, t.rank)
	}
	return highest
}
