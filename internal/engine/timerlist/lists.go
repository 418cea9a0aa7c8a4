package timerlist

import (
	"slices"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine/due"
	"github.com/ecstimer/ecstimer/internal/engine/fired"
	"github.com/ecstimer/ecstimer/internal/engine/frame"
	"github.com/ecstimer/ecstimer/internal/engine/rate"
	"github.com/ecstimer/ecstimer/internal/state/snapshot"
	"github.com/ecstimer/ecstimer/internal/storage/hierarchy"
	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// Lists holds the timer lists of one world.
type Lists struct {
	store   *store.Store
	tree    *hierarchy.Tree
	frame   *frame.Frame
	rates   *rate.Rates
	clocks  *rate.Clocks
	fired   *fired.Log
	history *snapshot.History

	component donburi.IComponentType `state:"kept"`
	column    store.Deferred[Data]
	byID      store.ByID[*List] // the latest list of an entity of each id; any earlier one has ended
	deadlines due.Pool[*Timer]
	// Ranks numbers the timers in the order of scheduling.
	Ranks    due.Counter
	finished []*Timer // they stay on their lists until the next frame
	firing   firing   `state:"cache"` // empty between frames

	toDescribe []*Timer `state:"cache"` // scratch space for Describe
}

// New returns the lists of the world of s, which are in the component type timers.
func New(s *store.Store, tree *hierarchy.Tree, f *frame.Frame, rates *rate.Rates, clocks *rate.Clocks, log *fired.Log, history *snapshot.History, timers donburi.IComponentType) *Lists {
	ls := &Lists{store: s, tree: tree, frame: f, rates: rates, clocks: clocks, fired: log, history: history, component: timers}
	ls.column.Init(s, store.Rules[Data]{Type: timers, First: true, Merge: ls.merge, Empty: (*Data).empty})
	return ls
}

// Ensure returns the list of the valid entry e, for changing. It gives e one if need be.
func (ls *Lists) Ensure(e *donburi.Entry) *List {
	d, entity := ls.Claim(e, ls.column.Ensure(e, Data{})), e.Entity()
	latest := ls.byID.Ref(entity)
	if l := *latest; l != nil && l == d.list && l.entity == entity && l.entry != nil {
		return l
	}
	if *latest != nil {
		(*latest).end() // the game has removed or overwritten it
	}
	d.list = &List{lists: ls, entry: ls.store.World.Entry(entity), entity: entity}
	d.list.reader.MoveTo(ls.clocks.Of(entity))
	*latest = d.list
	return d.list
}

// Of returns the list of the valid entry e, or nil. It changes nothing, so that a getter has no effect on a result.
func (ls *Lists) Of(e *donburi.Entry) *List {
	if l := ls.byID.Get(e.Entity()); l != nil && l.entity == e.Entity() && l.Alive() {
		return l
	}
	return nil
}

// Find returns e's timer of key that is running or has just finished, or nil.
func (ls *Lists) Find(e *donburi.Entry, key string) *Timer {
	if t := ls.Of(e).Find(key); t.Active() || t.Done() {
		return t
	}
	return nil
}

// FindJob returns e's active timer for job, or nil.
func (ls *Lists) FindJob(e *donburi.Entry, job Job) *Timer {
	if t := ls.Of(e).FindJob(job); t.Active() {
		return t
	}
	return nil
}

// Timers returns e's active timers and those that have just finished,
// in the order of scheduling. It appends them to found.
func (ls *Lists) Timers(found []*Timer, e *donburi.Entry) []*Timer {
	for t := range ls.Of(e).Timers() {
		if t.Active() || t.Done() {
			found = append(found, t)
		}
	}
	return found
}

// Cancel cancels e's timer of key, or forgets it if it has just finished.
func (ls *Lists) Cancel(e *donburi.Entry, key string) { ls.Of(e).freeKey(key) }

// DiscardIf discards each of e's timers of which match is true.
func (ls *Lists) DiscardIf(e *donburi.Entry, match func(*Timer) bool) {
	for t := range ls.Of(e).Timers() {
		if match(t) {
			t.Discard()
		}
	}
}

// Ordinary reports whether t is not a built-in timer.
func Ordinary(t *Timer) bool { return !t.has(builtin) }

// Owners returns each entity that has timers.
func (ls *Lists) Owners() (entities []donburi.Entity) {
	for l := range ls.each {
		if l.first != nil && l.Alive() {
			entities = append(entities, l.entity)
		}
	}
	return entities
}

// each yields the lists that may not have ended.
func (ls *Lists) each(yield func(*List) bool) {
	for _, l := range ls.byID {
		if l != nil && !yield(l) {
			return
		}
	}
}

// appendAll adds to timers those of every list that is still its entity's.
func (ls *Lists) appendAll(timers []*Timer) []*Timer {
	for l := range ls.each {
		if l.first != nil && l.Alive() {
			timers = slices.AppendSeq(timers, l.Timers())
		}
	}
	return timers
}

// HighestRank returns the highest rank of a listed timer.
func (ls *Lists) HighestRank() (highest int64) {
	for _, t := range ls.appendAll(nil) {
		highest = max(highest, t.rank)
	}
	return highest
}

// Move is called when entity has gone to the clock c.
func (ls *Lists) Move(entity donburi.Entity, c *rate.Clock) {
	if l := ls.byID.Get(entity); l != nil && l.entity == entity {
		l.moveTo(c)
	}
}

// DropRemoved ends the timers of a removed entity that had entity's id.
func (ls *Lists) DropRemoved(entity donburi.Entity) {
	if l := ls.byID.Get(entity); l != nil && !ls.store.World.Valid(l.entity) {
		l.end()
		*ls.byID.Ref(entity) = nil
	}
}

// BeginFrame forgets the timers that finished in the frame before. Call it after the hooks, which may
// still find them.
func (ls *Lists) BeginFrame() {
	for _, t := range ls.finished {
		if t.Done() {
			t.Discard()
		}
	}
	clear(ls.finished)
	ls.finished = ls.finished[:0]
}
