package core

// In a large world, nearly all that a due timer needs is a cache miss. Met one by
// one between long stretches of work, the misses add up. These short loops meet
// them a batch ahead, where the processor overlaps them. They change nothing.

// Batch is how many timers or hooks are fetched into the cache together.
const Batch = 64

func (w *World) warmSets(sets []*Set) {
	sum := w.warmed
	for _, s := range sets {
		sum += int64(s.alarm)
	}
	for _, s := range sets {
		if t := s.first; t != nil {
			sum += int64(t.wait) + t.seq + int64(t.covered)
		}
	}
	w.warmed = sum
}

func (w *World) warmTurns(turns []turn) {
	sum := w.warmed
	for i := range turns {
		t := turns[i].timer
		sum += int64(t.wait) + t.seq + int64(t.covered) + int64(t.set.alarm)
	}
	for i := range turns {
		if e := w.Entry(turns[i].timer.set.entity); e != nil && w.timers.At(e) != nil {
			sum++
		}
	}
	w.warmed = sum
}
