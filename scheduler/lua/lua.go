// Package lua lets scripts in a gopher-lua state schedule functions, as cocos2d-x
// scripts do. After [Bind]:
//
//	local id
//	id = scheduleScriptFunc(function(dt)
//		if tick(dt) then unscheduleScriptEntry(id) end
//	end, 0.5, false)
//
// scheduleScriptFunc(fn, seconds, paused) returns an id. Ids count from 1, and never
// repeat in a state. The handler's first frame only starts it. It then adds up each
// dt; when the sum reaches seconds it calls fn with the sum, and starts again from 0.
// A handler made with paused true never runs, as cocos2d-x has no call that resumes one.
// unscheduleScriptEntry(id) ends a handler, and ignores an id that it does not know.
// A wrong argument is a Lua error that names it.
//
// Both are also methods of the scheduler, which a script gets from
// cc.Director:getInstance():getScheduler() or CCDirector:sharedDirector():getScheduler().
// The scheduler's setTimeScale and getTimeScale, and the director's pause, resume and
// isPaused, act on the root. Nodes and their actions, such as cc.DelayTime, are not offered.
//
// An Update runs the handlers after all timers, newest first, under the root's pause and time scale. If
// one raises an error it is stopped, the rest of the frame runs, and Update returns the error with the
// script's line.
//
// To stop an endless script, set a context with a deadline before each
// Update, with LState.SetContext. The handler that runs past the deadline is stopped,
// the others wait for the next frame, and Update's error wraps the context's.
// A coroutine runs under the context of the script that resumes it. The exception is
// one that coroutine.wrap made before the first Bind, which keeps its old context.
package lua

import (
	"slices"

	"github.com/yohamta/donburi"
	glua "github.com/yuin/gopher-lua"

	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// Binding ties one Lua state to one world.
type Binding struct {
	api    *api
	runner *runner
	_      [0]func() // it is not comparable
}

// Bind gives state the globals scheduleScriptFunc and unscheduleScriptEntry, which
// schedule in w. It also gives it cc.Director and CCDirector, except where the state
// has its own. It panics if state or w is nil.
//
// A state may be bound to several worlds, such as one for each scene. Scripts then
// schedule in the newest binding that is open, even through a scheduler that they
// got earlier. Run scripts on the goroutine that updates the worlds.
//
// The rare cases:
//   - The director's pause has a reason of its own. isPaused is true for any untimed pause of the root.
//   - A game's own director may call the globals scheduleScriptFunc and unscheduleScriptEntry with a
//     colon.
//   - Closing the state ends all handlers, even from inside one.
//   - For a deadline to apply to coroutines, open the library coroutine before Bind. A coroutine that
//     Go code resumes keeps its old context.
func Bind(state *glua.LState, w donburi.World) *Binding {
	if state == nil || w == nil {
		panic("lua.Bind: the state or the world is nil")
	}
	b := &Binding{api: apiOf(state), runner: store.Attach(store.Of(w), newRunner)}
	b.api.bindings = append(b.api.bindings, b)
	b.api.install()
	return b
}

// Close removes the binding's handlers. If the state has no other open binding, a
// script that then schedules gets a Lua error. Close leaves the state open, and is
// safe to call twice or from a handler.
func (b *Binding) Close() {
	b.api.bindings = slices.DeleteFunc(b.api.bindings, func(other *Binding) bool { return other == b })
	for _, h := range b.api.handlers {
		if h.binding == b {
			h.stop()
		}
	}
}
