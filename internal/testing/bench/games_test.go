package bench

import (
	"slices"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/transform"
	"github.com/yohamta/donburi/filter"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
)

// These workloads are what real games do in every frame.

var (
	reloads  = donburi.NewComponentType[components.Cooldown]()
	counters = donburi.NewComponentType[int]()
)

// systemOver returns a frame that updates a world of entities with c and others, and then visits each.
func systemOver(t testing.TB, c donburi.IComponentType, visit func(*donburi.Entry), others ...donburi.IComponentType) func() {
	world, query := donburi.NewWorld(), donburi.NewQuery(filter.Contains(c))
	world.CreateMany(sceneSize, append(others, transform.Transform, c)...)
	update := frameOf(t, scheduler.New(world))
	return func() {
		update()
		query.Each(world, visit)
	}
}

func heldTriggers(others ...donburi.IComponentType) check.Workload {
	return func(t testing.TB) func() {
		var w work
		return systemOver(t, reloads, func(e *donburi.Entry) {
			if reloads.Get(e).Try(e, time.Second) {
				w.call()
			}
		}, others...)
	}
}

func countersByHand(t testing.TB) func() {
	var w work
	return systemOver(t, counters, func(e *donburi.Entry) {
		left := counters.Get(e)
		*left--
		if *left <= 0 {
			*left = 60
			w.call()
		}
	})
}

var (
	animators = donburi.NewComponentType[components.Animator]()
	walk      = components.Clip{Name: "walk", Frames: slices.Repeat([]time.Duration{100 * time.Millisecond}, 6)}
)

func polledAnimators(t testing.TB) func() {
	var w work
	return systemOver(t, animators, func(e *donburi.Entry) {
		a := animators.Get(e)
		a.Play(e, walk)
		w.calls += a.Frame()
	})
}

func frameCounters(t testing.TB) func() {
	var w work
	return systemOver(t, counters, func(e *donburi.Entry) {
		count := counters.Get(e)
		*count++
		w.calls += *count / 6 % 6
	})
}

// changingScene is a scaled scene of timers, to which each frame makes one change.
func changingScene(change func(scene *donburi.Entry, frame int)) check.Workload {
	return func(t testing.TB) func() {
		var scene *donburi.Entry
		update := sceneOf(func(e *donburi.Entry) {
			scene = e
			slow(e)
		}, timer)(t)
		frame := 0
		return func() {
			frame++
			if change != nil {
				change(scene, frame)
			}
			update()
		}
	}
}

func stunOne(scene *donburi.Entry, frame int) {
	children, _ := transform.GetChildren(scene)
	scheduler.PauseFor(children[frame*37%len(children)], 500*time.Millisecond, "stun")
}

// replaceOne gives the scene a new child, and takes the oldest away.
func replaceOne(scene *donburi.Entry, frame int) {
	children, _ := transform.GetChildren(scene)
	scheduler.RemoveAfter(children[0], 0)
	child := node(scene.World)
	transform.AppendChild(scene, child, false)
	scheduler.Every(child, time.Duration(1+frame%50)*100*time.Millisecond, nothing)
}

// addBriefly gives the scene a child that lives for 200 ms.
func addBriefly(scene *donburi.Entry, _ int) {
	child := node(scene.World)
	transform.AppendChild(scene, child, false)
	scheduler.RemoveAfter(child, 200*time.Millisecond)
}

// addBrieflyToAGroup does the same below one child of the scene, whose own list of children is short.
func addBrieflyToAGroup(scene *donburi.Entry, frame int) {
	children, _ := transform.GetChildren(scene)
	addBriefly(children[0], frame)
}

// BenchmarkChildren goes by processor time, as each removal leaves a list of children to the collector.
func BenchmarkChildren(b *testing.B) {
	turns := check.Turns{Frames: 30, WarmUp: 300, CPU: true}
	b.Run("turnover", func(b *testing.B) { turns.Ratio(b, changingScene(replaceOne), changingScene(nil)) })
	b.Run("short-lived", func(b *testing.B) { turns.Ratio(b, changingScene(addBriefly), changingScene(nil)) })
	b.Run("short-lived-in-a-group", func(b *testing.B) { turns.Ratio(b, changingScene(addBrieflyToAGroup), changingScene(nil)) })
}

// crops fast-forwards through ten events of 1,000 one-minute timers. If scaled, the
// entities have scales of their own, and their intervals are stretched to match.
func crops(scaled bool) check.Workload {
	return func(t testing.TB) func() {
		world := donburi.NewWorld()
		s := scheduler.New(world)
		for i := range 1000 {
			e, scale := node(world), time.Duration(1)
			if scaled {
				scale = time.Duration(2 + i%7)
				scheduler.SetTimeScale(e, float64(scale))
			}
			scheduler.Every(e, scale*time.Minute, nothing, scheduler.Delay(scale*time.Duration(i+1)*60*time.Millisecond))
		}
		return func() { check.OK(t, s.FastForward(600*time.Millisecond, 0)) }
	}
}
