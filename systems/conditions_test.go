package systems_test

import (
	"slices"
	"testing"
	"time"

	"github.com/yohamta/donburi/ecs"
	"pgregory.net/rapid"

	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/rewind"
	"github.com/ecstimer/ecstimer/systems"
)

func TestEveryRunsInTheFramesOfATimerFromTimeZero(t *testing.T) {
	check.Property(t, func(rt *rapid.T) {
		g := newGame(t)
		d := rapid.SampledFrom([]time.Duration{5 * ms, 40 * ms, sec / 60, sec / 3, sec / 2}).Draw(rt, "d")
		scheduler.Every(g.root(), d, g.Record("timer"))
		g.ecs.AddSystem(systems.Every(d, g.marks("system")))
		for range 8 {
			switch check.Pick(rt, "edit", 5) {
			case 0:
				scheduler.PauseFor(g.root(), 70*ms, "hit")
			case 1:
				scheduler.SetTimeScale(g.root(), rapid.SampledFrom([]float64{0, 0.3, 1, 7}).Draw(rt, "scale"))
			case 2:
				g.ecs.Pause()
			default:
				g.ecs.Resume()
			}
			g.Step(rapid.IntRange(0, 40).Draw(rt, "frames"))
		}
		if got, want := g.Frames("system"), g.Frames("timer"); !slices.Equal(got, want) {
			rt.Fatalf("the system ran in the frames %v, and the timer in %v", got, want)
		}
	})
}

func TestEveryRunsAtMostAThousandTimesAFrame(t *testing.T) {
	g := newGame(t)
	g.ecs.AddSystem(systems.Every(time.Nanosecond, g.marks("run")))
	g.Step(2)
	check.Equal(t, len(g.Frames("run")), 2000)
}

func TestEveryGoesThroughALoadARewindAndAFastForward(t *testing.T) {
	g := newGame(t)
	spawner := systems.Every(sec/2, g.marks("spawn"))
	g.ecs.AddSystem(spawner)
	g.Step(30)
	data, err := scheduler.Save(g.root())
	check.OK(t, err)
	g.Step(10)
	var checkpoint rewind.Checkpoint
	check.OK(t, checkpoint.Capture(g.World))

	g.Step(20)
	check.OK(t, scheduler.Load(g.root(), data)) // back to a frame in which it ran
	spawner(g.ecs)
	g.Step(30)
	g.Expect("spawn", 30, 60, 90)

	check.OK(t, checkpoint.Restore()) // 20 frames are left
	g.Step(20)
	check.OK(t, g.Scheduler.FastForward(time.Hour+250*ms, 0))
	spawner(g.ecs)
	g.Step(15)
	g.Expect("spawn", 30, 60, 90, 110, 125)
}

func TestAHitStopOfThreeFramesSkipsThree(t *testing.T) {
	for name, wrap := range map[string]func(ecs.System) ecs.System{
		"Unpaused":  systems.Unpaused,
		"Every(0)":  func(system ecs.System) ecs.System { return systems.Every(0, system) },
		"Every(-1)": func(system ecs.System) ecs.System { return systems.Every(-1, system) },
	} {
		g := newGame(t)
		g.ecs.AddSystem(wrap(g.marks(name)))
		g.Step(2)
		scheduler.PauseFor(g.root(), scheduler.Frames(3, 60), "hit")
		g.Step(4)
		scheduler.SetTimeScale(g.root(), 0)
		g.Step(1)
		g.ecs.Pause()
		g.Step(1)
		g.Expect(name, 1, 2, 6, 7)
	}
}
