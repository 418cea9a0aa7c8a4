package core

import (
	"cmp"
	"time"
)

// turn is a timer's place in a frame.
type turn struct {
	ago   time.Duration // how long before the frame's end it fell due, unscaled
	seq   int64
	timer *Timer
	scale float64
	calls int // that the timer has had in this frame
}

func (a turn) compare(b turn) int {
	switch {
	case a.ago != b.ago:
		return cmp.Compare(b.ago, a.ago)
	case a.seq != b.seq:
		return cmp.Compare(a.seq, b.seq)
	}
	return cmp.Compare(a.timer.set.entity, b.timer.set.entity) // one save, loaded on both
}

// queue gives out a frame's turns in order. Nearly all are known as the frame
// begins, and are sorted once. Only those that come up later need a heap.
type queue struct {
	sorted  []turn
	taken   int
	late    turnHeap
	sorter  sorter
	open    bool
	current turn   // the latest given out
	calling *Timer // whose callback is running
}

func (q *queue) add(t turn) {
	t.timer.flags |= queued
	if q.open {
		q.late.push(t)
	} else {
		q.sorted = append(q.sorted, t)
	}
}

func (q *queue) start() {
	q.sorter.sort(q.sorted)
	q.open = true
}

// next moves to the next turn, and reports whether there is one.
func (q *queue) next() bool {
	switch more := q.taken < len(q.sorted); {
	case len(q.late) > 0 && (!more || q.late[0].compare(q.sorted[q.taken]) < 0):
		q.current = q.late.pop()
	case more:
		q.current = q.sorted[q.taken]
		q.taken++
	default:
		return false
	}
	return true
}

// abandon empties the queue. The turns that a panic left are owed in the next frame.
func (q *queue) abandon() {
	if q.calling != nil {
		q.calling.release()
	}
	for q.next() {
		q.current.timer.release()
	}
	clear(q.sorted)
	*q = queue{sorted: q.sorted[:0], late: q.late, sorter: q.sorter}
}
