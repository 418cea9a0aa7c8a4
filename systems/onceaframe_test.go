package systems_test

import (
	"errors"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/ecs"

	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/rewind"
	"github.com/ecstimer/ecstimer/systems"
)

// These test the rule that no frame counts twice.

// counter is an Every of 10 ms and an Unpaused, which count their runs.
type counter struct {
	steps, frames int
	systems       []ecs.System
}

func newCounter() *counter {
	c := new(counter)
	c.systems = []ecs.System{systems.Every(10*ms, func(*ecs.ECS) { c.steps++ }), systems.Unpaused(func(*ecs.ECS) { c.frames++ })}
	return c
}

// run calls the systems three times, and returns the steps and the frames that they ran.
func (c *counter) run(w donburi.World) [2]int {
	c.steps, c.frames = 0, 0
	for range 3 {
		for _, system := range c.systems {
			system(ecs.NewECS(w))
		}
	}
	return [2]int{c.steps, c.frames}
}

func TestASystemRunsOnceForAFrameInEachWorld(t *testing.T) {
	c, a, b := newCounter(), donburi.NewWorld(), donburi.NewWorld()
	check.Is(t, "before the first frame", c.run(a), [2]int{})
	check.OK(t, errors.Join(systems.Update(a, 30*ms), systems.Update(b, 20*ms)))
	check.Equal(t, [][2]int{c.run(a), c.run(b), c.run(a), newCounter().run(a)}, [][2]int{{3, 1}, {2, 1}, {}, {3, 1}})
}

func TestACheckpointHoldsWhichSystemsHaveRunAndASumDoesNot(t *testing.T) {
	c, w := newCounter(), donburi.NewWorld()
	var before, after rewind.Checkpoint
	check.OK(t, errors.Join(systems.Update(w, 30*ms), before.Capture(w)))
	sum := sumOf(t, w)
	c.run(w)
	check.Is(t, "the checksum", sumOf(t, w), sum)
	check.OK(t, errors.Join(after.Capture(w), systems.Update(w, sec), after.Restore()))
	check.Is(t, "restored to after they ran", c.run(w), [2]int{})
	check.OK(t, before.Restore())
	check.Is(t, "restored to before they ran", c.run(w), [2]int{3, 1})
}

func TestAFastForwardIsNoFrame(t *testing.T) {
	c, w := newCounter(), donburi.NewWorld()
	s := scheduler.New(w)
	check.OK(t, errors.Join(s.Update(30*ms), s.FastForward(time.Minute, sec)))
	check.Is(t, "the frame before it", c.run(w), [2]int{3, 1})
	check.OK(t, s.FastForward(time.Minute, sec))
	check.Is(t, "after another", c.run(w), [2]int{})
}

func TestNothingRepeatsAfterAHooksPanic(t *testing.T) {
	for _, frame := range []func(donburi.World, time.Duration) error{systems.Update, systems.Hooks} {
		g, c := newGame(t), newCounter()
		e := g.addMovers(1)[0]
		beat(e, 30*ms)
		scheduler.After(e, 30*ms, nil, scheduler.Key("unread"))
		check.OK(t, g.Scheduler.Update(30*ms))
		c.run(g.World)
		g.fired("beat")

		scheduler.OnUpdate(e, 0, func(scheduler.Tick) { panic("bug") })
		check.Panics(t, func() { frame(g.World, 30*ms) }, "bug")
		check.Is(t, "the runs", c.run(g.World), [2]int{})
		check.Is(t, "Running", g.running(), map[int]time.Duration{0: 0})
		check.Is(t, "JustFired", scheduler.Find(e, "beat").JustFired(), false)
		check.Is(t, "the firings", [][]int{g.fired("beat"), g.fired("unread")}, [][]int{nil, {0}})
	}
}

func TestALateNewShiftsNothingAndIsRolledBack(t *testing.T) {
	var runs []int
	check.OK(t, rewind.Check(40, func() (donburi.World, func(int) error) {
		game, frame := ecs.NewECS(donburi.NewWorld()), 0
		game.AddSystem(systems.Every(250*ms, func(*ecs.ECS) { runs = append(runs, frame) }))
		return game.World, func(n int) error {
			if frame = n + 1; frame == 10 {
				scheduler.New(game.World)
			}
			defer game.Update()
			return systems.Update(game.World, sec/60)
		}
	}))
	check.Is(t, "the runs of the first two games", runs[:4], []int{15, 15, 30, 30})
}
