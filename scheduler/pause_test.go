package scheduler_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/ecs"
	"github.com/ecstimer/ecstimer/internal/features/access"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
)

func TestATimerAddedWhilePaused(t *testing.T) {
	g := newGame(t)
	e := g.node()
	scheduler.Pause(e)
	scheduler.After(e, 1500*ms, g.Record("call"))
	g.Step(30)
	scheduler.Resume(e)
	g.Step(30)
	g.Expect("call", 45)
}

func TestIndependentIgnoresTheRootsPause(t *testing.T) {
	g := newGame(t)
	scheduler.After(g.node(), sec, g.Record("world"))
	scheduler.After(g.Spawn(components.Independent), sec, g.Record("menu"))
	scheduler.Pause(g.root())
	g.Step(20)
	scheduler.Resume(g.root())
	g.Step(20)
	g.Expect("world", 30)
	g.Expect("menu", 10)
}

func TestScalesMultiplyDownTheHierarchy(t *testing.T) {
	g := newGame(t)
	a, b := g.node(), g.node()
	child := g.child(a)
	scheduler.SetTimeScale(child, 0.5)
	scheduler.SetTimeScale(a, 0.5)
	for name, e := range map[string]*donburi.Entry{"a": a, "b": b, "child": child} {
		scheduler.After(e, sec, g.Record(name))
	}
	g.Step(50)
	g.Expect("a", 20)
	g.Expect("b", 10)
	g.Expect("child", 40)
}

func TestIndependentStartsAHierarchyOfItsOwn(t *testing.T) {
	g := newGame(t)
	scene := g.node()
	menu := g.child(scene)
	button := g.child(menu)
	ecs.Add(menu, components.Independent)
	scheduler.Pause(scene)
	scheduler.SetTimeScale(g.root(), 0.1)
	scheduler.SetTimeScale(menu, 2)
	scheduler.After(button, sec, g.Record("call"))
	g.Step(5)
	g.Expect("call", 5)
	scheduler.Pause(menu)
	check.Equal(t, scheduler.IsPaused(button), true)
}

func TestTheRootCountsOnceWhenItIsAlsoAParent(t *testing.T) {
	g := newGame(t)
	ecs.Add(g.root(), transform.Transform)
	scheduler.SetTimeScale(g.root(), 0.5)
	e := g.child(g.root())
	scheduler.SetTimeScale(e, 0.5)
	scheduler.After(e, 100*ms, g.Record("call"))
	g.Step(5)
	g.Expect("call", 4)
}

func TestALinkCountsOnlyWhereBothEndsAgree(t *testing.T) {
	g := newGame(t)
	parent, dead := g.node(), g.node()
	orphan := g.child(dead)
	g.child(parent).Remove()
	falseChild := g.node()
	dead.Remove()
	falseParent := g.node()
	g.child(falseParent)

	scheduler.Pause(parent)
	scheduler.Pause(falseParent)
	scheduler.After(falseChild, 0, g.say("child"))
	scheduler.After(orphan, 0, g.say("orphan"))
	g.Step(1)
	g.said("child orphan")
}

func TestAChildThatLostItsTransform(t *testing.T) {
	g := newGame(t)
	parent := g.node()
	e := g.child(parent)
	ecs.Remove(e, transform.Transform)
	scheduler.Pause(parent)
	scheduler.After(e, 0, g.say("free"))
	g.Step(1)
	g.said("free")
}

func TestScaleChangesInsideUpdate(t *testing.T) {
	g := newGame(t)
	byHook, byTimer, plain := g.node(), g.node(), g.node()
	scheduler.OnUpdate(plain, 0, func(scheduler.Tick) {
		scheduler.SetTimeScale(g.root(), 3)
		scheduler.SetTimeScale(byHook, 2)
	})
	scheduler.After(plain, 0, func(scheduler.Tick) { scheduler.SetTimeScale(byTimer, 2) })
	deltas := func() []time.Duration {
		return []time.Duration{scheduler.Delta(byHook), scheduler.Delta(byTimer), scheduler.Delta(plain)}
	}
	g.Step(1)
	check.Equal(t, deltas(), []time.Duration{200 * ms, 100 * ms, 100 * ms})
	g.Step(1)
	check.Equal(t, deltas(), []time.Duration{600 * ms, 600 * ms, 300 * ms})
	scheduler.Pause(byHook)
	check.Equal(t, scheduler.Delta(byHook), 0)
}

func TestDeltaOfAnEntitySpawnedSinceTheClocksAdvanced(t *testing.T) {
	g := newGame(t)
	scene := g.node()
	scheduler.SetTimeScale(scene, 0.25)
	g.Step(1)
	check.Equal(t, scheduler.Delta(g.child(scene)), 25*ms)
}

