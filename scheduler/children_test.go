package scheduler_test

import (
	"slices"
	"testing"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
)

func childrenOf(e *donburi.Entry) []*donburi.Entry {
	children, _ := transform.GetChildren(e)
	return children
}

func TestNoCallbackSeesARemovedChild(t *testing.T) {
	for name, arrange := range map[string]func(g *game, boss *donburi.Entry, look func()){
		"a timer": func(g *game, boss *donburi.Entry, look func()) { scheduler.After(boss, sec, g.say("", look)) },
		"an OnDone": func(g *game, boss *donburi.Entry, look func()) {
			scheduler.AddFor(boss, shield, sec, scheduler.OnDone(g.say("", look)))
		},
		"a posted function": func(g *game, _ *donburi.Entry, look func()) {
			g.Step(59)
			g.Scheduler.Post(look)
		},
	} {
		g := newGame60(t)
		boss := g.node()
		scheduler.RemoveAfter(g.child(boss), sec)
		survivor := g.child(boss)
		var seen []*donburi.Entry
		arrange(g, boss, func() { seen = slices.Clone(childrenOf(boss)) })
		g.Step(60)
		check.Is(t, name+" sees only the survivor", slices.Equal(seen, []*donburi.Entry{survivor}), true)
	}
}

func TestAListOfChildrenThatTheGameHoldsStaysWhole(t *testing.T) {
	g := newGame(t)
	boss := g.node()
	drones := []*donburi.Entry{g.child(boss), g.child(boss), g.child(boss)}
	scheduler.RemoveAfter(drones[0], 50*ms)
	var visited []*donburi.Entry
	action.Run(boss, action.Script(func(s *action.Steps) {
		for _, drone := range childrenOf(boss) {
			visited = append(visited, drone)
			s.Wait(200 * ms)
		}
	}))
	g.Step(10)
	check.Is(t, "the script visited each drone", slices.Equal(visited, drones), true)
	check.Is(t, "the boss has the other two", slices.Equal(childrenOf(boss), drones[1:]), true)
}

func TestChildrenThatExpireTogetherShareOneCopyOfTheList(t *testing.T) {
	g := newGame(t)
	scene := g.node()
	for range 10_000 {
		child := g.child(scene)
		scheduler.RemoveAfter(child, 200*ms)
		scheduler.After(child, 200*ms-1, nil)
	}
	g.Step(1)
	if bytes := check.Allocated(func() { g.Step(1) }); bytes > 10<<20 {
		t.Errorf("the frame allocated %d bytes", bytes)
	}
	check.Is(t, "children left", len(childrenOf(scene)), 0)
}

func TestOverwritingAChildsTransformDetachesIt(t *testing.T) {
	for _, overwrite := range []func(*donburi.Entry){transform.Reset, func(e *donburi.Entry) { transform.Transform.SetValue(e, transform.TransformData{}) }} {
		g := newGame(t)
		parent := g.node()
		child := g.child(parent)
		scheduler.Pause(parent)
		overwrite(child)
		check.Is(t, "it is paused", scheduler.IsPaused(child), false)
		scheduler.RemoveLater(parent)
		g.Step(1)
		check.Is(t, "it is valid", child.Valid(), true)
	}
}
