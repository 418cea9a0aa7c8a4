package bench

import (
	"testing"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/transform"
	"github.com/yohamta/donburi/filter"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
)

// workloads pairs each use of the library with the baseline that it is measured against.
var workloads = []struct {
	name           string
	ours, baseline check.Workload
}{
	{"timers", plain(library, 10_000), plain(byHeap, 10_000)},
	{"many-timers", plain(library, 100_000), plain(byHeap, 100_000)},
	{"far-timers", withFarTimers, plain(library, 1000)},
	{"paused-scene", sceneOf(pause, timer), plain(byQuery, sceneSize)},
	{"scaled-scene", sceneOf(slow, timer), plain(byQuery, sceneSize)},
	{"own-scales", withOwnScales, plain(byQuery, sceneSize)},
	{"scene-of-hooks", sceneOf(nil, hook), queryThatCalls},
	{"scaled-scene-of-hooks", sceneOf(slow, hook), sceneOf(nil, hook)},
	{"scene-of-tweens", sceneOf(nil, tween), tweensByHand},
	{"tweens-beside-a-pause", sceneOf(pauseAnother, tween), tweensByHand},
	{"scaled-scene-of-tweens", sceneOf(slow, tween), tweensByHand},
	{"waiting-actions", flatWorldOf(loop), plain(library, sceneSize)},
	{"bullets", bullets, bulletsByHand},
	{"held-triggers", heldTriggers(), countersByHand},
	{"held-triggers-with-timers", heldTriggers(components.Timers), countersByHand},
	{"animators", polledAnimators, frameCounters},
	{"scene-with-stuns", changingScene(stunOne), changingScene(nil)},
	{"scaled-fast-forward", crops(true), crops(false)},
	{"capture", capturing, copyingQuery},
	{"restore", restoring, copyingQuery},
	{"sum", summing, capturing},
}

// BenchmarkRatios reports each workload's ratio to its baseline.
func BenchmarkRatios(b *testing.B) {
	for _, w := range workloads {
		b.Run(w.name, func(b *testing.B) { check.Ratio(b, w.ours, w.baseline) })
	}
}

func TestSteadyFramesAllocateNothing(t *testing.T) {
	for _, w := range workloads {
		if w.name == "bullets" || w.name == "scene-with-stuns" || w.name == "many-timers" || w.name == "scaled-fast-forward" {
			continue // the first two are not steady, and the others are slow
		}
		frame := w.ours(t)
		run := func() {
			for range 150 {
				frame()
			}
		}
		if run(); check.Allocations(run) > 0 {
			t.Errorf("%s: steady frames allocate", w.name)
		}
	}
}

const sceneSize = 10_000

func plain(contender func(testing.TB, *work) func(), n int) check.Workload {
	return func(t testing.TB) func() { return contender(t, newWork(n, false)) }
}

// A filler gives entity i of a workload something to run.
type filler func(w *work) func(e *donburi.Entry, i int)

func timer(w *work) func(*donburi.Entry, int) {
	call := func(scheduler.Tick) { w.call() }
	return func(e *donburi.Entry, i int) { scheduler.Every(e, w.intervals[i], call) }
}

func hook(w *work) func(*donburi.Entry, int) {
	call := func(scheduler.Tick) { w.call() }
	return func(e *donburi.Entry, _ int) { scheduler.OnUpdate(e, 0, call) }
}

func tween(w *work) func(*donburi.Entry, int) {
	return func(e *donburi.Entry, i int) {
		action.Run(e, action.Forever(action.Tween(w.intervals[i], nil, func(_ *donburi.Entry, p float64) { w.progress = p })))
	}
}

func loop(w *work) func(*donburi.Entry, int) {
	call := action.Call(func(*donburi.Entry) { w.call() })
	return func(e *donburi.Entry, i int) {
		action.Run(e, action.Forever(action.Sequence(action.Wait(w.intervals[i]), call)))
	}
}

