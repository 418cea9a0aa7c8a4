package scheduling

import (
	"slices"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine/savefile"
)

// Patch says how to load a file from another build of the game. The zero value refuses all that does not match.
type Patch struct {
	// Types decide which component type a name means, if the file does not.
	Types []donburi.IComponentType
	// Drop is told of each thing that the program lacks. It returns nil to do without it, or else the error to give.
	Drop func(kind, name, key string, cause error) error
}

// The kinds of thing that a program may lack.
const (
	Component = "component"
	Field     = "field"
	Handler   = "handler"
	Action    = "action"
)

// Lacks calls Drop, if there is one.
func (p Patch) Lacks(kind, name, key string, cause error) error {
	if p.Drop == nil {
		return cause
	}
	return p.Drop(kind, name, key, cause)
}

// ComponentOf returns the component type of a saved AddFor.
func (p Patch) ComponentOf(t *savefile.Timer) (donburi.IComponentType, error) {
	c, err := savefile.FindComponent(t.Component, t.Namesake)
	if i := slices.IndexFunc(p.Types, func(c donburi.IComponentType) bool { return c.Name() == t.Component }); err != nil && i >= 0 {
		return p.Types[i], nil
	}
	return c, err
}
