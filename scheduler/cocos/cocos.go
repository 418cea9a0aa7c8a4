// Package cocos schedules by the rules of cocos2d-x 3.2, for a game that is ported from it:
//
//	cocos.Schedule(enemy, "shoot", shoot, time.Second, cocos.RepeatForever, 0)
//
// Those rules lose a timer's first frame and the excess of each interval, so timers
// drift. New code is better off with package scheduler. So is a game from a later
// cocos2d-x, which keeps the excess as scheduler.Every does.
//
// The engine adds up time in float32, and this package is exact. So a timer can fire one frame earlier
// here: at 60 TPS it does for intervals of 1, 1.5, 2 and 3 s.
//
// These are ordinary timers and hooks. A Scheduler runs them, and pause, time
// scale, scheduler.Find, scheduler.Cancel and the entity's removal all apply. As in
// package scheduler, a call does nothing if its entry is not valid, and panics if it is nil.
package cocos

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/engine"
	"github.com/ecstimer/ecstimer/internal/engine/rate"
	"github.com/ecstimer/ecstimer/internal/engine/timerlist"
	"github.com/ecstimer/ecstimer/internal/features/access"
	"github.com/ecstimer/ecstimer/internal/storage/store"
	"github.com/ecstimer/ecstimer/internal/timing/timer"
	"github.com/ecstimer/ecstimer/scheduler"
)

// RepeatForever is the repeat of a timer that runs until it is unscheduled.
const RepeatForever = -1

// Priorities for [ScheduleUpdate].
const (
	// PrioritySystem is for services that run before all of the game's hooks.
	PrioritySystem = math.MinInt32
	// PriorityNonSystemMin is the lowest priority meant for the game's own hooks.
	PriorityNonSystemMin = PrioritySystem + 1
)

// Schedule calls fn repeat+1 times, at most once a frame. The timer's first
// unpaused frame only starts it. It then adds up each dt, and passes fn the sum.
//
// With a delay above 0, the timer first fires when the sum reaches it, and the
// excess is kept. After that it fires when the sum reaches interval, and the sum
// goes back to 0.
//
// If key is running, only its interval changes, at once. Schedule panics if repeat
// is negative and not [RepeatForever].
func Schedule(e *donburi.Entry, key string, fn func(dt time.Duration), interval time.Duration, repeat int, delay time.Duration) {
	if repeat < RepeatForever {
		panic(fmt.Sprintf("cocos.Schedule: repeat %d is negative, and not RepeatForever", repeat))
	}
	schedule("cocos.Schedule", e, key, fn, timer.Spec{Delay: delay, Interval: interval, Repeat: int64(repeat)})
}

// ScheduleOnce is [Schedule] with interval 0 and repeat 0.
func ScheduleOnce(e *donburi.Entry, key string, fn func(dt time.Duration), delay time.Duration) {
	schedule("cocos.ScheduleOnce", e, key, fn, timer.Spec{Delay: delay})
}

func schedule(call string, e *donburi.Entry, key string, fn callback, spec timer.Spec) {
	eng := engine.For(call, e)
	if eng == nil {
		return
	}
	list := eng.Timers.Ensure(e)
	if t := list.Find(key); t.Active() {
		t.SetIntervalNow(spec.Interval)
		return
	}
	spec.Kind = timer.Cocos
	list.Add(spec, key, fn)
}

// callback is an effect even when nil, so that Save refuses the timer: the format
// has no place for the engine's timing.
type callback func(dt time.Duration)

func (fn callback) Fire(c timerlist.Call) {
	if fn != nil {
		fn(c.Delta)
	}
}

// ScheduleUpdate calls fn in every frame, by rising priority. It is
// scheduler.OnUpdate: it loses no frame, and replaces e's hook.
func ScheduleUpdate(e *donburi.Entry, priority int, fn func(dt time.Duration)) {
	var hook components.Func
	if fn != nil {
		hook = func(t components.Tick) { fn(t.Delta) }
	}
	scheduler.OnUpdate(notNil("cocos.ScheduleUpdate", e), priority, hook)
}

// IsScheduled reports whether e has a running timer of that key.
func IsScheduled(e *donburi.Entry, key string) bool {
	return scheduler.Find(notNil("cocos.IsScheduled", e), key).Active()
}

// Unschedule ends e's timer of that key.
func Unschedule(e *donburi.Entry, key string) { scheduler.Cancel(notNil("cocos.Unschedule", e), key) }

// UnscheduleUpdate ends e's hook.
func UnscheduleUpdate(e *donburi.Entry) { scheduler.CancelUpdate(notNil("cocos.UnscheduleUpdate", e)) }

// UnscheduleAll ends e's timers and hook. Unlike scheduler.CancelAll, and as in
// the engine, it leaves e's actions running.
func UnscheduleAll(e *donburi.Entry) {
	if eng := engine.For("cocos.UnscheduleAll", e); eng != nil {
		eng.Timers.DiscardIf(e, timerlist.Ordinary)
		scheduler.CancelUpdate(e)
	}
}

const offStage = "cocos.OnExit"

// OnExit pauses e and its descendants, as leaving the stage does. It uses a pause
// reason of its own, so only [OnEnter] undoes it.
func OnExit(e *donburi.Entry) { scheduler.Pause(notNil("cocos.OnExit", e), offStage) }

// OnEnter undoes [OnExit].
func OnEnter(e *donburi.Entry) { scheduler.Resume(notNil("cocos.OnEnter", e), offStage) }

// notNil returns e. For nil it panics as package scheduler would, but names the game's own call.
func notNil(call string, e *donburi.Entry) *donburi.Entry {
	store.Usable(call, e)
	return e
}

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
	eng := engine.Of(w)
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
	eng := engine.Of(w)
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
	eng := engine.Of(w)
	for _, entity := range eng.Timers.Owners() {
		eng.Timers.DiscardIf(w.Entry(entity), timerlist.Ordinary)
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
