package savegame

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/store"
	"github.com/ecstimer/ecstimer/internal/typeinfo"
	"github.com/ecstimer/ecstimer/scheduler"
)

// Load replaces the game in w with the one in data, which is from [Save]. Register the handlers
// and the actions first. It is all or nothing: if it returns an error, which names the cause, w is
// as it was. It refuses more than 64 MiB at once, and returns an error inside Update.
//
// It removes the entities that Save would save now, with their children and without the remover of
// SetRemover, and creates the saved ones. Other entities stay, such as menus. The root is loaded
// in place. A donburi.Entity in a component comes to mean the new entity, or donburi.Null if that
// one was not saved, and a map drops such a key. Entities with the same components keep their
// order in a query.
//
// A game can be patched between a save and its load. A top-level field that the file lacks gets the
// component's default, unless it has omitempty or omitzero. A field or a component that the
// program lacks is ignored.
//
// Load ends with a Flush, so do not call it inside a query.
func Load(w donburi.World, data []byte, types ...donburi.IComponentType) error {
	g, err := newGame("savegame.Load", w, types)
	var entities []*loadedEntity
	if err == nil {
		entities, err = g.prepare(data)
	}
	if err != nil {
		return fmt.Errorf("savegame.Load: %w", err)
	}
	g.removeCurrent()
	g.create(entities)
	return nil
}

// loadedEntity is a saved entity that is ready to be created.
type loadedEntity struct {
	*savedEntity
	components []*loadedComponent
	loadTime   func(*donburi.Entry)
	entry      *donburi.Entry // nil until it is created
}

// prepare does all of a load that can fail, and changes nothing. The root comes first.
func (g *game) prepare(data []byte) ([]*loadedEntity, error) {
	all, err := decode(data)
	if err != nil {
		return nil, err
	}
	for _, saved := range all {
		if err := g.budget.addEntity(saved); err != nil {
			return nil, err
		}
	}
	entities := make([]*loadedEntity, len(all))
	for i, saved := range all {
		l := &loadedEntity{savedEntity: saved}
		entities[i] = l
		if i == 0 && saved.Time == nil {
			saved.Time = []byte(`{"version":1}`) // so that the root still loses what it has
		}
		if saved.Time != nil {
			l.loadTime, err = g.saver.Prepare(saved.Time)
			if err != nil {
				return nil, fmt.Errorf("#%d: %w", saved.ID.Id(), err)
			}
		}
		for _, c := range g.own {
			if text := saved.Components[c.Name()]; text != nil {
				if err := g.budget.addComponent(typeinfo.Of(c.Typ()), text); err != nil {
					return nil, err
				}
				component, err := decodeComponent(c, text, saved.Fields)
				if err != nil {
					return nil, fmt.Errorf("%s%w", place(saved.ID, c.Name(), ""), err)
				}
				l.components = append(l.components, component)
			}
		}
		saved.Components, saved.Time = nil, nil
	}
	return entities, nil
}

// removeCurrent removes the entities that a save would hold now, and those that it would leave
// out only because they are about to go.
func (g *game) removeCurrent() {
	entries, _ := g.selected()
	for _, e := range g.all() {
		if g.marked[e] {
			entries = append(entries, e)
		}
	}
	var entities []donburi.Entity
	for _, e := range entries {
		entities = append(entities, e.Entity())
	}
	if root := g.Rates.Root(); root != nil && g.Tree.Parent(root) != nil {
		transform.RemoveParent(root, false) // or it would go with that parent
	}
	for _, entity := range entities {
		if e := g.Store.Entry(entity); e != nil {
			g.Tree.Remove(e)
		}
	}
	g.DropRemoved()
	g.ApplyDeferred()
	g.Actions.Unwind()
}

func (g *game) create(entities []*loadedEntity) {
	created := map[donburi.Entity]*donburi.Entry{}
	s := scheduler.New(g.Store.World)
	entities[0].entry = s.Root()
	for _, l := range entities {
		if l.entry == nil {
			l.entry = g.Store.Entry(g.Store.Create(l.layout()...))
		}
		created[l.ID] = l.entry
		if l.loadTime != nil {
			l.loadTime(l.entry)
		}
	}
	g.resetRoot(entities[0])
	for _, l := range entities {
		if l.Transform != nil {
			*transform.GetTransform(l.entry) = *l.Transform
		}
	}
	children := slices.DeleteFunc(slices.Clone(entities), func(l *loadedEntity) bool { return l.Parent == donburi.Null })
	slices.SortStableFunc(children, func(a, b *loadedEntity) int { return cmp.Compare(a.Sibling, b.Sibling) })
	for _, l := range children {
		g.Store.Add(created[l.Parent], store.ChildrenType)
		g.Store.MakeRoomFor(l.entry, store.ParentType)
		transform.AppendChild(created[l.Parent], l.entry, false)
		g.Store.FixArchetypeCounters()
	}
	for _, l := range entities {
		for _, c := range l.components {
			c.install(l.entry, created)
		}
	}
	s.Flush()
	var order []*donburi.Entry
	for _, l := range entities {
		order = append(order, l.entry)
	}
	g.Store.SortRows(order)
}

// layout returns the components to create l with.
func (l *loadedEntity) layout() (types []donburi.IComponentType) {
	for _, c := range l.components {
		types = append(types, c.typ)
	}
	if l.Transform != nil {
		types = append(types, transform.Transform)
	}
	if l.Independent {
		types = append(types, components.Independent)
	}
	if l.HasTimers || len(types) == 0 {
		types = append(types, components.Timers)
	}
	return types
}

// resetRoot gives the root the saved components, and takes away those that it lacked.
func (g *game) resetRoot(saved *loadedEntity) {
	root, layout := saved.entry, saved.layout()
	for _, c := range g.own {
		if !slices.Contains(layout, c) {
			g.Store.Remove(root, c)
		}
	}
	for _, c := range layout {
		g.Store.Add(root, c)
	}
}
