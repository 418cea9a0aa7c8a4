package savegame

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine/savefile"
	"github.com/ecstimer/ecstimer/internal/state/anyvalue"
	"github.com/ecstimer/ecstimer/internal/state/typeinfo"
	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// savedType is a component type, and what has been worked out about it.
type savedType struct {
	donburi.IComponentType
	only, blank, without bool // the options that name it

	layer     int            // the number of the layer whose tag it is, or -1
	own       bool           // it is the game's own, and so is in a file by its name
	refused   bool           // no value of it can be saved
	byDefault anyvalue.Value // it shares its maps and slices with the entities that have not set theirs
	perByte   int64          // the most memory that a byte of its JSON can stand for
}

func (g *game) typeOf(c donburi.IComponentType) *savedType {
	if t := g.byType[c]; t != nil {
		return t
	}
	t := &savedType{
		IComponentType: c, layer: -1,
		only: slices.Contains(g.options.only, c), blank: g.options.isBlank(c), without: slices.Contains(g.options.without, c),
	}
	if n, isLayer := store.LayerOf(c); isLayer {
		t.layer = n
	} else if !store.IsBuiltIn(c) {
		t.own = true
		t.byDefault = anyvalue.At(c.Typ(), c.New())
		t.perByte = min(elementSizes(t.byDefault.Type, map[*typeinfo.Type]bool{}), maxSpent)
	}
	g.byType[c] = t
	return t
}

// These are in the errors about a name that several types have.
var (
	errNamesakes          = errors.New("set a different name on each with SetName")
	errPreferredNamesakes = fmt.Errorf("%w", errNamesakes) // the options name two of them, which no patch explains
)

// typeNamed returns the game's own type that a file means by name. Of several, the options decide.
func (g *game) typeNamed(name string) (*savedType, error) {
	const mostKept = 10_000 // a file may have millions of unknown names
	found, known := g.byName[name]
	if !known {
		found.typ, found.err = g.findType(name)
		if found.err == nil || len(g.byName) < mostKept {
			g.byName[name] = found
		}
	}
	return found.typ, found.err
}

type foundType struct {
	typ *savedType
	err error
}

func (g *game) findType(name string) (*savedType, error) {
	found := g.ownTypesNamed(name, g.preferred)
	if len(found) > 1 {
		return nil, fmt.Errorf("two component types are named %.64q; %w", name, errPreferredNamesakes)
	}
	if len(found) == 0 {
		found = g.ownTypesNamed(name, g.options.without)
	}
	if len(found) > 0 {
		return found[0], nil
	}
	switch declared := g.ownTypesNamed(name, donburi.AllComponentTypes()); len(declared) {
	case 0:
		return nil, fmt.Errorf("component %.64q %w", name, savefile.ErrUnknown)
	case 1:
		return declared[0], nil
	}
	return nil, fmt.Errorf("two component types are named %.64q; %w%s", name, errNamesakes, g.eventAdvice(name))
}

// eventAdvice returns what else to do about the types of that name if one may be an event's, and otherwise "".
// Donburi declares an event under the name of its Go type, and only a world that has its bus can tell it from a component.
func (g *game) eventAdvice(name string) string {
	mayBeEvent := func(t *savedType) bool {
		return t.Typ().Name() == name && t.Typ() != reflect.TypeFor[donburi.Tag]() && g.exampleOf(t) == nil
	}
	if slices.ContainsFunc(g.ownTypesNamed(name, donburi.AllComponentTypes()), mayBeEvent) {
		return ". If one of them is an event, subscribe to it first"
	}
	return ""
}

// exampleOf returns an entity that has t, or nil.
func (g *game) exampleOf(t *savedType) *donburi.Entry {
	for _, archetype := range g.Store.World.Archetypes() {
		if archetype.Count() > 0 && archetype.Layout().HasComponent(t.IComponentType) {
			return g.Store.World.Entry(archetype.Entities()[0])
		}
	}
	return nil
}

// ownTypesNamed returns, once each, those of types that a file can mean by name.
func (g *game) ownTypesNamed(name string, types []donburi.IComponentType) (found []*savedType) {
	for _, c := range types {
		if c.Name() != name || store.IsBusType(g.Store.World, c) {
			continue
		}
		if t := g.typeOf(c); t.own && !slices.Contains(found, t) {
			found = append(found, t)
		}
	}
	return found
}
