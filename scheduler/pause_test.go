package scheduler_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/ecs"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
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
	for _, reasons := range [][]string{{"other"}, {"menu"}, nil, {"cutscene"}} {
		g.Step(1)
		check.Equal(t, []bool{scheduler.IsPaused(e), e.HasComponent(components.Paused)}, []bool{true, true})
		scheduler.Resume(e, reasons...)
	}
	g.Step(1)
	check.Equal(t, []bool{scheduler.IsPaused(e), e.HasComponent(components.Paused)}, []bool{false, false})
}

func TestACopyOfPausedHasItsOwnReasons(t *testing.T) {
	g := newGame(t)
	a, b := g.Spawn(components.Paused), g.Spawn(transform.Transform, components.Paused)
	scheduler.Pause(a, "x", "y")
	scheduler.Resume(a)
	components.Paused.SetValue(b, components.Paused.GetValue(a))
	scheduler.Resume(a, "x", "y")
	scheduler.Resume(b, "y")
	check.Equal(t, []bool{scheduler.IsPaused(a), scheduler.IsPaused(b)}, []bool{false, true})
}

func TestCopiesOfManyReasonsNeverChangeEachOther(t *testing.T) {
	const n = 600
	g := newGame(t)
	e := g.Spawn(components.Paused)
	reason := func(i int) string { return fmt.Sprint(i * 7 % n) } // each once, and not in order
	copyOf := func() *donburi.Entry {
		copied := g.Spawn(components.Paused)
		components.Paused.SetValue(copied, components.Paused.GetValue(e))
		return copied
	}
	held := map[*donburi.Entry][2]int{e: {}} // from and to
	for i := range n {
		scheduler.Pause(e, reason(i))
		if i%50 == 0 {
			held[copyOf()] = [2]int{0, i + 1}
		}
	}
	for i := range n / 2 {
		scheduler.Resume(e, reason(i))
		if i%50 == 0 {
			held[copyOf()] = [2]int{i + 1, n}
		}
	}
	scheduler.Clear(e)
	check.Is(t, "paused after Clear", scheduler.IsPaused(e), false)
	for holder, span := range held {
		for i := range n {
			if got, want := scheduler.PausedBy(holder, reason(i)), span[0] <= i && i < span[1]; got != want {
				t.Fatalf("the copy that holds the reasons %v: PausedBy reason %d is %v", span, i, got)
			}
		}
	}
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
	stunned, copied := g.node(), g.Spawn(components.Paused)
	scheduler.PauseFor(stunned, 300*ms, "stun")
	g.Step(1)
	components.Paused.SetValue(copied, components.Paused.GetValue(stunned))
	g.Step(3)
	check.Equal(t, copied.HasComponent(components.Paused), false)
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
