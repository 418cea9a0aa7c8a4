package actions

import (
	"slices"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine/due"
	"github.com/ecstimer/ecstimer/internal/engine/frame"
	"github.com/ecstimer/ecstimer/internal/engine/rate"
	"github.com/ecstimer/ecstimer/internal/state/snapshot"
	"github.com/ecstimer/ecstimer/internal/storage/store"
	"github.com/ecstimer/ecstimer/internal/timing/clock"
)

// Runner holds the actions of one world.
type Runner struct {
	store   *store.Store
	frame   *frame.Frame
	rates   *rate.Rates
	clocks  *rate.Clocks
	history *snapshot.History

	// Each of these lists may hold runs that have ended.
	all   []*Run // by rank, unless counts.unsorted
	awake []*Run // by rank
	woken []*Run // new or just changed, and yet to join awake

	sleeping due.Pool[*Run]
	byID     store.ByID[*Run] // the latest run of the entity of each id
	keyed    map[runKey]*Run
	counts   counts
	// Ranks numbers the registered runs in the order of starting.
	Ranks    due.Counter
	endings  []ending         // calls of OnEnd that are yet to be made
	registry map[string]*Step `state:"kept"`

	busy       bool
	toCompact  bool       `state:"cache"` // awake or woken may hold a run that has ended or gone to sleep
	changed    bool       `state:"cache"` // a callback has changed a run that may be asleep
	playing    playing    `state:"cache"`
	script     *Coroutine // the one that is running now
	toUnwind   []*Coroutine
	streaks    streaks
	toDescribe []*Run `state:"cache"` // scratch space for Describe
	fetched    int64  `state:"cache"` // keeps the compiler from dropping the reads of prefetch
}

type counts struct {
	serial   int64 // the latest given to a run that is not registered
	unsorted bool
	active   int
	asleep   int
}

type runKey struct {
	entity donburi.Entity
	key    string
}

// ending is a call of an OnEnd function that is yet to be made.
type ending struct {
	entity donburi.Entity
	call   func(done bool)
	done   bool
	saved  bool        // the run was of a registered action
	moment rate.Moment // of the run's end
	frame  uint64      // the number of the frame that the moment is in
}

// newEnding returns a call for r, which has ended.
func (r *Run) newEnding(call func(done bool)) ending {
	return ending{r.entity, call, r.Done(), r.rank.serial == 0, r.runner.clocks.Moment, r.runner.frame.Number}
}

// callGame wraps each call that an action makes into the game. Whatever f starts counts from the moment.
func (rn *Runner) callGame(moment rate.Moment, f func()) {
	m := &rn.clocks.Moment // field by field, as copying the struct stalls the processor
	m.Entity, m.ParentTime = moment.Entity, moment.ParentTime
	m.Scale, m.Ahead = moment.Scale, moment.Ahead
	f()
}

// NewRunner returns the runner of the world of s.
func NewRunner(s *store.Store, f *frame.Frame, rates *rate.Rates, clocks *rate.Clocks, history *snapshot.History) *Runner {
	return &Runner{store: s, frame: f, rates: rates, clocks: clocks, history: history, keyed: map[runKey]*Run{}, registry: map[string]*Step{}}
}

// Start starts s on the valid entry e, in place of e's run of that key.
func (rn *Runner) Start(e *donburi.Entry, key string, s *Step) *Run {
	r := rn.newRun(key, s)
	r.setEntity(e)
	r.begin(&r.root, clock.Time{})
	if s.Name != "" {
		r.rank.saved = rn.Ranks.Take(1, rn.HighestRank)
	} else {
		rn.counts.serial++
		r.rank = rank{rn.Ranks.Take(0, rn.HighestRank), rn.counts.serial}
	}
	rn.add(r)
	rn.Unwind()
	return r
}

func (rn *Runner) newRun(key string, s *Step) *Run {
	r := &Run{runner: rn, key: key, status: active, speed: 1, length: s.length}
	r.root.build(s, nil)
	return r
}

func (r *Run) setEntity(e *donburi.Entry) {
	r.entity = e.Entity()
	r.entry = r.runner.store.World.Entry(r.entity)
}

func (rn *Runner) add(r *Run) {
	rn.DropRemoved(r.entity)
	if r.key != "" {
		if rival := rn.keyed[runKey{r.entity, r.key}]; rival != nil {
			rival.loseKey()
		}
		rn.keyed[runKey{r.entity, r.key}] = r
	}
	latest := rn.byID.Ref(r.entity)
	r.next, *latest = *latest, r
	if r.next != nil {
		r.next.prev = r
	}
	if !rn.busy {
		rn.sweep()
	}
	if n := len(rn.all); n > 0 && byRank(r, rn.all[n-1]) < 0 {
		rn.counts.unsorted = true
	}
	rn.all = append(rn.all, r)
	rn.counts.active++
	rn.wakeUp(r)
}

