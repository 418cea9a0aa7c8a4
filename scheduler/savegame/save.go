package savegame

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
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
// If Save succeeds, the same program loads the same values, apart from what the options drop and what
// [LeftOut] lists. A type's own JSON or binary methods are trusted. Otherwise Save returns an error that has
// a line for each cause, with the places that have it and the way to fix it. The causes are:
//
//   - a private field, a function, an interface, a *donburi.Entry or a handle, unless its type has
//     JSON methods or the field has the tag json:"-";
//   - a pointer that is reached twice, or that points into the data of any component;
//   - any other value that would not come back, such as a NaN, text that is not UTF-8, a Cooldown that is
//     embedded beside other fields, or an Entity that MarshalBinary hides;
//   - a component whose data is nil, or whose name another declared type has, unless the options name just one of them;
//   - a hook, unless [Blank] drops it; an unregistered action, a Script or an OnEnd, unless [DropActions] does;
//   - what scheduler.Save cannot save, a Handler that has no function, or a run of an action whose name
//     has since been registered again;
//   - a queued event that has subscribers;
//   - a child or a live referenced entity that [Only] does not include, and such a parent if it has
//     components, handlers or actions;
//   - a saved child of an entity that [Without] excludes, or a running cooldown, charges, stopwatch or
//     animator on the clock of an entity that is not saved;
//   - a cycle of parents.
//
// The limits are a file of 64 MiB, about 1 GiB of memory to load it, data that is nested 1,000 deep, layers
// up to 65,535, and 1,000,000,000 firings that wait for systems.Fired.
//
// It checks the types and the hooks of every archetype that it would include, even one that has no
// entity now. It also returns an error inside Update.
func Save(w donburi.World, options ...Option) ([]byte, error) {
	data, err := save(w, options)
	if err != nil {
		return nil, fmt.Errorf("savegame.Save: %w", err)
	}
	return data, nil
}

func save(w donburi.World, options []Option) ([]byte, error) {
	g := newGame("savegame.Save", w, options)
	if err := g.CheckBetweenFrames(); err != nil {
		return nil, err
	}
	s := newSaver(g)
	s.checkArchetypes()
	s.checkCallbacks()
	s.checkFamilies()
	s.checkEvents()

	file := fileWriter{partial: !g.includesAll}
	var tooLarge error
	if g.Rates.Root() == nil {
		rootTime, err := s.state.SaveRootTime()
		if err != nil {
			return nil, err
		}
		tooLarge = file.add(&savedEntity{ID: missingRoot, Time: rootTime}, len(s.entries))
	}
	for i := 0; i < len(s.entries) && tooLarge == nil; i++ {
		tooLarge = s.saveEntity(s.entries[i])
		if tooLarge == nil && len(s.refusals.all) == 0 {
			tooLarge = file.add(&s.saved, len(s.entries)-i-1)
		}
	}
	return file.text.Bytes(), errors.Join(s.refusals.err(), tooLarge)
}

// missingRoot is the id of the root of a world that has none. No entity has it.
const missingRoot = 1 << 32

type saver struct {
	*game
	entries   []*donburi.Entry       // the root comes first, if there is one
	siblings  store.Sparse[int]      // for each entity that is saved, its place among its parent's children
	unmatched store.Sparse[struct{}] // the entities that stay in the world, and are not saved because of Only

	offline, unread map[donburi.Entity]firingsList

	refusals refusals
	checked  map[*savedType]bool
	saved    savedEntity // the one that is being written
	memory   componentMemory
	walker   anyvalue.Walker // one for all components, so that it notices a pointer that two share
}

func newSaver(g *game) *saver {
	entries, cycle := g.savedEntities()
	if root := g.Rates.Root(); root != nil {
		entries = slices.Insert(entries, 0, store.Repair(root, g.Store.EntityOf(root)))
	}
	s := &saver{
		game: g, entries: entries,
		checked: map[*savedType]bool{}, saved: savedEntity{Components: map[string]json.RawMessage{}},
	}
	if cycle != nil {
		s.refusals.add(cycle.Error(), "", cycle)
	}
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
	for _, e := range g.all() {
		if !s.isSaved(e.Entity()) && g.inclusionOf(e) == unmatched && !g.willBeRemoved(e.Entity()) {
			s.unmatched.Ref(e.Entity())
		}
	}
	s.offline, s.unread = s.firingsByEntity(g.Fired.Offline()), s.firingsByEntity(g.Fired.Unread())
	return s
}

func (s *saver) isSaved(entity donburi.Entity) bool { return s.siblings.Has(entity) }

// saveEntity makes s.saved what the file has of e, and notes what it refuses. It returns an
// error only if the game is too large to go on.
func (s *saver) saveEntity(e *donburi.Entry) error {
	saved := &s.saved
	clear(saved.Components)
	*saved = savedEntity{
		ID: e.Entity(), Independent: s.Store.WillHave(e, components.Independent),
		HasTimers: s.Store.WillHave(e, components.Timers), HasHook: s.Store.WillHave(e, components.UpdateHook),
		Components: saved.Components, Blank: saved.Blank[:0], Fields: saved.Fields[:0],
		Offline: s.offline[e.Entity()], Unread: s.unread[e.Entity()],
	}
	var faults []error
	saved.Time, faults = s.state.SavePart(e, s.options.blank)
	for _, c := range s.componentsOf(e) {
		if err := s.addComponent(e, s.typeOf(c)); err != nil {
			return err
		}
	}
	slices.Sort(saved.Blank)
	if parent := s.parentOf(e); parent != nil && saved.Transform != nil {
		if !s.Store.WillHave(parent, transform.Transform) {
			s.refusals.addOn(parent, errors.New("it has children, but no Transform; add one"))
		}
		saved.Parent, saved.Sibling = s.Store.EntityOf(parent), *s.siblings.Find(saved.ID)
	}
	if err := saved.checkLimits(); err != nil {
		faults = append(faults, err)
	}
	for _, fault := range faults {
		s.refusals.addOn(e, fault)
	}
	return s.budget.addEntity(saved)
}

// addComponent is saveEntity for one of e's components.
func (s *saver) addComponent(e *donburi.Entry, t *savedType) error {
	saved, isTransform := &s.saved, t.IComponentType == transform.Transform
	s.checkType(saved.ID, t) // which no archetype has had if it waits to be added
	switch {
	case t.without || t.refused:
	case t.layer >= 0:
		saved.Layers = append(saved.Layers, t.layer)
	case t.blank && isTransform:
		saved.Transform = (*transform.TransformData)(t.New())
	case t.blank && t.own:
		saved.Blank = append(saved.Blank, t.Name())
		return s.budget.addComponent(t, nil)
	case t.own || isTransform:
		data, ok := dataOf(e, t.IComponentType)
		if !ok {
			s.refuseValue(t, &valueFault{cause: fmt.Errorf("%w. %s", errNilData, orBlank(t))})
		} else if isTransform {
			s.saveTransform(t, data)
		} else {
			return s.saveComponent(t, data)
		}
	}
	return nil
}

func (s *saver) saveTransform(t *savedType, data anyvalue.Value) {
	s.saved.Transform = anyvalue.As[transform.TransformData](data)
	d := s.saved.Transform
	for _, number := range [...]float64{d.LocalPosition.X, d.LocalPosition.Y, d.LocalRotation, d.LocalScale.X, d.LocalScale.Y} {
		if math.IsNaN(number) || math.IsInf(number, 0) {
			s.refuseValue(t, &valueFault{cause: fmt.Errorf("holds %v, which JSON cannot write; set another value", number)})
		}
	}
}
