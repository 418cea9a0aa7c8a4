package savegame

import (
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// This file holds all the ways in which the older versions of the format differ from the newest.

// version is that of a file's format.
type version int

// upgrade fills in what the older versions of f did not state.
func (l *loader) upgrade(f *file) {
	if l.version >= 3 {
		return
	}
	// These versions always needed a list of types. With none, they held the bare root, and replaced nothing else.
	f.Partial = true
	if len(f.Entities)+len(f.Root.Components) == 0 {
		l.includesAll = false
	}
	if l.version == 1 {
		for _, e := range f.all() {
			l.upgradeLayers(e)
		}
	}
}

// upgradeLayers is for version 1, which saved a layer as a component, and only if Only named it.
func (l *loader) upgradeLayers(e *savedEntity) {
	for _, c := range l.options.only {
		if t := l.typeOf(c); t.layer >= 0 && e.Components[c.Name()] != nil {
			delete(e.Components, c.Name())
			e.Layers = append(e.Layers, t.layer)
		}
	}
}

// omitsBuiltIn reports whether c is a built-in type of which a file does not always say which entities had it.
func (v version) omitsBuiltIn(c donburi.IComponentType) bool {
	switch c {
	case transform.Transform, components.Timers, components.UpdateHook, components.Independent:
		return v < 3
	}
	return store.IsBuiltIn(c)
}

// omits reports whether an entity may have had t, though the file does not say so.
func (v version) omits(t *savedType) bool {
	switch {
	case t.layer >= 0:
		return v < 2 && !t.only
	case t.own:
		return v < 3 && !t.only
	}
	return v < 3 && t.IComponentType == transform.Transform
}

// hasGoPaths reports whether the path of a saved field has Go's names, and not JSON's.
func (v version) hasGoPaths() bool { return v == 1 }

// mayBeCooldown reports whether a plain number with no saved field may have been written by a Cooldown. Before version 3,
// that happened to one on the clock of an entity that RemoveLater had marked. A count of frames is far smaller.
func (v version) mayBeCooldown(number time.Duration) bool { return v < 3 && number >= time.Millisecond }