func (rn *Runner) unlink(r *Run) {
	rn.dequeue(r)
	r.awake, r.listed = false, false
	rn.toCompact = true
	if r.key != "" {
		delete(rn.keyed, runKey{r.entity, r.key})
	}
	if r.next != nil {
		r.next.prev = r.prev
	}
	if r.prev != nil {
		r.prev.next = r.next
	} else {
		*rn.byID.Ref(r.entity) = r.next
	}
	r.prev, r.next = nil, nil
	rn.counts.active--
}

// sweep drops the ended runs from the lists, once they are the greater part.
func (rn *Runner) sweep() {
	if len(rn.all) > 2*rn.counts.active {
		ended := func(r *Run) bool { return r.status != active }
		rn.all, rn.woken = slices.DeleteFunc(rn.all, ended), slices.DeleteFunc(rn.woken, ended)
	}
}

// Find returns entity's active run of key, or nil.
func (rn *Runner) Find(entity donburi.Entity, key string) *Run { return rn.keyed[runKey{entity, key}] }

// eachActive yields the runs that have not ended, in no set order. Their entities may have been removed.
func (rn *Runner) eachActive(yield func(*Run) bool) {
	for _, r := range rn.all {
		if r.status == active && !yield(r) {
			return
		}
	}
}

// Owners returns the entity of each active run.
func (rn *Runner) Owners() (entities []donburi.Entity) {
	for _, r := range rn.all {
		if r.Active() {
			entities = append(entities, r.entity)
		}
	}
	return entities
}

// RunsOf returns the runs of the live entity, in the order of starting.
func (rn *Runner) RunsOf(entity donburi.Entity) (runs []*Run) {
	for r := rn.byID.Get(entity); r != nil && r.entity == entity; r = r.next {
		runs = append(runs, r)
	}
	slices.SortFunc(runs, byRank)
	return runs
}

// DropRemoved ends the runs of a removed entity that had entity's id. Their scripts
// unwind at the next NotifyEnded.
func (rn *Runner) DropRemoved(entity donburi.Entity) {
	if r := rn.byID.Get(entity); r != nil && !r.Active() {
		for _, r := range rn.RunsOf(r.entity) {
			r.end(cancelled)
		}
	}
}

// Cancel ends the runs of entity.
func (rn *Runner) Cancel(entity donburi.Entity) { rn.cancel(rn.RunsOf(entity)) }

// CancelAll ends every run.
func (rn *Runner) CancelAll() { rn.cancel(rn.all) }

func (rn *Runner) cancel(runs []*Run) {
	for _, r := range runs {
		r.end(cancelled)
	}
	rn.Unwind()
}

// Clear is Cancel, but calls no OnEnd of entity's, and also ends the runs that the
// deferred calls of its scripts start.
func (rn *Runner) Clear(entity donburi.Entity) {
	for more := true; more; more = len(rn.RunsOf(entity)) > 0 {
		for _, r := range rn.RunsOf(entity) {
			r.onEnd = nil
		}
		rn.Cancel(entity)
	}
	for i := range rn.endings {
		if rn.endings[i].entity == entity {
			rn.endings[i].call = nil
		}
	}
}

// DropEndings is called after the load of a game. It drops the OnEnd calls that belong to the old one: those
// of removed entities, and of the registered actions of the entities that have been loaded.
func (rn *Runner) DropEndings(isLoaded func(donburi.Entity) bool) {
	rn.endings = slices.DeleteFunc(rn.endings, func(e ending) bool {
		return !rn.store.World.Valid(e.entity) || e.saved && isLoaded(e.entity)
	})
}

// ClearAll is Clear for every entity, alive or not.
func (rn *Runner) ClearAll() {
	for more := true; more; more = rn.counts.active > 0 {
		rn.CancelAll()
	}
	rn.endings = nil
}

// NotifyEnded unwinds the scripts of the runs that have ended, and calls their OnEnd.
// A run that ends in one of those calls waits for the next NotifyEnded.
func (rn *Runner) NotifyEnded() {
	rn.Unwind()
	if len(rn.endings) == 0 {
		return
	}
	defer func() { rn.clocks.Moment = rate.Moment{} }()
	for n := len(rn.endings); n > 0 && len(rn.endings) > 0; n-- {
		e := rn.endings[0]
		rn.endings[0] = ending{}
		rn.endings = rn.endings[1:]
		if e.frame != rn.frame.Number || rn.frame.Advanced {
			e.moment = rate.Moment{}
		}
		if e.call != nil {
			rn.callGame(e.moment, func() { e.call(e.done) })
		}
	}
}
