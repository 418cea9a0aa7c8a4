// Package savegame saves and loads a whole game in two calls:
//
//	data, err := savegame.Save(world, Player, Tower, Enemy)
//	…
//	err = savegame.Load(world, data, Player, Tower, Enemy)
//
// A save holds the root, each entity that has one of the given component types, and their
// ancestors. For each it holds those components, by Name and through encoding/json, its
// Transform, parent, layer and Independent, and all that scheduler.Save holds. References between
// entities, cooldowns, charges, stopwatches and animators come back with no further call.
//
// Hooks and unregistered actions are not saved, so start them again after Load. [LeftOut]
// lists what a save would drop. [LoadOld] loads the save of an older build of the game.
//
// All the functions panic if the world or a type is nil.
package savegame

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/internal/engine"
	"github.com/ecstimer/ecstimer/internal/features/access"
	"github.com/ecstimer/ecstimer/internal/features/scheduling"
	"github.com/ecstimer/ecstimer/internal/state/anyvalue"
	"github.com/ecstimer/ecstimer/internal/state/digest"
	"github.com/ecstimer/ecstimer/internal/state/typeinfo"
	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// game is a world, and the component types to save.
type game struct {
	*engine.Engine
	state  *scheduling.State
	types  []donburi.IComponentType // as they were given
	own    []*savedType             // those that are the game's own, each once
	byName map[string]*savedType
	budget budget
	marked store.Sparse[bool] // whether RemoveLater has marked an entity or an ancestor, as far as is known
}

// savedType is a component type of the game's, and what has been worked out about it.
type savedType struct {
	donburi.IComponentType
	byDefault anyvalue.Value // it shares its maps and slices with the entities that have not set theirs
	perByte   int64          // the most memory that a byte of its JSON can stand for
}

// newGame also returns an error inside Update, or if the types cannot be told apart.
// The game is complete even then, as LeftOut has no error to return.
func newGame(call string, w donburi.World, types []donburi.IComponentType) (g *game, err error) {
	if w == nil || slices.Contains(types, nil) {
		panic(call + ": the world or a component type is nil")
	}
	eng := engine.Of(w)
	g = &game{Engine: eng, state: scheduling.Of(eng), types: types, byName: map[string]*savedType{}, budget: budget{layers: map[int]bool{}}}
	err = g.CheckBetweenFrames()
	for _, c := range types {
		switch other := g.byName[c.Name()]; {
		case store.IsBuiltIn(c) || g.owns(c):
		case other != nil:
			err = cmp.Or(err, fmt.Errorf("two component types are named %q; give each its own name with SetName", c.Name()))
		case !utf8.ValidString(c.Name()):
			err = cmp.Or(err, fmt.Errorf("the name of the component type %q is not UTF-8; give it another with SetName", c.Name()))
		default:
			byDefault := anyvalue.At(c.Typ(), c.New())
			g.byName[c.Name()] = &savedType{c, byDefault, min(elementSizes(byDefault.Type, map[*typeinfo.Type]bool{}), maxSpent)}
			g.own = append(g.own, g.byName[c.Name()])
		}
	}
	return g, err
}

// owns reports whether c is one of the game's own types that are saved.
func (g *game) owns(c donburi.IComponentType) bool {
	t := g.byName[c.Name()]
	return t != nil && t.IComponentType == c
}

// dataOf returns e's data for c, counting the pending changes as made, and whether e has c.
func (g *game) dataOf(e *donburi.Entry, c donburi.IComponentType) (anyvalue.Value, bool) {
	switch i := slices.Index(e.Archetype().ComponentTypes(), c); {
	case !g.Store.WillHave(e, c):
		return anyvalue.Value{}, false
	case i < 0:
		return anyvalue.At(c.Typ(), c.New()), true
	default:
		return access.DataOf(e, i), true
	}
}

// place names a part of a component, for a message.
func place(entity donburi.Entity, component, path string) string {
	return fmt.Sprintf("#%d %s%s", entity.Id(), printable(component), path)
}

func printable(component string) string { return digest.Printable(cmp.Or(component, "(unnamed)")) }

// componentsOf names e by the game's own components, such as "Enemy+Sprite". It leaves out those
// that come and go with timers and pauses, so that a test can rely on the name.
func componentsOf(e *donburi.Entry) string {
	var names []string
	for _, c := range e.Archetype().ComponentTypes() {
		if _, isLayer := store.LayerOf(c); !isLayer && !store.IsBuiltIn(c) {
			names = append(names, printable(c.Name()))
		}
	}
	if names == nil && e.HasComponent(transform.Transform) {
		return "Transform"
	}
	slices.Sort(names)
	return cmp.Or(strings.Join(names, "+"), "(only built-in components)")
}
