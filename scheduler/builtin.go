package scheduler

import (
	"fmt"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/engine/rate"
	"github.com/ecstimer/ecstimer/internal/engine/timerlist"
	"github.com/ecstimer/ecstimer/internal/features/scheduling"
	"github.com/ecstimer/ecstimer/internal/storage/store"
	"github.com/ecstimer/ecstimer/internal/timing/timer"
)

// RemoveAfter removes e and its descendants when d of e's time has passed. To pool
// entities instead, see [Scheduler.SetRemover]. Cancel the timer to keep e.
//
// Of two calls, the one that ends earlier wins, so a game may call it in every frame. To extend a
// lifetime, use RemoveAfter(e, d).Reset(d). A second call resumes a paused timer, and its options
// merge as for [AddFor]. A second call that adds [ParentTime] replaces the time.
//
// Like [AddFor], [PauseFor] and [ScaleFor], it needs no key, and [CancelAll] spares
// it. With [IfAbsent] a running one is kept, and with a [Key], [Find] can find it. A
// [Handler] and then [OnDone] are called as the time runs out. All four panic at
// [Delay], [OnMissed] or a [Times] above 0.
func RemoveAfter(e *donburi.Entry, d time.Duration, options ...Option) *components.Timer {
	return startBuiltin("scheduler.RemoveAfter", e, timerlist.Job{Kind: timerlist.RemoveAfter}, 0, d, options)
}

// AddFor gives e the component c now, and removes it when d of e's time has passed.
// Options are as for [RemoveAfter].
//
// The component lasts as long as its timer. If the timer is cancelled, or another timer takes its [Key],
// c goes at the next Update or [Scheduler.Flush], which is safe inside a query. Adding c again then gives
// it its default data. To keep c for good, call AddFor(e, c, math.MaxInt64). Removing or overwriting
// e's Timers leaves c.
//
// Of two calls for the same component, the one that ends later wins, and c keeps its data. Options passed to
// the second call replace those of the first, and the first call's other options stay, [ParentTime] too.
//
// It moves e to another archetype at once, as AddComponent does, so a loop that
// calls it must use ecs.Each. It panics if c is nil, or is Paused, which would stop
// its own timer: use [PauseFor].
func AddFor(e *donburi.Entry, c donburi.IComponentType, d time.Duration, options ...Option) *components.Timer {
	if c == donburi.IComponentType(components.Paused) {
		panic("scheduler.AddFor: Paused would stop its own timer; use PauseFor")
	}
	store.UsableWith("scheduler.AddFor", e, c)
	return startBuiltin("scheduler.AddFor", e, timerlist.Job{Kind: timerlist.AddFor, Component: c}, 0, d, options)
}

// PauseFor pauses e for the reason until d has passed: a stun, or on the root a
// hit-stop. [Resume] or cancelling the timer ends it early.
//
// It counts at the speed of e's parent and ignores e's own time scale, so on the root it counts
// unscaled time. It does not count while e also has a pause that is not timed. A second call for the
// same reason is treated as by [AddFor].
func PauseFor(e *donburi.Entry, d time.Duration, reason string, options ...Option) *components.Timer {
	return startBuiltin("scheduler.PauseFor", e, timerlist.Job{Kind: timerlist.PauseFor, Reason: reason}, 0, d, options)
}

// ScaleFor multiplies e's time scale by scale until d has passed: a haste, a slow,
// or on the root slow motion. It leaves the value of the TimeScale component alone.
// [Resume] or cancelling the timer ends it early.
//
// Time scales for different reasons multiply. A second call for the same reason is treated
// as by [AddFor], but one with another scale replaces both the scale and the time. It counts
// time as [PauseFor] does. It panics if scale is NaN, infinite or negative.
func ScaleFor(e *donburi.Entry, scale float64, d time.Duration, reason string, options ...Option) *components.Timer {
	if !rate.GoodScale(scale) {
		panic(fmt.Sprintf("scheduler.ScaleFor: the time scale is %v; it must be finite and not negative", scale))
	}
	return startBuiltin("scheduler.ScaleFor", e, timerlist.Job{Kind: timerlist.ScaleFor, Reason: reason}, scale, d, options)
}

func startBuiltin(call string, e *donburi.Entry, job timerlist.Job, scale float64, d time.Duration, options []Option) *components.Timer {
	mustNotRepeat(call, options)
	mustNotDelay(call, options)
	s := of(call, e)
	var r request
	list, instead := r.prepare(s, e, options)
	if list == nil {
		return instead
	}

	old := list.FindJob(job)
	if !old.Active() || job.Kind == timerlist.AddFor && !s.engine.Store.WillHave(e, job.Component) {
		old = nil // the game has removed it with plain Donburi calls
	}
	if old != nil && r.ifAbsent {
		s.addComponent(e, job)
		return (*components.Timer)(old)
	}
	if old != nil {
		r = request{key: old.Key(), callbacks: scheduling.CallbacksOf(old)}
		r.spec.ParentTime = old.OnParentTime()
		r.apply(s, options)
	}

	effect := s.state.Builtin(job, scale, r.callbacks)
	if taken := list.Find(r.key); job.Kind == timerlist.AddFor && taken.Active() {
		if other := taken.Job(); other.Kind == timerlist.AddFor && other != job {
			s.engine.Store.Remove(e, other.Component) // now, so that e never has both
		}
	}
	if old != nil && keepsItsEnd(old, scale, d, r.spec.ParentTime) {
		if job.Kind == timerlist.RemoveAfter {
			old.Resume()
		}
		if r.spec.ParentTime && !old.OnParentTime() {
			old.UseParentTime()
		}
		old.Amend(r.key, effect)
		s.addComponent(e, job)
		return (*components.Timer)(old)
	}
	s.addComponent(e, job)
	return (*components.Timer)(list.Add(timer.Spec{Delay: d, Interval: d, ParentTime: r.spec.ParentTime}, r.key, effect))
}

// keepsItsEnd reports whether the built-in timer old goes on when its call is made again with these arguments.
func keepsItsEnd(old *timerlist.Timer, scale float64, d time.Duration, parentTime bool) bool {
	if old.Job().Kind == timerlist.RemoveAfter {
		return old.EndsIn() <= max(d, 0) && old.OnParentTime() == parentTime
	}
	return old.EndsIn() >= d && scheduling.ScaleOf(old) == scale
}

// addComponent gives e the component of job now, if job is an AddFor.
func (s *Scheduler) addComponent(e *donburi.Entry, job timerlist.Job) {
	if job.Kind == timerlist.AddFor {
		s.engine.Store.Add(e, job.Component)
	}
}
