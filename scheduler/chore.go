package scheduler

import (
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/core"
	"github.com/ecstimer/ecstimer/internal/savefile"
	"github.com/ecstimer/ecstimer/internal/store"
)

// RemoveAfter removes e when d of its time has passed: see [Scheduler.SetRemover].
// Called again, it takes the new time. Cancel the timer to keep e.
//
// Like [AddFor] and [PauseFor], it needs no key and is spared by [CancelAll].
// With [IfAbsent] a running one is kept, a [Key] lets [Find] find it, and a [Handler]
// is called as the time runs out. [Delay], [OnMissed] and a [Times] above 0 have no effect.
func RemoveAfter(e *donburi.Entry, d time.Duration, options ...Option) *components.Timer {
	return startChore("scheduler.RemoveAfter", e, task{kind: removeAfter}, d, options)
}

// AddFor gives e the component c now, and removes it when d of e's time has
// passed. Called again, it keeps the later end. Cancel the timer to keep c.
// Options are as for [RemoveAfter].
//
// It moves e at once, as AddComponent does, so loops that call it use ecs.Each.
// It panics if c is nil, or is Paused, which would stop its own timer: use [PauseFor].
func AddFor(e *donburi.Entry, c donburi.IComponentType, d time.Duration, options ...Option) *components.Timer {
	if c == donburi.IComponentType(components.Paused) {
		panic("scheduler.AddFor: Paused would stop its own timer; use PauseFor")
	}
	store.UsableWith("scheduler.AddFor", e, c)
	return startChore("scheduler.AddFor", e, task{kind: addFor, component: c}, d, options)
}

// PauseFor pauses e for the reason until d has passed: a stun, or on the root a
// hit-stop. It counts the time that reaches e from above, without e's own scale,
// and waits while e has a pause that is not timed. Called again for the reason, it
// keeps the later end. [Resume] or cancelling the timer ends it early.
// Options are as for [RemoveAfter].
func PauseFor(e *donburi.Entry, d time.Duration, reason string, options ...Option) *components.Timer {
	return startChore("scheduler.PauseFor", e, task{kind: pauseFor, reason: reason}, d, options)
}

// SetRemover sets how [RemoveAfter] removes an entity. The default, which nil
// restores, also removes its descendants and takes it off its parent's list.
func (s *Scheduler) SetRemover(remove func(*donburi.Entry)) { s.remover = remove }

const (
	removeAfter = savefile.RemoveAfter
	addFor      = savefile.AddFor
	pauseFor    = savefile.PauseFor
)

// task identifies a chore. An entity runs one timer for each.
type task struct {
	kind      savefile.Kind
	component donburi.IComponentType // of addFor
	reason    string                 // of pauseFor
}

// chore is the effect of a RemoveAfter, AddFor or PauseFor timer.
type chore struct {
	task
	s       *Scheduler
	handler *handler // may be nil
}

func startChore(call string, e *donburi.Entry, task task, d time.Duration, options []Option) *components.Timer {
	s, r := of(call, e), newRequest(core.Spec{}, options)
	if s == nil || r.never {
		return new(components.Timer)
	}
	set := s.world.EnsureSet(e)
	t := r.kept(set)
	if t == nil {
		t = s.inForce(e, task)
		if t == nil || !r.ifAbsent && (task.kind == removeAfter || d > t.Remaining()) {
			if task.kind == addFor {
				s.world.Add(e, task.component)
			}
			t = set.Add(s.choreSpec(task, r.handler, core.Spec{Key: r.Key, Delay: d, Interval: d}))
		}
	}
	return (*components.Timer)(t)
}

// choreSpec returns spec with the effect and mode of task.
func (s *Scheduler) choreSpec(task task, handler string, spec core.Spec) core.Spec {
	spec.Effect = &s.removal
	if task != s.removal.task || handler != "" {
		spec.Effect = &chore{task, s, s.handler(handler)}
	}
	if task.kind == pauseFor {
		spec.Mode = core.Hold
	}
	return spec
}

// running returns e's running timer for task, other than except, or nil.
func (s *Scheduler) running(e *donburi.Entry, task task, except *core.Timer) *core.Timer {
	for t := range s.world.SetOf(e).Listed() {
		if c, ok := t.Spec().Effect.(*chore); ok && c.task == task && t != except && t.Active() {
			return t
		}
	}
	return nil
}

// inForce is running, unless the game has undone the task with plain Donburi calls.
func (s *Scheduler) inForce(e *donburi.Entry, task task) *core.Timer {
	if task.kind == addFor && !e.HasComponent(task.component) {
		return nil
	}
	return s.running(e, task, nil)
}

func (c *chore) Begin(e *donburi.Entry, t *core.Timer) {
	c.s.running(e, c.task, t).Cancel()
	switch {
	case c.kind == pauseFor:
		c.s.world.Hold(e, c.reason, t)
	case c.kind == addFor && !e.HasComponent(c.component):
		c.settle(e.Entity())
	}
}

// settle has the next flush give the entity the component of an addFor if a timer
// for it is running by then, and take it away if none is.
func (c *chore) settle(entity donburi.Entity) {
	w := c.s.world
	w.Later(func() {
		switch e := w.Entry(entity); {
		case e == nil:
		case c.s.running(e, c.task, nil) != nil:
			w.Add(e, c.component)
		default:
			w.Remove(e, c.component)
		}
	})
}

// Fire has nothing to do for a pauseFor, whose reason lasts as long as its timer.
func (c *chore) Fire(call core.Call) {
	// Deferred, so that a handler's panic does not leave the chore undone.
	defer c.finish(call.Entry.Entity())
	if c.handler != nil {
		c.handler.Fire(call)
	}
}

func (c *chore) finish(entity donburi.Entity) {
	w := c.s.world
	switch e := w.Entry(entity); {
	case e == nil || c.handler != nil && c.s.running(e, c.task, nil) != nil: // the handler started it again
	case c.kind == addFor:
		w.Remove(e, c.component)
	case c.kind == removeAfter && c.s.remover != nil:
		c.s.remover(e)
	case c.kind == removeAfter:
		w.RemoveTree(e)
	}
}

func (c *chore) named() *handler { return c.handler }

func (c *chore) String() string {
	switch c.kind {
	case addFor:
		return "AddFor " + c.component.Name()
	case pauseFor:
		return "PauseFor " + c.reason
	}
	return "RemoveAfter"
}
