package cocos

import (
	"math"
	"slices"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/core"
	"github.com/ecstimer/ecstimer/internal/hooks"
)

// PauseAllTargets pauses each entity that has a timer, a hook or an action, as
// scheduler.Pause with no reason does. It returns those that were not yet paused
// so, for [ResumeTargets]. Entities that get their first timer later do run,
// unless they are below a paused one. The root is a target like any other.
func PauseAllTargets(w donburi.World) []donburi.Entity {
	return PauseAllTargetsWithMinPriority(w, math.MinInt)
}

// PauseAllTargetsWithMinPriority is [PauseAllTargets], but a hook counts only from
// that priority up, and actions only if it is [PrioritySystem] or less.
func PauseAllTargetsWithMinPriority(w donburi.World, priority int) []donburi.Entity {
	world := core.Of(w)
	targets := slices.Concat(withTimers(world), withHooks(world, priority))
	if priority <= PrioritySystem {
		for layer := range world.Layers {
			targets = append(targets, layer.Owners()...)
		}
	}
	slices.Sort(targets)
	targets = slices.DeleteFunc(slices.Compact(targets), func(entity donburi.Entity) bool {
		return slices.Contains(world.Reasons(w.Entry(entity)), core.Reason{})
	})
	for _, entity := range targets {
		world.Pause(w.Entry(entity), "")
	}
	return targets
}

// ResumeTargets undoes [PauseAllTargets]. It skips entities that have been removed.
func ResumeTargets(w donburi.World, targets []donburi.Entity) {
	world := core.Of(w)
	for _, entity := range targets {
		if e := world.Entry(entity); e != nil {
			world.Resume(e, "")
		}
	}
}

// UnscheduleAllTargets ends every timer, hook, action and script handler of w.
// Like scheduler.CancelAll, it spares RemoveAfter, AddFor and PauseFor.
func UnscheduleAllTargets(w donburi.World) { UnscheduleAllTargetsWithMinPriority(w, math.MinInt) }

// UnscheduleAllTargetsWithMinPriority is [UnscheduleAllTargets], but ends hooks only
// from that priority up, and actions only if it is [PrioritySystem] or less.
func UnscheduleAllTargetsWithMinPriority(w donburi.World, priority int) {
	world := core.Of(w)
	world.EachSet(func(_ donburi.Entity, set *core.Set) { set.CancelAll() })
	for _, entity := range withHooks(world, priority) {
		hooks.Of(world).Cancel(w.Entry(entity))
	}
	world.Clear(core.Scripts)
	if priority <= PrioritySystem {
		world.Clear(core.Actions)
	}
}

func withTimers(w *core.World) (entities []donburi.Entity) {
	w.EachSet(func(entity donburi.Entity, set *core.Set) {
		for t := range set.Listed() {
			if !t.Done() {
				entities = append(entities, entity)
				return
			}
		}
	})
	return entities
}

func withHooks(w *core.World, minPriority int) (entities []donburi.Entity) {
	hooks.Of(w).Each(func(entity donburi.Entity, priority int) {
		if priority >= minPriority {
			entities = append(entities, entity)
		}
	})
	return entities
}
