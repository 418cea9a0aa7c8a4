package scheduler_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"testing"
	"time"
	"weak"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
)

// steadyLoads start on e something that goes on for ever, in rounds of the length wait.
var steadyLoads = map[string]func(g *game, e *donburi.Entry, wait time.Duration){
	"timers that start themselves again": func(_ *game, e *donburi.Entry, wait time.Duration) {
		var again components.Func
		again = func(t scheduler.Tick) { scheduler.After(t.Entry, wait, again) }
		scheduler.After(e, wait, again)
	},
	"repeating timers": func(_ *game, e *donburi.Entry, wait time.Duration) {
		scheduler.Every(e, wait, nothing, scheduler.Key("beat"))
	},
	"looping actions": func(_ *game, e *donburi.Entry, wait time.Duration) {
		action.Run(e, action.Forever(action.Sequence(action.Wait(wait), do(func() {}))))
	},
	"actions that start themselves again": func(_ *game, e *donburi.Entry, wait time.Duration) {
		var again action.Action
		again = action.Sequence(action.Wait(wait), action.Call(func(e *donburi.Entry) { action.Run(e, again) }))
		action.Run(e, again)
	},
	"stuns": func(_ *game, e *donburi.Entry, wait time.Duration) {
		scheduler.Every(e, wait, func(t scheduler.Tick) { scheduler.PauseFor(t.Entry, wait/20, "stun") }, scheduler.ParentTime())
	},
	"short lifetimes": func(g *game, e *donburi.Entry, wait time.Duration) {
		scheduler.Every(e, wait, func(scheduler.Tick) { scheduler.RemoveAfter(g.node(), wait/10) })
	},
}

// In step, the waits are whole multiples of 50 ms, so some frames are crowded and others empty.
func TestTheHeapIsSteadyUnderASteadyLoad(t *testing.T) {
	for name, start := range steadyLoads {
		for phase, grain := range map[string]time.Duration{"in step": 50 * ms, "out of step": 1} {
			for _, n := range []int{30, 1000, 10_000} {
				t.Run(fmt.Sprint(name, "/", phase, "/", n), func(t *testing.T) {
					g, random := newGame60(t), rand.New(rand.NewPCG(1, 2))
					empty := check.LiveHeap()
					for range n {
						wait := 50*ms + time.Duration(random.Int64N(int64(2950*ms)))
						start(g, g.node(), wait.Truncate(grain))
					}
					checkSteadyHeap(t, g, empty, int64(n))
				})
			}
		}
	}
}

// checkSteadyHeap plays g, which has n entities, and stops as soon as the heap is too large.
func checkSteadyHeap(t *testing.T, g *game, empty, n int64) {
	const rounds, warmUpRounds, framesInARound = 4, 2, 180
	limit := 256<<10 + 2500*n
	for round := 1; round <= rounds; round++ {
		g.Step(framesInARound)
		used := check.LiveHeap() - empty
		if used > limit {
			t.Fatalf("after %d frames the heap is %d bytes, and the limit is %d", g.Frame(), used, limit)
		}
		if round == warmUpRounds {
			limit = 64<<10 + used*3/2
		}
	}
	runtime.KeepAlive(g)
}

func TestTheHeapStaysFlat(t *testing.T) {
	for name, test := range map[string]struct {
		rounds int
		round  func(*donburi.Entry)
	}{
		"handle": {1_000_000, func(e *donburi.Entry) { scheduler.After(e, sec, nothing).Cancel() }},
		"key":    {200_000, func(e *donburi.Entry) { scheduler.After(e, sec, nothing, scheduler.Key("k")) }},
		"hook":   {200_000, func(e *donburi.Entry) { scheduler.OnUpdate(e, 0, nothing); scheduler.CancelUpdate(e) }},
		"stun":   {100_000, func(e *donburi.Entry) { scheduler.PauseFor(e, sec, "stun").Cancel() }},
		"action": {100_000, func(e *donburi.Entry) { action.Run(e, action.Wait(sec)).Cancel() }},
	} {
		t.Run(name, func(t *testing.T) {
			g := newGame(t)
			running, paused := g.node(), g.node()
			scheduler.Pause(paused)
			before := check.LiveHeap()
			for i := range test.rounds {
				test.round(running)
				test.round(paused)
				if i < test.rounds/2 && i%100 == 0 { // the second half has no Update to tidy up
					g.Step(1)
				}
			}
			if grown := check.LiveHeap() - before; grown > 256<<10 {
				t.Errorf("the heap grew by %d bytes", grown)
			}
			runtime.KeepAlive(g)
		})
	}
}