func TestScaleZeroIsNotAPause(t *testing.T) {
	g := newGame(t)
	e := g.node()
	var calls []covers
	scheduler.SetTimeScale(e, 0)
	scheduler.OnUpdate(e, 0, collect(&calls))
	scheduler.After(e, 1, g.Record("never"))
	g.Step(2)
	g.Expect("never")
	check.Equal(t, calls, []covers{{}, {}})
	check.Equal(t, scheduler.IsPaused(e), false)
}

func TestReasonsAreASet(t *testing.T) {
	g := newGame(t)
	e := g.Spawn(transform.Transform, components.Paused)
	scheduler.Pause(e, "menu", "cutscene")
	scheduler.Pause(e, "menu")
	for i, reasons := range [][]string{{"other"}, {"menu"}, nil, {"cutscene"}} {
		g.Step(1)
		check.Equal(t, []bool{scheduler.IsPaused(e), e.HasComponent(components.Paused)}, []bool{true, i < 3})
		scheduler.Resume(e, reasons...)
	}
	g.Step(1)
	check.Equal(t, []bool{scheduler.IsPaused(e), e.HasComponent(components.Paused)}, []bool{false, false})
	check.Is(t, "the components that are left", len(e.Archetype().ComponentTypes()), 1)
}

func TestPausedThatIsAddedInAStunOutlastsIt(t *testing.T) {
	for _, reason := range []string{"stun", ""} {
		g := newGame(t)
		e := g.node()
		scheduler.After(e, 100*ms, g.Record("call"))
		scheduler.PauseFor(e, 300*ms, reason)
		g.Step(1)
		check.Is(t, "a stun adds Paused", e.HasComponent(components.Paused), false)
		e.AddComponent(components.Paused)
		g.Step(10)
		e.RemoveComponent(components.Paused)
		g.Step(10)
		g.Expect("call", 14) // the stun has two frames left, which the pause has held
	}
}

func TestRemovingPausedLeavesANamedPause(t *testing.T) {
	g := newGame(t)
	e := g.Spawn(transform.Transform, components.Paused)
	scheduler.Pause(e, "menu")
	g.Step(1)
	e.RemoveComponent(components.Paused)
	check.Equal(t, []bool{scheduler.PausedBy(e, ""), scheduler.PausedBy(e, "menu")}, []bool{false, true})
}

// cloneOf copies every component of e, the private ones too.
func cloneOf(e *donburi.Entry) *donburi.Entry {
	layout := e.Archetype().ComponentTypes()
	clone := e.World.Entry(e.World.Create(layout...))
	for i := range layout {
		access.DataOf(clone, i).Reflect().Set(access.DataOf(e, i).Reflect())
	}
	return clone
}

func TestAClonesReasonsAreItsOwn(t *testing.T) {
	g := newGame(t)
	a := g.node()
	scheduler.Pause(a, "z", "x", "y")
	g.Step(1)
	b := cloneOf(a)
	scheduler.Resume(a, "x")
	scheduler.Resume(b, "y")
	scheduler.Pause(b, "w")
	held := func(e *donburi.Entry) []string {
		return slices.DeleteFunc([]string{"w", "x", "y", "z"}, func(reason string) bool { return !scheduler.PausedBy(e, reason) })
	}
	check.Equal(t, [][]string{held(a), held(b)}, [][]string{{"y", "z"}, {"w", "x", "z"}})
}

func TestAPauseThatIsHeldAlreadyAllocatesNothing(t *testing.T) {
	e := newGame(t).Spawn(components.Paused)
	scheduler.Pause(e, "menu")
	check.Is(t, "allocations", check.Allocations(func() { scheduler.Pause(e, "menu") }), 0)
}

func TestThreePausesNeverUndoEachOther(t *testing.T) {
	for last := range 3 {
		g := newGame(t)
		e := g.node()
		timer := scheduler.After(e, 0, g.Record("call"))
		timer.Pause()
		scheduler.Pause(e)
		scheduler.Pause(g.root())
		resumes := []func(){timer.Resume, func() { scheduler.Resume(e) }, func() { scheduler.Resume(g.root()) }}
		for i := range 3 {
			resumes[(last+1+i)%3]()
			g.Step(1)
		}
		g.Expect("call", 3)
	}
}

func TestASpoiledEntryDoesNotAdvanceItsParentTwice(t *testing.T) {
	g := newGame(t)
	parent, dead := g.node(), g.node().Entity()
	g.World.Remove(dead)
	child := g.child(parent)
	scheduler.SetTimeScale(parent, 0.5)
	scheduler.SetTimeScale(child, 0.5)
	timer := scheduler.After(parent, sec, nil)
	g.Step(1)
	g.World.Entry(dead)
	g.Step(1)
	check.Equal(t, timer.Elapsed(), 100*ms)
}

