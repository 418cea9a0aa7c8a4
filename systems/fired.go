package systems

import (
	"iter"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine"
	"github.com/ecstimer/ecstimer/internal/engine/fired"
	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// Fired yields the entity of each firing of the timers of that key in the latest frame, in the order
// of the firings. The timers need no callback. One that fired three times yields its entity three
// times, so a timer of 5 ms gives 200 a second. Hooks and actions see the firings of the frame before.
//
// Several systems may read one key in a frame. A firing counts as read once a loop over its key has begun,
// even a loop that then breaks off. So do not call Fired in Draw. An unread firing is not lost:
//
//   - While its entity is paused it stays, and it stays through the first unpaused frame.
//   - A savegame holds it. Fired yields it from the Load on, and through the next frame.
//   - The firings of a FastForward wait for the next Update. Inside a FastForward, Fired yields nothing.
//
// Firings that have waited come first, with those of one entity together.
//
// It skips an entity that has since been removed, cleared or passed to scheduler.Load. The loop may
// change anything. The empty key yields nothing. It panics if w is nil, or inside [Every].
func Fired(w donburi.World, key string) iter.Seq[*donburi.Entry] {
	if w == nil {
		panic("systems.Fired: the world is nil")
	}
	return func(yield func(*donburi.Entry) bool) { yieldFired(engine.Of(w), key, yield) }
}

func yieldFired(eng *engine.Engine, key string, yield func(*donburi.Entry) bool) {
	eng.Frame.MustNotBeInEvery("systems.Fired")
	if eng.Frame.FastForward {
		return
	}
	buffers := store.BuffersOf[fired.Firings](eng.Store)
	all := eng.Fired.Read(buffers.Take(), key)
	defer buffers.Return(all)
	for _, firings := range all {
		for range firings.Count {
			e := eng.Fired.EntryOf(firings.Source)
			if e == nil {
				break
			}
			if !yield(e) {
				return
			}
		}
	}
}
