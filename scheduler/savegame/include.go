package savegame

import (
	"fmt"
	"slices"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/state/digest"
	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// This file decides which entities of a world are saved: those that the options include and their
// ancestors, apart from what RemoveLater has marked.

// inclusion is what the options make of an entity.
type inclusion uint8

const (
	unmatched inclusion = iota // it has no component of Only, so it is saved only as an ancestor
	included
	excluded // it is an event bus, or has a component of Without
)

// inclusionFor returns what the options make of the entities that have these components.
func (g *game) inclusionFor(layout []donburi.IComponentType) inclusion {
	switch {
	case isRootLayout(layout):
		return included
	case store.IsBus(layout):
		return excluded
	}
	hasOnly := false
	for _, c := range layout {
		t := g.typeOf(c)
		if t.without {
			return excluded
		}
		hasOnly = hasOnly || t.only
	}
	if hasOnly || g.includesAll {
		return included
	}
	return unmatched
}

func (g *game) inclusionOf(e *donburi.Entry) inclusion {
	found := g.inclusionFor(g.componentsOf(e))
	// A built-in type, such as Timers, may be waiting to be added.
	if found == unmatched && g.Store.Pending() != 0 && slices.ContainsFunc(g.options.only, func(c donburi.IComponentType) bool { return g.Store.WillHave(e, c) }) {
		return included
	}
	return found
}

// savedEntities returns the entities that a save holds, apart from the root. Those that have the same
// components come in the order of a query. It returns an error for a cycle of parents.
func (g *game) savedEntities() (entries []*donburi.Entry, err error) {
	var saved store.Sparse[struct{}]
	g.marked.Clear()
	all := g.all()
	for _, e := range all {
		if g.inclusionOf(e) != included {
			continue
		}
		marked, cyclic := g.selfOrAncestor(e, g.Removals.Marked, &g.marked)
		if cyclic {
			err = fmt.Errorf("%s is in or below a cycle of parents; break the cycle with transform.RemoveParent", digest.EntityText(e.Entity()))
		}
		for above := e; !marked && above != nil && !saved.Has(g.Store.EntityOf(above)); above = g.parentOf(above) {
			if above != e && g.inclusionOf(above) == excluded {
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