func TestNothingIsAboveTheRoot(t *testing.T) {
	g := newGame(t)
	parent := g.node()
	ecs.Add(g.root(), transform.Transform)
	transform.AppendChild(parent, g.root(), false)
	scheduler.Pause(parent)
	scheduler.After(g.root(), 100*ms, g.Record("call"))
	g.Step(1)
	g.Expect("call", 1)
}

func TestACopyOfATimedPauseEndsWithIt(t *testing.T) {
	g := newGame(t)
	stunned := g.node()
	scheduler.PauseFor(stunned, 300*ms, "stun")
	g.Step(1)
	copied := cloneOf(stunned)
	g.Step(3)
	check.Equal(t, scheduler.IsPaused(copied), false)
	check.Is(t, "the copy is in the archetype of the original", copied.Archetype() == stunned.Archetype(), true)
}

func TestScaleZeroUnderScalesThatOverflow(t *testing.T) {
	g := newGame(t)
	parent := g.node()
	e := g.child(parent)
	scheduler.SetTimeScale(g.root(), math.MaxFloat64)
	scheduler.SetTimeScale(parent, math.MaxFloat64)
	scheduler.SetTimeScale(e, 0)
	timer := scheduler.After(e, sec, nil)
	g.Step(2)
	check.Equal(t, []time.Duration{timer.Remaining(), scheduler.Delta(e), scheduler.Delta(parent)}, []time.Duration{sec, 0, math.MaxInt64})
}

func TestAnActionAndATimerStayTogetherThroughStuns(t *testing.T) {
	g := newGame60(t)
	e := g.node()
	action.Run(e, action.Sequence(action.Wait(sec), g.sayStep("action")))
	scheduler.After(e, sec, g.say("timer"))
	scheduler.OnUpdate(g.node(), 0, func(scheduler.Tick) {
		if g.Frame()%10 == 0 {
			scheduler.PauseFor(e, 50*ms, "stun")
		}
	})
	g.Step(100)
	g.Expect("action", 84) // 60 frames, and 8 stuns of 3
	g.Expect("timer", 84)
}

func TestAHitStopOfSixFramesGivesSixZeroDeltas(t *testing.T) {
	g := newGame60(t)
	e := g.node()
	var bullet *donburi.Entry
	scheduler.After(e, 50*ms, func(scheduler.Tick) {
		scheduler.PauseFor(g.root(), scheduler.Frames(6, 60), "hit")
		bullet = g.node()
	})
	g.AddSystem(func(donburi.World) {
		if scheduler.Delta(e) == 0 {
			g.Mark("zero")
		}
		if bullet != nil && scheduler.Delta(bullet) == 0 {
			g.Mark("zero for the bullet")
		}
	})
	g.Step(20)
	g.Expect("zero", 4, 5, 6, 7, 8, 9)
	g.Expect("zero for the bullet", 4, 5, 6, 7, 8, 9)

	scheduler.PauseFor(e, sec, "stun")
	check.Is(t, "Delta after the game's PauseFor", scheduler.Delta(e).Round(ms), 17*ms)
	e.AddComponent(components.Paused)
	check.Is(t, "Delta after the game's Paused", scheduler.Delta(e), 0)
}

func TestAnActionResumesALaterOneInTheSameFrame(t *testing.T) {
	g := newGame(t)
	e := g.node()
	action.Run(g.node(), action.Sequence(action.Wait(300*ms), do(func() { scheduler.Resume(e) })))
	action.Run(e, action.Sequence(action.Wait(100*ms), g.sayStep("action")))
	scheduler.After(e, 100*ms, g.say("timer"))
	scheduler.Pause(e)
	g.Step(5)
	g.Expect("action", 3)
	g.Expect("timer", 3)
}

func TestAnActionFreesALaterOneByRemovingItsTimers(t *testing.T) {
	for name, hold := range map[string]func(*donburi.Entry){
		"PauseFor": func(e *donburi.Entry) { scheduler.PauseFor(e, time.Hour, "stun") },
		"ScaleFor": func(e *donburi.Entry) { scheduler.ScaleFor(e, 0, time.Hour, "freeze") },
	} {
		g := newGame(t)
		held := g.node()
		action.Run(g.node(), action.Sequence(action.Wait(250*ms), do(func() { held.RemoveComponent(components.Timers) })))
		action.Run(held, action.Sequence(action.Wait(50*ms), g.sayStep("freed")))
		hold(held)
		g.Step(5)
		check.Is(t, name, g.Frames("freed"), []int{3})
	}
}
