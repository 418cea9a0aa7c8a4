package savegame

import (
	"maps"
	"slices"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/features/scheduling"
	"github.com/ecstimer/ecstimer/internal/state/anyvalue"
)

// Dropped is a part of a save that [LoadOld] has left out.
type Dropped struct {
	Entry *donburi.Entry // the loaded entity, or nil if none was created
	Kind  string         // "component", "field", "handler" or "action"
	Name  string         // such as "Tower", "Bag.Items.Count", "bite" or "walk"
	Key   string         // of the timer or the action
}

// LoadOld is [Load] for the save of an older build of the game. It loads all that still fits,
// and lists the rest in the file's order:
//
//   - A component that is not among types. A running AddFor still brings it back, with its default data.
//     If the program no longer declares its type, the timer goes too, and there is one item for both.
//   - A field that the program lacks, at any depth, once for each entity. Its name is its JSON path
//     without indexes. Nothing is listed inside a type that has JSON methods.
//   - A handler that is unknown. Its timer is dropped, except that RemoveAfter, AddFor, PauseFor and
//     ScaleFor lose only the handler.
//   - A run of an action that is unknown or has other steps. The game can start a new one from Entry and Key.
//
// Of an entity that is not created, only the components are listed. Damage, a newer version, or a value
// that no longer fits its field is an error as from Load, and nothing has changed.
func LoadOld(w donburi.World, data []byte, types ...donburi.IComponentType) ([]Dropped, error) {
	l, err := load("savegame.LoadOld", w, data, types, true)
	if err != nil {
		return nil, err
	}
	var all []Dropped
	for _, e := range l.entities {
		for _, item := range e.dropped.items {
			item.Entry = l.Store.Entry(e.entity)
			all = append(all, item)
		}
	}
	return all, nil
}

type droppedList struct {
	items []Dropped
	data  map[Dropped]int // the place in items of each component and field, without its key
}

// add lists a component or a field only once, and gives a component the key of its AddFor.
func (d *droppedList) add(item Dropped) {
	if item.Kind == scheduling.Component || item.Kind == scheduling.Field {
		same := Dropped{Kind: item.Kind, Name: item.Name}
		if i, ok := d.data[same]; ok {
			d.items[i] = item
			return
		}
		if d.data == nil {
			d.data = map[Dropped]int{}
		}
		d.data[same] = len(d.items)
	}
	d.items = append(d.items, item)
}

// listDroppedData lists the components and the fields of e that the program lacks.
func (l *loader) listDroppedData(e *loadedEntity) {
	for _, name := range slices.Sorted(maps.Keys(e.Components)) { // as Save writes them
		i := slices.IndexFunc(e.components, func(c *loadedComponent) bool { return c.typ.Name() == name })
		if i < 0 {
			e.dropped.add(Dropped{Kind: scheduling.Component, Name: name})
			continue
		}
		c := e.components[i]
		dropField := func(path string) { e.dropped.add(Dropped{Kind: scheduling.Field, Name: name + path}) }
		scan(c.data.Type, e.Components[name], dropField)
		for _, f := range e.Fields {
			if f.Component != name || f.Bytes == nil || f.used {
				continue
			}
			if _, names, ok := anyvalue.GoPath(c.data.Type, f.Path, l.version == 1); ok {
				dropField(names) // a patch has given it another type
			}
		}
	}
}
