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

// ranks numbers a world's timers in the order of scheduling.
//
// A timer that is bound late gets the next rank at first. The method renumber then
// reassigns the recent ranks in the order of the serials.
type ranks struct {
	last    int64
	loaded  bool         // last was loaded, and may be below the rank of a running timer
	highest func() int64 // of all running timers
	recent  []recentRank // by rank
}

// recentRank is a rank that renumber may still change, and when its timer was scheduled.
type recentRank struct {
	timer *Timer
	rank  int64
	// when is twice the serial of a timer that had one. For any other it is one
	// more than twice the latest serial.
	when int64
}

// counter returns the latest number given.
func (r *ranks) counter() int64 {
	if r.loaded {
		return max(r.last, r.highest())
	}
	return r.last
}

func (r *ranks) confirm() { r.last, r.loaded = r.counter(), false }

func (r *ranks) next() int64 {
	r.confirm()
	r.last++
	return r.last
}

// give ranks t after every other timer.
func (r *ranks) give(t *Timer) {
	if t.rank = r.next(); len(r.recent) > 0 || unbound.Load() > 0 {
		r.note(t, 2*serials.Load()+1)
	}
}

// replaceSerial replaces t's serial with a rank.
func (r *ranks) replaceSerial(t *Timer) {
	serial := t.rank
	t.rank = r.next()
	r.note(t, 2*serial)
}

func (r *ranks) note(t *Timer, when int64) {
	if len(r.recent) == cap(r.recent) {
		r.dropEnded()
		r.recent = slices.Grow(r.recent, len(r.recent))
	}
	r.recent = append(r.recent, recentRank{t, t.rank, when})
}

func (r *ranks) dropEnded() {
	r.recent = slices.DeleteFunc(r.recent, func(s recentRank) bool { return s.timer.prev == nil || s.timer.rank != s.rank })
}

// compare orders two listed timers by when they were scheduled, renumbered or not.
func (r *ranks) compare(a, b *Timer) int {
	return cmp.Or(cmp.Compare(r.when(a), r.when(b)), cmp.Compare(a.rank, b.rank))
}

func (r *ranks) when(t *Timer) int64 {
	if t.list.lists == nil {
		return 2 * t.rank
	}
	if i, ok := slices.BinarySearchFunc(r.recent, t.rank, func(s recentRank, rank int64) int { return cmp.Compare(s.rank, rank) }); ok {
		return r.recent[i].when
	}
	return 0
}

func (r *ranks) renumber() {
	if len(r.recent) == 0 {
		return
	}
	r.dropEnded()
	bySerial := func(a, b recentRank) int { return cmp.Or(cmp.Compare(a.when, b.when), cmp.Compare(a.rank, b.rank)) }
	if !slices.IsSortedFunc(r.recent, bySerial) {
		for i, s := range slices.SortedFunc(slices.Values(r.recent), bySerial) {
			s.timer.rank = r.recent[i].rank
		}
	}
	const kept = 256
	if clear(r.recent); cap(r.recent) > kept {
		r.recent = nil
	}
	r.recent = r.recent[:0]
}

func (ls *Lists) highestRank() (highest int64) {
	ls.eachBound(func(l *List) {
		if l.first != nil && l.Alive() {
			for t := range l.Timers() {
				highest = max(highest, t.rank)
			}
		}
	})
	return highest
}

// Counter returns the rank of the latest timer scheduled.
func (ls *Lists) Counter() int64 { return ls.ranks.counter() }

// SetCounter undoes Counter. New timers still rank after all that are running by then.
func (ls *Lists) SetCounter(n int64) { ls.ranks.last, ls.ranks.loaded = n, true }
