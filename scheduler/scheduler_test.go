package scheduler_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/ecs"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
	"github.com/ecstimer/ecstimer/systems"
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
}

func TestSystemPanicsAtOnceForADtThatIsNotPositive(t *testing.T) {
	for _, dt := range []time.Duration{0, -ms} { // the constant 1/60 is 0
		check.Panics(t, func() { newGame(t).Scheduler.System(dt) }, "scheduler.System", dt.String(), "time.Second / 60")
	}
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

// entryCalls is every call that takes an entry. Each reports whether its result says
// that the entry was valid. A call that has no result gives false.
var entryCalls = map[string]func(*donburi.Entry) bool{
	"Every":        func(e *donburi.Entry) bool { return scheduler.Every(e, ms, nothing).Active() },
	"After":        func(e *donburi.Entry) bool { return scheduler.After(e, ms, nothing).Active() },
	"During":       func(e *donburi.Entry) bool { return scheduler.During(e, ms, nothing).Active() },
	"Find":         func(e *donburi.Entry) bool { return scheduler.Find(e, "k") != nil },
	"RemoveAfter":  func(e *donburi.Entry) bool { return scheduler.RemoveAfter(e, ms).Active() },
	"AddFor":       func(e *donburi.Entry) bool { return scheduler.AddFor(e, shield, ms).Active() },
	"PauseFor":     func(e *donburi.Entry) bool { return scheduler.PauseFor(e, sec, "r").Active() },
	"ScaleFor":     func(e *donburi.Entry) bool { return scheduler.ScaleFor(e, 3, sec, "r").Active() },
	"OnUpdate":     func(e *donburi.Entry) bool { scheduler.OnUpdate(e, 0, nothing); return false },
	"Cancel":       func(e *donburi.Entry) bool { scheduler.Cancel(e, "k"); return false },
	"CancelUpdate": func(e *donburi.Entry) bool { scheduler.CancelUpdate(e); return false },
	"CancelAll":    func(e *donburi.Entry) bool { scheduler.CancelAll(e); return false },
	"Clear":        func(e *donburi.Entry) bool { scheduler.Clear(e); return false },
	"Pause":        func(e *donburi.Entry) bool { scheduler.Pause(e, "other"); return false },
	"Resume":       func(e *donburi.Entry) bool { scheduler.Resume(e); return false },
	"IsPaused":     scheduler.IsPaused,
	"PausedBy":     func(e *donburi.Entry) bool { return scheduler.PausedBy(e, "") },
	"All":          func(e *donburi.Entry) bool { return len(slices.Collect(scheduler.All(e))) > 0 },
	"RemoveLater": func(e *donburi.Entry) bool {
		scheduler.RemoveLater(e)
		saved, _ := scheduler.Save(e)
		scheduler.Clear(e)
		return strings.Contains(string(saved), "removeLater")
	},
	"SetTimeScale": func(e *donburi.Entry) bool { scheduler.SetTimeScale(e, 0); return false },
	"Scale":        func(e *donburi.Entry) bool { return scheduler.Scale(e) != 0 },
	"Delta":        func(e *donburi.Entry) bool { return scheduler.Delta(e) != 0 },
	"Save":         func(e *donburi.Entry) bool { _, err := scheduler.Save(e); return err == nil },
	"Load":         func(e *donburi.Entry) bool { return scheduler.Load(e, []byte(`{"version":1}`)) == nil },
}

// The bad entry has the id of a live entity, which has one of everything. A call that
// failed to check its entry would read or change that entity.
func TestEveryCallOnABadEntry(t *testing.T) {
	for name, call := range entryCalls {
		t.Run(name, func(t *testing.T) {
			check.Panics(t, func() { call(nil) }, "scheduler."+name, "nil")

			g := newGame(t)
			e := g.node()
			dead := *e
			e.Remove()
			heir := g.node()
			scheduler.After(heir, sec, nil, scheduler.Key("k"))
			scheduler.OnUpdate(heir, 7, nothing)
			action.Run(heir, action.Wait(sec))
			g.Step(1)
			if name != "Delta" {
				scheduler.Pause(heir)
			}
			state := func() string {
				var text strings.Builder
				g.Scheduler.Flush()
				check.OK(t, scheduler.Dump(&text, g.World))
				return fmt.Sprint(text.String(), save(t, heir), heir.Valid(), heir.Archetype().ComponentTypes())
			}
			before := state()
			check.Is(t, "it takes a dead entry for a valid one", call(&dead), false)
			check.Is(t, "it takes a zero entry for a valid one", call(new(donburi.Entry)), false)
			check.Is(t, "the entity that has the id", state(), before)

			// The check above can fail: the same call on the live entry shows.
			if !call(heir) && state() == before {
				t.Error("the call has no effect on a valid entry either")
			}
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

func TestNowCountsFromTheFirstFrameWheneverNewIsCalled(t *testing.T) {
	w := donburi.NewWorld()
	check.OK(t, systems.Update(w, time.Hour))
	s := scheduler.New(w)
	scheduler.SetTimeScale(s.Root(), 0.5)
	scheduler.PauseFor(s.Root(), sec, "hit")
	for range 180 {
		check.OK(t, s.Update(sec/60))
	}
	check.Is(t, "Now", scheduler.New(w).Now(), time.Hour+sec)
}

func TestBadGameTime(t *testing.T) {
	g := newGame(t)
	check.Panics(t, func() { scheduler.ScaleFor(g.node(), math.NaN(), sec, "") }, "scheduler.ScaleFor", "NaN")
	check.Panics(t, func() { scheduler.ScaleFor(g.node(), -2, sec, "") }, "scheduler.ScaleFor", "-2")
	check.Panics(t, func() { scheduler.Frames(1, 0) }, "scheduler.Frames", "tps 0")
	check.Panics(t, func() { scheduler.Frames(-3, 60) }, "scheduler.Frames", "-3")
	check.Panics(t, func() { scheduler.InFrames(sec, -1) }, "scheduler.InFrames", "tps -1")
	check.Fails(t, g.Scheduler.FastForward(-sec, 0), "scheduler.FastForward", "total -1s")
	check.Fails(t, g.Scheduler.FastForward(sec, -ms), "scheduler.FastForward", "maxStep -1ms")
	scheduler.After(g.node(), 0, g.say("call", func() { check.Fails(t, g.Scheduler.FastForward(sec, 0), "scheduler.FastForward", "callback") }))
	g.Step(1)
	g.said("call")
	check.Is(t, "Now", g.Scheduler.Now(), 100*ms)
}
