package hierarchy

import (
	"slices"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/store"
)

// Remove removes the valid entry e and its descendants, children first. If one of
// the game's OnRemove callbacks panics, what is left is still a whole tree.
// [Tree.Prune] must follow before the frame ends.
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

// removeOne removes e alone. Closing the gap in its parent's list costs as much
// as the list is long, so that waits for Prune, and a tombstone fills the gap.
func (t *Tree) removeOne(e *donburi.Entry) {
	entity, parent := e.Entity(), t.Parent(e)
	t.store.World.Remove(entity)
	if parent == nil {
		return
	}
	if i := t.search(e, parent); i >= 0 {
		t.listedChildren(parent)[i] = store.Tombstone(e, entity)
		t.parentsToPrune.Ref(t.store.EntityOf(parent))
	}
}

// Prune takes removed entities off the lists in which Remove left tombstones.
func (t *Tree) Prune() {
	if len(t.parentsToPrune.Items)+len(t.searched.Items) == 0 {
		return
	}
	for _, item := range t.parentsToPrune.Items {
		if parent := t.store.Entry(item.Entity); parent != nil {
			if c := t.children.At(parent); c != nil {
				c.Children = slices.DeleteFunc(c.Children, func(e *donburi.Entry) bool {
					_, alive := store.SpotOf(e)
					return !alive
				})
			}
		}
	}
	t.parentsToPrune.Clear()
	t.searched.Clear()
}