func pause(e *donburi.Entry) { scheduler.Pause(e) }

func pauseAnother(e *donburi.Entry) { pause(node(e.World)) }

func slow(e *donburi.Entry) { scheduler.SetTimeScale(e, 0.5) }

func populate(n int, fill filler) (donburi.World, []*donburi.Entry) {
	world, give := donburi.NewWorld(), fill(newWork(n, false))
	var entries []*donburi.Entry
	for i, entity := range world.CreateMany(n, transform.Transform) {
		entries = append(entries, world.Entry(entity))
		give(entries[i], i)
	}
	return world, entries
}

func flatWorldOf(fill filler) check.Workload {
	return func(t testing.TB) func() {
		world, _ := populate(sceneSize, fill)
		return frameOf(t, scheduler.New(world))
	}
}

// sceneOf puts all the entities below one parent, to which it does change.
func sceneOf(change func(*donburi.Entry), fill filler) check.Workload {
	return func(t testing.TB) func() {
		world, entries := populate(sceneSize, fill)
		scene := node(world)
		for _, e := range entries {
			transform.AppendChild(scene, e, false)
		}
		if change != nil {
			change(scene)
		}
		return frameOf(t, scheduler.New(world))
	}
}

func withFarTimers(t testing.TB) func() {
	world, _ := populate(1000, timer)
	for i, entity := range world.CreateMany(100_000, transform.Transform, components.Timers) {
		scheduler.After(world.Entry(entity), 1000*time.Hour+time.Duration(i)*time.Second, nothing)
	}
	return frameOf(t, scheduler.New(world))
}

func withOwnScales(t testing.TB) func() {
	world, entries := populate(sceneSize, timer)
	for i := 0; i < len(entries); i += 10 {
		scheduler.SetTimeScale(entries[i], 0.5+float64(i)/sceneSize)
	}
	return frameOf(t, scheduler.New(world))
}

// queryOver returns a frame that visits an entity with a countdown for each interval of w.
func queryOver(w *work, visit func(*donburi.Entry)) func() {
	world := donburi.NewWorld()
	for i, entity := range world.CreateMany(len(w.intervals), transform.Transform, countdowns) {
		countdowns.SetValue(world.Entry(entity), countdown{w.intervals[i], w.intervals[i], w.call})
	}
	query := donburi.NewQuery(filter.Contains(countdowns))
	return func() { query.Each(world, visit) }
}

func queryThatCalls(testing.TB) func() {
	return queryOver(newWork(sceneSize, false), func(e *donburi.Entry) { countdowns.Get(e).call() })
}

func tweensByHand(testing.TB) func() {
	w := newWork(sceneSize, false)
	return queryOver(w, func(e *donburi.Entry) {
		c := countdowns.Get(e)
		if c.left -= dt; c.left <= 0 {
			c.left += c.interval
		}
		w.progress = 1 - float64(c.left)/float64(c.interval)
	})
}

const bulletsInAFrame = 100

func bullets(t testing.TB) func() {
	world := donburi.NewWorld()
	update := frameOf(t, scheduler.New(world))
	return func() {
		for range bulletsInAFrame {
			scheduler.RemoveAfter(node(world), time.Second)
		}
		update()
	}
}

func bulletsByHand(testing.TB) func() {
	world, query := donburi.NewWorld(), donburi.NewQuery(filter.Contains(countdowns))
	var expired []donburi.Entity
	return func() {
		for range bulletsInAFrame {
			countdowns.Get(world.Entry(world.Create(transform.Transform, countdowns))).left = time.Second
		}
		expired = expired[:0]
		query.Each(world, func(e *donburi.Entry) {
			c := countdowns.Get(e)
			if c.left -= dt; c.left <= 0 {
				expired = append(expired, e.Entity())
			}
		})
		for _, entity := range expired {
			world.Remove(entity)
		}
	}
}
