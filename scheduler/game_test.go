package scheduler_test

import (
	"strings"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
	"github.com/ecstimer/ecstimer/scheduler/schedulertest"
)

const (
	ms  = time.Millisecond
	sec = time.Second
)

// game is a Sim whose dt can change, and which also logs the order of calls.
// Frames are 100 ms unless a test says otherwise.
type game struct {
	*schedulertest.Sim
	t   *testing.T
	dt  time.Duration
	log []string
}

func newGame(t *testing.T) *game {
	g := &game{t: t, dt: 100 * ms}
	g.Sim = schedulertest.Wrap(t, donburi.NewWorld(), 10, func() error { return g.Scheduler.Update(g.dt) })
	return g
}

func (g *game) root() *donburi.Entry { return g.Scheduler.Root() }

// node makes an entity with just a Transform.
func (g *game) node() *donburi.Entry { return g.Spawn(transform.Transform) }

func (g *game) child(parent *donburi.Entry) *donburi.Entry {
	e := g.node()
	transform.AppendChild(parent, e, false)
	return e
}

func (g *game) run(frames int, dt time.Duration) {
	g.t.Helper()
	defer func(usual time.Duration) { g.dt = usual }(g.dt)
	g.dt = dt
	g.Step(frames)
}

// say returns a callback that records name, and then does more.
func (g *game) say(name string, more ...func()) components.Func {
	return func(scheduler.Tick) {
		g.Mark(name)
		g.log = append(g.log, name)
		for _, f := range more {
			f()
		}
	}
}

// said checks the calls since the last check.
func (g *game) said(want string) {
	g.t.Helper()
	check.Equal(g.t, strings.Join(g.log, " "), want)
	g.log = nil
}

// covers is the part of a Tick that says what a call stands for.
type covers struct {
	Delta         time.Duration
	Count, Missed int
}

func collect(into *[]covers) components.Func {
	return func(t scheduler.Tick) { *into = append(*into, covers{t.Delta, t.Count, t.Missed}) }
}

func nothing(scheduler.Tick) {}

// newGame60 returns a game at 60 TPS.
func newGame60(t *testing.T) *game {
	g := newGame(t)
	g.dt = sec / 60
	return g
}

// do returns a step that calls f.
func do(f func()) action.Action { return action.Call(func(*donburi.Entry) { f() }) }

func (g *game) sayStep(name string) action.Action {
	return do(func() { g.say(name)(scheduler.Tick{}) })
}
