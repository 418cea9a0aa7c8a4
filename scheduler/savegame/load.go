package savegame

import (
	"errors"
	"fmt"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine/savefile"
	"github.com/ecstimer/ecstimer/internal/features/scheduling"
)

// Load replaces the game in w with the one in data, which is from [Save]. Register the handlers and
// the actions, and subscribe to the events, first. It is all or nothing: if it returns an error, which names
// the cause, w is as it was. It refuses more than 64 MiB at once, and returns an error inside Update.
//
// It removes the entities that Save would save now, with their children and without the remover of
// SetRemover, and creates those of the file. It finds their components by name in
// donburi.AllComponentTypes, and the list decides between namesakes. The root is loaded in place.
// A donburi.Entity in a component comes to mean the new entity, or donburi.Null if there is
// none, and a map drops such a key. Entities with the same components keep their order in a query.
//
// The world's OnRemove and OnCreate callbacks are called, the latter before the data is filled in.
// Afterwards the entities that a save would hold are exactly the file's, with the file's components, parents,
// timers and pauses, unless a callback removes a loaded entity or replaces each one that is removed.
// The hooks, unregistered actions and unsaved children that OnCreate adds stay.
// No OnEnd of the old game is called.
//
// A game can be patched between a save and its load. A field that the file lacks gets the component's
// default, unless it has omitempty or omitzero, or lies behind a slice, a map or a pointer.
// Load refuses whatever [LoadOld] would drop. With no plain type in the list, both also refuse
// a file that was saved with plain types, if they would remove an entity.
//
// Load moves entities as Flush does, so do not call it inside a query. The first load of a layer that
// the program has not used yet is not safe beside other goroutines that use Donburi.
func Load(w donburi.World, data []byte, types ...donburi.IComponentType) error {
	const call = "savegame.Load"
	l, err := prepare(call, w, data, types)
	if err == nil {
		err = l.refuseDropped()
	}
	if err != nil {
		return fmt.Errorf("%s: %w", call, err)
	}
	l.replaceGame()
	return nil
}

type loader struct {
	*game
	version  int
	entities []*loadedEntity // the root comes first
	byID     map[donburi.Entity]*loadedEntity
}

// loadedEntity is a saved entity that is ready to be created.
type loadedEntity struct {
	*savedEntity
	time        savefile.File
	names       []string // of its components
	choice      choice
	wanted      bool // it is to be created
	hasChildren bool

	types      []donburi.IComponentType // the game's own components that it gets
	components []*loadedComponent       // those of them that get data
	loadTime   func(*donburi.Entry)
	dropped    droppedList
	entity     donburi.Entity // the new one, or donburi.Null
}

// prepare does all of a load that can fail, and changes nothing.
func prepare(call string, w donburi.World, data []byte, types []donburi.IComponentType) (*loader, error) {
	l := &loader{game: newGame(call, w, types)}
	if err := l.CheckBetweenFrames(); err != nil {
		return nil, err
	}
	f, all, err := decode(data)
	for i := 0; i < len(all) && err == nil; i++ {
		err = l.budget.addEntity(all[i])
	}
	if err == nil {
		err = l.checkList(f)
	}
	l.version, l.byID = f.Version, make(map[donburi.Entity]*loadedEntity, len(all))
	for i := 0; i < len(all) && err == nil; i++ {
		err = l.addEntity(all[i])
	}
	if err != nil {
		return nil, err
	}
	l.chooseEntities()
	for _, e := range l.entities {
		if err := l.prepareEntity(e); err != nil {
			return nil, err
		}
	}
	return l, nil
}

// checkList refuses to replace a whole world with a part of one.
func (l *loader) checkList(f file) error {
	// Before version 3, a list of no types saved the bare root, and loaded nothing else.
	if f.Version < 3 && len(f.Entities)+len(f.Root.Components) == 0 {
		l.choosesAll = false
	}
	if !l.choosesAll || f.Version >= 3 && !f.Partial {
		return nil
	}
	if entries, _ := l.selected(); len(entries) > 0 {
		return fmt.Errorf("the file holds only the entities that a list of types chose, and with no types the load would remove all %d that the world has, such as %s; "+
			"give it the list that Save had, or load into a world that has no entities", len(entries), place(entries[0].Entity(), nameOf(entries[0]), ""))
	}
	return nil
}

func (l *loader) addEntity(saved *savedEntity) (err error) {
	e := &loadedEntity{savedEntity: saved}
	l.entities, l.byID[saved.ID] = append(l.entities, e), e
	if l.version == 1 {
		l.findListedLayers(e)
	}
	e.names = e.componentNames()
	if saved.Time != nil {
		e.time, err = savefile.DecodePart(saved.Time)
	}
	if err != nil {
		return fmt.Errorf("#%d: %w", saved.ID.Id(), err)
	}
	return nil
}

// findListedLayers is for version 1, which had a layer only as a component of the list.
func (l *loader) findListedLayers(e *loadedEntity) {
	for _, c := range l.list.plain {
		if t := l.typeOf(c); t.layer >= 0 && e.Components[c.Name()] != nil {
			delete(e.Components, c.Name())
			e.Layers = append(e.Layers, t.layer)
		}
	}
}

// patch returns how to load the timers and the actions of e.
func (l *loader) patch(e *loadedEntity) scheduling.Patch {
	return scheduling.Patch{Types: l.list.kept, Drop: func(kind, name, key string, cause error) error {
		e.dropped.add(Dropped{Kind: kind, Name: name, Key: key}, cause)
		return nil
	}}
}

func (l *loader) prepareEntity(e *loadedEntity) (err error) {
	if !e.wanted {
		l.dropEntity(e)
		return nil
	}
	for _, name := range e.names {
		if err := l.prepareComponent(e, name); err != nil {
			return err
		}
	}
	e.time.RemoveLater = false // as in SavePart
	e.loadTime, err = l.state.Prepare(e.time, l.patch(e))
	if err != nil {
		return fmt.Errorf("#%d: %w", e.ID.Id(), err)
	}
	e.Components, e.Time = nil, nil
	return nil
}

func (l *loader) prepareComponent(e *loadedEntity, name string) error {
	t, err := l.typeNamed(name)
	switch {
	case errors.Is(err, errListedTwice):
		return err
	case err != nil:
		e.dropped.add(Dropped{Kind: scheduling.Component, Name: name}, err)
		return nil
	case t.without: // it is the root's
		return nil
	}
	e.types = append(e.types, t.IComponentType)
	text := e.Components[name]
	if t.blank || text == nil {
		return l.budget.addComponent(t, nil)
	}
	if err := l.budget.addComponent(t, text); err != nil {
		return err
	}
	component, err := decodeComponent(t, text, e.Fields, l.version)
	if err != nil {
		return fmt.Errorf("%s%w", place(e.ID, name, ""), err)
	}
	e.components = append(e.components, component)
	for _, path := range component.dropped {
		e.dropped.add(Dropped{Kind: scheduling.Field, Name: name + path}, fmt.Errorf("field %.200q is unknown, or has another type now", name+path))
	}
	return nil
}
