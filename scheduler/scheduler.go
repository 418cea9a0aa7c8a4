package scheduler

import (
	"fmt"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/ecs"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/engine"
	"github.com/ecstimer/ecstimer/internal/engine/hookorder"
	"github.com/ecstimer/ecstimer/internal/features/access"
	"github.com/ecstimer/ecstimer/internal/features/scheduling"
	"github.com/ecstimer/ecstimer/internal/storage/store"
	"github.com/ecstimer/ecstimer/systems"
)

// Tick describes one firing of a timer, or one call of a hook.
type Tick = components.Tick

// Scheduler runs the frames of one world. Get one from [New].
type Scheduler struct {
	engine *engine.Engine
	hooks  *hookorder.Order[Tick]
	state  *scheduling.State
}

// New returns the scheduler of w, and gives w a [Scheduler.Root]. All state lives
// in the world, so a second call returns the same scheduler. It panics if w is nil.
func New(w donburi.World) *Scheduler {
	if w == nil {
		panic("scheduler.New: the world is nil")
	}
	s := store.Attach(store.Of(w), newScheduler)
	s.Root()
	return s
}

func newScheduler(st *store.Store) *Scheduler {
	eng := engine.Of(st.World)
	return &Scheduler{engine: eng, hooks: access.Hooks(eng), state: scheduling.Of(eng)}
}

// of returns the scheduler of e's world, or nil if e is not valid.
func of(call string, e *donburi.Entry) *Scheduler {
	if !store.Usable(call, e) {
		return nil
	}
	return store.Attach(store.Of(e.World), newScheduler)
}

// Update runs one frame of dt: actions, hooks, timers, Lua handlers, and then
// posted functions. A dt of time.Second/n, for n up to 1,000, means exactly 1/n s.
// It may move entities between archetypes, so do not call it inside a query.
//
// For a negative dt, or a call from a callback or from inside systems.Every, it returns an
// error and changes nothing. For a NaN, infinite or negative time scale, a [Handler] name with no function,
// or a failed Lua handler, it runs the whole frame and then returns an error.
//
// A callback's panic ends the frame and reaches the caller. That timer counts as fired, and the timers
// that were still due fire in the next Update. After a panic in an action or a hook, the clocks have
// not counted dt, and [Delta] is 0.
//
// If an OnRemove callback panics during a [RemoveAfter] or a [RemoveLater], the next Update removes
// what is left.
func (s *Scheduler) Update(dt time.Duration) error {
	if err := s.engine.Frame.Check("scheduler.Update", dt); err != nil {
		return err
	}
	return systems.Update(s.engine.Store.World, dt)
}

// System returns a system for Donburi's ecs package that calls [Scheduler.Update]
// with dt, and panics with its error. It ignores the speed of ECS.Time.
//
// It pauses the root while ECS.IsPaused. That pause has a reason of its own, which no
// save holds, and which does not stop a [Scheduler.FastForward].
//
// System panics at once if dt is not positive, as the constant 1/60 is not.
func (s *Scheduler) System(dt time.Duration) ecs.System {
	if dt <= 0 {
		panic(fmt.Sprintf("scheduler.System: dt %v is not positive; pass a duration such as time.Second / 60", dt))
	}
	return func(game *ecs.ECS) {
		s.setECSPause(game != nil && game.IsPaused())
		if err := s.Update(dt); err != nil {
			panic(err)
		}
	}
}

// setECSPause gives the root the pause of Donburi's ECS or lifts it, and reports whether the root had it.
func (s *Scheduler) setECSPause(paused bool) (was bool) {
	root := s.engine.Rates.Root()
	was = root != nil && s.engine.Rates.PausedBy(root, scheduling.ECSPause)
	if paused && !was {
		Pause(s.Root(), scheduling.ECSPause)
	} else if was && !paused {
		Resume(s.Root(), scheduling.ECSPause)
	}
	return was
}

// Root returns the entity above every other: its pause and time scale apply to all entities that are
// not Independent. Put the timers that belong to no entity on it. If the game has removed it, Root
// makes a new one.
func (s *Scheduler) Root() *donburi.Entry { return access.Root(s.engine) }

// Now returns the root's time since the world's first frame. The root's pause and time scale apply to it.
// In a hook it is the time at the frame's start, in a timer's callback the time at
// the frame's end, and in an action the moment that the action has reached.
func (s *Scheduler) Now() time.Duration { return s.engine.Clocks.Now().Left() }

// Post queues f. An Update calls it after the timers, even while the game is paused.
// Functions run in the order of posting; one that a posted function posts runs in
// the next Update. Post is the only call that is safe from any goroutine.
// It panics if f is nil.
func (s *Scheduler) Post(f func()) {
	if f == nil {
		panic("scheduler.Post: the function is nil")
	}
	s.engine.Posts.Post(f)
}

// Flush adds and removes now the components that are waiting for the next Update,
// such as the Paused of a new pause. Outside Update, it also removes the entities of
// [RemoveLater]. It moves entities between archetypes, so do not call it inside a query.
func (s *Scheduler) Flush() {
	if !s.engine.Frame.Running {
		s.engine.RemoveMarked()
	}
	s.engine.ApplyDeferred()
}
