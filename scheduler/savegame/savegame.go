// Package savegame saves and loads a whole game in two calls:
//
//	data, err := savegame.Save(world)
//	…
//	err = savegame.Load(world, data)
//
// A save holds each entity with its components, by Name and through encoding/json, its
// Transform, parent, layer and Independent, and all that scheduler.Save holds. References between
// entities, cooldowns, charges, stopwatches and animators come back with no further call.
//
// [Save] returns an error for whatever would not come back, and [Load] for whatever it would drop. To do
// without something, pass the same options to both:
//
//	options := []savegame.Option{
//		savegame.Blank(Sprite, components.UpdateHook),
//		savegame.Without(Menu, Particle),
//		savegame.DropActions(),
//	}
//
// By default every entity is saved, apart from Donburi's event buses. [Only] saves a part of the world.
//
// [LoadOld] loads the save of an older build of the game. To tell the player why a save did not load, test
// the error for [ErrNewer] and [ErrDamaged]. All the functions panic if the world is nil.
package savegame

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/internal/engine"
	"github.com/ecstimer/ecstimer/internal/engine/rate"
	"github.com/ecstimer/ecstimer/internal/features/scheduling"
	"github.com/ecstimer/ecstimer/internal/state/anyvalue"
	"github.com/ecstimer/ecstimer/internal/state/digest"
	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// game is a world, and the options that say what to save of it.
type game struct {
	*engine.Engine
	state       *scheduling.State
	options     Option
	preferred   []donburi.IComponentType // those of Only and Blank, which a name means before any other type
	includesAll bool                     // there is no Only
	byType      map[donburi.IComponentType]*savedType
	byName      map[string]foundType
	budget      budget
	marked      store.Sparse[bool]       // whether RemoveLater has marked an entity or an ancestor, as far as is known
	components  []donburi.IComponentType // scratch space for componentsOf
}

func newGame(call string, w donburi.World, options []Option) *game {
	if w == nil {
		panic(call + ": the world is nil")
	}
	eng, sum := engine.Of(w), addUp(options)
	return &game{
		Engine: eng, state: scheduling.Of(eng), options: sum, preferred: slices.Concat(sum.only, sum.blank), includesAll: len(sum.only) == 0,
		byType: map[donburi.IComponentType]*savedType{}, byName: map[string]foundType{}, budget: budget{layers: map[int]bool{}},
	}
}

// componentsOf returns e's components, counting the pending changes as made. The slice is good until the next call.
func (g *game) componentsOf(e *donburi.Entry) []donburi.IComponentType {
	g.components = g.Store.AppendComponents(g.components[:0], e)
	return g.components
}

// dataOf returns e's data for c, which is among its componentsOf, and whether that is there and not nil.
func dataOf(e *donburi.Entry, c donburi.IComponentType) (anyvalue.Value, bool) {
	if !e.HasComponent(c) {
		return anyvalue.At(c.Typ(), c.New()), true
	}
	return anyvalue.At(c.Typ(), e.Component(c)), e.Component(c) != nil
}

// place names a part of a component, for a message. The entity may be donburi.Null.
func place(entity donburi.Entity, component, path string) string {
	if entity == donburi.Null {
		return printable(component) + path
	}
	return fmt.Sprintf("#%d %s%s", entity.Id(), printable(component), path)
}

func printable(component string) string { return digest.Printable(cmp.Or(component, "(unnamed)")) }

// describe names e for a message, such as "#4 Enemy+Sprite".
func (g *game) describe(e *donburi.Entry) string { return place(g.Store.EntityOf(e), nameOf(e), "") }

// nameOf names e as layoutName does.
func nameOf(e *donburi.Entry) string { return layoutName(e.Archetype().ComponentTypes()) }

// layoutName names entities by the game's own components, such as "Enemy+Sprite". It leaves out those
// that come and go with timers and pauses, so that a test can rely on the name.
func layoutName(layout []donburi.IComponentType) string {
	var names []string
	for _, c := range layout {
		if _, isLayer := store.LayerOf(c); !isLayer && !store.IsBuiltIn(c) {
			names = append(names, printable(c.Name()))
		}
	}
	switch {
	case isRootLayout(layout):
		return "the root"
	case names == nil && slices.Contains(layout, donburi.IComponentType(transform.Transform)):
		return "Transform"
	}
	slices.Sort(names)
	return cmp.Or(strings.Join(names, "+"), "(only built-in components)")
}

// isRootLayout reports whether layout is that of the root.
func isRootLayout(layout []donburi.IComponentType) bool {
	return slices.Contains(layout, donburi.IComponentType(rate.RootTag))
}
