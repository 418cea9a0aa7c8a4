package savegame

import (
	"slices"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// This file decides which entities of a file a load creates.

// chooseEntities marks as wanted the entities that the program could save again.
func (l *loader) chooseEntities() {
	takesAll := l.choosesAll || slices.ContainsFunc(l.list.plain, l.fileDoesNotShow)
	for _, e := range l.entities[1:] {
		e.choice = l.choiceFor(l.layoutInFile(e))
		if e.choice == notChosen && takesAll {
			e.choice = chosen
		}
		if parent := l.byID[e.Parent]; parent != nil {
			parent.hasChildren = true
		}
	}
	l.entities[0].wanted = true
	belowLeftOut := map[*loadedEntity]bool{}
	for _, e := range l.entities {
		if e.choice != chosen || len(l.list.without) > 0 && l.isBelowLeftOut(e, belowLeftOut) {
			continue
		}
		for ; e != nil && !e.wanted; e = l.byID[e.Parent] {
			e.wanted = true
		}
	}
}

// isBelowLeftOut reports whether Without names an ancestor of e. It keeps its answers in known.
func (l *loader) isBelowLeftOut(e *loadedEntity, known map[*loadedEntity]bool) (below bool) {
	var chain []*loadedEntity
	for ; e != nil; e = l.byID[e.Parent] {
		if was, ok := known[e]; ok || e.choice == leftOut {
			below = was || e.choice == leftOut
			break
		}
		chain = append(chain, e)
	}
	for _, each := range chain {
		known[each] = below
	}
	return below
}

// fileDoesNotShow reports whether c is a built-in type of which the file does not say who had it. Any
// entity may then have been chosen by it.
func (l *loader) fileDoesNotShow(c donburi.IComponentType) bool {
	switch c {
	case transform.Transform, components.Timers, components.UpdateHook, components.Independent:
		return l.version < 3
	}
	return store.IsBuiltIn(c)
}

// layoutInFile returns those of e's components that the program knows. The slice is good until the next call.
func (l *loader) layoutInFile(e *loadedEntity) []donburi.IComponentType {
	layout := e.appendBuiltIns(l.components[:0])
	for _, name := range e.names {
		if t, _ := l.typeNamed(name); t != nil {
			layout = append(layout, t.IComponentType)
		}
	}
	for _, t := range e.time.Timers {
		if t.Component == "" || t.Removed {
			continue
		}
		if c, err := l.patch(e).ComponentOf(l.Store.World, t); err == nil && !store.IsBuiltIn(c) { // an AddFor brings its component back
			layout = append(layout, c)
		}
	}
	l.components = layout
	return layout
}
