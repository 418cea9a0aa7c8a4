package actions

import "github.com/yohamta/donburi"

const prefetchBatch = 32

// prefetch reads what playing runs that have slept will read, and changes nothing. Their cursors
// and steps lie all over memory. In these short loops the cache misses overlap;
// between the callbacks they would add up.
func (rn *Runner) prefetch(runs []*Run) {
	var entryRoom [prefetchBatch]*donburi.Entry
	var cursorRoom [prefetchBatch]*cursor
	entries, cursors, sum := entryRoom[:0], cursorRoom[:0], rn.fetched
	for _, r := range runs {
		entries = append(entries, r.entry)
		cursors = append(cursors, &r.root)
		sum += r.rank.serial
	}
	rn.store.Prefetch(entries)
	for len(cursors) > 0 {
		below := cursors[:0]
		for _, c := range cursors {
			sum += int64(c.step.Kind)
			if len(c.parts) > 0 {
				below = append(below, c)
			}
		}
		for i, c := range below {
			first, last := &c.parts[0], &c.parts[len(c.parts)-1]
			sum += int64(first.step.Kind) + int64(first.rounds) + int64(last.step.Kind) + int64(last.rounds)
			below[i] = first
		}
		cursors = below
	}
	rn.fetched = sum
}
