package savegame

import (
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/engine/timerlist"
	"github.com/ecstimer/ecstimer/internal/features/access"
	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// This file finds what a save would lose, apart from the values inside components.

var (
	errHook   = errors.New("a hook cannot be saved; give the list savegame.Blank(components.UpdateHook), and set the hooks again after Load")
	errAction = errors.New("an unregistered action cannot be saved; run what action.Register returns, " + orDropActions)
	errScript = errors.New("an action.Script cannot be saved; save after it has ended, build it from steps and action.With for action.Register, " + orDropActions)
	errOnEnd  = errors.New("an OnEnd cannot be saved; end an action of action.Register with an action.Call instead, " + orDropActions)

	errChildNotChosen  = errors.New("it is the child of a saved entity, and the types do not choose it; add one of its types to the list, or to savegame.Without")
	errParentNotChosen = errors.New("it is the parent of a saved entity and has components, handlers or actions, but the types do not choose it; give it one of the types")
	errParentLeftOut   = errors.New("it is saved, and savegame.Without leaves out its parent; leave out both, or neither")
)

const orDropActions = "or drop it with savegame.Blank(savegame.UnregisteredActions) in the list"

// checkArchetypes checks the types and the hooks of every archetype that the list chooses. Even an empty
// one counts, so that a spark which lives for a few frames is refused while the game is being written.
func (s *saver) checkArchetypes() {
	for _, wantsEntities := range [2]bool{true, false} { // so that a message names an entity if it can
		for _, archetype := range s.Store.World.Archetypes() {
			layout, example := archetype.ComponentTypes(), donburi.Null
			if archetype.Count() > 0 {
				example = archetype.Entities()[0]
			}
			if wantsEntities == (example != donburi.Null) && s.choiceFor(layout) == chosen {
				s.checkLayout(example, layout)
			}
		}
	}
}

func (s *saver) checkLayout(example donburi.Entity, layout []donburi.IComponentType) {
	for _, c := range layout {
		t := s.typeOf(c)
		if c == components.UpdateHook && !t.blank {
			s.refusals.addFor(example, layout, errHook)
		}
		s.checkType(example, t)
	}
}

// checkType refuses t, once, if no value of it would come back.
func (s *saver) checkType(example donburi.Entity, t *savedType) {
	if !t.own || t.without || s.checked[t] {
		return
	}
	s.checked[t] = true
	name := t.Name()
	refuse := func(path string, err error) {
		t.refused = true
		s.refusals.add(name+path, name, err)
	}
	switch meant, err := s.typeNamed(name); {
	case !utf8.ValidString(name):
		refuse("", fmt.Errorf("the name of the component type %q is not UTF-8; give it another with SetName", name))
	case err != nil:
		refuse("", fmt.Errorf("%s: %w", place(example, name, ""), err))
	case meant != t:
		refuse("", fmt.Errorf("%s: two component types are named %q, and the list has the other; give each its own name with SetName", place(example, name, ""), name))
	}
	if t.blank {
		return
	}
	for _, loss := range t.byDefault.Type.JSONLosses(false) {
		refuse(loss.Path, fmt.Errorf("%s %s; %s. %s", place(example, name, loss.Path), loss.What, loss.Advice, orBlank(t)))
	}
}

func orBlank(t *savedType) string {
	return fmt.Sprintf("To save none of its data, give the list savegame.Blank(%s)", printable(t.Name()))
}

// checkEvents refuses the events that wait for a subscriber.
func (s *saver) checkEvents() {
	for _, archetype := range s.Store.World.Archetypes() {
		layout := archetype.ComponentTypes()
		if !store.IsBus(layout) {
			continue
		}
		for _, entity := range archetype.Entities() {
			bus := access.DataOf(s.Store.World.Entry(entity), 0)
			_, subscribers := bus.Field(0).Elements()
			if _, queued := bus.Field(1).Elements(); subscribers > 0 && queued > 0 {
				name := printable(layout[0].Name())
				s.refusals.add("", name, fmt.Errorf("the event %s %w", name, errQueued))
			}
		}
	}
}

var errQueued = errors.New("waits in a queue; call events.ProcessAllEvents before Save")

// checkCallbacks refuses the hooks and the actions of the saved entities, unless the list drops them.
func (s *saver) checkCallbacks() {
	refuse := func(entity donburi.Entity, applies bool, cause error) {
		if applies && s.isSaved(entity) {
			s.refusals.addOn(s.Store.Entry(entity), cause)
		}
	}
	if !s.list.isBlank(components.UpdateHook) {
		access.Hooks(s.Engine).Each(func(entity donburi.Entity, _ int) { refuse(entity, true, errHook) })
	}
	if s.list.isBlank(UnregisteredActions) {
		return
	}
	for _, e := range s.entries {
		notSaved := s.Actions.NotSavedOf(e.Entity())
		refuse(e.Entity(), notSaved.Action, errAction)
		refuse(e.Entity(), notSaved.Script, errScript)
		refuse(e.Entity(), notSaved.OnEnd, errOnEnd)
	}
	for _, entity := range s.Actions.AwaitingOnEnd() {
		refuse(entity, true, errOnEnd)
	}
}

// checkFamilies refuses each link between a parent and a child of which only one would come back whole.
func (s *saver) checkFamilies() {
	for _, e := range s.entries {
		if parent := s.parentOf(e); parent != nil && !s.isSaved(s.Store.EntityOf(parent)) {
			s.refusals.addOn(e, errParentLeftOut)
		}
		if !s.choosesAll && s.choiceOf(e) == notChosen && !s.isBare(e) {
			s.refusals.addOn(e, errParentNotChosen)
		}
	}
	for _, item := range s.notChosen.Items {
		e := s.Store.Entry(item.Entity)
		if parent := s.parentOf(e); parent != nil && s.isSaved(s.Store.EntityOf(parent)) && !s.Rates.IsRoot(parent) {
			s.refusals.addOn(e, errChildNotChosen)
		}
	}
}

// isBare reports whether e has no component of the game's, and nothing that calls the game. Once its
// children are gone, a load no longer replaces such an entity, and it would otherwise act twice.
func (s *saver) isBare(e *donburi.Entry) bool {
	hasHandler := func(t *timerlist.Timer) bool {
		named, ok := t.Effect().(interface{ HasHandler() bool })
		return ok && named.HasHandler() && t.Active()
	}
	return !slices.ContainsFunc(s.componentsOf(e), func(c donburi.IComponentType) bool { return s.typeOf(c).own }) &&
		!slices.ContainsFunc(s.Timers.Timers(nil, e), hasHandler) && len(s.Actions.RunsOf(e.Entity())) == 0
}
