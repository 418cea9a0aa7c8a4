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
	"github.com/ecstimer/ecstimer/systems"
)

// systemWorkloads compare Running and Fired with their baselines, in processor time.
var systemWorkloads = []struct {
	name           string
	ours, baseline check.Workload
}{
	{"running", aging(false, byRunning), aging(false, byFixedDt)},
	{"running-scaled", aging(true, byRunning), aging(true, byFixedDt)},
	{"running-against-delta", aging(false, byRunning), aging(false, byDelta)},
	{"running-scaled-against-delta", aging(true, byRunning), aging(true, byDelta)},
	{"fired", firedTimers, plain(library, sceneSize)},
	{"fired-against-query", firedTimers, plain(byQuery, sceneSize)},
}

func BenchmarkSystems(b *testing.B) {
	for _, w := range systemWorkloads {
		b.Run(w.name, func(b *testing.B) {
			check.Turns{Frames: 30, WarmUp: 300, CPU: true}.Ratio(b, w.ours, w.baseline)
		})
	}
}

func TestRunningAndFiredAllocateNothing(t *testing.T) {
	for name, workload := range map[string]check.Workload{"Running": aging(true, byRunning), "Fired": firedTimers} {
		run := check.Repeated(300, workload)(t)
		run()
		check.Is(t, "the allocations of "+name, check.Allocations(run), 0)
	}
}

var age = donburi.NewComponentType[time.Duration]()

// aging has loop add a frame to a field of each entity, in a flat world or in a scaled scene.
func aging(scaled bool, loop func(donburi.World, *donburi.Query)) check.Workload {
	return func(t testing.TB) func() {
		world, query := donburi.NewWorld(), donburi.NewQuery(filter.Contains(age))
		entities := world.CreateMany(sceneSize, transform.Transform, age)
		if scaled {
			scene := node(world)
			slow(scene)
			for _, entity := range entities {
				transform.AppendChild(scene, world.Entry(entity), false)
			}
		}
		check.OK(t, scheduler.New(world).Update(dt))
		return func() { loop(world, query) }
	}
}

func byRunning(w donburi.World, q *donburi.Query) {
	for e, delta := range systems.Running(w, q) {
		*age.Get(e) += delta
	}
}

func byFixedDt(w donburi.World, q *donburi.Query) {
	for e := range q.Iter(w) {
		*age.Get(e) += dt
	}
}

func byDelta(w donburi.World, q *donburi.Query) {
	for e := range q.Iter(w) {
		*age.Get(e) += scheduler.Delta(e)
	}
}

// firedTimers is the workload library, with a key and a loop over Fired in place of the callbacks.
func firedTimers(t testing.TB) func() {
	world, w := donburi.NewWorld(), newWork(sceneSize, false)
	update := frameOf(t, scheduler.New(world))
	for i, entity := range world.CreateMany(sceneSize, transform.Transform, components.Timers) {
		scheduler.Every(world.Entry(entity), w.intervals[i], nil, scheduler.Key("beat"))
	}
	return func() {
		update()
		for range systems.Fired(world, "beat") {
			w.call()
		}
	}
}
