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
	Kind  DroppedKind
	Name  string // such as "Tower", "Bag.Items.Count", "bite" or "walk"
	Key   string // of the timer or the action
}

// DroppedKind says what kind of thing a [Dropped] is.
type DroppedKind string

// The kinds of thing that [LoadOld] can drop.
const (
	DroppedComponent DroppedKind = scheduling.Component
	DroppedField     DroppedKind = "field"
	DroppedHandler   DroppedKind = scheduling.Handler
	DroppedAction    DroppedKind = scheduling.Action
	DroppedEntity    DroppedKind = "entity"
)

// LoadOld is [Load] for the save of an older build of the game. It loads all that still fits,
// and lists the rest in the file's order:
//
//   - A component whose name no type has, or several between which the options do not decide. The timer of
//     its AddFor goes too, and there is one item for both.
//   - A field that the program lacks, at any depth, once for each entity. Its name is its JSON path
//     without indexes. Nothing is listed inside a type that has JSON methods. A plain number where a
//     Cooldown now is counts too, and that cooldown is ready.
//   - A handler that is unknown. Its timer is dropped, except that RemoveAfter, AddFor, PauseFor and
//     ScaleFor lose only the handler.
//   - A run of an action that is unknown or has other steps. The game can start a new one from Entry and Key.
//   - An entity that [Only] does not include, or whose ancestor [Without] excludes. It is listed by its
//     components, or else as a [DroppedEntity] with no name.
//
// Damage, a newer version, or a value that no longer fits its field is an error as from Load,
// and nothing has changed. So is a list of more than about a million items, which counts towards the limit on memory.
func LoadOld(w donburi.World, data []byte, options ...Option) ([]Dropped, error) {
	const call = "savegame.LoadOld"
	l, err := prepare(call, w, data, options)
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
	items  []droppedItem
	places map[droppedName]int // in items, of each component and field
}

type droppedName struct {
	kind DroppedKind
	name string
}

type droppedItem struct {
	Dropped
	cause error
}

// drop lists an item of e. It lists a component or a field only once, and gives a component the key of its AddFor.
// It returns an error if the list has become too large.
func (l *loader) drop(e *loadedEntity, item Dropped, cause error) error {
	d := &e.dropped
	if item.Kind == DroppedComponent || item.Kind == DroppedField {
		name := droppedName{item.Kind, item.Name}
		if i, ok := d.places[name]; ok {
			d.items[i].Dropped = item
			return nil
		}
		if d.places == nil {
			d.places = map[droppedName]int{}
		}
		d.places[name] = len(d.items)
	}
	d.items = append(d.items, droppedItem{item, cause})
	return l.budget.spend(droppedCost + int64(len(item.Name)))
}

// dropEntity lists e, which does not load, unless Without has asked for that.
func (l *loader) dropEntity(e *loadedEntity) error {
	if e.inclusion == excluded {
		return nil
	}
	why := "savegame.Only does not include it"
	if e.inclusion == included {
		why = "savegame.Without leaves out its ancestor"
	}
	for _, name := range e.names {
		_, unknown := l.typeNamed(name)
		cause := cmp.Or(unknown, fmt.Errorf("an entity has the component %.64q, and %s", name, why))
		if err := l.drop(e, Dropped{Kind: DroppedComponent, Name: name}, cause); err != nil {
			return err
		}
	}
	if len(e.names) == 0 && !e.hasChildren {
		return l.drop(e, Dropped{Kind: DroppedEntity}, fmt.Errorf("an entity has only built-in components, and %s", why))
	}
	return nil
}

// unknownField is the cause for which a field of that name is dropped. Its text is made only if it is needed.
type unknownField string

func (name unknownField) Error() string {
	return fmt.Sprintf("field %.200q is unknown, or has another type now", string(name))
}

// refuseDropped returns an error that lists what LoadOld would drop, each cause once, or nil.
func (l *loader) refuseDropped() error {
	const mostLines = 50
	var lines []error
	listed := map[droppedName]bool{}
	for _, e := range l.entities {
		for _, item := range e.dropped.items {
			if name := (droppedName{item.Kind, item.Name}); !listed[name] && len(lines) < mostLines {
				listed[name] = true
				lines = append(lines, fmt.Errorf("#%d: %w", e.ID.Id(), item.cause))
			}
		}
	}
	if lines == nil {
		return nil
	}
	return fmt.Errorf("%w; savegame.LoadOld would load the rest", errors.Join(lines...))
}
