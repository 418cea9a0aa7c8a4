package scheduler_test

import (
	"testing"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/ecs"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
)

// These tests are about which ancestors' pauses and time scales apply to an entity.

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

func TestHooksOnAVeryDeepChainSeeChangesFarAbove(t *testing.T) {
	for name, pause := range map[string]func(*donburi.Entry){
		"Pause":  func(e *donburi.Entry) { scheduler.Pause(e) },
		"Paused": func(e *donburi.Entry) { e.AddComponent(components.Paused) },
	} {
		g := newGame(t)
		top := g.node()
		scheduler.SetTimeScale(top, 0.5)
		e, sum := top, time.Duration(0)
		for i := range 100 {
			e = g.child(e)
			scheduler.OnUpdate(e, 0, func(tick scheduler.Tick) {
				if sum += tick.Delta; i == 79 {
					pause(top)
				}
			})
		}
		g.Step(1)
		check.Is(t, name+": the Deltas of the first 80", sum, 80*50*ms)
	}
}

func TestOrphansDoNotJoinTheParentThatHasTheirOldParentsId(t *testing.T) {
	g := newGame(t)
	dead, calls := g.node(), 0
	for range 20 {
		scheduler.OnUpdate(g.child(dead), 0, func(scheduler.Tick) { calls++ })
	}
	dead.Remove()
	heir := g.node()
	for range 20 {
		scheduler.OnUpdate(g.child(heir), 0, g.say("paused"))
	}
	scheduler.Pause(heir)
	g.Step(2)
	g.said("")
	check.Is(t, "calls of the orphans", calls, 40)
}

func TestASteadySceneNoticesEachPlainEdit(t *testing.T) {
	for name, detach := range map[string]func(g *game, e *donburi.Entry){
		"RemoveParent": func(_ *game, e *donburi.Entry) { transform.RemoveParent(e, false) },
		"ChangeParent": func(g *game, e *donburi.Entry) { transform.ChangeParent(e, g.node(), false) },
		"overwritten":  func(_ *game, e *donburi.Entry) { transform.Reset(e) },
		"replaced":     func(_ *game, e *donburi.Entry) { transform.Transform.Set(e, new(transform.TransformData)) },
		"removed":      func(_ *game, e *donburi.Entry) { e.RemoveComponent(transform.Transform) },
		"Independent":  func(_ *game, e *donburi.Entry) { e.AddComponent(components.Independent) },
	} {
		g := newGame(t)
		scene := g.node()
		stays, leaves := g.child(scene), g.child(scene)
		scheduler.Pause(scene)
		scheduler.After(stays, 0, g.say("stays"))
		scheduler.After(leaves, 200*ms, g.say("leaves"))
		g.Step(3)
		detach(g, leaves)
		grandchild := scheduler.After(g.child(stays), sec, nil)
		g.Step(3)
		check.Is(t, name+": the calls", g.log, []string{"leaves"})
		check.Is(t, name+": their frames", g.Frames("leaves"), []int{5})
		check.Is(t, name+": a new grandchild's time", grandchild.Elapsed(), 0)
	}
}

func TestAScaledEntityThatIsNoLongerIndependent(t *testing.T) {
	g := newGame(t)
	e := g.Spawn(components.TimeScale, components.Independent)
	timer := scheduler.After(e, sec, nil)
	scheduler.Pause(g.root())
	g.Step(2)
	e.RemoveComponent(components.Independent)
	g.Step(2)
	check.Is(t, "its time", timer.Elapsed(), 200*ms)
}

func TestSpoiledEntriesChangeNoClockAndNoList(t *testing.T) {
	g := newGame(t)
	dead := g.World.CreateMany(2, transform.Transform)
	g.World.Remove(dead[1])
	g.World.Remove(dead[0])
	scene := g.node()
	child, doomed := g.child(scene), g.child(scene)
	ecs.Add(doomed, components.Independent)
	timer := scheduler.After(child, sec, nil)
	scheduler.RemoveAfter(doomed, 200*ms)
	scheduler.Pause(scene)
	live := scene.Entity()
	for range 3 {
		g.Step(1)
		for _, entity := range dead {
			check.Is(t, "a dead entity is valid", g.World.Entry(entity).Valid(), false)
		}
	}
	check.Is(t, "the child's time", timer.Elapsed(), 0)
	children, _ := transform.GetChildren(g.World.Entry(live))
	check.Is(t, "only the child is left on the list", len(children) == 1 && children[0] == child, true)
}
