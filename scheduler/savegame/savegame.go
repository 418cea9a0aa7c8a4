// Package savegame saves and loads a whole game in two calls:
//
//	data, err := savegame.Save(world, Player, Tower, Enemy)
//	…
//	err = savegame.Load(world, data, Player, Tower, Enemy)
//
// A save holds the root, each entity that has one of the given component types, and their
// ancestors. For each it holds those components, by Name and through encoding/json, its
// Transform, parent and Independent, and all that scheduler.Save holds. References between
// entities, cooldowns, charges, stopwatches and animators come back with no further call.
//
// Hooks and unregistered actions are not saved, so start them again after Load. [LeftOut]
// lists what a save would drop.
//
// All three functions panic if the world or a type is nil.
package savegame

import (
	"cmp"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/access"
	"github.com/ecstimer/ecstimer/internal/digest"
	"github.com/ecstimer/ecstimer/internal/engine"
	"github.com/ecstimer/ecstimer/internal/entitysave"
	"github.com/ecstimer/ecstimer/internal/store"
)

// game is a world, and the component types to save.
type game struct {
	*engine.Engine
	saver  entitysave.Saver
	types  []donburi.IComponentType // as they were given
	own    []donburi.IComponentType // those that are the game's own, each once
	budget budget
	marked map[*donburi.Entry]bool // what isMarkedForRemoval has found so far
}

// newGame also returns an error inside Update, or if the types cannot be told apart.
// The game is complete even then, as LeftOut has no error to return.
func newGame(call string, w donburi.World, types []donburi.IComponentType) (g *game, err error) {
	if w == nil || slices.Contains(types, nil) {
		panic(call + ": the world or a component type is nil")
	}
	g = &game{Engine: access.Engine(w), saver: entitysave.Of(w), types: types, marked: map[*donburi.Entry]bool{}}
	err = g.CheckBetweenFrames()
	byName := map[string]donburi.IComponentType{}
	for _, c := range types {
		switch other := byName[c.Name()]; {
		case store.IsBuiltIn(c) || other == c:
		case other != nil:
			err = cmp.Or(err, fmt.Errorf("two component types are named %q; give each its own name with SetName", c.Name()))
		case !utf8.ValidString(c.Name()):
			err = cmp.Or(err, fmt.Errorf("the name of the component type %q is not UTF-8; give it another with SetName", c.Name()))
		default:
			byName[c.Name()] = c
			g.own = append(g.own, c)
		}
	}
	return g, err
}

// selected returns the entities that a save holds, apart from the root. Those that have the same
// components come in the order of a query. It returns an error for a cycle of parents.
func (g *game) selected() (entries []*donburi.Entry, err error) {
	var chosen store.Sparse[struct{}]
	all := g.all()
	for _, e := range all {
		if !slices.ContainsFunc(g.types, func(c donburi.IComponentType) bool { return g.Store.WillHave(e, c) }) {
			continue
		}
		marked, cyclic := g.isMarkedForRemoval(e)
		if cyclic {
			err = fmt.Errorf("%s is in or below a cycle of parents; break the cycle with transform.RemoveParent", digest.EntityText(e.Entity()))
		}
		for above := e; !marked && above != nil && chosen.Find(g.Store.EntityOf(above)) == nil; above = g.parentOf(above) {
			chosen.Ref(g.Store.EntityOf(above))
		}
	}
	return slices.DeleteFunc(all, func(e *donburi.Entry) bool { return chosen.Find(e.Entity()) == nil || g.Rates.IsRoot(e) }), err
}

func (g *game) all() (entries []*donburi.Entry) {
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

// isMarkedForRemoval reports whether RemoveLater has marked e or an ancestor. It finds each cycle of parents once.
func (g *game) isMarkedForRemoval(e *donburi.Entry) (marked, cyclic bool) {
	known := g.marked
	var chain []*donburi.Entry
	for ; e != nil && !g.Rates.IsRoot(e); e = g.parentOf(e) {
		if was, ok := known[e]; ok {
			marked, cyclic = was, slices.Contains(chain, e)
			break
		}
		known[e] = false
		chain = append(chain, e)
	}
	for _, e := range slices.Backward(chain) {
		marked = marked || g.Removals.Marked(g.Store.EntityOf(e))
		known[e] = marked
	}
	return marked, cyclic
}

// dataOf returns e's data for c, counting the pending changes as made, and whether e has c.
func (g *game) dataOf(e *donburi.Entry, c donburi.IComponentType) (store.Value, bool) {
	switch i := slices.Index(e.Archetype().ComponentTypes(), c); {
	case !g.Store.WillHave(e, c):
		return store.Value{}, false
	case i < 0:
		return store.Default(c), true
	default:
		return store.DataOf(e, i), true
	}
}

// place names a part of a component, for a message.
func place(entity donburi.Entity, component, path string) string {
	return fmt.Sprintf("#%d %s%s", entity.Id(), digest.Printable(cmp.Or(component, "(unnamed)")), path)
}
