package scheduler

import (
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/core"
)

// Every calls f each time d of e's time has passed, first after d. It keeps its
// phase, so it never drifts. A d of 0 means once a frame. With a nil f, poll the timer.
func Every(e *donburi.Entry, d time.Duration, f components.Func, options ...Option) *components.Timer {
	return schedule("scheduler.Every", e, f, newRequest(core.Spec{Delay: d, Interval: d, Repeat: core.Forever}, options))
}

// After calls f once, when d of e's time has passed. It is [Every] with Times(1) by default.
func After(e *donburi.Entry, d time.Duration, f components.Func, options ...Option) *components.Timer {
	return schedule("scheduler.After", e, f, newRequest(core.Spec{Delay: d, Interval: d}, options))
}

// During calls f in each frame for d of e's time. The timer's Progress rises to
// exactly 1 in the last call, and the Deltas add up to d. [Delay] puts off its
// start. It runs once: [OnMissed] and a [Times] above 0 have no effect.
func During(e *donburi.Entry, d time.Duration, f components.Func, options ...Option) *components.Timer {
	r := newRequest(core.Spec{Interval: d, Mode: core.Span}, options)
	r.Repeat, r.Policy = 0, core.CatchUp
	return schedule("scheduler.During", e, f, r)
}

func schedule(call string, e *donburi.Entry, f components.Func, r request) *components.Timer {
	s := of(call, e)
	if s == nil || r.never {
		return new(components.Timer)
	}
	set := s.world.EnsureSet(e)
	t := r.kept(set)
	if t == nil {
		r.Effect = s.effect(r.handler, f)
		t = set.Add(r.Spec)
	}
	return (*components.Timer)(t)
}

// Find returns e's timer of that key, or nil unless it is running or has just
// finished, in this or the latest Update. A Timer's methods are safe on nil.
func Find(e *donburi.Entry, key string) *components.Timer {
	if w := core.For("scheduler.Find", e); w != nil {
		return (*components.Timer)(w.SetOf(e).Find(key))
	}
	return nil
}

// Cancel ends e's timer of that key, if it has one.
func Cancel(e *donburi.Entry, key string) {
	if w := core.For("scheduler.Cancel", e); w != nil {
		set := w.SetOf(e)
		set.Discard(set.Find(key))
	}
}

// CancelAll ends e's timers, hook and actions. It spares the timers of
// [RemoveAfter], [AddFor] and [PauseFor], and leaves e's children alone.
func CancelAll(e *donburi.Entry) {
	if s := of("scheduler.CancelAll", e); s != nil {
		s.world.SetOf(e).CancelAll()
		s.hooks.Cancel(e)
		for layer := range s.world.Layers {
			layer.Cancel(e.Entity())
		}
	}
}
