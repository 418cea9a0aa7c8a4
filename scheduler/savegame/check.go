package savegame

import (
	"errors"
	"fmt"
	"go/token"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/engine/timerlist"
	"github.com/ecstimer/ecstimer/internal/features/access"
	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// This file finds what a save would lose, apart from the values inside components.

var (
	errHook   = errors.New("a hook cannot be saved; pass savegame.Blank(components.UpdateHook) to Save and Load, and set the hooks again after Load")
	errQueued = errors.New("waits in a queue; call events.ProcessAllEvents before Save")

	errChildUnmatched  = errors.New("savegame.Only does not include it; add one of its component types to Only, or to savegame.Without")
	errParentUnmatched = errors.New("it is the parent of a saved entity and has components, handlers or actions, but savegame.Only does not include it; add one of the component types of Only to it")
	errParentExcluded  = errors.New("leave out both, or neither")
)

// What Save says of each kind of action that it cannot save. See [saver.refuseAction].
const (
	unregisteredAction = "an unregistered action cannot be saved; run what action.Register returns"
	script             = "an action.Script cannot be saved; save after it has ended, or build it from steps and action.With for action.Register"
	onEnd              = "an OnEnd cannot be saved; end an action of action.Register with an action.Call instead"
)

// checkArchetypes checks the types and the hooks of every archetype that the options include. Even an empty
// one counts, so that a spark which lives for a few frames is refused while the game is being written.
func (s *saver) checkArchetypes() {
	for _, wantsEntities := range [2]bool{true, false} { // so that a message names an entity if it can
		for _, archetype := range s.Store.World.Archetypes() {
			layout, example := archetype.ComponentTypes(), donburi.Null
			if archetype.Count() > 0 {
				example = archetype.Entities()[0]
			}
			if wantsEntities == (example != donburi.Null) && s.inclusionFor(layout) == included {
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
	if !utf8.ValidString(name) {
		t.refused = true
		s.refusals.add(name, "", fmt.Errorf("the name of the component type %q is not UTF-8; rename it with SetName", name))
	} else if meant, _ := s.typeNamed(name); meant != t {
		t.refused = true
		s.refusals.add("named "+name, "", s.explainNamesakes(name))
	}
	if t.blank {
		return
	}
	for _, loss := range t.byDefault.Type.JSONLosses(false) {
		t.refused = true
		cause := loss.What + "; " + loss.Advice
		s.refusals.add(cause, place(donburi.Null, name, loss.Path), fmt.Errorf("%s %s. %s", place(example, name, loss.Path), cause, orBlank(t)))
	}
}

// explainNamesakes tells the types of one name apart by an entity that has each.
func (s *saver) explainNamesakes(name string) error {
	var examples []string
	for _, t := range s.ownTypesNamed(name, donburi.AllComponentTypes()) {
		if e := s.exampleOf(t); e != nil {
			others := slices.DeleteFunc(slices.Clone(e.Archetype().ComponentTypes()), func(c donburi.IComponentType) bool { return c == t.IComponentType })
			examples = append(examples, "one on "+place(e.Entity(), layoutName(others), ""))
		}
	}
	where := ""
	if len(examples) > 0 {
		where = " (" + strings.Join(examples, ", ") + ")"
	}
	return fmt.Errorf("at least two component types are named %q%s; %w%s", name, where, errNamesakes, s.eventAdvice(name))
}

// orBlank names the variable of t only if the game has given t a name, which is usually that of the variable.
func orBlank(t *savedType) string {
	if name := t.Name(); name != t.Typ().Name() && token.IsIdentifier(name) {
		return fmt.Sprintf("To save none of the component's data, pass savegame.Blank(%s) to Save and Load", name)
	}
	return "To save none of the component's data, put its component type in the option savegame.Blank"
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
				s.refusals.add(errQueued.Error(), name, fmt.Errorf("the event %s %w", name, errQueued))
			}
		}
	}
}

// checkCallbacks refuses the hooks and the actions of the saved entities, unless the options drop them.
func (s *saver) checkCallbacks() {
	if !s.options.isBlank(components.UpdateHook) {
		access.Hooks(s.Engine).Each(func(entity donburi.Entity, _ int) {
			if s.isSaved(entity) {
				s.refusals.addOn(s.Store.Entry(entity), errHook)
			}
		})
	}
	if s.options.dropsActions {
		return
	}
	for _, e := range s.entries {
		notSaved := s.Actions.NotSavedOf(e.Entity())
		if notSaved.Action {
			s.refuseAction(e, unregisteredAction)
		}
		if notSaved.Script {
			s.refuseAction(e, script)
		}
		if notSaved.OnEnd {
			s.refuseAction(e, onEnd)
		}
	}
	for _, entity := range s.Actions.AwaitingOnEnd() {
		if s.isSaved(entity) {
			s.refuseAction(s.Store.Entry(entity), onEnd)
		}
	}
}

// refuseAction also offers Without, since an entity whose action was to remove it would stay for ever with DropActions.
func (s *saver) refuseAction(e *donburi.Entry, problem string) {
	problem += ", or drop it with the option savegame.DropActions()"
	if !s.Rates.IsRoot(e) {
		problem += ". If it removes its entity in the end, leave the entity out with savegame.Without"
	}
	s.refusals.addOn(e, errors.New(problem))
}

// checkFamilies refuses each link between a parent and a child of which only one would come back whole.
func (s *saver) checkFamilies() {
	for _, e := range s.entries {
		if parent := s.parentOf(e); parent != nil && !s.isSaved(s.Store.EntityOf(parent)) {
			s.refusals.add(errParentExcluded.Error(), nameOf(e)+" under "+nameOf(parent),
				fmt.Errorf("%s: it is saved, and savegame.Without leaves out its parent, %s; %w", s.describe(e), s.describe(parent), errParentExcluded))
		}
		if !s.includesAll && s.inclusionOf(e) == unmatched && !s.isBare(e) {
			s.refusals.addOn(e, errParentUnmatched)
		}
	}
	for _, item := range s.unmatched.Items {
		e := s.Store.Entry(item.Entity)
		if parent := s.parentOf(e); parent != nil && s.isSaved(s.Store.EntityOf(parent)) && !s.Rates.IsRoot(parent) {
			s.refusals.addOn(e, fmt.Errorf("it is the child of the saved entity %s, and %w", s.describe(parent), errChildUnmatched))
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
