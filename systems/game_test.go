package systems_test

import (
	"testing"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/ecs"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/rewind"
	"github.com/ecstimer/ecstimer/scheduler/schedulertest"
	"github.com/ecstimer/ecstimer/systems"
)

const (
	ms  = time.Millisecond
	sec = time.Second
)

// game runs on Donburi's ECS at 60 TPS. The scheduler's system comes first.
type game struct {
	*schedulertest.Sim
	ecs *ecs.ECS
}

func newGame(t *testing.T) *game {
	g := &game{ecs: ecs.NewECS(donburi.NewWorld())}
	g.Sim = schedulertest.Wrap(t, g.ecs.World, 60, func() error {
		g.ecs.Update()
		return nil
	})
	g.ecs.AddSystem(g.Scheduler.System(sec / 60))
	return g
}

func (g *game) root() *donburi.Entry { return g.Scheduler.Root() }

// marks returns a system that notes its frames under name.
func (g *game) marks(name string) ecs.System { return func(*ecs.ECS) { g.Mark(name) } }

func TestANilArgumentPanicsAndNamesTheCall(t *testing.T) {
	check.Panics(t, func() { systems.Every(sec, nil) }, "systems.Every", "nil")
	check.Panics(t, func() { systems.Every(0, nil) }, "systems.Every", "nil")
	check.Panics(t, func() { systems.Unpaused(nil) }, "systems.Unpaused", "nil")
	check.Panics(t, func() { systems.Running(donburi.NewWorld(), nil) }, "systems.Running", "nil")
	check.Panics(t, func() { systems.Running(nil, movers()) }, "systems.Running", "nil")
	check.Panics(t, func() { systems.Fired(nil, "fuse") }, "systems.Fired", "nil")
}

func TestTheECSPauseStopsTheRoot(t *testing.T) {
	g := newGame(t)
	scheduler.After(g.Spawn(), sec, g.Record("bomb"))
	scheduler.After(g.Spawn(components.Independent), sec, g.Record("menu"))
	g.Step(10)
	g.ecs.Pause()
	scheduler.Pause(g.root())
	g.Step(100)
	g.ecs.Resume()
	g.Step(5)
	check.Is(t, "the game's own pause stays", scheduler.IsPaused(g.root()), true)
	scheduler.Resume(g.root())
	g.Step(60)
	g.Expect("bomb", 165)
	g.Expect("menu", 60)
}

func TestTheECSPauseIsInNoSaveAndStopsNoFastForward(t *testing.T) {
	g := newGame(t)
	crop := scheduler.Every(g.Spawn(), time.Minute, nil)
	g.ecs.Pause()
	g.Step(1)
	data, err := scheduler.Save(g.root())
	check.OK(t, err)
	loaded := newGame(t)
	check.OK(t, scheduler.Load(loaded.root(), data))
	check.Is(t, "the loaded game is paused", scheduler.IsPaused(loaded.root()), false)

	check.OK(t, g.Scheduler.FastForward(time.Hour, 0))
	check.Is(t, "the calls", crop.Count(), 60)
	check.Is(t, "paused afterwards", scheduler.IsPaused(g.root()), true)
}

func TestTheECSPauseOutlastsAClearAndARestore(t *testing.T) {
	g := newGame(t)
	var start rewind.Checkpoint
	check.OK(t, start.Capture(g.World))
	g.ecs.Pause()
	g.Step(1)
	g.Scheduler.Clear()
	g.Step(1)
	check.OK(t, start.Restore())
	g.Step(1)
	check.Is(t, "Now", g.Scheduler.Now(), 0)
}

func sumOf(t *testing.T, w donburi.World) uint64 {
	t.Helper()
	sum, err := rewind.Sum(w)
	check.OK(t, err)
	return sum
}
