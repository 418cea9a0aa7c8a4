package savegame

import (
	"cmp"
	"slices"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/storage/store"
	"github.com/ecstimer/ecstimer/scheduler"
)

// replaceGame is the part of a load that changes the world. All that calls the game's OnRemove and
// OnCreate comes first. The entities are then made what the file says, and no callback can undo that.
func (l *loader) replaceGame() {
	defer l.entries.RetireRemoved()()
	var existed store.Sparse[struct{}]
	for _, e := range l.all() {
		existed.Ref(e.Entity())
	}
	if root := l.Rates.Root(); root != nil {
		l.Tree.Detach(store.Repair(root, l.Store.EntityOf(root))) // or it would go with its parent
	}
	l.remove(l.savedOrMarked())
	l.RemoveMarked()

	var loaded store.Sparse[struct{}]
	l.entities[0].entity = scheduler.New(l.Store.World).Root().Entity()
	for _, e := range l.entities {
		if e.loads && e.entity == donburi.Null {
			e.entity = l.Store.Create(e.layout()...)
		}
		if e.loads {
			loaded.Ref(e.entity)
		}
	}
	l.removeCallbackEntities(&loaded, &existed)
	l.fill()
	l.Actions.DropEndings(func(entity donburi.Entity) bool { return loaded.Has(entity) })
}

// savedOrMarked returns the entities that a save would hold now, and those that it would leave out
// only because of RemoveLater.
func (l *loader) savedOrMarked() (entities []donburi.Entity) {
	entries, _ := l.savedEntities()
	for _, e := range entries {
		entities = append(entities, e.Entity())
	}
	for _, item := range l.marked.Items {
		if item.Value {
			entities = append(entities, item.Entity)
		}
	}
	return entities
}

func (l *loader) remove(entities []donburi.Entity) {
	for _, entity := range entities {
		if e := l.Store.Entry(entity); e != nil {
			l.Tree.Remove(e)
		}
	}
	l.DropRemoved()
	l.ApplyDeferred()
	l.Actions.Unwind()
}

// removeCallbackEntities removes the entities that OnCreate and OnRemove have made, if a save would hold them.
// It also takes each loaded entity from its parent. An unsaved entity from before the load stays, even if
// a callback has made it a parent.
//
// Each removal may make more, so it goes in rounds. They are limited, as a callback may replace all that is removed.
func (l *loader) removeCallbackEntities(loaded, existed *store.Sparse[struct{}]) {
	const mostRounds = 100
	left := 10_000 + 16*l.Store.World.Len()
	for round := 0; ; round++ {
		for _, item := range loaded.Items {
			l.Removals.Unmark(item.Entity)
		}
		extra := slices.DeleteFunc(l.savedOrMarked(), func(entity donburi.Entity) bool {
			return loaded.Has(entity) || existed.Has(entity) && l.inclusionOf(l.Store.Entry(entity)) != included
		})
		for _, item := range loaded.Items {
			if e := l.Store.Entry(item.Entity); e != nil {
				l.Tree.Detach(e)
			}
		}
		l.Tree.Prune()
		left -= len(extra)
		if len(extra) == 0 || round == mostRounds || left < 0 {
			return
		}
		l.remove(extra)
	}
}

// created returns the new entity for an id of the file's, or nil.
func (l *loader) created(id donburi.Entity) *donburi.Entry {
	if e := l.byID[id]; e != nil {
		return l.Store.Entry(e.entity)
	}
	return nil
}

// fill gives the new entities all that the file has for them.
func (l *loader) fill() {
	entities := slices.DeleteFunc(slices.Clone(l.entities), func(e *loadedEntity) bool { return l.created(e.ID) == nil })
	order := make([]*donburi.Entry, len(entities))
	for i, e := range entities {
		order[i] = l.created(e.ID)
		l.reset(order[i], e)
	}
	children := slices.DeleteFunc(slices.Clone(entities), func(e *loadedEntity) bool { return l.created(e.Parent) == nil })
	slices.SortStableFunc(children, func(a, b *loadedEntity) int { return cmp.Compare(a.Sibling, b.Sibling) })
	for _, e := range children {
		parent, child := l.created(e.Parent), l.created(e.ID)
		l.Store.Add(parent, store.ChildrenType)
		l.Store.MakeRoomFor(child, store.ParentType)
		transform.AppendChild(parent, child, false)
		l.Store.FixArchetypeCounters()
	}
	for i, e := range entities {
		for _, c := range e.components {
			c.install(order[i], l.created)
		}
	}
	l.DropRemoved()
	l.ApplyDeferred()
	l.Store.SortRows(order)
	l.loadFirings(entities, func(e *loadedEntity) firingsList { return e.Unread }, l.Fired.AddUnread)
	l.loadFirings(entities, func(e *loadedEntity) firingsList { return e.Offline }, l.Fired.AddOffline)
	l.Pacer.Loaded() // an old file may lack the root's time
}

func (e *loadedEntity) layout() []donburi.IComponentType {
	types := e.appendBuiltIns(append(make([]donburi.IComponentType, 0, len(e.types)+4), e.types...))
	if len(types) == 0 {
		types = append(types, components.Timers) // Donburi needs one
	}
	return types
}

// appendBuiltIns adds to types those of e's components that are not in the file by their names.
func (e *savedEntity) appendBuiltIns(types []donburi.IComponentType) []donburi.IComponentType {
	if e.Transform != nil {
		types = append(types, transform.Transform)
	}
	for _, n := range e.Layers {
		if tag := store.LayerTag(n); !slices.Contains(types, tag) {
			types = append(types, tag)
		}
	}
	if e.Independent {
		types = append(types, components.Independent)
	}
	if e.HasTimers {
		types = append(types, components.Timers)
	}
	if e.HasHook {
		types = append(types, components.UpdateHook)
	}
	return types
}

// fileDecides reports whether entry must lose the component c if its entity in the file lacks c.
// That is so for the components that Save writes, unless something that is not saved needs c.
func (l *loader) fileDecides(entry *donburi.Entry, c donburi.IComponentType) bool {
	switch t := l.typeOf(c); {
	case l.version.omits(t) || t.without && l.Rates.IsRoot(entry):
		return false
	case c == transform.Transform:
		children, _ := transform.GetChildren(entry) // those that are left are not saved
		return len(children) == 0
	default:
		return t.own || t.layer >= 0 || c == components.Independent
	}
}

// reset gives entry the components, the Transform and the time of e, whatever it has had.
func (l *loader) reset(entry *donburi.Entry, e *loadedEntity) {
	layout := e.layout()
	for _, c := range entry.Archetype().ComponentTypes() {
		if !slices.Contains(layout, c) && l.fileDecides(entry, c) {
			l.Store.Remove(entry, c)
		}
	}
	e.loadTime(entry)
	for _, c := range layout {
		l.Store.Add(entry, c)
	}
	if l.Store.WillHave(entry, components.Timers) && !slices.Contains(layout, donburi.IComponentType(components.Timers)) {
		l.Store.RemoveComponentLater(entry, components.Timers) // which waits until it is empty
	}
	if e.Transform != nil {
		*transform.GetTransform(entry) = *e.Transform
	}
}
