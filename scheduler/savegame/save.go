package savegame

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/state/anyvalue"
	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// Save returns the game in w as versioned JSON, for [Load]. It changes nothing. It counts the
// changes that wait for the next Update as made, and leaves out what scheduler.RemoveLater has marked.
//
// If Save succeeds, the same program loads the same values, apart from what [LeftOut] lists. A type's own
// JSON or binary methods are trusted. Save returns an error, which names the game's own field and
// says how to mend it, for:
//
//   - a private field, a function, an interface, a *donburi.Entry or a handle, unless its type has
//     JSON methods or the field has the tag json:"-";
//   - any other value that would not come back, such as a NaN, text that is not UTF-8, a pointer that is
//     reached twice, a Cooldown that is embedded beside other fields, or an Entity that MarshalBinary hides;
//   - a running cooldown, charges, stopwatch or animator on the clock of an entity that is not saved;
//   - two types of one name, a cycle of parents, a layer above 65,535, data nested more than 1,000 deep,
//     a file of more than 64 MiB, or one that would take more than 1 GiB of memory to load;
//   - what scheduler.Save refuses, a Handler that has no function, a running Script, or a run of an
//     action whose name has since been registered again.
//
// It also returns an error inside Update.
func Save(w donburi.World, types ...donburi.IComponentType) ([]byte, error) {
	data, err := save(w, types)
	if err != nil {
		return nil, fmt.Errorf("savegame.Save: %w", err)
	}
	return data, nil
}

func save(w donburi.World, types []donburi.IComponentType) ([]byte, error) {
	g, err := newGame("savegame.Save", w, types)
	if err != nil {
		return nil, err
	}
	entries, err := g.selected()
	if err != nil {
		return nil, err
	}
	s := newSaver(g, entries)
	if err := s.checkTypes(); err != nil {
		return nil, err
	}
	var file fileWriter
	if g.Rates.Root() == nil {
		err = file.add(&savedEntity{ID: missingRoot}, len(s.entries))
	}
	for i := 0; i < len(s.entries) && err == nil; i++ {
		var saved *savedEntity
		saved, err = s.saveEntity(s.entries[i])
		if err == nil {
			err = file.add(saved, len(s.entries)-i-1)
		}
	}
	return file.text.Bytes(), err
}

// missingRoot is the id of the root of a world that has none. No entity has it.
const missingRoot = 1 << 32

type saver struct {
	*game
	entries  []*donburi.Entry  // the root comes first, if there is one
	siblings store.Sparse[int] // for each entity that is saved, its place among its parent's children
	saved    savedEntity       // the one that is being written
	walker   anyvalue.Walker   // one for all components, so that it notices a pointer that two share
}

func newSaver(g *game, entries []*donburi.Entry) *saver {
	if root := g.Rates.Root(); root != nil {
		entries = slices.Insert(entries, 0, store.Repair(root, g.Store.EntityOf(root)))
	}
	s := &saver{game: g, entries: entries, saved: savedEntity{Components: map[string]json.RawMessage{}}}
	for _, e := range entries {
		s.siblings.Ref(e.Entity())
	}
	for _, parent := range entries {
		children, _ := transform.GetChildren(parent)
		for i, child := range children {
			if place := s.siblings.Find(g.Store.EntityOf(child)); place != nil && g.Tree.Parent(child) == parent {
				*place = i
			}
		}
	}
	return s
}

func (s *saver) isSaved(entity donburi.Entity) bool { return s.siblings.Find(entity) != nil }

// checkTypes returns an error with a line for each field that no value would bring back.
func (s *saver) checkTypes() error {
	var faults []error
	for _, c := range s.own {
		if i := slices.IndexFunc(s.entries, func(e *donburi.Entry) bool { return s.Store.WillHave(e, c.IComponentType) }); i >= 0 {
			for _, loss := range c.byDefault.Type.JSONLosses(false) {
				faults = append(faults, fmt.Errorf("%s %s; %s", place(s.entries[i].Entity(), c.Name(), loss.Path), loss.What, loss.Advice))
			}
		}
	}
	return errors.Join(faults...)
}

// saveEntity returns e as the file has it. The result is good until the next call.
func (s *saver) saveEntity(e *donburi.Entry) (*savedEntity, error) {
	saved := &s.saved
	clear(saved.Components)
	*saved = savedEntity{
		ID: e.Entity(), Independent: s.Store.WillHave(e, components.Independent), HasTimers: s.Store.WillHave(e, components.Timers),
		Components: saved.Components, Fields: saved.Fields[:0],
	}
	for _, c := range e.Archetype().ComponentTypes() {
		if n, ok := store.LayerOf(c); ok && s.Store.WillHave(e, c) {
			saved.Layers = append(saved.Layers, n)
		}
	}
	var err error
	saved.Time, err = s.state.SavePart(e)
	if err := cmp.Or(err, saved.Check()); err != nil {
		return nil, fmt.Errorf("#%d %s: %w", e.Id(), componentsOf(e), err)
	}
	if err := s.budget.addEntity(saved); err != nil {
		return nil, err
	}
	if data, ok := s.dataOf(e, transform.Transform); ok {
		saved.Transform = anyvalue.As[transform.TransformData](data)
	}
	if parent := s.parentOf(e); parent != nil && saved.Transform != nil {
		if !s.Store.WillHave(parent, transform.Transform) {
			return nil, fmt.Errorf("#%d has children, but no Transform; give it one", parent.Id())
		}
		saved.Parent, saved.Sibling = s.Store.EntityOf(parent), *s.siblings.Find(saved.ID)
	}
	for _, c := range s.own {
		data, ok := s.dataOf(e, c.IComponentType)
		if _, isLayer := store.LayerOf(c.IComponentType); !ok || isLayer {
			continue
		}
		if err := s.saveComponent(c, data); err != nil {
			return nil, fmt.Errorf("%s%w", place(saved.ID, c.Name(), ""), err)
		}
	}
	return saved, nil
}
