package savegame

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine/savefile"
	"github.com/ecstimer/ecstimer/internal/features/scheduling"
	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// Load replaces the game in w with the one in data, which is from [Save]. Register the handlers and
// the actions, and subscribe to the events, first. It is all or nothing: if it returns an error, which names
// the cause, w is as it was. See [ErrNewer] and [ErrDamaged]. It also returns an error inside Update, and for a file
// that is past one of the limits that [Save] lists.
//
// It removes the entities that Save would save now, with their children and without the remover of
// SetRemover, and creates those of the file. It finds their components by name in
// donburi.AllComponentTypes, and the options decide between types of one name. The root is loaded in place.
// A donburi.Entity in a component comes to mean the new entity, or donburi.Null if there is
// none, and a map drops such a key. Entities with the same components keep their order in a query.
//
// Find your entities again afterwards. A *donburi.Entry that the game has kept of a removed entity is invalid,
// and never comes to mean another entity. The entries of the root and of what Load leaves alone stay valid.
//
// The world's OnRemove and OnCreate callbacks are called, the latter before the data is filled in.
// Afterwards the entities that a save would hold are exactly the file's, with the file's components, parents,
// timers and pauses, unless a callback removes a loaded entity or replaces each one that is removed.
// The hooks, unregistered actions and unsaved children that OnCreate adds stay.
// No OnEnd of the old game is called.
//
// A game can be patched between a save and its load. A field that the file lacks gets the component's
// default, unless it has omitempty or omitzero, or lies behind a slice, a map or a pointer.
// Load returns an error for whatever [LoadOld] would drop. Without [Only], both also return an error for
// a file that was saved with Only, if they would remove an entity.
//
// Load moves entities as Flush does, so do not call it inside a query. The first load of a layer that
// the program has not used yet is not safe beside other goroutines that use Donburi.
//
// The rare cases:
//   - Children keep their order. The root keeps its hook and unregistered actions. Event buses, posted
//     functions and Lua handlers stay. Handles end, and Find returns new ones.
//   - An event's bus is declared under the event's name. Only a world that has the bus can tell it from
//     a component of that name.
//   - From a file of version 1 or 2, Load removes only the components that Only names.
//   - A cooldown, charges, stopwatch or animator moves to its own entity's clock if its JSON path has
//     changed, or if its clock's entity is not created.
//   - Defaults also apply inside nested structs and arrays. An empty map with omitempty loads as an
//     empty map of its own.
//   - A type's own UnmarshalJSON may set a field that has json:"-". So that field gets its default only
//     if it is a pointer, a function or an interface that is still nil.
func Load(w donburi.World, data []byte, options ...Option) error {
	const call = "savegame.Load"
	l, err := prepare(call, w, data, options)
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
	version  version
	entries  *store.Entries
	entities []*loadedEntity // the root comes first
	byID     map[donburi.Entity]*loadedEntity
}

// loadedEntity is a saved entity that is ready to be created.
type loadedEntity struct {
	*savedEntity
	time        savefile.File
	names       []string // of its components
	inclusion   inclusion
	loads       bool // it is to be created
	hasChildren bool

	types      []donburi.IComponentType // the game's own components that it gets
	components []*loadedComponent       // those of them that get data
	loadTime   func(*donburi.Entry)
	dropped    droppedList
	entity     donburi.Entity // the new one, or donburi.Null
}

// prepare does all of a load that can fail, and changes nothing.
func prepare(call string, w donburi.World, data []byte, options []Option) (l *loader, err error) {
	l = &loader{game: newGame(call, w, options)}
	if err := l.CheckBetweenFrames(); err != nil {
		return nil, err
	}
	if l.entries, err = l.Store.Entries(); err != nil {
		return nil, err
	}
	f, err := decode(data)
	if err != nil {
		return nil, err
	}
	l.version = version(f.Version)
	l.upgrade(&f)
	if err := l.addEntities(f.all()); err != nil {
		return nil, err
	}
	if err := l.checkPartial(f); err != nil {
		return nil, err
	}
	l.markLoaded()
	for _, e := range l.entities {
		if err := l.prepareEntity(e); err != nil {
			return nil, err
		}
	}
	return l, nil
}

// checkPartial refuses to replace a whole world with a part of one.
func (l *loader) checkPartial(f file) error {
	if !l.includesAll || !f.Partial {
		return nil
	}
	if entries, _ := l.savedEntities(); len(entries) > 0 {
		return fmt.Errorf("the file holds only the entities that savegame.Only included, and without savegame.Only the load would remove all %d that the world has, such as %s; "+
			"pass savegame.Only with the types that Save had, or load into a world that has no entities", len(entries), l.describe(entries[0]))
	}
	return nil
}

// addEntities decodes the time of each entity, unless they would take too much memory.
func (l *loader) addEntities(all []*savedEntity) error {
	for _, saved := range all {
		if err := l.budget.addEntity(saved); err != nil {
			return err
		}
	}
	l.byID = make(map[donburi.Entity]*loadedEntity, len(all))
	var first error
	for _, saved := range all {
		e := &loadedEntity{savedEntity: saved, names: saved.componentNames()}
		l.entities, l.byID[saved.ID] = append(l.entities, e), e
		if saved.Time == nil {
			continue
		}
		var err error
		if e.time, err = savefile.DecodePart(saved.Time); err != nil {
			err = fmt.Errorf("#%d: %w", saved.ID.Id(), err)
		}
		if errors.Is(err, ErrNewer) { // which explains any other error
			return err
		}
		first = cmp.Or(first, err)
	}
	return first
}

// patch returns how to load the timers and the actions of e.
func (l *loader) patch(e *loadedEntity) scheduling.Patch {
	return scheduling.Patch{Types: l.preferred, Drop: func(kind, name, key string, cause error) error {
		return l.drop(e, Dropped{Kind: DroppedKind(kind), Name: name, Key: key}, cause)
	}}
}

func (l *loader) prepareEntity(e *loadedEntity) (err error) {
	if !e.loads {
		return l.dropEntity(e)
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
	case errors.Is(err, errPreferredNamesakes):
		return err
	case err != nil:
		return l.drop(e, Dropped{Kind: DroppedComponent, Name: name}, err)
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
	var tooLarge error
	component, err := decodeComponent(t, text, e.Fields, l.version, func(path string) bool {
		field := name + path
		tooLarge = cmp.Or(tooLarge, l.drop(e, Dropped{Kind: DroppedField, Name: field}, unknownField(field)))
		return tooLarge == nil
	})
	if err != nil {
		return fmt.Errorf("%s%w", place(e.ID, name, ""), err)
	}
	e.components = append(e.components, component)
	return tooLarge
}
