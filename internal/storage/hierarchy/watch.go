package hierarchy

import (
	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// Watch remembers the children of one parent, so that [Tree.Refresh] can tell which of
// them have changed. The zero value remembers none.
type Watch struct{ links []link }

// link is an entry in a parent's list. While both components are still in this row, it
// is alive, is that parent's child, and has neither gained nor lost a component.
type link struct {
	entry      *donburi.Entry
	transform  *store.Transform // nil if the entry is not a child
	parent     *store.Parent
	table, row int32
}

// Changes collects what [Tree.Refresh] finds. An entity may appear more than once.
type Changes struct {
	Joined  []*donburi.Entry // the children that are new, or have changed
	Left    []donburi.Entity // by their ids, the entities that may be children no longer
	Parents []*donburi.Entry // the children, changed or not, that may have children of their own
}

// Clear has w forget its children, and adds them to those that have left.
func (w *Watch) Clear(changes *Changes) {
	changes.leave(w.links)
	clear(w.links)
	w.links = w.links[:0]
}

func (c *Changes) leave(links []link) {
	for i := range links {
		if links[i].transform != nil {
			c.Left = append(c.Left, links[i].entry.Entity())
		}
	}
}

// Refresh compares the children of parent with those that w remembers, and updates w.
// Donburi only appends to a list or takes from it, so one pass matches the two up.
func (t *Tree) Refresh(parent *donburi.Entry, w *Watch, changes *Changes) {
	listed, old := t.listedChildren(parent), w.links
	done, next := 0, 0 // in listed and in old
	for done < len(listed) && next < len(old) {
		same := t.countUnchanged(listed[done:], old[next:], changes)
		if done != next {
			copy(old[done:], old[next:next+same])
		}
		done += same
		next += same
		if done == len(listed) || next == len(old) {
			break
		}
		changes.leave(old[next : next+1])
		if old[next].entry == listed[done] {
			old[done] = t.readLink(parent, listed[done], changes)
			done++
		}
		next++
	}
	changes.leave(old[next:])
	clear(old[done:])
	w.links = old[:done]
	for _, e := range listed[done:] {
		w.links = append(w.links, t.readLink(parent, e, changes))
	}
}

// countUnchanged returns how many entries at the start of listed are as links has them.
func (t *Tree) countUnchanged(listed []*donburi.Entry, links []link, changes *Changes) int {
	// Siblings mostly share an archetype, so its columns are looked up once.
	var parents []*store.Parent
	var transforms []*store.Transform
	table, haveChildren := int32(-1), false
	links = links[:min(len(links), len(listed))]
	for i := range links {
		l := &links[i]
		if l.table != table {
			table = l.table
			parents, transforms = t.parents.Rows(int(table)), t.transforms.Rows(int(table))
			haveChildren = t.store.TableMask(int(table))&t.children.Bit != 0
		}
		row := uint(l.row)
		if l.entry != listed[i] || row >= uint(len(parents)) || row >= uint(len(transforms)) ||
			parents[row] != l.parent || transforms[row] != l.transform || !l.transform.HasParent {
			return i
		}
		if haveChildren {
			changes.Parents = append(changes.Parents, l.entry)
		}
	}
	return len(links)
}

func (t *Tree) readLink(parent, e *donburi.Entry, changes *Changes) link {
	if t.namedParent(e) != parent {
		return link{entry: e}
	}
	changes.Joined = append(changes.Joined, e)
	if t.children.At(e) != nil {
		changes.Parents = append(changes.Parents, e)
	}
	at := store.Locate(e)
	return link{e, t.transforms.At(e), t.parents.At(e), int32(at.Archetype), int32(at.Component)}
}
