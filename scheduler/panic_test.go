package scheduler_test

import (
	"testing"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
)

// These tests show that a panic in the game's code loses nothing and repeats nothing.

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

func TestATreeGoesAfterAnOnRemovePanics(t *testing.T) {
	g := newGame(t)
	top := g.node()
	culprit := g.child(top).Entity()
	g.child(g.child(top))
	g.World.OnRemove(func(_ donburi.World, entity donburi.Entity) {
		if entity == culprit && g.Frame() == 1 {
			boom()
		}
	})
	scheduler.RemoveAfter(top, 0)
	g.stepPanics()
	g.Step(1)
	check.Is(t, "entities left, with the root", g.World.Len(), 1)
}
