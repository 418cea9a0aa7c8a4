package cocos

import (
	"math"
	"slices"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine"
	"github.com/ecstimer/ecstimer/internal/engine/rate"
	"github.com/ecstimer/ecstimer/internal/engine/timerlist"
	"github.com/ecstimer/ecstimer/internal/features/access"
)

// PauseAllTargets calls scheduler.Pause, with no reason, on each entity that has a
// timer, a hook or an action, or has used a cooldown, charges or a stopwatch. The
// root is a target like any other. An entity that gets its first timer later does
// run, unless it is below a paused one.
//
// It returns the entities that did not yet have that pause, for [ResumeTargets].
func PauseAllTargets(w donburi.World) []donburi.Entity {
	return PauseAllTargetsWithMinPriority(w, math.MinInt)
}

// PauseAllTargetsWithMinPriority is [PauseAllTargets], but a hook counts only from
// that priority up, and actions only if the priority is [PrioritySystem] or less.
func PauseAllTargetsWithMinPriority(w donburi.World, priority int) []donburi.Entity {
	eng := access.Engine(w)
	targets := slices.Concat(withTimers(eng), eng.Fields.Owners(), withHooks(eng, priority))
	if priority <= PrioritySystem {
		targets = append(targets, eng.Actions.Owners()...)
	}
	slices.Sort(targets)
	targets = slices.DeleteFunc(slices.Compact(targets), func(entity donburi.Entity) bool {
		return slices.ContainsFunc(eng.Rates.Reasons(w.Entry(entity), rate.Pauses), func(r rate.Reason) bool { return r.Name == "" && r.Untimed })
	})
	for _, entity := range targets {
		eng.Pause(w.Entry(entity), "")
	}
	return targets
}

// ResumeTargets undoes [PauseAllTargets]. It skips entities that have been removed.
func ResumeTargets(w donburi.World, targets []donburi.Entity) {
	eng := access.Engine(w)
	for _, entity := range targets {
		if e := eng.Store.Entry(entity); e != nil {
			eng.Resume(e, "")
		}
	}
}

// UnscheduleAllTargets ends every timer, hook, action and Lua handler of w.
// Like scheduler.CancelAll, it spares RemoveAfter, AddFor, PauseFor and ScaleFor.
func UnscheduleAllTargets(w donburi.World) { UnscheduleAllTargetsWithMinPriority(w, math.MinInt) }

// UnscheduleAllTargetsWithMinPriority is [UnscheduleAllTargets], but ends hooks only
// from that priority up, and actions only if the priority is [PrioritySystem] or less.
func UnscheduleAllTargetsWithMinPriority(w donburi.World, priority int) {
	eng := access.Engine(w)
	for _, entity := range eng.Timers.Owners() {
		eng.Timers.CancelIf(w.Entry(entity), timerlist.Ordinary)
	}
	for _, entity := range withHooks(eng, priority) {
		access.Hooks(eng).Cancel(w.Entry(entity))
	}
	if eng.Lua != nil {
		eng.Lua.Clear()
	}
	if priority <= PrioritySystem {
		eng.Actions.CancelAll()
	}
}

func withTimers(eng *engine.Engine) []donburi.Entity {
	return slices.DeleteFunc(eng.Timers.Owners(), func(entity donburi.Entity) bool {
		return !slices.ContainsFunc(eng.Timers.Timers(nil, eng.Store.Entry(entity)), (*timerlist.Timer).Active)
	})
}

func withHooks(eng *engine.Engine, minPriority int) (entities []donburi.Entity) {
	access.Hooks(eng).Each(func(entity donburi.Entity, priority int) {
		if priority >= minPriority {
			entities = append(entities, entity)
		}
	})
	return entities
}
