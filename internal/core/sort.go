package core

import (
	"math/bits"
	"slices"
)

// sorter sorts turns, and keeps its working room between frames.
type sorter struct {
	spare  []turn
	starts []int
}

// sort deals the turns into buckets by their time, about two to each, and then
// sorts the buckets. Timers fall due all over a frame, so the cost is nearly linear.
func (s *sorter) sort(turns []turn) {
	if len(turns) < 2 {
		return
	}
	first, last := turns[0].ago, turns[0].ago
	for i := range turns {
		first, last = max(first, turns[i].ago), min(last, turns[i].ago)
	}
	shift := max(bits.Len64(uint64(first-last))-bits.Len(uint(len(turns)/2)), 0)
	bucket := func(t *turn) int { return int((first - t.ago) >> shift) }

	// Count each bucket, add the counts up into ends, and fill from the ends back.
	s.starts = slices.Grow(s.starts[:0], len(turns)+2)[:(first-last)>>shift+2]
	clear(s.starts)
	for i := range turns {
		s.starts[bucket(&turns[i])]++
	}
	for b := 1; b < len(s.starts); b++ {
		s.starts[b] += s.starts[b-1]
	}
	s.spare = append(s.spare[:0], turns...)
	for i := len(s.spare) - 1; i >= 0; i-- {
		start := &s.starts[bucket(&s.spare[i])]
		*start--
		turns[*start] = s.spare[i]
	}
	clear(s.spare)

	for b := range len(s.starts) - 1 {
		if from, to := s.starts[b], s.starts[b+1]; to-from > 1 {
			slices.SortFunc(turns[from:to], turn.compare)
		}
	}
}

// turnHeap is a binary heap, the earliest turn first. Package container/heap
// would allocate for each push and pop.
type turnHeap []turn

func (h *turnHeap) push(t turn) {
	*h = append(*h, t)
	turns := *h
	for i := len(turns) - 1; i > 0 && t.compare(turns[(i-1)/2]) < 0; i = (i - 1) / 2 {
		turns[i], turns[(i-1)/2] = turns[(i-1)/2], t
	}
}

func (h *turnHeap) pop() turn {
	turns, last := *h, len(*h)-1
	first := turns[0]
	turns[0], turns[last] = turns[last], turn{}
	for i, child := 0, 1; child < last; i, child = child, 2*child+1 {
		if child+1 < last && turns[child+1].compare(turns[child]) < 0 {
			child++
		}
		if turns[i].compare(turns[child]) <= 0 {
			break
		}
		turns[i], turns[child] = turns[child], turns[i]
	}
	*h = turns[:last]
	return first
}
