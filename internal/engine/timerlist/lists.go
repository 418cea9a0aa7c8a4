package timerlist

import (
	"slices"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine/due"
	"github.com/ecstimer/ecstimer/internal/engine/frame"
	"github.com/ecstimer/ecstimer/internal/engine/rate"
	"github.com/ecstimer/ecstimer/internal/state/snapshot"
	"github.com/ecstimer/ecstimer/internal/storage/hierarchy"
	"github.com/ecstimer/ecstimer/internal/storage/store"
	"github.com/ecstimer/ecstimer/internal/timing/timer"
)

// Lists holds the timer lists of one world.
type Lists struct {
	store   *store.Store
	tree    *hierarchy.Tree
	frame   *frame.Frame
	rates   *rate.Rates
	clocks  *rate.Clocks
	history *snapshot.History

	column    store.Deferred[Data]
	byID      store.ByID[*List] // the list that was last bound to an entity of each id
	deadlines due.Pool[*Timer]
	// Ranks numbers the timers in the order of scheduling.
	Ranks    due.Counter
	recent   []recentRank // by rank
	finished []*Timer     // keyed timers that can be found until the next frame
	firing   firing       `state:"cache"` // empty between frames

	toDescribe []*Timer `state:"cache"` // scratch space for Describe
	seenRows   []int    // the length of each table of the column, at the latest DropCopies
	seenSerial int64    `state:"cache"` // see BindNew
}

// New returns the lists of the world of s, which are in the component type timers.
func New(s *store.Store, tree *hierarchy.Tree, f *frame.Frame, rates *rate.Rates, clocks *rate.Clocks, history *snapshot.History, timers donburi.IComponentType) *Lists {
	ls := &Lists{store: s, tree: tree, frame: f, rates: rates, clocks: clocks, history: history}

	ls.column.Init(s, store.Rules[Data]{Type: timers, First: true, Merge: ls.merge, Empty: (*Data).empty})
	return ls
}

// Ensure returns the list of the valid entry e, for changing. It gives e one if need be.
func (ls *Lists) Ensure(e *donburi.Entry) *List {
	d := ls.column.Ensure(e, Data{})
	if !ls.tryBind(d, e.Entity()) {
		d = ls.detachCopy(e, d)
		d.list = new(List)
		ls.bind(d.list, e.Entity())
	}
	return d.list
}

// peek returns e's list in the world and its pending one. Either may be nil.
// It changes nothing, so that a getter has no effect on a result.
func (ls *Lists) peek(e *donburi.Entry) (lists [2]*List) {
	for i, d := range [2]*Data{ls.column.At(e), ls.column.PendingFor(e)} {
		if d != nil && d.list != nil && (d.list.lists == nil || d.list.belongsTo(ls, ls.store.EntityOf(e))) {
			lists[i] = d.list
		}
	}
	return lists
}

func (l *List) belongsTo(ls *Lists, entity donburi.Entity) bool {
	return l.lists == ls && l.entity == entity && l.entry != nil
}

// Find returns e's timer of key that is running or has just finished, or nil.
func (ls *Lists) Find(e *donburi.Entry, key string) *Timer {
	lists := ls.peek(e)
	t, pending := lists[0].Find(key), lists[1].Find(key)
	if t == nil || pending != nil && byScheduling(t, pending) < 0 {
		t = pending
	}
	if t != nil && t.state.Status == timer.Running && !t.hasItsReason() {
		return nil
	}
	return t
}

// FindJob returns e's active timer for job, or nil.
func (ls *Lists) FindJob(e *donburi.Entry, job Job) *Timer {
	for _, l := range ls.peek(e) {
		if t := l.FindJob(job); t.Active() {
			return t
		}
	}
	return nil
}

// Timers returns e's active timers and the keyed ones that have just finished,
// in the order of scheduling. It appends them to found.
func (ls *Lists) Timers(found []*Timer, e *donburi.Entry) []*Timer {
	lists, first := ls.peek(e), len(found)
	for _, l := range lists {
		for t := range l.Timers() {
			if t.Active() || t.Done() && !l.losesKey(t) {
				found = append(found, t)
			}
		}
	}
	if lists[0] != nil && lists[1] != nil {
		slices.SortFunc(found[first:], byScheduling)
	}
	return found
}

// Cancel discards e's timer of key, if it has one.
func (ls *Lists) Cancel(e *donburi.Entry, key string) {
	for _, l := range ls.peek(e) {
		l.Find(key).Discard()
	}
}

// CancelIf discards each of e's timers of which match is true.
func (ls *Lists) CancelIf(e *donburi.Entry, match func(*Timer) bool) {
	for _, l := range ls.peek(e) {
		for t := range l.Timers() {
			if match(t) {
				t.Discard()
			}
		}
	}
}

// Ordinary reports whether t is not a built-in timer.
func Ordinary(t *Timer) bool { return !t.has(builtin) }

// Owners returns each entity that may have timers. One may appear twice.
func (ls *Lists) Owners() (entities []donburi.Entity) {
	ls.column.Each(func(entity donburi.Entity, d *Data) {
		if !d.empty() {
			entities = append(entities, entity)
		}
	})
	return entities
}

// other returns the second list of l's entity, or nil: see [Lists.bind].
func (l *List) other() *List {
	if l.extra == nil {
		return nil
	}
	return l.extra.other
}

func (ls *Lists) eachBound(visit func(*List)) {
	for _, latest := range ls.byID {
		for l := latest; l != nil; l = l.other() {
			visit(l)
		}
	}
}

// appendAll adds to timers those of every list that is still its entity's.
func (ls *Lists) appendAll(timers []*Timer) []*Timer {
	ls.eachBound(func(l *List) {
		if l.first != nil && l.Alive() {
			timers = slices.AppendSeq(timers, l.Timers())
		}
	})
	return timers
}

// Move follows entity to the clock c.
func (ls *Lists) Move(entity donburi.Entity, c *rate.Clock) {
	for l := ls.byID.Get(entity); l != nil && l.entity == entity; l = l.other() {
		l.moveTo(c)
	}
}

// DropRemoved ends the timers of a removed entity that had entity's id.
func (ls *Lists) DropRemoved(entity donburi.Entity) {
	if l := ls.byID.Get(entity); l != nil && !ls.store.World.Valid(l.entity) {
		for ; l != nil; l = l.other() {
			l.end()
		}
		*ls.byID.Ref(entity) = nil
	}
}

// BeginFrame forgets the keyed timers that finished in the latest frame.
func (ls *Lists) BeginFrame() {
	for _, t := range ls.finished {
		if t.Done() {
			t.Discard()
		}
	}
	clear(ls.finished)
	ls.finished = ls.finished[:0]
}
