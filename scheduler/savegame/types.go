package savegame

import (
	"errors"
	"fmt"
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
	plain, blank, without bool // its places in the list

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
		plain: slices.Contains(g.list.plain, c), blank: g.list.isBlank(c), without: slices.Contains(g.list.without, c),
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

// errListedTwice is in the error about a name that two types of the list have.
var errListedTwice = errors.New("give each its own name with SetName")

// typeNamed returns the game's own type that a file means by name. Of several, the list decides.
func (g *game) typeNamed(name string) (*savedType, error) {
	found, known := g.byName[name]
	if !known {
		found.typ, found.err = g.findType(name)
		g.byName[name] = found
	}
	return found.typ, found.err
}

type foundType struct {
	typ *savedType
	err error
}

func (g *game) findType(name string) (*savedType, error) {
	listed := g.ownTypesNamed(name, g.list.kept)
	if len(listed) > 1 {
		return nil, fmt.Errorf("two component types are named %.64q; %w", name, errListedTwice)
	}
	if len(listed) == 0 {
		listed = g.ownTypesNamed(name, g.list.without)
	}
	if len(listed) > 0 {
		return listed[0], nil
	}
	switch declared := g.ownTypesNamed(name, donburi.AllComponentTypes()); len(declared) {
	case 0:
		return nil, fmt.Errorf("component %.64q %w", name, savefile.ErrUnknown)
	case 1:
		return declared[0], nil
	}
	return nil, fmt.Errorf("two component types are named %.64q; give each its own name with SetName. If one is that of an event, subscribe to it first", name)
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
