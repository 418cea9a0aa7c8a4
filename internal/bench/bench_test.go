package bench

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"strconv"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/check"
	"github.com/ecstimer/ecstimer/scheduler"
)

// measure times frame, after enough frames for timers to be firing.
func measure(b *testing.B, frame func()) {
	for range 30 {
		frame()
	}
	runtime.GC()
	b.ReportAllocs()
	for b.Loop() {
		frame()
	}
}

func BenchmarkFrame(b *testing.B) {
	for _, size := range []struct {
		n     int
		world string
	}{{10_000, "fresh"}, {10_000, "lived-in"}, {100_000, "lived-in"}, {1_000_000, "lived-in"}} {
		for _, c := range contenders {
			b.Run(fmt.Sprintf("%d-%s/by=%s", size.n, size.world, c.name), func(b *testing.B) {
				measure(b, c.setUp(b, newWork(size.n, size.world == "lived-in")))
			})
		}
	}
}

// BenchmarkHooks runs hooks of 21 priorities. Either each makes the call that the
// timers make, or each has a countdown of its own, as the query's entities do.
func BenchmarkHooks(b *testing.B) {
	const n = 10_000
	for _, c := range []struct {
		name string
		hook func(*work, *countdown) components.Func
	}{
		{"ecstimer", func(w *work, _ *countdown) components.Func { return func(scheduler.Tick) { w.call() } }},
		{"ecstimer-countdown", func(_ *work, c *countdown) components.Func { return func(t scheduler.Tick) { c.advance(t.Delta) } }},
	} {
		b.Run("by="+c.name, func(b *testing.B) {
			world, w, random := donburi.NewWorld(), newWork(n, false), rand.New(rand.NewPCG(3, 3))
			all := w.flat()
			for i, entity := range world.CreateMany(n, transform.Transform) {
				scheduler.OnUpdate(world.Entry(entity), random.IntN(21)-10, c.hook(w, &all[i]))
			}
			measure(b, frameOf(b, scheduler.New(world)))
		})
	}
	b.Run("by=query", func(b *testing.B) { measure(b, byQuery(b, newWork(n, false))) })
}

func nothing(scheduler.Tick) {}

// growth has the cases whose cost must follow their size. Each returns one round.
var growth = []struct {
	name  string
	sizes []int
	setUp func(b *testing.B, world donburi.World, s *scheduler.Scheduler, n int) (round func())
}{
	{"keyed", []int{1000, 10_000, 100_000}, func(b *testing.B, _ donburi.World, s *scheduler.Scheduler, n int) func() {
		keys := make([]string, n)
		for i := range keys {
			keys[i] = strconv.Itoa(i)
		}
		return func() {
			for i, key := range keys {
				scheduler.Every(s.Root(), time.Duration(i%100)*dt, nothing, scheduler.Key(key))
			}
			check.OK(b, s.Update(dt))
			for _, key := range keys {
				scheduler.Cancel(s.Root(), key)
			}
		}
	}},
	{"children", []int{1000, 10_000, 100_000}, func(b *testing.B, world donburi.World, s *scheduler.Scheduler, n int) func() {
		parent := world.Entry(world.Create(transform.Transform))
		scheduler.SetTimeScale(parent, 0.5)
		for _, d := range newWork(n, false).intervals {
			child := world.Entry(world.Create(transform.Transform))
			transform.AppendChild(parent, child, false)
			scheduler.Every(child, d, nothing)
		}
		return frameOf(b, s)
	}},
	{"due", []int{1000, 10_000, 100_000}, func(b *testing.B, world donburi.World, s *scheduler.Scheduler, n int) func() {
		for _, d := range newWork(n, false).intervals {
			scheduler.Every(world.Entry(world.Create(transform.Transform)), time.Second, nothing, scheduler.Delay(d%time.Second))
		}
		return func() { check.OK(b, s.Update(time.Second)) }
	}},
	{"archetypes", []int{40, 400}, func(b *testing.B, world donburi.World, s *scheduler.Scheduler, n int) func() {
		for i, d := range newWork(10*n, false).intervals {
			scheduler.Every(world.Entry(world.Create(check.Layout(i%n, transform.Transform, components.Timers)...)), d, nothing)
		}
		return frameOf(b, s)
	}},
}

func BenchmarkGrowth(b *testing.B) {
	for _, c := range growth {
		for _, n := range c.sizes {
			b.Run(fmt.Sprintf("%s/n=%d", c.name, n), func(b *testing.B) {
				world := donburi.NewWorld()
				measure(b, c.setUp(b, world, scheduler.New(world), n))
			})
		}
	}
}

func BenchmarkSchedule(b *testing.B) {
	e := scheduler.New(donburi.NewWorld()).Root()
	measure(b, func() { scheduler.After(e, time.Second, nothing).Cancel() })
}
