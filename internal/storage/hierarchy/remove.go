package hierarchy

import (
	"slices"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// Remove removes the valid entry e and its descendants, children first. If one of
// the game's OnRemove callbacks panics, what is left is still a whole tree.
// [Tree.Prune] must be called before any other code of the game's runs.
func (t *Tree) Remove(e *donburi.Entry) {
	if t.children.At(e) == nil {
		t.removeOne(e)
		return
	}
	t.toRemove.Clear()
	t.toRemove.Ref(e.Entity())
	for i := 0; i < len(t.toRemove.Items); i++ {
		parent := t.store.Entry(t.toRemove.Items[i].Entity)
		for _, child := range t.listedChildren(parent) {
			if t.namedParent(child) == parent {
				t.toRemove.Ref(t.store.EntityOf(child)) // which adds it once, even in a cycle
			}
		}
	}
	for _, item := range slices.Backward(t.toRemove.Items) {
		if e := t.store.Entry(item.Entity); e != nil {
			t.removeOne(e)
		}
	}
}

func (t *Tree) removeOne(e *donburi.Entry) {
	entity, parent := e.Entity(), t.Parent(e)
	t.store.World.Remove(entity)
	t.unlist(e, entity, parent)
}

// Detach takes the valid entry e from its parent, if it has one. It may move e to another
// archetype, and [Tree.Prune] must be called after it, as after Remove.
func (t *Tree) Detach(e *donburi.Entry) {
	if link := t.parents.At(e); link != nil {
		t.unlist(e, e.Entity(), link.Parent)
		t.store.Remove(e, store.ParentType)
	}
	if data := t.transforms.At(e); data != nil {
		data.HasParent = false
	}
}

// unlist takes e, which is or was entity, off the list of parent, which may be nil. Closing the
// gap costs as much as the list is long, so that waits for Prune, and a tombstone fills the gap.
// The game may hold the list, so the first change since Prune copies it.
func (t *Tree) unlist(e *donburi.Entry, entity donburi.Entity, parent *donburi.Entry) {
	if parent == nil {
		return
	}
	i := t.search(e, parent)
	if i < 0 {
		return
	}
	list := t.children.At(parent)
	if copied := t.parentsToPrune.Ref(t.store.EntityOf(parent)); !*copied {
		*copied = true
		list.Children = slices.Clone(list.Children)
	}
	list.Children[i] = store.Tombstone(e, entity)
}

// Prune takes removed entities off the lists in which Remove left tombstones.
func (t *Tree) Prune() {
	if len(t.parentsToPrune.Items) > 0 {
		t.prune()
	}
}

func (t *Tree) prune() {
	for _, item := range t.parentsToPrune.Items {
		parent := t.store.Entry(item.Entity)
		if parent == nil || t.children.At(parent) == nil {
			continue
		}
		// Unlike slices.DeleteFunc, this leaves no nil in a list that an OnRemove has kept.
		list, kept := t.children.At(parent), 0
		for _, e := range list.Children {
			if store.Locate(e).Valid {
				list.Children[kept] = e
				kept++
			}
		}
		list.Children = list.Children[:kept]
	}
	t.parentsToPrune.Clear()
	t.DropSearches()
}

// DropSearches forgets which lists of children have been searched.
func (t *Tree) DropSearches() { t.searched.Clear() }
