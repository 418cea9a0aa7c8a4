// Package due keeps the deadlines of a clock in a [Queue], and hands out those
// of a frame in firing [Order]. [Merge] keeps other lists in running order.
package due

import (
	"time"

	"github.com/ecstimer/ecstimer/internal/state/snapshot"
	"github.com/ecstimer/ecstimer/internal/timing/clock"
)

const (
	bucketBits = 22      // a bucket of the wheel spans 4.2 ms
	wheelSize  = 1 << 11 // and the whole wheel 8.6 s
	// A queue gets its wheel when its heap has grown to this length.
	wheelFrom = 64
)

// Queue is the deadlines of one clock. The zero value is empty. Its items lie in
// a [Pool], through which it is used.
//
// Near deadlines are in a timing wheel, where adding and removing take constant
// time. Far ones, and all of a short queue, are in a heap.
type Queue struct {
	first   time.Duration // of the heap, if that is not empty
	count   int32
	inWheel int32
	overdue Ticket // a list of the deadlines that had passed when they were added
	cursor  int64  // the earliest bucket that may hold an item
	wheel   *[wheelSize]Ticket
	heap    []Ticket
}

// Ticket identifies an item in a [Pool]. It is never 0 or negative.
type Ticket int32

// Pool holds the items of any number of queues. It reuses their places, so a
// steady game allocates nothing. The zero value is ready.
type Pool[T any] struct {
	nodes []node[T] // nodes[0] is unused, so that 0 can mean none
	free  Ticket
}

// node is an item in a list or, if next is inHeap, at place prev of the heap.
type node[T any] struct {
	at         time.Duration // -1 in the overdue list
	item       T
	next, prev Ticket
}

const inHeap = -1

// Empty reports whether q has no items.
func (q *Queue) Empty() bool { return q.count == 0 }

// MayBeDue is false if [Pool.PopDue] would certainly find nothing.
func (q *Queue) MayBeDue(now time.Duration) bool {
	return q.count > 0 && (q.first <= now || q.inWheel > 0 || q.overdue != 0)
}

// NotBefore returns a time before which nothing is due in q, which is not empty.
func (q *Queue) NotBefore() time.Duration {
	if q.inWheel > 0 || q.overdue != 0 {
		return 0
	}
	return q.first
}

func bucketOf(at time.Duration) int64 { return int64(at) >> bucketBits }

// Add gives item the deadline at in q, whose clock reads now.
func (p *Pool[T]) Add(q *Queue, item T, at, now time.Duration) Ticket {
	t := p.free
	if t == 0 {
		t = p.grow()
	}
	n := &p.nodes[t]
	p.free = n.next
	n.at = at
	n.item = item
	q.count++
	if q.inWheel == 0 {
		q.cursor = bucketOf(now)
		if q.wheel == nil && len(q.heap) >= wheelFrom {
			q.wheel = new([wheelSize]Ticket)
		}
	}
	switch bucket := bucketOf(at); {
	case at <= now:
		n.at = -1
		p.link(&q.overdue, t)
	case q.wheel != nil && uint64(bucket-q.cursor) < wheelSize:
		q.inWheel++
		p.link(&q.wheel[bucket&(wheelSize-1)], t)
	default:
		p.push(q, t)
	}
	return t
}

func (p *Pool[T]) grow() Ticket {
	if len(p.nodes) == 0 {
		p.nodes = append(p.nodes, node[T]{})
	}
	p.nodes = append(p.nodes, node[T]{})
	return Ticket(len(p.nodes) - 1)
}

// Remove takes the item of t out of q.
func (p *Pool[T]) Remove(q *Queue, t Ticket) {
	switch n := &p.nodes[t]; {
	case n.next == inHeap:
		p.pull(q, int(n.prev))
	case n.at < 0:
		p.unlink(&q.overdue, t)
	default:
		q.inWheel--
		p.unlink(&q.wheel[bucketOf(n.at)&(wheelSize-1)], t)
	}
	p.release(q, t)
}

// PopDue removes the items whose deadlines are not after now, and appends them
// to items in no particular order.
func (p *Pool[T]) PopDue(q *Queue, now time.Duration, items []T) []T {
	for t := q.overdue; t != 0; {
		next := p.nodes[t].next
		items, t = append(items, p.release(q, t)), next
	}
	q.overdue = 0
	for len(q.heap) > 0 && q.first <= now {
		items = append(items, p.release(q, p.pull(q, 0)))
	}
	last := bucketOf(now)
	for q.inWheel > 0 && q.cursor < last {
		items = p.popBuckets(q, last, items)
	}
	if q.inWheel > 0 && q.cursor == last { // the rest of this bucket is still to come
		head := &q.wheel[last&(wheelSize-1)]
		for t := *head; t != 0; {
			next := p.nodes[t].next
			if p.nodes[t].at <= now {
				q.inWheel--
				p.unlink(head, t)
				items = append(items, p.release(q, t))
			}
			t = next
		}
	}
	return items
}

