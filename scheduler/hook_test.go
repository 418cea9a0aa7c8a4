package scheduler_test

import (
	"math"
	"testing"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/ecs"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
)

func TestHooksRunByPriorityThenOrderOfSetting(t *testing.T) {
	g := newGame(t)
	a, b, c := g.node(), g.node(), g.node()
	scheduler.OnUpdate(g.node(), math.MaxInt, g.say("last"))
	scheduler.OnUpdate(c, 0, g.say("c"))
	scheduler.OnUpdate(a, 0, g.say("a"))
	scheduler.OnUpdate(b, 0, g.say("b"))
	scheduler.OnUpdate(g.node(), math.MinInt, g.say("first"))
	g.Step(1)
	g.said("first c a b last")

	ecs.Add(c, shield)
	g.Step(1)
	g.said("first c a b last")

	scheduler.OnUpdate(c, 0, g.say("c2"))
	g.Step(1)
	g.said("first a b c2 last")
}

func TestAHookWrittenDirectlyRanksFromWhenItIsSeen(t *testing.T) {
	g := newGame(t)
	direct, called := g.Spawn(components.UpdateHook), g.node()
	components.UpdateHook.SetValue(direct, components.UpdateHookData{Func: g.say("direct")})
	scheduler.OnUpdate(called, 0, g.say("called"))
	g.Step(1)
	g.said("called direct")

	components.UpdateHook.Get(called).Func = g.say("edited")
	g.Step(1)
	g.said("direct edited")

	components.UpdateHook.Get(called).Priority = -1
	g.Step(1)
	g.said("edited direct")
}

func TestAHookSetDuringUpdateFirstRunsInTheNext(t *testing.T) {
	g := newGame(t)
	setter, replaced, overwritten := g.node(), g.node(), g.node()
	scheduler.OnUpdate(replaced, 1, g.say("old"))
	scheduler.OnUpdate(overwritten, 2, g.say("old"))
	scheduler.OnUpdate(setter, 0, g.say("setter", func() {
		scheduler.OnUpdate(replaced, 1, g.say("a"))
		components.UpdateHook.SetValue(overwritten, components.UpdateHookData{Priority: 2, Func: g.say("b")})
		scheduler.OnUpdate(g.node(), 3, g.say("c"))
		scheduler.CancelUpdate(setter)
	}))
	g.Step(1)
	g.said("setter")
	check.Equal(t, setter.HasComponent(components.UpdateHook), false)
	g.Step(1)
	g.said("a b c")
}

func TestAHookRemovesALaterOne(t *testing.T) {
	for name, remove := range map[string]func(*game, *donburi.Entry){
		"CancelUpdate": func(_ *game, e *donburi.Entry) { scheduler.CancelUpdate(e) },
		"CancelAll":    func(_ *game, e *donburi.Entry) { scheduler.CancelAll(e) },
		"nil hook":     func(_ *game, e *donburi.Entry) { scheduler.OnUpdate(e, 0, nil) },
		"component":    func(_ *game, e *donburi.Entry) { e.RemoveComponent(components.UpdateHook) },
		"Pause":        func(_ *game, e *donburi.Entry) { scheduler.Pause(e) },
		"Paused":       func(_ *game, e *donburi.Entry) { e.AddComponent(components.Paused) },
		"entity":       func(g *game, e *donburi.Entry) { e.Remove(); g.Spawn(components.UpdateHook) },
	} {
		t.Run(name, func(t *testing.T) {
			g := newGame(t)
			b := g.node()
			scheduler.OnUpdate(g.node(), 0, g.say("A", func() {
				if g.Frame() == 1 {
					remove(g, b)
				}
			}))
			scheduler.OnUpdate(b, 0, g.say("B"))
			scheduler.OnUpdate(g.node(), 0, g.say("C"))
			g.Step(2)
			g.said("A C A C")
		})
	}
}

func TestHookDeltasAddUpAndMatchDelta(t *testing.T) {
	for scale, want := range map[float64]time.Duration{1: sec, 0.3: 300 * ms, 0.7: 700 * ms} {
		g := newGame(t)
		e := g.node()
		scheduler.SetTimeScale(e, scale)
		var inHook, after time.Duration
		scheduler.OnUpdate(e, 0, func(tick scheduler.Tick) {
			check.Equal(t, scheduler.Delta(e), tick.Delta)
			inHook += tick.Delta
		})
		g.AddSystem(func(donburi.World) { after += scheduler.Delta(e) })
		g.run(60, sec/60)
		check.Equal(t, []time.Duration{inHook, after}, []time.Duration{want, want})
	}
}

func TestACallGetsAValidEntryAfterTheGameSpoiledIt(t *testing.T) {
	g := newGame(t)
	dead := g.node().Entity()
	g.World.Remove(dead)
	e := g.node()
	valid := func(tick scheduler.Tick) {
		if tick.Entry.Valid() {
			g.Mark("valid")
		}
		g.World.Entry(dead) // overwrites the entry that e now has
	}
	scheduler.OnUpdate(e, 0, valid)
	scheduler.Every(e, 0, valid)
	g.Step(2)
	g.Expect("valid", 1, 1, 2, 2)
}

func TestAHookSetAgainToTheSameFuncIsNew(t *testing.T) {
	g := newGame(t)
	setter, e, same := g.node(), g.node(), g.say("same")
	scheduler.OnUpdate(e, 1, same)
	scheduler.OnUpdate(setter, 0, func(scheduler.Tick) {
		scheduler.OnUpdate(e, 1, same)
		scheduler.CancelUpdate(setter)
	})
	g.Step(2)
	g.Expect("same", 2)
}

func TestHooksSeenAtOnceRankByEntity(t *testing.T) {
	g := newGame(t)
	for i, name := range []string{"a", "b", "c"} {
		e := g.Spawn(check.Layout(i%2, components.UpdateHook)...)
		components.UpdateHook.SetValue(e, components.UpdateHookData{Func: g.say(name)})
	}
	g.Step(1)
	g.said("a b c")
}

func TestAWaitingHookKeepsItsRankIfTheGameAddsTheComponent(t *testing.T) {
	g := newGame(t)
	a := g.node()
	scheduler.OnUpdate(a, 0, g.say("a"))
	scheduler.OnUpdate(g.node(), 0, g.say("b"))
	a.AddComponent(components.UpdateHook)
	g.Step(1)
	g.said("a b")
}
