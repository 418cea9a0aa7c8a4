package systems_test

import (
	"errors"
	"io"
	"testing"
	"time"

	"github.com/yohamta/donburi/ecs"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/rewind"
	"github.com/ecstimer/ecstimer/systems"
)

// These test the rule that inside Every, time is the interval.

func TestRunningInsideEveryAddsUpToEachEntitysTime(t *testing.T) {
	for _, d := range []time.Duration{100 * ms, 10 * ms} {
		g := newGame(t)
		m := g.addMovers(5)
		scheduler.SetTimeScale(g.root(), 0.5)
		scheduler.SetTimeScale(m[1], 0.3)
		transform.AppendChild(m[1], m[2], false)
		m[3].AddComponent(components.Independent)
		scheduler.Pause(m[4])
		total := map[int]time.Duration{}
		g.ecs.AddSystem(systems.Every(d, func(*ecs.ECS) {
			for e, dt := range systems.Running(g.World, movers()) {
				total[mover.GetValue(e)] += dt
				check.Is(t, "Delta", scheduler.Delta(e), dt)
			}
		}))
		g.Advance(2 * sec)
		check.Equal(t, total, map[int]time.Duration{0: sec, 1: 300 * ms, 2: 300 * ms, 3: 2 * sec})
	}
}

func TestAnEntityThatIsCreatedInsideEveryGetsTheInterval(t *testing.T) {
	g := newGame(t)
	scheduler.SetTimeScale(g.root(), 6)
	g.ecs.AddSystem(systems.Every(100*ms, func(*ecs.ECS) {
		scheduler.SetTimeScale(g.addMovers(2)[1], 0.5)
		check.Equal(t, g.running(), map[int]time.Duration{0: 100 * ms, 1: 50 * ms})
		check.Is(t, "Now", g.Scheduler.Now(), 100*ms)
		g.Mark("step")
	}))
	g.Step(1)
	g.Expect("step", 1)
}

func TestEveryAndUnpausedInsideEveryCountItsSteps(t *testing.T) {
	for _, outer := range []time.Duration{5 * ms, 100 * ms} {
		g := newGame(t)
		var fast, slow, each time.Duration
		adds := func(total *time.Duration) ecs.System {
			return func(*ecs.ECS) { *total += scheduler.Delta(g.root()) }
		}
		inner := []ecs.System{systems.Every(2*ms, adds(&fast)), systems.Every(250*ms, adds(&slow)), systems.Unpaused(adds(&each))}
		g.ecs.AddSystem(systems.Every(outer, func(game *ecs.ECS) {
			for _, system := range inner {
				system(game)
				system(game)
			}
		}))
		g.Advance(sec)
		check.Equal(t, []time.Duration{fast, slow, each}, []time.Duration{sec, sec, sec})
	}
}

func TestWhatIsForbiddenInsideEveryNamesIt(t *testing.T) {
	g, other := newGame(t), newGame(t)
	timer := scheduler.Every(g.root(), 0, nil, scheduler.Key("beat"))
	g.ecs.AddSystem(systems.Every(10*ms, systems.Unpaused(func(*ecs.ECS) {
		check.Panics(t, func() { g.fired("beat") }, "systems.Fired", "Every", "a system of its own")
		check.Panics(t, func() { timer.JustFired() }, "JustFired", "Every", "a system of its own")
		for _, err := range []error{
			g.Scheduler.Update(ms), g.Scheduler.FastForward(0, 0), systems.Update(g.World, ms), systems.Hooks(g.World, ms), systems.Timers(g.World, ms),
		} {
			check.Fails(t, err, "systems.Every")
		}

		_, saveErr := scheduler.Save(g.root())
		_, sumErr := rewind.Sum(g.World)
		check.OK(t, errors.Join(saveErr, sumErr, scheduler.Dump(io.Discard, g.World), other.Scheduler.Update(ms)))
		check.Is(t, "another world's Delta and firings", []any{scheduler.Delta(other.root()), len(other.fired("beat"))}, []any{ms, 0})
		g.Mark("step")
	})))
	g.Step(1)
	g.Expect("step", 1)
}

func TestAPanicEndsTheStep(t *testing.T) {
	g := newGame(t)
	system := systems.Every(10*ms, func(*ecs.ECS) { panic("bug") })
	check.OK(t, g.Scheduler.Update(50*ms))
	check.Panics(t, func() { system(g.ecs) }, "bug")
	system(g.ecs)
	check.Is(t, "Delta", scheduler.Delta(g.root()), 50*ms)
	check.OK(t, g.Scheduler.Update(ms))
}

func TestACheckpointNeverHoldsTheStepAndARestoreEndsTheSteps(t *testing.T) {
	g := newGame(t)
	var checkpoint rewind.Checkpoint
	steps, inner := 0, systems.Unpaused(g.marks("inner"))
	system := systems.Every(10*ms, func(game *ecs.ECS) {
		if steps++; steps == 1 {
			check.OK(t, checkpoint.Capture(g.World))
		} else {
			check.OK(t, checkpoint.Restore())
		}
		inner(game)
	})
	check.OK(t, g.Scheduler.Update(50*ms))
	system(g.ecs)
	check.Is(t, "the steps, and those of the inner system", []int{steps, len(g.Frames("inner"))}, []int{2, 1})
	check.OK(t, checkpoint.Restore())
	check.Is(t, "Delta", scheduler.Delta(g.root()), 50*ms)
}
