package savegame

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/features/scheduling"
)

// Dropped is a part of a save that [LoadOld] has left out.
type Dropped struct {
	Entry *donburi.Entry // the loaded entity, or nil if none was created
	Kind  string         // "component", "field", "handler", "action" or "entity"
	Name  string         // such as "Tower", "Bag.Items.Count", "bite" or "walk"
	Key   string         // of the timer or the action
}

// LoadOld is [Load] for the save of an older build of the game. It loads all that still fits,
// and lists the rest in the file's order:
//
//   - A component whose name no type has, or several that the list does not settle. The timer of
//     its AddFor goes too, and there is one item for both.
//   - A field that the program lacks, at any depth, once for each entity. Its name is its JSON path
//     without indexes. Nothing is listed inside a type that has JSON methods. A plain number where a
//     Cooldown now is counts too, and that cooldown is ready.
//   - A handler that is unknown. Its timer is dropped, except that RemoveAfter, AddFor, PauseFor and
//     ScaleFor lose only the handler.
//   - A run of an action that is unknown or has other steps. The game can start a new one from Entry and Key.
//   - An entity that the plain types do not choose, or whose ancestor [Without] leaves out. It is listed by its
//     components, or else as an "entity" with no name.
//
// Damage, a newer version, or a value that no longer fits its field is an error as from Load,
// and nothing has changed.
func LoadOld(w donburi.World, data []byte, types ...donburi.IComponentType) ([]Dropped, error) {
	const call = "savegame.LoadOld"
	l, err := prepare(call, w, data, types)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", call, err)
	}
	l.replaceGame()
	var all []Dropped
	for _, e := range l.entities {
		for _, item := range e.dropped.items {
			item.Entry = l.Store.Entry(e.entity)
			all = append(all, item.Dropped)
		}
	}
	return all, nil
}

type droppedList struct {
	items []droppedItem
	data  map[Dropped]int // the place in items of each component and field, without its key
}

type droppedItem struct {
	Dropped
	cause error
}

// add lists a component or a field only once, and gives a component the key of its AddFor.
func (d *droppedList) add(item Dropped, cause error) {
	if item.Kind == scheduling.Component || item.Kind == scheduling.Field {
		same := Dropped{Kind: item.Kind, Name: item.Name}
		if i, ok := d.data[same]; ok {
			d.items[i].Dropped = item
			return
		}
		if d.data == nil {
			d.data = map[Dropped]int{}
		}
		d.data[same] = len(d.items)
	}
	d.items = append(d.items, droppedItem{item, cause})
}

// dropEntity lists e, which is not wanted, unless the list has asked for that with Without.
func (l *loader) dropEntity(e *loadedEntity) {
	if e.choice == leftOut {
		return
	}
	why := "the types do not choose it"
	if e.choice == chosen {
		why = "savegame.Without leaves out its ancestor"
	}
	for _, name := range e.names {
		_, err := l.typeNamed(name)
		e.dropped.add(Dropped{Kind: scheduling.Component, Name: name}, cmp.Or(err, fmt.Errorf("an entity has the component %.64q, and %s", name, why)))
	}
	if len(e.names) == 0 && !e.hasChildren {
		e.dropped.add(Dropped{Kind: scheduling.Entity}, fmt.Errorf("an entity has only built-in components, and %s", why))
	}
}

// refuseDropped returns an error that lists what LoadOld would drop, each cause once, or nil.
func (l *loader) refuseDropped() error {
	const mostLines = 50
	var lines []error
	listed := map[Dropped]bool{}
	for _, e := range l.entities {
		for _, item := range e.dropped.items {
			if kind := (Dropped{Kind: item.Kind, Name: item.Name}); !listed[kind] && len(lines) < mostLines {
				listed[kind] = true
				lines = append(lines, fmt.Errorf("#%d: %w", e.ID.Id(), item.cause))
			}
		}
	}
	if lines == nil {
		return nil
	}
	return fmt.Errorf("%w; savegame.LoadOld would load the rest", errors.Join(lines...))
}
