package savegame

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/access"
	"github.com/ecstimer/ecstimer/internal/store"
	"github.com/ecstimer/ecstimer/internal/timerlist"
	"github.com/ecstimer/ecstimer/internal/typeinfo"
)

// LeftOut lists in plain words what a [Save] would drop now, one thing a line, for a game's tests.
// That is the hooks, unregistered actions and other components of the saved entities, and their
// references to live entities that are not saved. The wording is for people, and may change.
func LeftOut(w donburi.World, types ...donburi.IComponentType) (lines []string) {
	g, _ := newGame("savegame.LeftOut", w, types)
	entries, _ := g.selected()
	s := newSaver(g, entries)
	if root := g.Rates.Root(); root != nil {
		entries = slices.Insert(entries, 0, root)
	}
	live := map[donburi.Entity]bool{} // World.Valid panics for an entity of another world
	for _, e := range g.all() {
		live[e.Entity()] = true
	}
	hooked := map[donburi.Entity]bool{}
	access.Hooks(g.Engine).Each(func(entity donburi.Entity, _ int) { hooked[entity] = true })
	for _, e := range entries {
		entity := g.Store.EntityOf(e)
		if hooked[entity] {
			lines = append(lines, fmt.Sprintf("#%d has a hook", entity.Id()))
		}
		for _, run := range g.Actions.RunsOf(entity) {
			if l := run.Listing(); l.Name == "" && l.Key == "" {
				lines = append(lines, fmt.Sprintf("#%d runs an action that is not registered", entity.Id()))
			} else if l.Name == "" {
				lines = append(lines, fmt.Sprintf("#%d runs an action that is not registered, with the key %q", entity.Id(), l.Key))
			}
		}
		lines = append(lines, s.leftOutOfComponents(store.Repair(e, entity), live)...)
	}
	return lines
}

func (s *saver) leftOutOfComponents(e *donburi.Entry, live map[donburi.Entity]bool) (lines []string) {
	for i, c := range e.Archetype().ComponentTypes() {
		data := store.DataOf(e, i)
		switch buff := s.Timers.FindJob(e, timerlist.Job{Kind: timerlist.AddFor, Component: c}); {
		case store.IsBuiltIn(c) || !s.Store.WillHave(e, c):
		case slices.Contains(s.own, c):
			w := store.Walker{Roles: typeinfo.Entity, OnlyJSON: true}
			w.Visit = func(v store.Value) {
				if other := *store.As[donburi.Entity](v); live[other] && !s.isSaved(other) && !s.marked[s.Store.Entry(other)] {
					lines = append(lines, fmt.Sprintf("%s refers to #%d, which is not saved", place(e.Entity(), c.Name(), w.Path()), other.Id()))
				}
			}
			w.Walk(data)
		case buff == nil:
			lines = append(lines, place(e.Entity(), c.Name(), "")+" is not among the saved types")
		case data.Type.Size > 0 && c.Typ() != reflect.TypeFor[donburi.Tag]():
			lines = append(lines, place(e.Entity(), c.Name(), "")+" comes back with its AddFor, but its data does not")
		}
	}
	return lines
}
