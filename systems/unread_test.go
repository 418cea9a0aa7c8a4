package systems_test

import (
	"errors"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/ecs"

	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
	"github.com/ecstimer/ecstimer/scheduler/rewind"
	"github.com/ecstimer/ecstimer/systems"
)

// These test the rule that no firing is lost.

// reads returns a system that marks each firing of key.
func (g *game) reads(key string) ecs.System {
	return func(*ecs.ECS) {
		for range systems.Fired(g.World, key) {
			g.Mark(key)
		}
	}
}

func TestAPauseInMidTickLosesNoFiring(t *testing.T) {
	g := newGame(t)
	scheduler.After(g.Spawn(), scheduler.Frames(3, 60), nil, scheduler.Key("fuse"))
	g.ecs.AddSystem(func(game *ecs.ECS) {
		if g.Frame() == 3 {
			game.Pause()
		} else if !game.IsPaused() {
			g.reads("fuse")(game)
		}
	})
	g.Step(10)
	g.ecs.Resume()
	g.Step(5)
	g.Expect("fuse", 11)
}

func TestAGameThatSkipsUpdateInItsPauseReadsEachFiringOnce(t *testing.T) {
	g := newGame(t)
	beat(g.addMovers(1)[0], 10*ms)
	reader := systems.Unpaused(g.reads("beat"))
	check.OK(t, g.Scheduler.Update(10*ms))
	scheduler.Pause(g.root())
	scheduler.Resume(g.root())
	check.OK(t, g.Scheduler.Update(10*ms))
	for range 5 {
		reader(g.ecs)
	}
	check.Is(t, "the firings of two frames", len(g.Frames("beat")), 2)
}

func TestAFiringInTheLastFrameOfAHitStopReachesUnpaused(t *testing.T) {
	g := newGame(t)
	g.ecs.AddSystem(systems.Unpaused(g.reads("hit")))
	scheduler.PauseFor(g.root(), scheduler.Frames(3, 60), "hit", scheduler.Key("hit"))
	g.Step(9)
	g.Expect("hit", 4)
}

func TestAFastForwardInAPauseLosesNoFiring(t *testing.T) {
	g := newGame(t)
	beat(g.addMovers(1)[0], sec)
	g.ecs.AddSystem(systems.Unpaused(g.reads("beat")))
	g.ecs.Pause()
	for range 2 {
		g.Step(2)
		check.OK(t, g.Scheduler.FastForward(sec, 0))
	}
	g.Step(2)
	g.ecs.Resume()
	g.Step(2)
	g.Expect("beat", 7, 7)
}

func TestAnUnreadFiringStaysThroughTheFirstUnpausedFrame(t *testing.T) {
	for frames, want := range [][]int{{0, 1}, {0}, {0}, {0}, nil} {
		g := newGame(t)
		m := g.addMovers(2)
		for _, e := range m {
			scheduler.After(e, 0, nil, scheduler.Key("fuse"))
		}
		g.Step(1)
		scheduler.PauseFor(m[0], scheduler.Frames(2, 60), "stun")
		g.Step(frames)
		check.Equal(t, g.fired("fuse"), want)
	}
}

func TestALoopThatBreaksOffHasReadEveryFiring(t *testing.T) {
	g := newGame(t)
	beat(g.addMovers(1)[0], 10*ms)
	check.OK(t, g.Scheduler.Update(30*ms))
	for range systems.Fired(g.World, "beat") {
		break
	}
	check.Is(t, "for a second system", g.fired("beat"), []int{0, 0, 0})
	scheduler.Pause(g.root())
	g.Step(1)
	check.Is(t, "in the pause", g.fired("beat"), nil)
}

func TestHooksAndActionsSeeTheFiringsOfTheFrameBefore(t *testing.T) {
	g := newGame(t)
	e := g.Spawn()
	fuse := scheduler.After(e, scheduler.Frames(3, 60), nil, scheduler.Key("fuse"))
	scheduler.OnUpdate(e, 0, func(scheduler.Tick) {
		g.reads("fuse")(nil)
		if found := scheduler.Find(e, "fuse"); found != nil && !found.Active() {
			g.Mark("ended")
		}
	})
	action.Run(e, action.Sequence(action.Until(func(*donburi.Entry) bool { return fuse.JustFired() }), action.Call(func(*donburi.Entry) { g.Mark("until") })))
	g.Step(9)
	for _, name := range []string{"fuse", "ended", "until"} {
		g.Expect(name, 4)
	}
}

func TestFiredYieldsNothingInsideAFastForward(t *testing.T) {
	g := newGame(t)
	e := g.addMovers(1)[0]
	beat(e, 10*ms)
	check.OK(t, g.Scheduler.Update(10*ms))
	scheduler.OnUpdate(e, 0, func(scheduler.Tick) { g.reads("beat")(nil) })
	check.OK(t, g.Scheduler.FastForward(50*ms, 0))
	g.Expect("beat")
	check.Is(t, "afterwards", g.fired("beat"), []int{0})
}

func TestACheckpointHoldsWhatHasBeenReadAndASumDoesNot(t *testing.T) {
	client, server := newGame(t), newGame(t)
	var unread, read rewind.Checkpoint
	for _, g := range []*game{client, server} {
		beat(g.addMovers(1)[0], 10*ms)
		check.OK(t, g.Scheduler.Update(10*ms))
		scheduler.Pause(g.root())
	}
	check.OK(t, unread.Capture(client.World))
	client.fired("beat")
	check.OK(t, read.Capture(client.World))
	for range 3 {
		check.Is(t, "the checksums", sumOf(t, client.World), sumOf(t, server.World))
		client.Step(1)
		server.Step(1)
	}
	for checkpoint, want := range map[*rewind.Checkpoint][]int{&unread: {0}, &read: nil} {
		check.OK(t, errors.Join(checkpoint.Restore(), client.Scheduler.Update(ms)))
		check.Equal(t, client.fired("beat"), want)
	}
}

func TestKeysThatNobodyReadsTakeBoundedMemoryAndNoAllocations(t *testing.T) {
	g := newGame(t)
	for i, e := range g.addMovers(20) {
		scheduler.Every(e, 5*ms, nil, scheduler.Key("poison"), scheduler.ParentTime())
		if i%2 == 0 {
			scheduler.PauseFor(e, time.Hour, "stun")
		}
	}
	g.ecs.AddSystem(systems.Every(10*ms, systems.Unpaused(func(*ecs.ECS) {})))
	check.Is(t, "the allocations", check.Allocations(func() { g.Advance(10 * sec) }), 0)
	check.Is(t, "the firings: all of the stunned, and the latest frame's of the others", len(g.fired("poison")), 10*4000+10*4)
}
