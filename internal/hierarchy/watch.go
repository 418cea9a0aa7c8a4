package hierarchy

import (
	"slices"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/store"
)

// Watch remembers the children of some parents. Asking it whether they have
// changed takes about a quarter of the time of reading them afresh.
// The zero value watches nothing.
type Watch struct {
	lists  []watchedList
	listed []*donburi.Entry // a copy of each of the lists
	links  []watchedLink    // of the children in those
	others []watchedPair    // the entries in those that are not children
}

type watchedList struct {
	parent *donburi.Entry
	length int
}

// watchedLink is a child's end of its link. While both components are in this row,
// the child is alive, has its parent, and has neither gained nor lost a component.
type watchedLink struct {
	transform  *store.Transform
	parent     *store.Parent
	table, row int32
}

type watchedPair struct{ parent, entry *donburi.Entry }

// Clear makes w watch nothing.
func (w *Watch) Clear() {
	clear(w.links)
	*w = Watch{w.lists[:0], w.listed[:0], w.links[:0], w.others[:0]}
}

// AppendChildren appends the children of the live entity of e's id to list, and has
// w watch them. A child appears twice if it has the id of a removed sibling.
func (t *Tree) AppendChildren(list []*donburi.Entry, e *donburi.Entry, w *Watch) []*donburi.Entry {
	listed := t.listedChildren(e)
	w.lists, w.listed = append(w.lists, watchedList{e, len(listed)}), append(w.listed, listed...)

	// Siblings mostly share an archetype, so its columns are looked up once.
	var parents []*store.Parent
	var transforms []*store.Transform
	table, links := -1, w.links
	for _, child := range listed {
		spot, alive := store.SpotOf(child)
		if spot.Table != table {
			table, parents, transforms = spot.Table, t.parents.Rows(spot.Table), t.transforms.Rows(spot.Table)
		}
		if row := uint(spot.Row); alive && row < uint(len(parents)) && row < uint(len(transforms)) && transforms[row].HasParent && parents[row].Parent == e {
			list, links = append(list, child), append(links, watchedLink{transforms[row], parents[row], int32(table), int32(row)})
		} else {
			w.others = append(w.others, watchedPair{e, child})
		}
	}
	w.links = links
	return list
}

// Changed is false if each parent that w watches still has the same children, and
// each of those has the same components.
func (t *Tree) Changed(w *Watch) bool {
	listed := w.listed
	for _, l := range w.lists {
		if !slices.Equal(t.listedChildren(l.parent), listed[:l.length]) {
			return true
		}
		listed = listed[l.length:]
	}

	var parents []*store.Parent
	var transforms []*store.Transform
	table := int32(-1)
	for i := range w.links {
		link := &w.links[i]
		if link.table != table {
			table, parents, transforms = link.table, t.parents.Rows(int(link.table)), t.transforms.Rows(int(link.table))
		}
		if row := uint(link.row); row >= uint(len(parents)) || row >= uint(len(transforms)) ||
			parents[row] != link.parent || transforms[row] != link.transform || !link.transform.HasParent {
			return true
		}
	}
	return slices.ContainsFunc(w.others, func(p watchedPair) bool { return t.namedParent(p.entry) == p.parent })
}
