package timerlist

import (
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine/due"
	"github.com/ecstimer/ecstimer/internal/engine/rate"
	"github.com/ecstimer/ecstimer/internal/storage/store"
	"github.com/ecstimer/ecstimer/internal/timing/clock"
	"github.com/ecstimer/ecstimer/internal/timing/timer"
)

// maxCalls is the most calls that one timer gets in a frame.
const maxCalls = 1000

// firing is the timers that are due in the running frame.
//
// An entry counts only while its timer has the flag inFiringOrder and the same rank as the entry.
type firing struct {
	order   due.Order[*Timer]
	current due.Entry[*Timer] // the latest that NextDue gave out

	withdrawn bool // the current timer has lost its entry
	cleared   bool // the entity of the current timer has been cleared during its call
	popped    []*Timer
	fetched   int64 // keeps the compiler from dropping the reads of prefetch
}

// queue returns the queue that t belongs in, or nil if its clock stands still for now.
func (t *Timer) queue() *due.Queue {
	switch c := t.reader().Clock; {
	case c == nil:
		return nil
	case t.state.Policy != timer.CatchUp:
		return &c.SkippingTimers
	default:
		return &c.Timers
	}
}

// enqueue gives t's deadline to its clock, unless t is in the firing order.
func (t *Timer) enqueue() {
	if t.ticket != 0 || t.has(inFiringOrder) || !t.state.Ticking() || t.state.Wait == clock.Never && !t.state.UnderWay() {
		return
	}
	if q, r := t.queue(), t.reader(); q != nil {
		t.ticket = t.list.lists.deadlines.Add(q, t, t.state.Deadline().Sub(r.Offset).Floor(), r.Clock.Now.Floor())
	}
}

func (t *Timer) dequeue() {
	if t.ticket != 0 {
		t.list.lists.deadlines.Remove(t.queue(), t.ticket)
		t.ticket = 0
	}
}

// withdraw takes t out of its clock's queue, and out of the firing order.
func (t *Timer) withdraw() {
	t.dequeue()
	if t.has(inFiringOrder) {
		t.state.Flags &^= inFiringOrder
		if f := &t.list.lists.firing; f.current.Item == t {
			f.withdrawn = true
		}
	}
}

// CollectDue puts the timers that are due into firing order. Call it after the clocks have advanced.
func (ls *Lists) CollectDue() {
	for _, c := range ls.clocks.All {
		if now := c.Now.Floor(); !c.Rate.Paused && (c.Timers.MayBeDue(now) || c.SkippingTimers.MayBeDue(now)) {
			ls.collect(c, now)
		}
	}
	ls.firing.order.Start()
}

func (ls *Lists) collect(c *rate.Clock, now time.Duration) {
	f := &ls.firing
	f.popped = ls.deadlines.PopDue(&c.Timers, now, f.popped[:0])
	f.popped = ls.deadlines.PopDue(&c.SkippingTimers, now, f.popped)
	for i, t := range f.popped {
		if i%prefetchBatch == 0 {
			ls.prefetchTimers(f.popped[i:min(i+prefetchBatch, len(f.popped))])
		}
		t.ticket = 0
		if t.Due() {
			ls.addToOrder(t, 0)
		} else {
			t.enqueue() // it is a fraction of a nanosecond short
		}
	}
	clear(f.popped)
}

func (ls *Lists) addToOrder(t *Timer, calls int32) {
	t.state.Flags |= inFiringOrder
	ls.firing.order.Add(ls.entryOf(t, calls))
}

func (ls *Lists) entryOf(t *Timer, calls int32) due.Entry[*Timer] {
	e := due.Entry[*Timer]{Rank: t.rank, Item: t, Tag: due.Tag{Owner: uint32(t.list.entity.Id()), Calls: calls}}
	if t.state.Kind == timer.Cocos {
		return e // at the frame's end, and so in the order of scheduling
	}
	r := t.reader()
	if late, scale := t.state.Overrun(r.Now()), r.Clock.Rate.Scale; scale == 0 || late.Before(clock.Time{}) {
		e.Ago = ls.frame.Dt.Unscale(1) // at its start, as is a During that is under way
	} else {
		e.Ago = late.Unscale(scale)
	}
	return e
}

// joinRunningFrame is called when a callback has started or changed t. cocos2d-x visits its timers in
// order, so it would still reach t in this frame if t comes after the current timer. In that case a
// cocos timer is added to the firing order. Other kinds of timer wait for the next frame.
func (t *Timer) joinRunningFrame() {
	ls := t.list.lists
	if t.state.Kind == timer.Cocos && ls.firing.order.Started() && !t.has(inFiringOrder) && ls.firing.current.Compare(ls.entryOf(t, 0)) < 0 {
		t.dequeue()
		ls.addToOrder(t, 0)
	}
}

