// Package hierarchy reads the parents and children of Donburi's package transform.
//
// That package keeps *Entry values, and Donburi reuses an entry with its id. So a
// link counts only where the child names the parent and the parent lists the child.
// Entries are read by their ids, because the game may have spoiled the entity in one.
package hierarchy

import (
	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// Tree is the hierarchy of one world. It holds only caches.
type Tree struct {
	store      *store.Store
	parents    store.Column[store.Parent]
	children   store.Column[store.Children]
	transforms store.Column[store.Transform]

	places         store.ByID[place]         `state:"cache"`
	noted          store.ByID[notedLink]     `state:"cache"`
	searched       store.Sparse[listVersion] `state:"cache"` // the parents whose children are all in places
	parentsToPrune store.Sparse[bool]        // those whose lists hold tombstones
	toRemove       store.Sparse[struct{}]    `state:"cache"`
}

// place is where an entity was last found in a parent's list.
type place struct{ parentID, index uint32 }

// notedLink is a link that has been found sound. Donburi gives a child a new Parent
// component for each new parent, so the link stays sound while the two are the same.
type notedLink struct {
	link   *store.Parent
	parent donburi.Entity
}

// listVersion tells cheaply that a list of children has had none added.
type listVersion struct {
	first  **donburi.Entry
	last   *donburi.Entry
	length int
}

// New returns the hierarchy of the world of s.
func New(s *store.Store) *Tree {
	return &Tree{
		store:      s,
		parents:    store.NewColumn[store.Parent](s, store.ParentType),
		children:   store.NewColumn[store.Children](s, store.ChildrenType),
		transforms: store.NewColumn[store.Transform](s, transform.Transform),
	}
}

// ParentBit is set in the mask of an entity that may have a parent.
func (t *Tree) ParentBit() store.Mask { return t.parents.Bit }

// ChildrenBit is set in the mask of an entity that may have children.
func (t *Tree) ChildrenBit() store.Mask { return t.children.Bit }

// Transform returns the Transform of the live entity of e's id, or nil.
func (t *Tree) Transform(e *donburi.Entry) *store.Transform { return t.transforms.At(e) }

// namedParent returns what e's end of the link says, or nil.
func (t *Tree) namedParent(e *donburi.Entry) *donburi.Entry {
	if link := t.parents.At(e); link != nil {
		if data := t.transforms.At(e); data != nil && data.HasParent {
			return link.Parent
		}
	}
	return nil
}

// PossibleParent returns e's parent if it has one, and otherwise nil or any entry.
// It is much faster than Parent, as it checks nothing.
func (t *Tree) PossibleParent(e *donburi.Entry) *donburi.Entry {
	if link := t.parents.At(e); link != nil {
		return link.Parent
	}
	return nil
}

// NoteChild notes that Parent has just found e to be a child of parent.
func (t *Tree) NoteChild(e *donburi.Entry, parent donburi.Entity) {
	*t.noted.Ref(e.Entity()) = notedLink{t.parents.At(e), parent}
}

// IsStillChild reports whether e is a child of the live parent by the link that NoteChild has noted.
func (t *Tree) IsStillChild(e *donburi.Entry, parent donburi.Entity) bool {
	noted, data := t.noted.Get(e.Entity()), t.transforms.At(e)
	return noted.parent == parent && noted.link == t.parents.At(e) && data != nil && data.HasParent
}

// listedChildren returns what e's end of its links says.
func (t *Tree) listedChildren(e *donburi.Entry) []*donburi.Entry {
	if c := t.children.At(e); c != nil {
		return c.Children
	}
	return nil
}

// Parent returns the parent of the live entity of e's id, or nil.
func (t *Tree) Parent(e *donburi.Entry) *donburi.Entry {
	parent := t.namedParent(e)
	if parent == nil {
		return nil
	}
	siblings := t.listedChildren(parent)
	if i := uint(t.places.Get(e.Entity()).index); i < uint(len(siblings)) && siblings[i] == e || t.search(e, parent) >= 0 {
		return parent
	}
	return nil
}

// lookBack is how far before its last known place a child is looked for, before the
// places of all its siblings are noted afresh. Each removal moves the later children by one.
const lookBack = 1024

// search returns e's place in the list of parent, which e names, or -1.
func (t *Tree) search(e, parent *donburi.Entry) int {
	siblings, parentID := t.listedChildren(parent), uint32(parent.Id())
	known, last := t.places.Ref(e.Entity()), len(siblings)-1
	switch {
	case last < 0:
		return -1
	case siblings[last] == e: // a child that was just appended is the usual miss
		*known = place{parentID, uint32(last)}
		return last
	}
	for i := min(int(known.index), last); known.parentID == parentID && i >= max(int(known.index)-lookBack, 0); i-- {
		if siblings[i] == e {
			known.index = uint32(i)
			return i
		}
	}
	version, searched := listVersion{&siblings[0], siblings[last], len(siblings)}, t.searched.Ref(t.store.EntityOf(parent))
	if *searched == version && known.parentID != parentID {
		return -1 // an orphan whose dead parent's id has been reused
	}

	// Note every place, so that one search serves all the siblings.
	*searched = version
	*known = place{}
	found := -1
	for i, sibling := range siblings {
		if t.namedParent(sibling) == parent {
			*t.places.Ref(sibling.Entity()) = place{parentID, uint32(i)}
		}
		if sibling == e {
			found = i
		}
	}
	return found
}