// captive returns a callback, and a report of whether that has been collected.
func captive() (f components.Func, freed func() bool) {
	data := new([64]byte)
	ref := weak.Make(data)
	return func(scheduler.Tick) { data[0]++ }, func() bool { runtime.GC(); return ref.Value() == nil }
}

func TestWhatHasEndedIsFreed(t *testing.T) {
	for name, use := range map[string]func(*game, *donburi.Entry, components.Func){
		"fired": func(g *game, e *donburi.Entry, f components.Func) {
			scheduler.After(e, 0, f)
			g.Step(1) // TimersData.All yields it until the next frame
		},
		"fired, then paused": func(g *game, e *donburi.Entry, f components.Func) {
			scheduler.After(e, 0, f, scheduler.Key("k"))
			g.Step(1)
			scheduler.Pause(e)
		},
		"entity removed": func(g *game, e *donburi.Entry, f components.Func) {
			scheduler.Every(e, ms, f)
			scheduler.OnUpdate(e, 0, f)
			action.Run(e, action.Forever(action.Call(func(*donburi.Entry) { f(scheduler.Tick{}) })))
			g.Step(1)
			scheduler.PauseFor(e, sec, "stun")
			g.Step(1)
			e.Remove()
		},
		"posted": func(g *game, _ *donburi.Entry, f components.Func) { g.Scheduler.Post(func() { f(scheduler.Tick{}) }) },
	} {
		t.Run(name, func(t *testing.T) {
			g := newGame(t)
			f, freed := captive()
			use(g, g.node(), f)
			g.Step(1)
			check.Equal(t, freed(), true)
			runtime.KeepAlive(g)
		})
	}
}

func TestADroppedWorldIsCollected(t *testing.T) {
	f, freed := captive()
	func() {
		w := donburi.NewWorld()
		s := scheduler.New(w)
		s.Handle("h", f)
		scheduler.Every(s.Root(), ms, f)
		scheduler.OnUpdate(s.Root(), 0, f)
		action.Run(s.Root(), action.Wait(time.Hour))
		check.OK(t, s.Update(sec))
	}()
	check.Equal(t, freed(), true)
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	g := newGame(t)
	parent := g.node()
	scheduler.SetTimeScale(parent, 0.5)
	scheduler.Pause(g.child(parent), "menu")
	scheduler.PauseFor(g.child(parent), time.Hour, "stun")
	for i := range 100 {
		e := g.child(parent)
		scheduler.Every(e, time.Duration(i)*7*ms, nothing, scheduler.Key("k"))
		scheduler.During(e, time.Hour, nothing)
		scheduler.OnUpdate(e, i%3, nothing)
		action.Run(e, action.Forever(action.Tween(sec, action.OutQuad, func(*donburi.Entry, float64) {})))
	}
	g.Step(200)
	check.Equal(t, check.Allocations(func() {
		for range 100 {
			check.OK(t, g.Scheduler.Update(100*ms))
		}
	}), 0)
}

func TestSchedulingAllocatesOnlyTheTimer(t *testing.T) {
	e := newGame(t).Spawn()
	check.Equal(t, testing.AllocsPerRun(1000, func() {
		scheduler.Every(e, sec, nothing, scheduler.Key("k"), scheduler.Times(3), scheduler.Delay(ms))
	}), 1)
}

func TestAFirstTimerTakesAtMost320Bytes(t *testing.T) {
	const n = 50_000
	g := newGame(t)
	entities := g.World.CreateMany(n, transform.Transform)
	before := check.LiveHeap()
	for _, entity := range entities {
		scheduler.Every(g.World.Entry(entity), sec, nothing)
	}
	g.Step(1)
	each := (check.LiveHeap() - before) / n
	t.Logf("%d bytes an entity", each)
	if each > 320 {
		t.Errorf("a first timer takes %d bytes", each)
	}
	runtime.KeepAlive(g)
	runtime.KeepAlive(entities)
}

func TestManyReasonsAllEndAndLeaveNoMemory(t *testing.T) {
	const n = 500
	g := newGame(t)
	e := g.node()
	round := func() {
		for i := range n {
			scheduler.PauseFor(e, time.Duration(i)*ms, fmt.Sprint(i))
			scheduler.Pause(e, fmt.Sprint("untimed ", i))
		}
		for i := range n {
			scheduler.Resume(e, fmt.Sprint("untimed ", i))
		}
		g.run(2, time.Hour)
		check.Is(t, "IsPaused", scheduler.IsPaused(e), false)
	}
	round()
	before := check.LiveHeap()
	round()
	if grown := check.LiveHeap() - before; grown > 32<<10 {
		t.Errorf("the heap grew by %d bytes", grown)
	}
	runtime.KeepAlive(g)
}
