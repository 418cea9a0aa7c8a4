package savegame

import (
	"slices"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// This file decides which entities of a file a load creates.

// markLoaded marks the entities that the program could save again.
func (l *loader) markLoaded() {
	// If Only names a type that the file omits, such as Paused, any entity may have been included for having it.
	takesAll := l.includesAll || slices.ContainsFunc(l.options.only, l.version.omitsBuiltIn)
	for _, e := range l.entities[1:] {
		e.inclusion = l.inclusionFor(l.layoutInFile(e))
		if e.inclusion == unmatched && takesAll {
			e.inclusion = included
		}
		if parent := l.byID[e.Parent]; parent != nil {
			parent.hasChildren = true
		}
	}
	l.entities[0].loads = true
	belowExcluded := map[*loadedEntity]bool{}
	for _, e := range l.entities {
		if e.inclusion != included || len(l.options.without) > 0 && l.isBelowExcluded(e, belowExcluded) {
			continue
		}
		for ; e != nil && !e.loads; e = l.byID[e.Parent] {
			e.loads = true
		}
	}
}

// isBelowExcluded reports whether Without excludes e or an ancestor. It keeps its answers in known.
func (l *loader) isBelowExcluded(e *loadedEntity, known map[*loadedEntity]bool) (below bool) {
	var chain []*loadedEntity
	for ; e != nil; e = l.byID[e.Parent] {
		if was, ok := known[e]; ok || e.inclusion == excluded {
			below = was || e.inclusion == excluded
			break
		}
		chain = append(chain, e)
	}
	for _, each := range chain {
		known[each] = below
	}
	return below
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
