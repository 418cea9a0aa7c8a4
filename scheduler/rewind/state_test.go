package rewind_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	dmath "github.com/yohamta/donburi/features/math"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/internal/engine"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
	"github.com/ecstimer/ecstimer/scheduler/rewind"
	"github.com/ecstimer/ecstimer/scheduler/schedulertest"
)

// A new field of the engine must be captured, or have a tag state that says why it is not.
func TestRestorePutsBackEveryFieldOfTheEngine(t *testing.T) {
	eachSeed(t, func(t *testing.T, random *rand.Rand) {
		g := newGame(t)
		var checkpoint rewind.Checkpoint
		for range 6 {
			for range 5 {
				g.frame(random.Uint64())
			}
			check.OK(t, checkpoint.Capture(g.world))
			before := check.State(engine.Of(g.world), "state")
			for range 9 {
				g.frame(random.Uint64())
			}
			check.OK(t, checkpoint.Restore())
			check.SameLines(t, "the engine", check.State(engine.Of(g.world), "state"), before)
		}
	})
}

func TestKeysOfALongListAreFoundAfterARestore(t *testing.T) {
	g := newGame(t)
	e := g.spawn()
	check.Crowd(func(key string, wait time.Duration) { scheduler.After(e, wait, nil, scheduler.Key(key)) })
	kept := scheduler.Find(e, "crowd 70")
	var checkpoint rewind.Checkpoint
	check.OK(t, checkpoint.Capture(g.world))
	scheduler.Cancel(e, "crowd 70")
	scheduler.After(e, ms, nil, scheduler.Key("undone"))
	check.OK(t, checkpoint.Restore())
	check.Is(t, "the keys", []bool{scheduler.Find(e, "crowd 70") == kept, scheduler.Find(e, "undone") == nil}, []bool{true, true})
}

func TestAnOnEndThatIsYetToBeCalledIsRewound(t *testing.T) {
	sim := schedulertest.New(t, 60)
	h := action.Run(sim.Spawn(), action.Wait(time.Second))
	h.OnEnd(func(bool) { sim.Mark("end") })
	h.Cancel()
	var checkpoint rewind.Checkpoint
	check.OK(t, checkpoint.Capture(sim.World))
	sim.Step(2)
	check.OK(t, checkpoint.Restore())
	sim.Step(2)
	sim.Expect("end", 1, 3)
}

func TestAYoyoFindsItsWayBackAfterARestore(t *testing.T) {
	for frames := range 40 {
		sim := schedulertest.New(t, 60)
		e := sim.Spawn(transform.Transform)
		action.Run(e, action.Forever(action.Sequence(action.Yoyo(action.Repeat(3, action.MoveBy(dmath.Vec2{X: 5}, 70*ms, nil))), action.MoveBy(dmath.Vec2{X: 100}, 0, nil))))
		sim.Step(frames)
		var checkpoint rewind.Checkpoint
		check.OK(t, checkpoint.Capture(sim.World))
		play := func() (path string) {
			for range 60 {
				sim.Step(1)
				path += fmt.Sprintln(transform.WorldPosition(e).X)
			}
			return path
		}
		want := play()
		check.OK(t, checkpoint.Restore())
		check.SameLines(t, fmt.Sprint("from frame ", frames), play(), want)
	}
}

func TestAChildThatCameJustBeforeACaptureJoinsItsSceneAgain(t *testing.T) {
	sim := schedulertest.New(t, 10)
	scene, child := sim.Spawn(transform.Transform), sim.Spawn(transform.Transform)
	scheduler.SetTimeScale(scene, 2)
	sim.Step(1)
	transform.AppendChild(scene, child, false)
	var checkpoint rewind.Checkpoint
	check.OK(t, checkpoint.Capture(sim.World))
	for range 2 {
		sim.Step(1)
		check.Is(t, "Delta", scheduler.Delta(child), 200*ms)
		check.OK(t, checkpoint.Restore())
	}
}
