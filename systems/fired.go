package systems

import (
	"iter"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine"
	"github.com/ecstimer/ecstimer/internal/engine/fired"
	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// Fired yields the entity of each call that timers of that key made in the latest Update, in
// the order of the calls. The timers need no callback. One that fired three times gives its
// entity three times, so a timer of 5 ms gives 200 a second.
//
// It skips an entity that has since been removed, cleared or loaded. The loop may change
// anything. The empty key yields nothing. It panics if w is nil.
//
// A FastForward leaves what Fired yields alone. Its own calls come first after the next
// Update, with those of one timer together.
func Fired(w donburi.World, key string) iter.Seq[*donburi.Entry] {
	if w == nil {
		panic("systems.Fired: the world is nil")
	}
	return func(yield func(*donburi.Entry) bool) { yieldFired(engine.Of(w), key, yield) }
}

func yieldFired(eng *engine.Engine, key string, yield func(*donburi.Entry) bool) {
	buffers := store.BuffersOf[fired.Calls](eng.Store)
	all := eng.Fired.AppendLatest(buffers.Take(), key)
	defer buffers.Return(all)
	for _, calls := range all {
		for range calls.Count {
			e := eng.Fired.EntryOf(calls.Source)
			if e == nil {
				break
			}
			if !yield(e) {
				return
			}
		}
	}
}