// popBuckets empties the next few buckets before the bucket end. It walks their
// lists side by side, so that the processor overlaps the cache misses.
func (p *Pool[T]) popBuckets(q *Queue, end int64, items []T) []T {
	var room [8]Ticket
	lists := room[:0]
	for stop := min(end, q.cursor+wheelSize); q.cursor < stop && len(lists) < len(room); q.cursor++ {
		if head := &q.wheel[q.cursor&(wheelSize-1)]; *head != 0 {
			lists, *head = append(lists, *head), 0
		}
	}
	for more := true; more; {
		more = false
		for i, t := range lists {
			if t != 0 {
				lists[i], more = p.nodes[t].next, true
				items = append(items, p.release(q, t))
				q.inWheel--
			}
		}
	}
	return items
}

// Soonest calls visit with each item that was overdue when it was added, with the
// earliest of the others, and with those that are less than margin later than that.
// visit must not change q.
func (p *Pool[T]) Soonest(q *Queue, margin time.Duration, visit func(T)) {
	for t := q.overdue; t != 0; t = p.nodes[t].next {
		visit(p.nodes[t].item)
	}
	// A bucket is not sorted, so the first that hold anything move to the heap.
	for bucket := q.cursor; q.inWheel > 0 && (len(q.heap) == 0 || bucket <= bucketOf(clock.Sum(q.first, margin))); bucket++ {
		for head := &q.wheel[bucket&(wheelSize-1)]; *head != 0; q.inWheel-- {
			t := *head
			p.unlink(head, t)
			p.push(q, t)
		}
	}
	if len(q.heap) > 0 {
		p.visitHeap(q, 0, clock.Sum(q.first, margin), visit)
	}
}

// visitHeap visits place i of the heap, and the places below it that are due before end.
func (p *Pool[T]) visitHeap(q *Queue, i int, end time.Duration, visit func(T)) {
	visit(p.nodes[q.heap[i]].item)
	for child := 2*i + 1; child < min(2*i+3, len(q.heap)); child++ {
		if p.nodes[q.heap[child]].at < end {
			p.visitHeap(q, child, end, visit)
		}
	}
}

func (p *Pool[T]) release(q *Queue, t Ticket) T {
	item := p.nodes[t].item
	p.nodes[t], p.free = node[T]{next: p.free}, t
	q.count--
	return item
}

func (p *Pool[T]) link(head *Ticket, t Ticket) {
	p.nodes[t].next, p.nodes[t].prev = *head, 0
	p.nodes[*head].prev, *head = t, t
}

func (p *Pool[T]) unlink(head *Ticket, t Ticket) {
	next, prev := p.nodes[t].next, p.nodes[t].prev
	p.nodes[next].prev = prev
	if prev == 0 {
		*head = next
	} else {
		p.nodes[prev].next = next
	}
}

// The heap is written out, because container/heap would allocate, and here it
// would take a fifth of a step of FastForward.
func (p *Pool[T]) push(q *Queue, t Ticket) {
	p.nodes[t].next = inHeap
	q.heap = append(q.heap, t)
	p.sift(q, len(q.heap)-1, t)
}

func (p *Pool[T]) pull(q *Queue, i int) Ticket {
	last := len(q.heap) - 1
	t, moved := q.heap[i], q.heap[last]
	q.heap = q.heap[:last]
	if i < last {
		p.sift(q, i, moved)
	}
	return t
}

// sift puts t into the gap at place i of the heap, and moves it up or down from there.
func (p *Pool[T]) sift(q *Queue, i int, t Ticket) {
	heap, nodes := q.heap, p.nodes
	at := nodes[t].at
	fillFrom := func(from int) {
		heap[i] = heap[from]
		nodes[heap[i]].prev, i = Ticket(i), from
	}
	for i > 0 && at < nodes[heap[(i-1)/2]].at {
		fillFrom((i - 1) / 2)
	}
	for child := 2*i + 1; child < len(heap); child = 2*i + 1 {
		if child+1 < len(heap) && nodes[heap[child+1]].at < nodes[heap[child]].at {
			child++
		}
		if at <= nodes[heap[child]].at {
			break
		}
		fillFrom(child)
	}
	heap[i], nodes[t].prev = t, Ticket(i)
	q.first = nodes[heap[0]].at
}

// Capture records p in log.
func (p *Pool[T]) Capture(log *snapshot.Log) {
	snapshot.Value(log, &p.free)
	snapshot.Slice(log, &p.nodes)
}

// Capture records what q points to. Its owner records the value of q itself.
func (q *Queue) Capture(log *snapshot.Log) {
	if len(q.heap) > 0 {
		snapshot.Slice(log, &q.heap)
	}
	if q.wheel != nil {
		snapshot.Value(log, q.wheel)
	}
}
