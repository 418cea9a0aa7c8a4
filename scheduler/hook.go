package scheduler

import (
	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/engine/hookorder"
)

// OnUpdate calls f in every frame in which e is not paused, before the timers.
// Hooks run by rising priority, and ties in the order in which they were set. An
// entity has one hook: a new one replaces it, and a nil f cancels it. A hook that
// is set during Update first runs in the next.
func OnUpdate(e *donburi.Entry, priority int, f components.Func) {
	switch s := of("scheduler.OnUpdate", e); {
	case s == nil:
	case f == nil:
		s.hooks.Cancel(e)
	default:
		s.hooks.Set(e, hookorder.Hook[Tick]{Priority: priority, Func: f})
	}
}

// CancelUpdate ends e's hook, if it has one.
func CancelUpdate(e *donburi.Entry) {
	if s := of("scheduler.CancelUpdate", e); s != nil {
		s.hooks.Cancel(e)
	}
}
