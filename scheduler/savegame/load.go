package savegame

import (
	"fmt"
	"slices"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine/savefile"
	"github.com/ecstimer/ecstimer/internal/features/scheduling"
	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// Load replaces the game in w with the one in data, which is from [Save]. Register the handlers
// and the actions first. It is all or nothing: if it returns an error, which names the cause, w is
// as it was. It refuses more than 64 MiB at once, and returns an error inside Update.
//
// It removes the entities that Save would save now, with their children and without the remover of
// SetRemover. Other entities stay, such as menus. It then creates each saved entity that has one of
// types, and their ancestors, or every one if types has a built-in such as Transform. The root is loaded
// in place. A donburi.Entity in a component comes to mean the new entity, or donburi.Null if there is
// none, and a map drops such a key. Entities with the same components keep their order in a query.
//
// The world's OnRemove and OnCreate callbacks are called, the latter before the data is filled in.
// Afterwards the entities that a save would hold are exactly the file's, with the file's parents,
// timers and pauses, unless a callback removes a loaded entity or replaces each one that is removed.
// The hooks, unregistered actions, unsaved components and unsaved children that OnCreate adds stay.
// No OnEnd of the old game is called.
//
// A game can be patched between a save and its load. A field that the file lacks gets the component's
// default, unless it has omitempty or omitzero, or lies behind a slice, a map or a pointer. A field or a
// component that the program lacks is ignored. An unknown handler or a changed action is an error: see [LoadOld].
//
// Load moves entities as Flush does, so do not call it inside a query. The first load of a layer that
// the program has not used yet is not safe beside other goroutines that use Donburi.
func Load(w donburi.World, data []byte, types ...donburi.IComponentType) error {
	_, err := load("savegame.Load", w, data, types, false)
	return err
}

type loader struct {
	*game
	old      bool // it is for LoadOld
	version  int
	entities []*loadedEntity // the root comes first
	byID     map[donburi.Entity]*loadedEntity
}

// loadedEntity is a saved entity that is ready to be created.
type loadedEntity struct {
	*savedEntity
	time       savefile.File
	wanted     bool // it is to be created
	components []*loadedComponent
	loadTime   func(*donburi.Entry)
	dropped    droppedList
	entity     donburi.Entity // the new one, or donburi.Null
}

func load(call string, w donburi.World, data []byte, types []donburi.IComponentType, old bool) (*loader, error) {
	g, err := newGame(call, w, types)
	l := &loader{game: g, old: old}
	if err == nil {
		err = l.prepare(data)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", call, err)
	}
	l.replaceGame()
	return l, nil
}

// prepare does all of a load that can fail, and changes nothing.
func (l *loader) prepare(data []byte) error {
	all, version, err := decode(data)
	for i := 0; i < len(all) && err == nil; i++ {
		err = l.budget.addEntity(all[i])
	}
	if err != nil {
		return err
	}
	l.version, l.byID = version, make(map[donburi.Entity]*loadedEntity, len(all))
	for _, saved := range all {
		e := &loadedEntity{savedEntity: saved}
		l.entities, l.byID[saved.ID] = append(l.entities, e), e
		if saved.Time != nil {
			e.time, err = savefile.DecodeText(saved.Time)
		}
		if err != nil {
			return fmt.Errorf("#%d: %w", saved.ID.Id(), err)
		}
	}
	l.chooseEntities()
	for _, e := range l.entities {
		if err := l.prepareEntity(e); err != nil {
			return err
		}
	}
	return nil
}

// chooseEntities marks as wanted the entities that the program could save again.
func (l *loader) chooseEntities() {
	createAll, patch := slices.ContainsFunc(l.types, store.IsBuiltIn), scheduling.Patch{Types: l.types}
	l.entities[0].wanted = true
	for _, e := range l.entities {
		hasType := createAll || slices.ContainsFunc(l.own, func(c *savedType) bool {
			n, isLayer := store.LayerOf(c.IComponentType)
			return e.Components[c.Name()] != nil || isLayer && slices.Contains(e.Layers, n)
		}) || slices.ContainsFunc(e.time.Timers, func(t *savefile.Timer) bool { // an AddFor brings its component back
			if t.Component == "" || t.Removed {
				return false
			}
			c, err := patch.ComponentOf(t)
			return err == nil && l.owns(c)
		})
		for ; hasType && e != nil && !e.wanted; e = l.byID[e.Parent] {
			e.wanted = true
		}
	}
}

func (l *loader) prepareEntity(e *loadedEntity) (err error) {
	for _, c := range l.own {
		text := e.Components[c.Name()]
		if text == nil {
			continue
		}
		if err := l.budget.addComponent(c, text); err != nil {
			return err
		}
		component, err := decodeComponent(c, text, e.Fields, l.version)
		if err != nil {
			return fmt.Errorf("%s%w", place(e.ID, c.Name(), ""), err)
		}
		e.components = append(e.components, component)
	}
	if l.old {
		l.listDroppedData(e)
	}
	if e.wanted {
		e.time.RemoveLater = false // as in SavePart
		e.loadTime, err = l.state.Prepare(e.time, scheduling.Patch{Types: l.types, Drop: func(kind, name, key string, cause error) error {
			if !l.old && kind != scheduling.Component {
				return fmt.Errorf("%w; savegame.LoadOld would load the rest", cause)
			}
			e.dropped.add(Dropped{Kind: kind, Name: name, Key: key})
			return nil
		}})
	}
	if err != nil {
		return fmt.Errorf("#%d: %w", e.ID.Id(), err)
	}
	e.Components, e.Time = nil, nil
	return nil
}
