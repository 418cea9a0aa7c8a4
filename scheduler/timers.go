package scheduler

import (
	"iter"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/engine"
	"github.com/ecstimer/ecstimer/internal/engine/callback"
	"github.com/ecstimer/ecstimer/internal/engine/timerlist"
	"github.com/ecstimer/ecstimer/internal/features/scheduling"
	"github.com/ecstimer/ecstimer/internal/timing/timer"
)

// Every calls f each time d of e's time has passed, first after d. Each wait counts
// from the exact end of the one before, so the timer never drifts.
// A d of 0 means once a frame. With a nil f, poll the timer. Without [Times] it never
// ends, so it then panics at [OnDone].
func Every(e *donburi.Entry, d time.Duration, f components.Func, options ...Option) *components.Timer {
	if last(options, onDoneOption).f != nil && !has(options, timesOption) {
		panic("scheduler.Every: the option OnDone has no effect, as the timer never ends; add Times, or delete OnDone")
	}
	return schedule("scheduler.Every", e, f, timer.Spec{Delay: d, Interval: d, Repeat: timer.Forever}, options)
}

// After calls f once, when d of e's time has passed. It is [Every] with Times(1) by
// default. It panics at a [Delay] without [Times], which would leave d unused.
func After(e *donburi.Entry, d time.Duration, f components.Func, options ...Option) *components.Timer {
	if has(options, delayOption) && !has(options, timesOption) {
		panic("scheduler.After: the option Delay would take the place of d, as the timer fires once; pass the delay as d")
	}
	return schedule("scheduler.After", e, f, timer.Spec{Delay: d, Interval: d}, options)
}

// During calls f in each frame for d of e's time. The timer's Progress rises to exactly 1 in the last
// firing, and the Deltas add up to d. [Delay] puts off its start. It runs once, so it panics at
// [OnMissed] or a [Times] above 0.
func During(e *donburi.Entry, d time.Duration, f components.Func, options ...Option) *components.Timer {
	const call = "scheduler.During"
	mustNotRepeat(call, options)
	return schedule(call, e, f, timer.Spec{Kind: timer.During, Interval: d}, options)
}

func schedule(call string, e *donburi.Entry, f components.Func, spec timer.Spec, options []Option) *components.Timer {
	mustHaveKey(call, options)
	r := request{spec: spec, callbacks: callback.Callbacks{Unnamed: scheduling.EffectOf(f)}}
	list, instead := r.prepare(of(call, e), e, options)
	if list == nil {
		return instead
	}
	return (*components.Timer)(list.Add(r.spec, r.key, r.callbacks.Effect()))
}

// Find returns e's timer of that key, or nil, on which a Timer's methods are safe.
//
// It also returns a timer that has ended, for as long as its JustFired is true. That includes the hooks
// and actions of the next frame. So to ask whether a timer is running, use Find(e, key).Active().
func Find(e *donburi.Entry, key string) *components.Timer {
	if eng := engine.For("scheduler.Find", e); eng != nil {
		return (*components.Timer)(eng.Timers.Find(e, key))
	}
	return nil
}

// All yields e's running timers, in the order of scheduling. Unlike TimersData.All, it
// leaves out those that have just finished. The loop may add and cancel timers; it does not visit the
// timers that it adds.
func All(e *donburi.Entry) iter.Seq[*components.Timer] {
	eng, entity := engine.For("scheduler.All", e), e.Entity()
	return func(yield func(*components.Timer) bool) {
		if eng == nil || eng.Store.EntityOf(e) != entity {
			return
		}
		var room [8]*timerlist.Timer
		for _, t := range eng.Timers.Timers(room[:0], e) {
			if t.Active() && !yield((*components.Timer)(t)) {
				return
			}
		}
	}
}

// Cancel ends e's timer of that key, if it has one.
func Cancel(e *donburi.Entry, key string) {
	if eng := engine.For("scheduler.Cancel", e); eng != nil {
		eng.Timers.Cancel(e, key)
	}
}

// CancelAll ends e's timers, hook and actions. It spares the timers of [RemoveAfter],
// [AddFor], [PauseFor] and [ScaleFor], and leaves e's children alone. To end
// everything, use [Clear].
func CancelAll(e *donburi.Entry) {
	if s := of("scheduler.CancelAll", e); s != nil {
		s.engine.Timers.DiscardIf(e, timerlist.Ordinary)
		s.hooks.Cancel(e)
		s.engine.Actions.Cancel(e.Entity())
	}
}
