// Package entitysave lets package savegame save and load single entities as package scheduler
// does, in steps that scheduler does not export.
package entitysave

import "github.com/yohamta/donburi"

// Saver saves and loads the entities of one world.
type Saver interface {
	// Save returns what scheduler.Save writes. It returns nil if that would say nothing, and
	// fails where the same program could not load it.
	Save(e *donburi.Entry) ([]byte, error)
	// Prepare checks data, and changes nothing. load then gives it to an entity, and cannot fail.
	Prepare(data []byte) (load func(e *donburi.Entry), err error)
}

// Of returns the Saver of w. Package scheduler sets it.
var Of func(w donburi.World) Saver
