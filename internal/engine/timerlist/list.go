// Package timerlist gives timers to entities: the handles, their keys, and their
// places in the clocks' queues.
//
// A [Timer] is on the [List] of one entity. [Lists] holds the lists of a world,
// and finds out which of them the game has removed, overwritten or copied.
package timerlist

import (
	"iter"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine/rate"
	"github.com/ecstimer/ecstimer/internal/timing/timer"
)

// shortList is the most timers that a list searches with no index.
const shortList = 8

// List is the timers of one entity.
type List struct {
	lists  *Lists
	entry  *donburi.Entry // nil once the list has ended
	entity donburi.Entity
	reader rate.Reader
	first  *Timer // in the order of scheduling; first.prev is the last
	extra  *extra // nil for most lists, which keeps them small
}

type extra struct {
	index      map[name]*Timer `state:"cache"` // of a long list
	parentTime rate.Reader     // has no clock until a timer needs it
}

// name is a timer's key or its job. A list has at most one timer of each name.
type name struct {
	key string
	job Job
}

func (l *List) ensureExtra() *extra {
	if l.extra == nil {
		l.extra = new(extra)
	}
	return l.extra
}

// connectParentTime makes sure that t has a clock to read, if t runs on parent time. A list has no such
// clock until its first timer needs one, because most lists never do.
func (t *Timer) connectParentTime() {
	if l := t.list; t.OnParentTime() && l.ensureExtra().parentTime.Clock == nil {
		l.extra.parentTime.MoveTo(l.lists.clocks.ParentTime(l.entry))
	}
}

// Add starts a timer, in place of any that has its key or its job.
func (l *List) Add(spec timer.Spec, key string, effect Effect) *Timer {
	t := l.newTimer(timer.New(spec), key, effect)
	t.begin()
	return t
}

func (l *List) newTimer(state timer.State, key string, effect Effect) *Timer {
	t := &Timer{state: state, list: l, effect: effect, key: key}
	if b, ok := effect.(Builtin); ok {
		t.state.Flags |= builtin
		if _, timed := b.Job().Kind.Timed(); timed {
			t.state.Flags |= timedReason | timer.ParentTime
		}
	}
	t.connectParentTime()
	return t
}

// Find returns the timer of key that is running or has just finished, or nil.
// It is safe on nil.
func (l *List) Find(key string) *Timer {
	if l == nil || key == "" {
		return nil
	}
	return l.find(name{key: key})
}

// FindJob returns the timer of job that has not ended, or nil. It is safe on nil.
func (l *List) FindJob(job Job) *Timer {
	if l == nil || l.first == nil {
		return nil
	}
	return l.find(name{job: job})
}

func (l *List) find(n name) *Timer {
	if l.extra == nil || l.extra.index == nil {
		t := l.first
		for searched := 0; t != nil && searched < shortList; t, searched = t.next, searched+1 {
			if n.key != "" && t.key == n.key || n.key == "" && t.state.Status == timer.Running && t.Job() == n.job {
				return t
			}
		}
		if t == nil {
			return nil
		}
		l.ensureExtra().index = map[name]*Timer{}
		for t := range l.Timers() {
			l.addToIndex(t)
		}
	}
	if t := l.extra.index[n]; t != nil && (n.key != "" || t.state.Status == timer.Running) {
		return t
	}
	return nil
}

func (l *List) addToIndex(t *Timer) {
	if l.extra == nil || l.extra.index == nil {
		return
	}
	if t.key != "" {
		l.extra.index[name{key: t.key}] = t
	}
	if t.has(builtin) && t.state.Status == timer.Running {
		l.extra.index[name{job: t.Job()}] = t
	}
}

func (l *List) unindex(t *Timer) {
	if l.extra == nil || l.extra.index == nil {
		return
	}
	if t.key != "" {
		delete(l.extra.index, name{key: t.key})
	}
	if t.has(builtin) && l.extra.index[name{job: t.Job()}] == t {
		delete(l.extra.index, name{job: t.Job()})
	}
}

// freeKey cancels the timer of key, or forgets it if it has just finished. It is safe on nil.
func (l *List) freeKey(key string) {
	t := l.Find(key)
	t.Cancel()
	t.Discard()
}

// Timers yields the running timers and those that have just finished, in
// the order of scheduling. The loop may discard the one that it is given, and
// change no other. It is safe on nil.
func (l *List) Timers() iter.Seq[*Timer] {
	return func(yield func(*Timer) bool) {
		if l == nil {
			return
		}
		for t := l.first; t != nil; {
			next := t.next
			if !yield(t) {
				return
			}
			t = next
		}
	}
}

// insert appends t, in place of any timer of its job or its key.
func (l *List) insert(t *Timer) {
	if t.has(builtin) && t.state.Status == timer.Running {
		l.FindJob(t.Job()).Discard() // t renews it, so what it gave the entity stays
	}
	l.freeKey(t.key)
	if l.first == nil {
		l.first, t.prev = t, t
	} else {
		last := l.first.prev
		last.next = t
		t.prev = last
		l.first.prev = t
	}
	l.addToIndex(t)
	t.enqueue()
}

func (l *List) unlink(t *Timer) {
	if t.prev == nil {
		return
	}
	l.unindex(t)
	if t.next != nil {
		t.next.prev = t.prev
	} else {
		l.first.prev = t.prev
	}
	if t == l.first {
		l.first = t.next
	} else {
		t.prev.next = t.next
	}
	t.prev, t.next = nil, nil
	t.endedIn = l.lists.history.Era()
	if l.first == nil && l.extra != nil {
		l.extra.index = nil
	}
}

// Alive reports whether l is still its entity's.
func (l *List) Alive() bool {
	if !l.entityAlive() {
		return false
	}
	return l.lists.column.At(l.entry).holds(l) || l.lists.column.PendingFor(l.entry).holds(l)
}

func (l *List) entityAlive() bool {
	return l.entry != nil && l.lists.store.StillAlive(l.entry, l.entity)
}

// end cancels the timers of l, for good.
func (l *List) end() {
	for t := range l.Timers() {
		t.Discard()
	}
	l.reader.MoveTo(nil)
	l.entry = nil
	if l.extra != nil {
		l.extra.parentTime.MoveTo(nil)
	}
}

// moveTo moves the timers of l to c, the new clock of their entity. Each keeps its time left.
func (l *List) moveTo(c *rate.Clock) {
	if l.entry == nil {
		return
	}
	for t := l.first; t != nil; t = t.next {
		t.dequeue()
	}
	l.reader.MoveTo(c)
	if l.extra != nil && l.extra.parentTime.Clock != nil {
		l.extra.parentTime.MoveTo(l.lists.clocks.ParentTime(l.entry))
	}
	for t := range l.Timers() {
		if t.hasItsReason() {
			t.enqueue()
		} else {
			t.Cancel()
		}
	}
}
