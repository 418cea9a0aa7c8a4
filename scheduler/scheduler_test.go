package scheduler_test

import (
	"math"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/ecs"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/check"
	"github.com/ecstimer/ecstimer/scheduler"
)

func TestHooksThenTimersThenPosts(t *testing.T) {
	g := newGame(t)
	g.Scheduler.Post(func() { g.say("post")(scheduler.Tick{}) })
	scheduler.After(g.node(), 0, g.say("timer"))
	scheduler.OnUpdate(g.node(), 99, g.say("hook"))
	g.Step(1)
	g.said("hook timer post")
}

func TestPostsKeepOrderAndIgnorePause(t *testing.T) {
	g := newGame(t)
	post := func(f components.Func) { g.Scheduler.Post(func() { f(scheduler.Tick{}) }) }
	scheduler.Pause(g.root())
	post(g.say("a", func() { post(g.say("c")) }))
	post(g.say("b"))
	g.Step(1)
	g.said("a b")
	g.Step(2)
	g.said("c")
}

func TestASecondSchedulerSharesEverything(t *testing.T) {
	g := newGame(t)
	second := scheduler.New(g.World)
	check.Equal(t, second.Root().Entity(), g.root().Entity())
	scheduler.After(second.Root(), 200*ms, g.say("timer"))
	second.Post(func() { g.Mark("post") })
	g.Step(2)
	g.Expect("post", 1)
	g.Expect("timer", 2)
	check.Equal(t, g.World.Len(), 1)
}

func TestOnCreateMayAskForTheRootThatIsBeingMade(t *testing.T) {
	w := donburi.NewWorld()
	var seen donburi.Entity
	w.OnCreate(func(w donburi.World, _ donburi.Entity) { seen = scheduler.New(w).Root().Entity() })
	root := scheduler.New(w).Root().Entity()
	check.Equal(t, seen, root)
	check.Equal(t, w.Len(), 1)
}

func TestSystemIgnoresTheWallClock(t *testing.T) {
	g := newGame(t)
	timer := scheduler.After(g.node(), sec, nil)
	scheduler.SetTimeScale(g.root(), 0.05)
	world := ecs.NewECS(g.World).AddSystem(g.Scheduler.System(10 * ms))
	world.Update()
	check.Equal(t, timer.Elapsed(), 500*time.Microsecond)
	check.Panics(t, func() { g.Scheduler.System(-ms)(world) }, "negative")
}

type counter struct{ calls int }

func (c *counter) tick(scheduler.Tick) { c.calls++ }

func TestACallbackMayBeAMethodValue(t *testing.T) {
	g, c := newGame(t), new(counter)
	scheduler.Every(g.node(), 200*ms, c.tick)
	scheduler.OnUpdate(g.node(), 0, c.tick)
	g.Step(4)
	check.Equal(t, c.calls, 6)
}

func TestARefusedUpdateChangesNothing(t *testing.T) {
	g := newGame(t)
	timer := scheduler.Every(g.node(), 100*ms, g.say("a", func() {
		check.Fails(t, g.Scheduler.Update(sec), "scheduler.Update", "callback")
	}))
	scheduler.Every(g.node(), 100*ms, g.say("b"))
	g.Step(1)
	e := g.node()
	scheduler.Pause(e)
	check.Fails(t, g.Scheduler.Update(-1), "scheduler.Update", "-1ns")
	check.Equal(t, []bool{timer.JustFired(), e.HasComponent(components.Paused)}, []bool{true, false})
	check.Equal(t, scheduler.Delta(g.root()), 100*ms)
	g.said("a b")
}

func TestABadScaleHoldsOneClock(t *testing.T) {
	for _, scale := range []float64{math.NaN(), math.Inf(1), math.Inf(-1), -1} {
		g := newGame(t)
		bad := g.node()
		held := scheduler.After(g.child(bad), 100*ms, g.say("held"))
		scheduler.After(g.node(), 100*ms, g.say("other"))
		scheduler.SetTimeScale(bad, scale)
		check.Fails(t, g.Scheduler.Update(sec), bad.Entity().String(), "scale")
		g.said("other")
		check.Equal(t, held.Remaining(), 100*ms)

		scheduler.SetTimeScale(bad, 1)
		g.Step(1)
		g.said("held")
	}
}

