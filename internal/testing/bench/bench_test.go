package bench

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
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

func node(world donburi.World) *donburi.Entry { return world.Entry(world.Create(transform.Transform)) }

func hookedChild(parent *donburi.Entry) *donburi.Entry {
	child := node(parent.World)
	transform.AppendChild(parent, child, false)
	scheduler.OnUpdate(child, 0, nothing)
	return child
}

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
	{"chain", []int{100, 1000}, func(b *testing.B, world donburi.World, s *scheduler.Scheduler, n int) func() {
		parent := node(world)
		scheduler.SetTimeScale(parent, 0.5)
		for range n {
			parent = hookedChild(parent)
		}
		return frameOf(b, s)
	}},
	{"orphans", []int{200, 2000}, func(b *testing.B, world donburi.World, s *scheduler.Scheduler, n int) func() {
		for _, removed := range []bool{true, false} {
			parent := node(world)
			scheduler.SetTimeScale(parent, 0.5)
			for range n {
				hookedChild(parent)
			}
			if removed {
				parent.Remove()
			}
		}
		return frameOf(b, s)
	}},
	{"reasons", []int{200, 2000}, func(b *testing.B, _ donburi.World, s *scheduler.Scheduler, n int) func() {
		return func() {
			for i := range n {
				scheduler.PauseFor(s.Root(), time.Duration(i)*time.Millisecond, strconv.Itoa(i))
			}
			check.OK(b, s.Update(time.Hour))
		}
	}},
	{"load", []int{1000, 10_000}, func(b *testing.B, _ donburi.World, s *scheduler.Scheduler, n int) func() {
		data := []byte(`{"version":2,"timers":[` + strings.Repeat(`{"left":"1s","wait":"1s"},`, n) + `{}]}`)
		return func() { check.Fails(b, scheduler.Load(s.Root(), data), "left is missing") }
	}},
	{"parallel", []int{1000, 10_000}, func(b *testing.B, _ donburi.World, s *scheduler.Scheduler, n int) func() {
		var steps []action.Action
		for _, d := range newWork(n, false).intervals {
			steps = append(steps, action.Tween(d, nil, func(*donburi.Entry, float64) {}))
		}
		action.Run(s.Root(), action.Forever(action.Parallel(steps...)))
		return func() { check.OK(b, s.Update(5*time.Second)) }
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

// BenchmarkFastForward runs eight hours of 1,000 timers of a minute. Each has a phase
// of its own, so each of the 480,000 calls takes a step.
func BenchmarkFastForward(b *testing.B) {
	world := donburi.NewWorld()
	s := scheduler.New(world)
	for i := range 1000 {
		scheduler.Every(node(world), time.Minute, nothing, scheduler.Delay(time.Duration(i+1)*60*time.Millisecond))
	}
	for b.Loop() {
		check.OK(b, s.FastForward(8*time.Hour, 0))
	}
}

// BenchmarkScripts runs a frame of 10,000 scripts that each wait over and over.
func BenchmarkScripts(b *testing.B) {
	inUse := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc + stats.StackInuse)
	}
	world, w := donburi.NewWorld(), newWork(sceneSize, false)
	s, entities := scheduler.New(world), world.CreateMany(sceneSize, transform.Transform)
	defer s.Clear()
	before := inUse()
	for i, entity := range entities {
		action.Run(world.Entry(entity), action.Script(func(steps *action.Steps) {
			for {
				steps.Wait(w.intervals[i])
			}
		}))
	}
	measure(b, frameOf(b, s))
	b.ReportMetric((inUse()-before)/sceneSize, "B/script")
}
