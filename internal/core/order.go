package core

import (
	"cmp"
	"slices"
	"sync/atomic"
)

// tickets numbers the timers that are added straight to a component that no
// World has seen. Such a timer cannot reach its world's counter, yet it must
// keep its place among that world's timers.
var tickets atomic.Int64

// order numbers a world's timers in the order of scheduling. It leaves a gap for
// the tickets that are drawn between two of its numbers.
type order struct {
	last   int64 // the latest number given
	ticket int64 // the latest ticket that has a gap
	gaps   []gap
}

// gap says that its tickets, which end at upTo, stand for the numbers ticket+shift.
type gap struct{ upTo, shift int64 }

func newOrder() order {
	t := tickets.Load()
	return order{ticket: t, gaps: []gap{{t, -t}}}
}

func (s *Set) nextSeq() int64 {
	if s.world == nil {
		return tickets.Add(1)
	}
	return s.world.order.next()
}

func (o *order) next() int64 {
	o.leaveGap()
	o.last++
	return o.last
}

func (o *order) leaveGap() {
	if t := tickets.Load(); t != o.ticket {
		o.gaps = append(o.gaps, gap{t, o.last - o.ticket})
		o.last, o.ticket = o.last+t-o.ticket, t
	}
}

// redeem returns the number that a ticket stands for.
func (o *order) redeem(ticket int64) int64 {
	o.leaveGap()
	i, _ := slices.BinarySearchFunc(o.gaps, ticket, func(g gap, t int64) int { return cmp.Compare(g.upTo, t) })
	return ticket + o.gaps[i].shift
}

// settle folds the gaps into one, once every set in the world is bound. A ticket
// from before then still comes before every later timer.
func (o *order) settle() {
	o.gaps = append(o.gaps[:0], gap{o.ticket, o.last - o.ticket})
}
