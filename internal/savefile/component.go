package savefile

import (
	"fmt"
	"slices"

	"github.com/yohamta/donburi"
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

// FindComponent undoes NameOf.
func FindComponent(name string, namesake *Namesake) (donburi.IComponentType, error) {
	types, n := componentsNamed(name), Namesake{Of: 1}
	if namesake != nil {
		n = *namesake
	}
	switch {
	case len(types) == 0:
		return nil, fmt.Errorf("component %.64q is unknown", name)
	case len(types) != n.Of || n.Index < 0 || n.Index >= n.Of:
		return nil, fmt.Errorf("component %.64q is ambiguous: the save means number %d of %d with that name, and this program has %d; give each its own with SetName",
			name, n.Index+1, n.Of, len(types))
	}
	return types[n.Index], nil
}

func componentsNamed(name string) (types []donburi.IComponentType) {
	for _, c := range donburi.AllComponentTypes() {
		if c.Name() == name {
			types = append(types, c)
		}
	}
	return types
}
