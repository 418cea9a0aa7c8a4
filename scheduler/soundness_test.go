package scheduler_test

import (
	"runtime"
	"sync"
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

func boom() { panic("boom") }

func (g *game) stepPanics() {
	g.t.Helper()
	check.Panics(g.t, func() { g.Step(1) }, "boom")
}

func TestAPanicInATimer(t *testing.T) {
	g := newGame(t)
	e := g.node()
	scheduler.After(e, 10*ms, g.say("before"))
	culprit := scheduler.Every(g.node(), sec, g.say("culprit", boom), scheduler.Delay(20*ms))
	scheduler.After(e, 30*ms, g.say("after"))
	g.stepPanics()
	g.said("before culprit")
	check.Equal(t, culprit.Count(), 1)
	g.run(2, 0)
	g.said("after")
	g.Step(9)
	g.stepPanics()
	g.Expect("culprit", 1, 13)
}

func TestAPanicInAHook(t *testing.T) {
	g := newGame(t)
	e := g.node()
	scheduler.OnUpdate(e, 0, g.say("culprit", func() { scheduler.CancelUpdate(e) }, boom))
	scheduler.OnUpdate(g.node(), 1, g.say("hook"))
	scheduler.After(e, 100*ms, g.say("timer"))
	g.stepPanics()
	g.Step(2)
	g.said("culprit hook timer hook")
}

func TestAPanicInAnAction(t *testing.T) {
	g := newGame(t)
	say := func(name string, more ...func()) action.Action {
		return action.Call(func(*donburi.Entry) { g.say(name, more...)(scheduler.Tick{}) })
	}
	action.Run(g.node(), action.Sequence(say("culprit", boom), say("next")))
	action.Run(g.node(), say("other"))
	g.stepPanics()
	g.Step(2)
	g.said("culprit next other")
}

func TestAPanicInAPostedFunction(t *testing.T) {
	g := newGame(t)
	for _, f := range []components.Func{g.say("a"), g.say("culprit", boom), g.say("b")} {
		g.Scheduler.Post(func() { f(scheduler.Tick{}) })
	}
	g.stepPanics()
	g.Step(2)
	g.said("a culprit b")
}

func TestAPanicInTheHandlerOfARemoval(t *testing.T) {
	g := newGame(t)
	e := g.node()
	g.Scheduler.Handle("h", g.say("h", boom))
	scheduler.RemoveAfter(e, 0, scheduler.Handler("h"))
	g.stepPanics()
	check.Equal(t, e.Valid(), false)
}

func TestAHierarchyAThousandDeep(t *testing.T) {
	g := newGame(t)
	top := g.node()
	leaf := top
	for i := range 1000 {
		leaf = g.child(leaf)
		scheduler.SetTimeScale(leaf, []float64{2, 0.5}[i%2])
	}
	scheduler.SetTimeScale(top, 0.5)
	scheduler.After(leaf, 200*ms, g.Record("leaf"))
	scheduler.PauseFor(top, 100*ms, "stun")
	scheduler.RemoveAfter(top, 300*ms)
	g.Step(7)
	g.Expect("leaf", 5)
	check.Equal(t, g.World.Len(), 1)
}

func TestAHierarchyWithACycle(t *testing.T) {
	g := newGame(t)
	a := g.node()
	b := g.child(a)
	transform.AppendChild(b, a, false)
	leaf := g.child(b)
	scheduler.SetTimeScale(a, 0.5)
	scheduler.SetTimeScale(b, 0.5)
	for _, e := range []*donburi.Entry{a, b, leaf} {
		scheduler.After(e, 100*ms, g.Record("call"))
	}
	g.Step(4)
	g.Expect("call", 4, 4, 4)

	scheduler.Pause(b)
	check.Equal(t, scheduler.IsPaused(a), true)
	scheduler.Resume(b)
	scheduler.RemoveAfter(a, 0)
	g.Step(1)
	check.Equal(t, g.World.Len(), 1)
}

func TestTheGameRemovesEveryEntity(t *testing.T) {
	g := newGame(t)
	g.Scheduler.Handle("h", g.say("h"))
	root, e := g.root(), g.Spawn(components.Independent)
	scheduler.SetTimeScale(root, 0)
	scheduler.Pause(root)
	scheduler.After(e, 0, g.say("wipe", root.Remove, e.Remove))
	scheduler.After(e, 0, g.say("lost"))
	g.Step(2)
	check.Equal(t, g.World.Len(), 0)

	heirs := []*donburi.Entry{g.Spawn(components.Paused), g.Spawn(components.Paused)}
	scheduler.After(g.node(), 100*ms, nil, scheduler.Handler("h"))
	g.Step(1)
	scheduler.After(g.root(), 100*ms, g.say("root"))
	g.Step(1)
	g.said("wipe h root")
	check.Equal(t, g.root() != heirs[0] && g.root() != heirs[1], true)
}

func TestParallelWorldsWithPostsFromMany(t *testing.T) {
	const posters, posts = 4, 200
	var games []*game
	for range 4 {
		games = append(games, newGame(t))
	}
	var all sync.WaitGroup
	for _, g := range games {
		all.Go(func() {
			e, calls := g.child(g.node()), 0
			var posting sync.WaitGroup
			for range posters {
				posting.Go(func() {
					for range posts {
						g.Scheduler.Post(func() {
							scheduler.After(e, 0, func(scheduler.Tick) { calls++ })
							components.Timers.Get(g.Spawn()).Add(components.TimerSpec{})
						})
					}
				})
			}
			for range 50 {
				scheduler.PauseFor(g.node(), sec, "stun")
				g.Step(1)
			}
			posting.Wait()
			g.Step(2)
			check.Equal(t, calls, posters*posts)
		})
	}
	all.Wait()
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
