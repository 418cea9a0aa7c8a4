package savegame

import (
	"fmt"
	"slices"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/state/digest"
	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// choice is what the list makes of an entity.
type choice uint8

const (
	notChosen choice = iota // it is saved only if it is an ancestor of one that is chosen
	chosen
	leftOut // it is a bus, or Without names one of its components
)

// choiceFor returns what the list makes of the entities that have these components.
func (g *game) choiceFor(layout []donburi.IComponentType) choice {
	switch {
	case isRootLayout(layout):
		return chosen
	case store.IsBus(layout):
		return leftOut
	}
	hasPlain := false
	for _, c := range layout {
		t := g.typeOf(c)
		if t.without {
			return leftOut
		}
		hasPlain = hasPlain || t.plain
	}
	if hasPlain || g.choosesAll {
		return chosen
	}
	return notChosen
}

func (g *game) choiceOf(e *donburi.Entry) choice {
	found := g.choiceFor(g.componentsOf(e))
	// A built-in type, such as Timers, may be waiting to be added.
	if found == notChosen && g.Store.Pending() != 0 && slices.ContainsFunc(g.list.plain, func(c donburi.IComponentType) bool { return g.Store.WillHave(e, c) }) {
		return chosen
	}
	return found
}

// selected returns the entities that a save holds, apart from the root. Those that have the same
// components come in the order of a query. It returns an error for a cycle of parents.
func (g *game) selected() (entries []*donburi.Entry, err error) {
	var saved store.Sparse[struct{}]
	g.marked.Clear()
	all := g.all()
	for _, e := range all {
		if g.choiceOf(e) != chosen {
			continue
		}
		marked, cyclic := g.selfOrAncestor(e, g.Removals.Marked, &g.marked)
		if cyclic {
			err = fmt.Errorf("%s is in or below a cycle of parents; break the cycle with transform.RemoveParent", digest.EntityText(e.Entity()))
		}
		for above := e; !marked && above != nil && saved.Find(g.Store.EntityOf(above)) == nil; above = g.parentOf(above) {
			if above != e && g.choiceOf(above) == leftOut {
				break
			}
			saved.Ref(g.Store.EntityOf(above))
		}
	}
	return slices.DeleteFunc(all, func(e *donburi.Entry) bool { return saved.Find(e.Entity()) == nil || g.Rates.IsRoot(e) }), err
}

func (g *game) all() []*donburi.Entry {
	entries := make([]*donburi.Entry, 0, g.Store.World.Len())
	for _, archetype := range g.Store.World.Archetypes() {
		for _, entity := range archetype.Entities() {
			entries = append(entries, g.Store.World.Entry(entity))
		}
	}
	return entries
}

// parentOf returns e's parent, or nil. Nothing is above the root.
func (g *game) parentOf(e *donburi.Entry) *donburi.Entry {
	if g.Rates.IsRoot(e) {
		return nil
	}
	return g.Tree.Parent(e)
}

// selfOrAncestor reports whether match is true of e or of an ancestor below the root. It keeps its
// answers in known, so that it climbs each chain of parents once, and finds each cycle once.
func (g *game) selfOrAncestor(e *donburi.Entry, match func(donburi.Entity) bool, known *store.Sparse[bool]) (found, cyclic bool) {
	chain := make([]donburi.Entity, 0, 8)
	for ; e != nil && !g.Rates.IsRoot(e); e = g.Tree.Parent(e) {
		entity := g.Store.EntityOf(e)
		if was := known.Find(entity); was != nil {
			found, cyclic = *was, slices.Contains(chain, entity)
			break
		}
		known.Ref(entity)
		chain = append(chain, entity)
	}
	for _, entity := range slices.Backward(chain) {
		found = found || match(entity)
		*known.Ref(entity) = found
	}
	return found, cyclic
}

// willBeRemoved reports whether the live entity is about to be removed by RemoveLater.
func (g *game) willBeRemoved(entity donburi.Entity) bool {
	marked, _ := g.selfOrAncestor(g.Store.Entry(entity), g.Removals.Marked, &g.marked)
	return marked
}
