package bench

import (
	"runtime"
	"testing"

	"github.com/yohamta/donburi"
	dmath "github.com/yohamta/donburi/features/math"
	"github.com/yohamta/donburi/features/transform"
	"github.com/yohamta/donburi/filter"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
	"github.com/ecstimer/ecstimer/scheduler/rewind"
)

var velocity = donburi.NewComponentType[[2]float64]()

// arena is a world to rewind: 1,000 entities that each have a timer.
func arena(t testing.TB) donburi.World {
	world, give := donburi.NewWorld(), timer(newWork(1000, false))
	for i, entity := range world.CreateMany(1000, transform.Transform, velocity, components.Timers) {
		give(world.Entry(entity), i)
	}
	frameOf(t, scheduler.New(world))()
	return world
}

func capturing(t testing.TB) func() {
	world, checkpoint := arena(t), new(rewind.Checkpoint)
	return func() { check.OK(t, checkpoint.Capture(world)) }
}

func restoring(t testing.TB) func() {
	checkpoint := new(rewind.Checkpoint)
	check.OK(t, checkpoint.Capture(arena(t)))
	return func() { check.OK(t, checkpoint.Restore()) }
}

func summing(t testing.TB) func() { return summingOf(t, arena(t)) }

func summingOf(t testing.TB, world donburi.World) func() {
	return func() {
		_, err := rewind.Sum(world)
		check.OK(t, err)
	}
}

func copyingQuery(t testing.TB) func() {
	world, query := arena(t), donburi.NewQuery(filter.Contains(transform.Transform, velocity))
	var transforms []transform.TransformData
	var velocities [][2]float64
	return func() {
		transforms, velocities = transforms[:0], velocities[:0]
		query.Each(world, func(e *donburi.Entry) {
			transforms, velocities = append(transforms, transform.Transform.GetValue(e)), append(velocities, velocity.GetValue(e))
		})
	}
}

// patrols is an arena in which each entity also goes to and fro.
func patrols(t testing.TB) donburi.World {
	world, intervals := arena(t), newWork(1000, false).intervals
	for e := range velocity.Iter(world) {
		action.Run(e, action.Forever(action.Yoyo(action.MoveBy(dmath.Vec2{X: 40}, intervals[int(e.Id())%len(intervals)], nil))))
	}
	frameOf(t, scheduler.New(world))()
	return world
}

func BenchmarkRollingBackTweens(b *testing.B) {
	check.Turns{Frames: 5, WarmUp: 5}.Ratio(b, func(t testing.TB) func() {
		world, ring := patrols(t), new([8]rewind.Checkpoint)
		update := frameOf(t, scheduler.New(world))
		check.OK(t, ring[0].Capture(world))
		return func() {
			check.OK(t, ring[0].Restore())
			for i := range ring {
				check.OK(t, ring[i].Capture(world))
				update()
			}
		}
	}, check.Repeated(8, func(t testing.TB) func() { return frameOf(t, scheduler.New(patrols(t))) }))
}

var sharedMap = donburi.NewComponentType[[][]int]()

// sharingAMap is a game of 100 entities that share one map of 100 by 100 tiles.
func sharingAMap() (donburi.World, func(int) error) {
	world, rows := donburi.NewWorld(), make([][]int, 100)
	for i := range rows {
		rows[i] = make([]int, 100)
	}
	for _, entity := range world.CreateMany(100, sharedMap) {
		sharedMap.SetValue(world.Entry(entity), rows)
	}
	return world, func(frame int) error {
		rows[frame%100][0]++
		return scheduler.New(world).Update(dt)
	}
}

func BenchmarkCheckWithASharedMap(b *testing.B) {
	const frames = 32
	check.Turns{Frames: 1}.Ratio(b, func(t testing.TB) func() {
		return func() { check.OK(t, rewind.Check(frames, sharingAMap)) }
	}, check.Repeated(frames, func(t testing.TB) func() {
		world, _ := sharingAMap()
		return summingOf(t, world)
	}))
}

// BenchmarkCheckpointWeight reports the live heap of each further checkpoint, for one entity.
func BenchmarkCheckpointWeight(b *testing.B) {
	plain := donburi.NewWorld()
	plain.CreateMany(1000, transform.Transform, velocity)
	for name, world := range map[string]donburi.World{"plain": plain, "timers": arena(b), "timers-and-tweens": patrols(b)} {
		b.Run(name, func(b *testing.B) {
			var bytes int64
			for b.Loop() {
				var first, second rewind.Checkpoint
				check.OK(b, first.Capture(world))
				before := check.LiveHeap()
				check.OK(b, second.Capture(world))
				bytes = check.LiveHeap() - before
				runtime.KeepAlive([]rewind.Checkpoint{first, second})
			}
			b.ReportMetric(float64(bytes)/1000, "B/entity")
		})
	}
}
