package bench

import (
	"container/heap"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/transform"
	"github.com/yohamta/donburi/filter"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/ecs"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
)

const dt = time.Second / 60

// work is one repeating timer for each entity. In a lived-in world every entity
// has been paused and resumed in random order, the first is still paused, and the
// second runs at half speed.
type work struct {
	intervals []time.Duration
	livedIn   bool
	calls     int
	progress  float64
}

func newWork(n int, livedIn bool) *work {
	w, random := &work{livedIn: livedIn}, rand.New(rand.NewPCG(1, 1))
	for range n {
		w.intervals = append(w.intervals, 100*time.Millisecond+time.Duration(random.Int64N(int64(4900*time.Millisecond))))
	}
	return w
}

func (w *work) call() { w.calls++ }

// scale returns how fast entity i runs, for the baselines.
func (w *work) scale(i int) float64 {
	if w.livedIn && i < 2 {
		return float64(i) / 2
	}
	return 1
}

// liveIn shuffles the rows of entities as pausing and resuming does.
func (w *work) liveIn(world donburi.World, entities []donburi.Entity) {
	if !w.livedIn {
		return
	}
	random := rand.New(rand.NewPCG(2, 2))
	for _, change := range []func(*donburi.Entry, donburi.IComponentType){ecs.Add, ecs.Remove} {
		for _, i := range random.Perm(len(entities)) {
			change(world.Entry(entities[i]), components.Paused)
		}
	}
	ecs.Add(world.Entry(entities[0]), components.Paused)
	ecs.Add(world.Entry(entities[1]), components.TimeScale)
	components.TimeScale.SetValue(world.Entry(entities[1]), w.scale(1))
}

// A contender sets the work up, and returns its frame.
type contender struct {
	name  string
	setUp func(testing.TB, *work) (frame func())
}

var contenders = []contender{{"ecstimer", library}, {"query", byQuery}, {"heap", byHeap}, {"slice", bySlice}}

func frameOf(t testing.TB, s *scheduler.Scheduler) func() {
	return func() { check.OK(t, s.Update(dt)) }
}

func library(t testing.TB, w *work) func() {
	world := donburi.NewWorld()
	s := scheduler.New(world)
	entities := world.CreateMany(len(w.intervals), transform.Transform, components.Timers)
	call := func(scheduler.Tick) { w.call() }
	for i, entity := range entities {
		scheduler.Every(world.Entry(entity), w.intervals[i], call)
	}
	w.liveIn(world, entities)
	return frameOf(t, s)
}

// countdown is what games write by hand.
type countdown struct {
	left, interval time.Duration
	call           func()
}

func (c *countdown) advance(d time.Duration) {
	for c.left -= d; c.left <= 0; c.left += c.interval {
		c.call()
	}
}

var countdowns = donburi.NewComponentType[countdown]()

// byQuery leaves pause and scale to the query's filter, the cheapest way for it.
func byQuery(_ testing.TB, w *work) func() {
	world := donburi.NewWorld()
	entities := world.CreateMany(len(w.intervals), transform.Transform, countdowns)
	call := w.call
	for i, entity := range entities {
		countdowns.SetValue(world.Entry(entity), countdown{w.intervals[i], w.intervals[i], call})
	}
	w.liveIn(world, entities)

	running := filter.And(filter.Contains(countdowns), filter.Not(filter.Contains(components.Paused)))
	plain := donburi.NewQuery(filter.And(running, filter.Not(filter.Contains(components.TimeScale))))
	scaled := donburi.NewQuery(filter.And(running, filter.Contains(components.TimeScale)))
	return func() {
		plain.Each(world, func(e *donburi.Entry) { countdowns.Get(e).advance(dt) })
		scaled.Each(world, func(e *donburi.Entry) {
			countdowns.Get(e).advance(time.Duration(float64(dt) * components.TimeScale.GetValue(e)))
		})
	}
}

// flat returns the countdowns with pause and scale worked into them beforehand.
func (w *work) flat() (all []countdown) {
	call := w.call
	for i, d := range w.intervals {
		if w.scale(i) > 0 {
			d = time.Duration(float64(d) / w.scale(i))
			all = append(all, countdown{d, d, call})
		}
	}
	return all
}

func bySlice(_ testing.TB, w *work) func() {
	all := w.flat()
	return func() {
		for i := range all {
			all[i].advance(dt)
		}
	}
}

// deadlines uses left as the time of the next call.
type deadlines []countdown

func (h *deadlines) Len() int           { return len(*h) }
func (h *deadlines) Less(i, j int) bool { return (*h)[i].left < (*h)[j].left }
func (h *deadlines) Swap(i, j int)      { (*h)[i], (*h)[j] = (*h)[j], (*h)[i] }
func (h *deadlines) Push(any)           { panic("the work adds no timer") }
func (h *deadlines) Pop() any           { panic("the work ends no timer") }

func byHeap(_ testing.TB, w *work) func() {
	h := deadlines(w.flat())
	heap.Init(&h)
	var now time.Duration
	return func() {
		for now += dt; h[0].left <= now; heap.Fix(&h, 0) {
			h[0].call()
			h[0].left += h[0].interval
		}
	}
}

func TestTheContendersDoTheSameWork(t *testing.T) {
	for _, livedIn := range []bool{false, true} {
		for _, c := range contenders {
			w := newWork(200, livedIn)
			frame := c.setUp(t, w)
			for range 600 {
				frame()
			}
			want := 0
			for i, d := range w.intervals {
				want += int(w.scale(i) * float64(10*time.Second) / float64(d))
			}
			if w.calls != want {
				t.Errorf("%s, lived-in %v: %d calls, want %d", c.name, livedIn, w.calls, want)
			}
		}
	}
}
