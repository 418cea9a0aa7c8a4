package timerlist

import (
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/timing/timer"
)

// Data is the data of the Timers component. It only points to the list, so that
// handles stay good when the game copies the value.
//
// A Data does not know its world. A list that is started through one is therefore
// unbound, until a world finds it in its column.
type Data struct{ list *List }

// unbound counts the unbound lists of all worlds. While it is 0, no world needs to
// search its column. It affects only speed.
var unbound atomic.Int64

// tailRows is how many rows at the end of each table a search tries first, since
// that is where new entities are.
const tailRows = 16

// Add starts a timer on d's list, or on a new one if d has none of its own.
func (d *Data) Add(spec timer.Spec, key string, effect Effect) *Timer {
	if d.List() == nil {
		d.list = &List{extra: &extra{original: d}}
		unbound.Add(1)
		d.list.extra.cleanup = runtime.AddCleanup(d.list, func(struct{}) { unbound.Add(-1) }, struct{}{})
	}
	l := d.list
	t := l.Add(spec, key, effect)
	if l.lists == nil && d != l.extra.original {
		if l.extra.viaCopies == nil {
			l.extra.viaCopies = map[*Timer]*Data{}
		}
		l.extra.viaCopies[t] = d
	}
	return t
}

// holds is safe on nil.
func (d *Data) holds(l *List) bool { return d != nil && d.list == l }

func (d *Data) empty() bool { return d.list == nil || d.list.first == nil }

// List returns d's list. It returns nil if there is none, if that has ended, or if
// d is the component of an entity other than the list's.
func (d *Data) List() *List {
	l := d.list
	if l == nil || l.lists == nil {
		return l
	}
	if !l.entityAlive() || l.lists.column.At(l.entry) != d && l.lists.inColumn(d) {
		return nil
	}
	return l
}

func (ls *Lists) inColumn(d *Data) bool {
	for table := range ls.column.Tables() {
		if slices.Contains(table.Rows[max(len(table.Rows)-tailRows, 0):], d) {
			return true
		}
	}
	for table := range ls.column.Tables() {
		if slices.Contains(table.Rows, d) {
			return true
		}
	}
	return false
}

// tryBind binds the list in entity's component d, if that list is unbound. It reports
// whether d then holds a list that belongs to entity.
func (ls *Lists) tryBind(d *Data, entity donburi.Entity) bool {
	switch l := d.list; {
	case l == nil:
		return false
	case l.lists == nil && l.extra.viaCopies != nil:
		ls.searchColumn()
	case l.lists == nil:
		ls.bind(l, entity)
	}
	return d.list.belongsTo(ls, entity)
}

// bind makes the unbound list l entity's.
//
// An entity can have one more list: a pending one, or one that the game has
// overwritten and may put back. Any list before that ends here.
func (ls *Lists) bind(l *List, entity donburi.Entity) {
	if l.extra != nil {
		l.extra.cleanup.Stop()
		unbound.Add(-1)
		l.extra = nil
	}

	l.lists = ls
	l.entity = entity
	l.entry = ls.store.World.Entry(entity)
	l.reader.MoveTo(ls.clocks.Of(entity))

	ls.DropRemoved(entity)
	if kept := ls.byID.Get(entity); kept != nil {
		if dropped := kept.other(); dropped != nil {
			kept.extra.other = nil
			if dropped.Alive() {
				kept, dropped = dropped, kept
			}
			dropped.end()
		}
		if kept.entry != nil {
			l.ensureExtra().other = kept
		}
	}
	*ls.byID.Ref(entity) = l

	for t := range l.Timers() {
		if t.serial > ls.seenSerial { // the running action has started it
			t.state.Start = t.state.Start.Add(t.ahead())
		}
		ls.rankLast(t)
		t.enqueue()
	}
}

// BindAll binds the unbound lists that are in the world, and gives all timers their final ranks.
// It precedes each call from the game that reads or replaces timers as a whole, such as a save.
func (ls *Lists) BindAll() {
	ls.bindUnbound()
	ls.renumber()
}

// BindOf binds the unbound list that the valid entry e has, if any.
func (ls *Lists) BindOf(e *donburi.Entry) {
	if unbound.Load() > 0 {
		if d := ls.column.At(e); d != nil {
			ls.tryBind(d, e.Entity())
		}
	}
}

// BindNew follows each callback of an action, so that a timer that the callback
// added to an unbound list counts from the action's moment.
func (ls *Lists) BindNew() {
	if latestSerial() != ls.seenSerial {
		ls.bindUnbound()
		ls.SkipNew()
	}
}

