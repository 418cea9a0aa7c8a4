package actions

import "github.com/yohamta/donburi"

const prefetchBatch = 32

// prefetch reads what playing runs that have slept will read, and changes nothing. Their cursors
// and steps lie all over memory. In these short loops the cache misses overlap;
// between the callbacks they would add up.
func (rn *Runner) prefetch(runs []*Run) {
	var entryRoom [prefetchBatch]*donburi.Entry
	var cursorRoom [2][2 * prefetchBatch]*cursor
	entries, cursors, sum := entryRoom[:0], cursorRoom[0][:0], rn.fetched
	for _, r := range runs {
		entries = append(entries, r.entry)
		cursors = append(cursors, &r.root)
		sum += int64(r.played.Frac()) + int64(r.plays) + r.rank.serial
	}
	rn.store.Prefetch(entries)
	for depth := 1; len(cursors) > 0; depth++ {
		for _, c := range cursors {
			sum += int64(c.start.Frac()) + int64(len(c.parts)) + int64(c.rounds)
		}
		below := cursorRoom[depth%2][:0]
		for _, c := range cursors {
			sum += int64(c.step.Kind)
			for i := 0; i < min(len(c.parts), 2) && len(below) < cap(below); i++ {
				below = append(below, &c.parts[i])
			}
		}
		cursors = below
	}
	rn.fetched = sum
}
