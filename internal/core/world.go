// Package core is the one timer mechanism behind the public packages.
//
// A [Timer] belongs to a [Set], which is an entity's clock and timers. A [World]
// advances the sets of one Donburi world and calls what is due. Start reading at
// [Timer.complete] for the rules of one timer, and at [World.RunTimers] for a frame.
package core

import (
	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/clock"
	"github.com/ecstimer/ecstimer/internal/store"
)

// Types holds the public component types. Package components declares them, so
// that their documentation is there, and sets this as it is initialised.
var Types struct {
	Timers, Paused, TimeScale, Independent donburi.IComponentType
}

var rootTag = donburi.NewTag("ecstimer.Root")

// World is the timing state of one Donburi world.
type World struct {
	*store.Store

	timers      store.Deferred[Timers]
	paused      store.Deferred[Paused]
	scales      store.Deferred[float64]
	independent store.Column[donburi.Tag]
	roots       store.Column[donburi.Tag]
	rootEntry   *donburi.Entry // of the latest root; another entity may have it now

	tree   tree
	order  order
	frame  frame
	queue  queue
	layers [phases]Layer

	// Every clock is an offset from now, which runs at the root's rate. So one
	// addition advances all the entities that have no rate of their own.
	now     clock.Time
	alarms  alarms
	ringing []*Set
	warmed  int64 // keeps the compiler from dropping the reads in warm.go

	// The latest advance.
	lastDt   clock.Time
	rootRate Rate
	rootStep clock.Time
	rates    store.Sparse[Rate] // where not simply the root's
	born     store.ByID[uint32] // its frame, for the entities created since

	holds    []*Timer // the timed pauses
	finished []*Timer // keyed timers that can be found until the next frame
}

// Of returns the timing state of w.
func Of(w donburi.World) *World { return In(store.Of(w)) }

// In returns the timing state of the world of s.
func In(s *store.Store) *World { return store.Attach(s, newWorld) }

// For returns the timing state of e's world, or nil if e is not valid.
// It panics, naming call, if e is nil.
func For(call string, e *donburi.Entry) *World {
	if !store.Usable(call, e) {
		return nil
	}
	return Of(e.World)
}

func newWorld(s *store.Store) *World {
	w := &World{
		Store:       s,
		independent: store.NewColumn[donburi.Tag](s, Types.Independent),
		roots:       store.NewColumn[donburi.Tag](s, rootTag),
		tree:        newTree(s),
		order:       newOrder(),
		frame:       frame{number: 1},
	}
	w.timers.Init(s, store.Rules[Timers]{Type: Types.Timers, Merge: w.mergeTimers})
	w.paused.Init(s, store.Rules[Paused]{Type: Types.Paused, Merge: mergePaused, Spent: (*Paused).spent})
	w.scales.Init(s, store.Rules[float64]{Type: Types.TimeScale, Merge: mergeScale})

	s.World.OnCreate(func(_ donburi.World, entity donburi.Entity) {
		if w.frame.advanced {
			*w.born.Ref(entity) = uint32(w.frame.number)
		}
	})
	// Timers that no frame has seen learn here whose they were, and so that they end.
	s.World.OnRemove(func(world donburi.World, entity donburi.Entity) { w.SetOf(world.Entry(entity)) })
	return w
}

// Root returns the entity above all others. It makes one if there is none.
func (w *World) Root() *donburi.Entry {
	if root := w.root(); root != nil && root.Valid() {
		return root
	}
	// The column finds the root even while the game's OnCreate runs for it.
	for table := range w.roots.Tables {
		if len(table.Entities) > 0 {
			w.rootEntry = w.World.Entry(table.Entities[0])
			return w.rootEntry
		}
	}
	w.rootEntry = w.World.Entry(w.Create(rootTag, Types.Timers))
	return w.rootEntry
}

// root returns the root if there is one, or nil.
func (w *World) root() *donburi.Entry {
	if w.rootEntry == nil || !w.IsRoot(w.rootEntry) {
		return nil
	}
	return w.rootEntry
}

// IsRoot reports whether e is the root.
func (w *World) IsRoot(e *donburi.Entry) bool { return w.roots.At(e) != nil }