// SkipNew tells BindNew that no action has started any of the timers that exist now.
func (ls *Lists) SkipNew() { ls.seenSerial = latestSerial() }

func (ls *Lists) bindUnbound() {
	if unbound.Load() == 0 {
		return
	}
	for table := range ls.column.Tables() {
		for row := max(len(table.Rows)-tailRows, 0); row < len(table.Rows); row++ {
			if d := table.Rows[row]; d.list != nil && d.list.lists == nil && d.list.extra.original == d && d.list.extra.viaCopies == nil {
				ls.bind(d.list, table.Entities[row])
			}
		}
	}
	if unbound.Load() > 0 {
		ls.searchColumn()
	}
}

// searchColumn searches the whole column. A list that several entities hold goes to the
// one on which it was started, or else to the first. Each of the others gets the
// timers that were added through its own copy.
func (ls *Lists) searchColumn() {
	type holder struct {
		data     *Data
		entity   donburi.Entity
		original bool
	}
	var holders []holder
	viaCopies := map[*Data][]*Timer{}
	for table := range ls.column.Tables() {
		for row, d := range table.Rows {
			if l := d.list; l != nil && l.lists == nil {
				holders = append(holders, holder{d, table.Entities[row], d == l.extra.original})
				for t, through := range l.extra.viaCopies {
					viaCopies[through] = append(viaCopies[through], t)
				}
				l.extra.viaCopies = nil
			}
		}
	}
	for _, original := range [2]bool{true, false} {
		for _, h := range holders {
			switch {
			case h.original != original:
			case h.data.list.lists == nil:
				ls.bind(h.data.list, h.entity)
				delete(viaCopies, h.data)
			case len(viaCopies[h.data]) > 0:
				own, timers := new(List), viaCopies[h.data]
				ls.bind(own, h.entity)
				h.data.list = own
				own.adopt(slices.DeleteFunc(timers, func(t *Timer) bool { return t.prev == nil }))
			}
		}
	}
}

// detachCopy empties e's component d, whose list does not belong to e, and returns the
// component. If the list's owner shares the very same pointer, e gets a new component.
func (ls *Lists) detachCopy(e *donburi.Entry, d *Data) *Data {
	if l := d.list; l != nil && l.entry != nil && l.entry != e && l.lists.column.At(l.entry) == d {
		d = new(Data)
		ls.column.Put(e, d)
	}
	d.list = nil
	return d
}

// DropCopies empties each copy of another entity's component in the rows that are
// new since the last call. It is how a pointer that two entities share is noticed.
func (ls *Lists) DropCopies() {
	for table := range ls.column.Tables() {
		for table.Index >= len(ls.seenRows) {
			ls.seenRows = append(ls.seenRows, 0)
		}
		for row := ls.seenRows[table.Index]; row < len(table.Rows); row++ {
			if l := table.Rows[row].list; l != nil && l.lists != nil && !l.belongsTo(ls, table.Entities[row]) {
				ls.detachCopy(ls.store.World.Entry(table.Entities[row]), table.Rows[row])
			}
		}
		ls.seenRows[table.Index] = len(table.Rows)
	}
}

// merge moves the timers of a component that the game added into the list that
// was waiting for one.
func (ls *Lists) merge(e *donburi.Entry, added, pending *Data) {
	to := pending.list
	ours := ls.tryBind(added, to.entity)
	from := added.list
	if !ours {
		added = ls.detachCopy(e, added)
	}
	added.list = to
	if ours && from != to {
		to.adopt(slices.Collect(from.Timers()))
		from.end()
	}
}

// adopt moves timers from other lists to l. Of two with one key, the later stays.
func (l *List) adopt(timers []*Timer) {
	timers = slices.AppendSeq(timers, l.Timers())
	slices.SortFunc(timers, byScheduling)
	for _, t := range timers {
		passed := t.state.Passed(t.now())
		t.dequeue()
		t.list.unlink(t)
		t.list = l
		t.connectParentTime()
		t.state.SetPassed(t.now(), passed)
	}
	for _, t := range timers {
		l.insert(t)
	}
}

// losesKey reports whether a merge that is yet to be made would replace t.
func (l *List) losesKey(t *Timer) bool {
	if t.key == "" || l.lists == nil || !l.lists.column.Pending() {
		return false
	}
	for _, other := range l.lists.peek(l.entry) {
		if rival := other.Find(t.key); rival != nil && rival != t && byScheduling(t, rival) < 0 {
			return true
		}
	}
	return false
}