func TestABadScaleFromAHookOrOnTheRootIsReported(t *testing.T) {
	g := newGame(t)
	e := g.node()
	scheduler.OnUpdate(e, 0, func(scheduler.Tick) { scheduler.SetTimeScale(e, -2) })
	check.Fails(t, g.Scheduler.Update(sec), e.Entity().String(), "-2")
	e.Remove()
	scheduler.SetTimeScale(g.root(), -3)
	for range 20 {
		scheduler.SetTimeScale(g.node(), -3)
	}
	check.Fails(t, g.Scheduler.Update(sec), "-3", "13 more")
}

// entryCalls is every call that takes an entry. Those that return a timer return it here.
var entryCalls = map[string]func(*donburi.Entry) *components.Timer{
	"Every":        func(e *donburi.Entry) *components.Timer { return scheduler.Every(e, ms, nothing) },
	"After":        func(e *donburi.Entry) *components.Timer { return scheduler.After(e, ms, nothing) },
	"During":       func(e *donburi.Entry) *components.Timer { return scheduler.During(e, ms, nothing) },
	"Find":         func(e *donburi.Entry) *components.Timer { return scheduler.Find(e, "k") },
	"RemoveAfter":  func(e *donburi.Entry) *components.Timer { return scheduler.RemoveAfter(e, ms) },
	"AddFor":       func(e *donburi.Entry) *components.Timer { return scheduler.AddFor(e, shield, ms) },
	"PauseFor":     func(e *donburi.Entry) *components.Timer { return scheduler.PauseFor(e, sec, "r") },
	"OnUpdate":     func(e *donburi.Entry) *components.Timer { scheduler.OnUpdate(e, 0, nothing); return nil },
	"Cancel":       func(e *donburi.Entry) *components.Timer { scheduler.Cancel(e, "k"); return nil },
	"CancelUpdate": func(e *donburi.Entry) *components.Timer { scheduler.CancelUpdate(e); return nil },
	"CancelAll":    func(e *donburi.Entry) *components.Timer { scheduler.CancelAll(e); return nil },
	"Pause":        func(e *donburi.Entry) *components.Timer { scheduler.Pause(e); return nil },
	"Resume":       func(e *donburi.Entry) *components.Timer { scheduler.Resume(e); return nil },
	"IsPaused":     func(e *donburi.Entry) *components.Timer { scheduler.IsPaused(e); return nil },
	"SetTimeScale": func(e *donburi.Entry) *components.Timer { scheduler.SetTimeScale(e, 0); return nil },
	"Delta":        func(e *donburi.Entry) *components.Timer { scheduler.Delta(e); return nil },
	"Save":         func(e *donburi.Entry) *components.Timer { scheduler.Save(e); return nil },
	"Load":         func(e *donburi.Entry) *components.Timer { scheduler.Load(e, []byte(`{"version":1}`)); return nil },
}

func TestEveryCallOnABadEntry(t *testing.T) {
	for name, call := range entryCalls {
		t.Run(name, func(t *testing.T) {
			check.Panics(t, func() { call(nil) }, "scheduler."+name, "nil")

			g := newGame(t)
			dead, neighbour := g.Spawn(), g.Spawn()
			scheduler.After(neighbour, 200*ms, g.say("neighbour"), scheduler.Key("k"))
			dead.Remove()
			check.Equal(t, call(dead).Active(), false)
			check.Equal(t, call(new(donburi.Entry)).Active(), false)
			heir := g.node()
			g.Step(2)
			g.Expect("neighbour", 2)
			check.Equal(t, len(heir.Archetype().ComponentTypes()), 1)
		})
	}
}

func TestBadArguments(t *testing.T) {
	g := newGame(t)
	check.Panics(t, func() { scheduler.Times(-3) }, "scheduler.Times", "-3")
	check.Panics(t, func() { scheduler.OnMissed(9) }, "scheduler.OnMissed", "9")
	check.Panics(t, func() { scheduler.New(nil) }, "scheduler.New", "nil")
	check.Panics(t, func() { g.Scheduler.Post(nil) }, "scheduler.Post", "nil")
	check.Panics(t, func() { g.Scheduler.Handle("x", nil) }, "scheduler.Handle", "nil")

	timer := scheduler.Every(g.node(), 0, g.say("never"), scheduler.Times(0))
	timer.Restart()
	g.Step(2)
	g.said("")
	check.Equal(t, timer.Active(), false)
}
