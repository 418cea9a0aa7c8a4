package savefile

import (
	"errors"
	"fmt"
	"slices"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// Namesake tells apart component types that have one name.
type Namesake struct {
	Index int `json:"index"`
	Of    int `json:"of"`
}

// NameOf returns how a file refers to the component type c.
func NameOf(c donburi.IComponentType) (string, *Namesake) {
	if types := componentsNamed(c.Name()); len(types) > 1 {
		return c.Name(), &Namesake{Index: slices.Index(types, c), Of: len(types)}
	}
	return c.Name(), nil
}

// ErrUnknown is the cause of an error about a name that the program does not have.
var ErrUnknown = errors.New("is unknown")

// FindComponent returns the component type for what NameOf returned. It passes over the buses of w,
// which have the names of their events.
func FindComponent(w donburi.World, name string, namesake *Namesake) (donburi.IComponentType, error) {
	all, n := componentsNamed(name), Namesake{Of: 1}
	if namesake != nil {
		n = *namesake
	}
	types := slices.DeleteFunc(slices.Clone(all), func(c donburi.IComponentType) bool { return store.IsBusType(w, c) })
	switch inRange := 0 <= n.Index && n.Index < n.Of; {
	case len(types) == 0:
		return nil, fmt.Errorf("component %.64q %w", name, ErrUnknown)
	case inRange && len(all) == n.Of && slices.Contains(types, all[n.Index]):
		return all[n.Index], nil
	case inRange && len(types) == n.Of:
		return types[n.Index], nil
	case inRange && len(all) == n.Of && len(types) == 1: // it has changed places with an event
		return types[0], nil
	}
	return nil, fmt.Errorf("component %.64q is ambiguous: the save means number %d of %d with that name, and this program has %d; set a different name on each with SetName",
		name, n.Index+1, n.Of, len(types))
}

func componentsNamed(name string) (types []donburi.IComponentType) {
	for _, c := range donburi.AllComponentTypes() {
		if c.Name() == name {
			types = append(types, c)
		}
	}
	return types
}