// NextDue returns the next timer in firing order, or nil. It passes over those
// that earlier callbacks have cancelled, restarted or given another end.
func (ls *Lists) NextDue() *Timer {
	f := &ls.firing
	for {
		if batch := f.order.Batch(prefetchBatch); len(batch) > 1 {
			ls.prefetchEntities(batch)
		}
		if !f.order.Next(&f.current) {
			f.current.Item = nil
			return nil
		}
		switch t := f.current.Item; {
		case !t.has(inFiringOrder):
		case t.rank != f.current.Rank: // it has been restarted since
			ls.addToOrder(t, f.current.Calls)
		default:
			f.withdrawn = false
			return t
		}
	}
}

// CurrentRank returns the rank of the timer that NextDue gave out last.
func (ls *Lists) CurrentRank() int64 { return ls.firing.current.Rank }

func (ls *Lists) isCurrent(t *Timer) bool {
	return ls.firing.current.Item == t && !ls.firing.withdrawn
}

func (t *Timer) isGone() bool { return !t.list.Alive() || !t.hasItsReason() }

// EndIfGone reports whether the game has removed the entity of the running timer
// t, or a component that t needs. If so, it ends all the timers that needed that.
func (t *Timer) EndIfGone() bool {
	switch {
	case !t.list.Alive():
		t.list.end()
	case !t.hasItsReason():
		t.Cancel()
	default:
		return false
	}
	return true
}

// Due reports whether t is running and has reached its deadline, paused or not.
func (t *Timer) Due() bool { return t.state.Due(t.now()) }

// EntityPaused reports whether a pause of an entity stops t, as the world stands now.
func (t *Timer) EntityPaused() bool {
	return t.list.lists.rates.ForCallOn(t.list.entry, t.OnParentTime()).Paused
}

// Fire applies the rule of the current timer t, and then makes its call. It reports
// whether the rule lets t fire again in this frame.
func (ls *Lists) Fire(t *Timer) (again bool) {
	r, last := t.reader(), ls.firing.current.Calls == maxCalls-1
	call, made := t.state.Fire(timer.Frame{Now: r.Now(), Gain: r.Clock.Gain.Floor(), Last: last})
	if !made {
		return t.state.UnderWay()
	}
	ls.firing.cleared = false
	t.firedIn = ls.frameMark()
	entry := store.Repair(t.list.entry, t.list.entity)
	if t.key != "" {
		ls.fired.Note(entry, t.key, t.list.reader.Clock.Rate.Paused)
	}
	if t.Done() {
		t.finish()
	}
	if t.effect != nil {
		if !t.has(builtin) || t.effect.(Builtin).CallsGame() {
			ls.tree.Prune()
		}
		t.effect.Fire(Call{entry, t, call.Delta, toInt(t.state.Count), toInt(call.Missed)})
	}
	return t.state.CatchesUp() && !last
}

// NoteClear is told of an entity that is being cleared.
func (ls *Lists) NoteClear(entity donburi.Entity) {
	if t := ls.firing.current.Item; t != nil && t.list.entity == entity {
		ls.firing.cleared = true
	}
}

// Cleared reports whether the entity has been cleared since the call began.
func (c Call) Cleared() bool { return c.Timer.list.lists.firing.cleared }

// finish is called after the last interval of t, which stays on its list until the next frame.
func (t *Timer) finish() {
	t.withdraw()
	t.endTimedReason()
	t.list.lists.finished = append(t.list.lists.finished, t)
}

// Repeat puts the current timer t, which is due again, back into firing order.
func (ls *Lists) Repeat(t *Timer) {
	if ls.isCurrent(t) {
		ls.addToOrder(t, ls.firing.current.Calls+1)
	}
}

// Release hands the current timer t back to its clock.
func (ls *Lists) Release(t *Timer) {
	if ls.isCurrent(t) {
		t.withdraw()
		t.enqueue()
	}
}

// EndFiring empties the firing order. The calls that a panic has left in it are
// owed in the next frame.
func (ls *Lists) EndFiring() {
	f := &ls.firing
	if !f.order.Started() {
		return
	}
	if t := f.current.Item; t != nil {
		ls.Release(t)
	}
	for t := ls.NextDue(); t != nil; t = ls.NextDue() {
		ls.Release(t)
	}
	ls.tree.Prune()
	f.order.Reset()
}
