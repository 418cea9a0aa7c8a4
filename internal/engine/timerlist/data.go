package timerlist

import (
	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// Data is the data of the Timers component. It only points to the list, so that
// handles stay good when the game copies the value. A list counts only on its own entity.
type Data struct {
	list *List

	// [Lists.Claim] sets these. A copy of the value finds its way back to the component by them.
	entry     *donburi.Entry
	component *Data
}

// Gone returns the data of an entity that has been removed.
func Gone() *Data { return &Data{entry: new(donburi.Entry)} }

// HasEntity reports whether d has ever been told its entity.
func (d *Data) HasEntity() bool { return d.entry != nil }

// IsClaimedBy reports whether [Lists.Claim] has already stored e in d. It is false for a component that
// the game has just added, and for a value that was copied from another entity.
func (d *Data) IsClaimedBy(e *donburi.Entry) bool {
	return d != nil && d.entry == e && d.component == d
}

// Owner returns the entry that has the component d, or the one of which d is a copy. It returns
// nil if that entity or component has gone. c is the component's type.
func (d *Data) Owner(c donburi.IComponentType) *donburi.Entry {
	if d.component == nil || store.DataAt[Data](d.entry, c) != d.component {
		return nil
	}
	return store.Repair(d.entry, store.Of(d.entry.World).EntityOf(d.entry))
}

// Claim tells e's component d its entity, and returns the component. If d is nil, or another
// entity has the very same pointer, e gets a new component.
func (ls *Lists) Claim(e *donburi.Entry, d *Data) *Data {
	if d == nil || d.component == d && d.entry != e && d.Owner(ls.component) != nil {
		d = new(Data)
		ls.column.Put(e, d)
	}
	d.entry, d.component = e, d
	return d
}

// claimAll claims every component, so that a restore makes none of them forget its entity.
func (ls *Lists) claimAll() {
	for table := range ls.column.Tables() {
		for row, d := range table.Rows {
			if d != nil && d.component != d {
				ls.Claim(ls.store.World.Entry(table.Entities[row]), d)
			}
		}
	}
}

// merge gives a component that the game has added the list that was waiting for one.
func (ls *Lists) merge(e *donburi.Entry, added, pending *Data) {
	ls.Claim(e, added).list = pending.list
}

// holds reports whether l is the list of d. It is safe on nil.
func (d *Data) holds(l *List) bool { return d != nil && d.list == l }

func (d *Data) empty() bool { return d.list == nil || d.list.first == nil }
