package due

import (
	"cmp"
	"container/heap"
	"math/bits"
	"slices"
	"time"
)

// Entry is an item's place in the firing order of a frame.
type Entry[T any] struct {
	Ago  time.Duration // how long before the frame's end it fell due, unscaled
	Rank int64         // breaks a tie: the lower goes first
	Item T
	Tag
}

// Tag is the small fields of an Entry. The compiler keeps a struct in registers
// only if it has at most four fields.
type Tag struct {
	Owner uint32 // breaks a tie of ranks, which only loading one save twice makes
	Calls int32  // that the item has had in this frame before this entry
}

// Compare returns a negative number if a fires before b.
func (a Entry[T]) Compare(b Entry[T]) int {
	return cmp.Or(cmp.Compare(b.Ago, a.Ago), cmp.Compare(a.Rank, b.Rank), cmp.Compare(a.Owner, b.Owner))
}

// Order hands out a frame's entries, the earliest first. Nearly all are known
// when it starts, and are sorted once. Only those added later need a heap.
// The zero value is ready.
type Order[T any] struct {
	sorted  []Entry[T]
	taken   int
	late    lateHeap[T]
	started bool

	// sorted and starts take their capacities from spare. So spare must never swap
	// with sorted, or each would grow to pass the other without end.
	spare  []Entry[T] // the entries before they are sorted
	starts []int32
}

// Add adds an entry, before or after Start.
func (o *Order[T]) Add(e Entry[T]) {
	if !o.started {
		o.spare = append(o.spare, e)
		return
	}
	o.late = append(o.late, e)
	heap.Fix(&o.late, len(o.late)-1)
}

// Start sorts the entries. It deals them into buckets by their time, about one
// to each, and then sorts the buckets. Timers fall due all over a frame, so the
// cost is nearly linear.
func (o *Order[T]) Start() {
	o.started = true
	unsorted := o.spare
	if len(unsorted) < 2 {
		o.sorted = append(o.sorted, unsorted...)
		o.spare = slices.Delete(unsorted, 0, len(unsorted))
		return
	}
	first, last := unsorted[0].Ago, unsorted[0].Ago
	for i := range unsorted {
		first, last = max(first, unsorted[i].Ago), min(last, unsorted[i].Ago)
	}
	shift := uint(max(bits.Len64(uint64(first-last))-bits.Len(uint(len(unsorted))), 0))

	// Count each bucket, add the counts up into ends, and fill from the ends back.
	starts := slices.Grow(o.starts[:0], 2*cap(unsorted)+2)[:(first-last)>>shift+2]
	clear(starts)
	for i := range unsorted {
		starts[(first-unsorted[i].Ago)>>shift]++
	}
	for b := 1; b < len(starts); b++ {
		starts[b] += starts[b-1]
	}
	sorted := slices.Grow(o.sorted, cap(unsorted))[:len(unsorted)]
	for i := len(unsorted) - 1; i >= 0; i-- {
		start := &starts[(first-unsorted[i].Ago)>>shift]
		*start--
		sorted[*start] = unsorted[i]
	}
	for b := range len(starts) - 1 {
		if bucket := sorted[starts[b]:starts[b+1]]; len(bucket) > 1 {
			slices.SortFunc(bucket, Entry[T].Compare)
		}
	}
	clear(unsorted)
	o.sorted = sorted
	o.spare = unsorted[:0]
	o.starts = starts
}

// Started reports whether Start has been called since the latest Reset.
func (o *Order[T]) Started() bool { return o.started }

// Next moves the earliest entry to e, and reports whether there was one.
func (o *Order[T]) Next(e *Entry[T]) bool {
	switch more := o.taken < len(o.sorted); {
	case len(o.late) > 0 && (!more || o.late[0].Compare(o.sorted[o.taken]) < 0):
		last := len(o.late) - 1
		*e = o.late[0]
		o.late[0] = o.late[last]
		o.late[last] = Entry[T]{}
		o.late = o.late[:last]
		if last > 0 {
			heap.Fix(&o.late, 0)
		}
	case more:
		*e = o.sorted[o.taken]
		o.taken++
	default:
		return false
	}
	return true
}

// Batch returns the next n sorted entries each time that n more have been taken,
// and nil in between. It lets the caller fetch their items into the cache.
func (o *Order[T]) Batch(n int) []Entry[T] {
	if o.taken%n != 0 || len(o.late) > 0 {
		return nil
	}
	return o.sorted[o.taken:min(o.taken+n, len(o.sorted))]
}

// Reset readies o, whose entries have all been taken, for the next frame.
func (o *Order[T]) Reset() {
	clear(o.sorted)
	o.sorted = o.sorted[:0]
	o.taken = 0
	o.started = false
}

// lateHeap is used only through heap.Fix, because heap.Push and heap.Pop would allocate.
type lateHeap[T any] []Entry[T]

func (h *lateHeap[T]) Len() int           { return len(*h) }
func (h *lateHeap[T]) Less(i, j int) bool { return (*h)[i].Compare((*h)[j]) < 0 }
func (h *lateHeap[T]) Swap(i, j int)      { (*h)[i], (*h)[j] = (*h)[j], (*h)[i] }
func (h *lateHeap[T]) Push(any)           { panic("due: only heap.Fix is used") }
func (h *lateHeap[T]) Pop() any           { panic("due: only heap.Fix is used") }
