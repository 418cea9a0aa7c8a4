package scheduler

import (
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/ecs"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/core"
	"github.com/ecstimer/ecstimer/internal/hooks"
	"github.com/ecstimer/ecstimer/internal/store"
)

// Tick describes one call of a timer or a hook.
type Tick = components.Tick

// Scheduler runs the frames of one world. Get one from [New].
type Scheduler struct {
	world    *core.World
	hooks    *hooks.Hooks
	posts    mailbox
	handlers map[string]*handler
	remover  func(*donburi.Entry)
	removal  chore // shared by the plain RemoveAfter timers
}

// New returns the scheduler of w, and gives w a [Scheduler.Root]. All state lives
// in the world, so a second call shares everything with the first.
// It panics if w is nil.
func New(w donburi.World) *Scheduler {
	if w == nil {
		panic("scheduler.New: the world is nil")
	}
	s := store.Attach(store.Of(w), newScheduler)
	s.Root()
	return s
}

func newScheduler(st *store.Store) *Scheduler {
	w := core.In(st)
	s := &Scheduler{world: w, hooks: hooks.Of(w), handlers: map[string]*handler{}}
	s.removal = chore{s: s, task: task{kind: removeAfter}}
	return s
}

// of returns the scheduler of e's world, or nil if e is not valid.
func of(call string, e *donburi.Entry) *Scheduler {
	if !store.Usable(call, e) {
		return nil
	}
	return store.Attach(store.Of(e.World), newScheduler)
}

// Update runs one frame of dt: actions, hooks, timers, script handlers, then
// posted functions. A dt of time.Second/n, for n up to 1,000, means exactly 1/n s.
// It may move entities, so do not call it inside a query.
//
// It returns an error, having changed nothing, for a negative dt or a call from a
// callback. It runs the whole frame and then returns an error for a NaN, infinite
// or negative scale, a [Handler] name with no function, or a failed script handler.
//
// A callback's panic reaches the caller and ends the frame. That call counts as
// made, and the timers that were still due are called in the next Update.
func (s *Scheduler) Update(dt time.Duration) error {
	w := s.world
	if err := w.Begin("scheduler.Update", dt, core.WithTimers); err != nil {
		return err
	}
	defer w.End()

	s.hooks.Gather() // a hook that is set from here on waits for the next frame
	w.Run(core.Actions)
	s.hooks.Run()
	w.RunTimers()
	w.Run(core.Scripts)
	s.posts.deliver()
	return w.Err()
}

// System returns a system for Donburi's ecs package that calls [Scheduler.Update]
// with dt, and panics with its error. It ignores ECS.Time and ECS.Pause: pause
// the root instead.
func (s *Scheduler) System(dt time.Duration) ecs.System {
	return func(*ecs.ECS) {
		if err := s.Update(dt); err != nil {
			panic(err)
		}
	}
}

// Root returns the entity above every other: its pause and scale reach all that
// are not Independent. It owns the timers that belong to no entity. If the game
// has removed it, Root makes a new one.
func (s *Scheduler) Root() *donburi.Entry { return s.world.Root() }
