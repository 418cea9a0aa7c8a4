package core

import (
	"slices"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/internal/store"
)

// tree reads the hierarchy of package transform. That keeps *Entry values, which
// turn valid again when their ids are reused, so a link counts only where both
// of its ends agree.
type tree struct {
	store      *store.Store
	parents    store.Column[store.Parent]
	children   store.Column[store.Children]
	transforms store.Column[transform.TransformData]

	places   store.ByID[int32]      // where each entity last stood among its siblings
	seen     store.Sparse[struct{}] // in the current walk, to stop at a cycle
	path     []*donburi.Entry
	bereaved store.Sparse[struct{}] // parents whose lists hold removed children
}

func newTree(s *store.Store) tree {
	return tree{
		store:      s,
		parents:    store.NewColumn[store.Parent](s, store.ParentType),
		children:   store.NewColumn[store.Children](s, store.ChildrenType),
		transforms: store.NewColumn[transform.TransformData](s, transform.Transform),
	}
}

// claimedParent returns what e's end of the link says, or nil.
func (t *tree) claimedParent(e *donburi.Entry) *donburi.Entry {
	if t.parents.At(e) == nil || t.transforms.At(e) == nil {
		return nil
	}
	parent, _ := transform.GetParent(e)
	return parent
}

// claimedChildren returns what e's end of its links says. See isChild.
func (t *tree) claimedChildren(e *donburi.Entry) []*donburi.Entry {
	if c := t.children.At(e); c != nil {
		return c.Children
	}
	return nil
}

// isChild reports whether one of parent's claimedChildren agrees.
func (t *tree) isChild(child, parent *donburi.Entry) bool {
	return child.Valid() && t.claimedParent(child) == parent
}

// parent returns e's parent and e's place in its list, or nil.
func (t *tree) parent(e *donburi.Entry) (*donburi.Entry, int) {
	parent := t.claimedParent(e)
	if parent == nil {
		return nil, 0
	}
	siblings := t.claimedChildren(parent)
	if i := int(t.places.Get(e.Entity())); i < len(siblings) && siblings[i] == e {
		return parent, i
	}
	// A child that was just appended is the usual miss.
	if last := len(siblings) - 1; last >= 0 && siblings[last] == e {
		*t.places.Ref(e.Entity()) = int32(last)
		return parent, last
	}
	// Note every place, so that one search serves all the siblings. A stale
	// entry may be another parent's child by now, whose note must stay.
	for i, sibling := range siblings {
		if t.isChild(sibling, parent) {
			*t.places.Ref(sibling.Entity()) = int32(i)
		}
	}
	if i := slices.Index(siblings, e); i >= 0 {
		return parent, i
	}
	return nil, 0
}

// firstVisit reports whether e is new to the current walk.
func (t *tree) firstVisit(e *donburi.Entry) bool {
	before := len(t.seen.Items)
	t.seen.Ref(e.Entity())
	return len(t.seen.Items) > before
}

// Governors returns the entities whose pause and scale reach e, from e upwards.
func (w *World) Governors(e *donburi.Entry) []*donburi.Entry {
	line, underRoot, _ := w.climb(e)
	line = slices.Clone(line)
	if root := w.root(); root != nil && underRoot {
		line = append(line, root)
	}
	return line
}

// climb returns e and the ancestors whose pause and scale reach it, nearest first
// and without the root, and whether the root's reach it too. In a cycle each
// entity stands once. The slice is good until the next call.
func (w *World) climb(e *donburi.Entry) (line []*donburi.Entry, underRoot, cyclic bool) {
	t := &w.tree
	t.seen.Clear()
	t.path = t.path[:0]
	for ; e != nil && !w.IsRoot(e); e, _ = t.parent(e) {
		if !t.firstVisit(e) {
			return t.path, true, true
		}
		t.path = append(t.path, e)
		if w.independent.At(e) != nil {
			return t.path, false, false
		}
	}
	return t.path, true, false
}

// RemoveTree removes e and its descendants, children first. It is for use in a frame.
func (w *World) RemoveTree(e *donburi.Entry) {
	t := &w.tree
	t.seen.Clear()
	t.firstVisit(e)
	doomed := []donburi.Entity{e.Entity()}
	for i := 0; i < len(doomed); i++ {
		parent := w.World.Entry(doomed[i])
		for _, child := range t.claimedChildren(parent) {
			if t.isChild(child, parent) && t.firstVisit(child) {
				doomed = append(doomed, child.Entity())
			}
		}
	}
	for _, entity := range slices.Backward(doomed) {
		if e := w.Entry(entity); e != nil {
			t.remove(e)
		}
	}
}

// remove removes e alone. Closing the gap in its parent's list costs as much as
// the list is long, so that waits for prune. Until then the list holds a copy of
// the entry, which never turns valid again.
func (t *tree) remove(e *donburi.Entry) {
	if parent, i := t.parent(e); parent != nil {
		grave := *e
		t.claimedChildren(parent)[i] = &grave
		t.bereaved.Ref(parent.Entity())
	}
	e.Remove()
}

func (t *tree) prune() {
	for _, item := range t.bereaved.Items {
		if parent := t.store.Entry(item.Entity); parent != nil {
			if c := t.children.At(parent); c != nil {
				c.Children = slices.DeleteFunc(c.Children, func(e *donburi.Entry) bool { return !e.Valid() })
			}
		}
	}
	t.bereaved.Clear()
}
