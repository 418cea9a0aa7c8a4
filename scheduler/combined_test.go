package scheduler_test

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/transform"
	"pgregory.net/rapid"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/ecs"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
)

// These tests combine buffs, loading, and components that wait for the next Update.

var haste = donburi.NewTag("Haste")

func load(t testing.TB, e *donburi.Entry, data string) {
	t.Helper()
	check.OK(t, scheduler.Load(e, []byte(data)))
}

func TestABuffThatTheGameRemovedStaysAwayAfterALoad(t *testing.T) {
	g := gameWithHandlers(t)
	e, loaded := g.node(), g.node()
	scheduler.AddFor(e, shield, sec, scheduler.Handler("fade"))
	ecs.Remove(e, shield)
	load(t, loaded, save(t, e))
	g.Step(1)
	check.Is(t, "it has the shield", loaded.HasComponent(shield), false)
	g.Step(10)
	g.Expect("fade", 10, 10)
}

func TestAShortBuffAfterLoadingALongOne(t *testing.T) {
	g := newGame(t)
	e, loaded := g.node(), g.node()
	scheduler.AddFor(e, shield, 60*sec)
	load(t, loaded, save(t, e))
	scheduler.AddFor(loaded, shield, sec)
	check.Is(t, "the frame in which it ends", g.endOf(shielded(loaded)), 600)
}

func TestTheGameWinsOverWhatALoadLeftWaiting(t *testing.T) {
	const empty, slow = `{"version":1}`, `{"version":1,"scale":0.5}`
	buffed := `{"version":1,"timers":[{"kind":"addFor","component":"Shield","left":"1s","wait":"1s"}]}`
	one, tag := 1.0, donburi.Tag("")
	for name, test := range map[string]struct {
		before donburi.IComponentType // given by AddFor
		data   string
		edit   func(*donburi.Entry)
		shield bool
		scale  float64
	}{
		"ecs.Add":             {shield, empty, func(e *donburi.Entry) { ecs.Add(e, shield) }, true, 1},
		"donburi.Add":         {shield, empty, func(e *donburi.Entry) { donburi.Add(e, shield, &tag) }, true, 1},
		"ecs.Remove":          {haste, buffed, func(e *donburi.Entry) { ecs.Remove(e, shield) }, false, 1},
		"SetTimeScale":        {components.TimeScale, empty, func(e *donburi.Entry) { scheduler.SetTimeScale(e, 2) }, false, 2},
		"writing TimeScale":   {components.TimeScale, empty, func(e *donburi.Entry) { components.TimeScale.SetValue(e, 2) }, false, 2},
		"the saved scale":     {components.TimeScale, slow, func(*donburi.Entry) {}, false, 0.5},
		"adding a scale of 1": {haste, slow, func(e *donburi.Entry) { donburi.Add(e, components.TimeScale, &one) }, false, 1},
		"ecs.Add of a scale":  {haste, slow, func(e *donburi.Entry) { ecs.Add(e, components.TimeScale) }, false, 0.5},
		"removing the scale":  {haste, slow, func(e *donburi.Entry) { ecs.Remove(e, components.TimeScale) }, false, 1},
	} {
		g := newGame(t)
		e := g.node()
		scheduler.AddFor(e, test.before, time.Hour)
		load(t, e, test.data)
		test.edit(e)
		g.Step(1)
		check.Is(t, name+": it has the shield", e.HasComponent(shield), test.shield)
		check.Is(t, name+": its scale", scheduler.Scale(e), test.scale)
	}
}

func TestARepeatedCallKeepsTheOptionsThatItLeavesOut(t *testing.T) {
	type start func(*donburi.Entry, time.Duration, ...scheduler.Option) *components.Timer
	for name, start := range map[string]start{
		"AddFor": func(e *donburi.Entry, d time.Duration, o ...scheduler.Option) *components.Timer {
			return scheduler.AddFor(e, shield, d, o...)
		},
		"PauseFor": func(e *donburi.Entry, d time.Duration, o ...scheduler.Option) *components.Timer {
			return scheduler.PauseFor(e, d, "r", o...)
		},
		"ScaleFor": func(e *donburi.Entry, d time.Duration, o ...scheduler.Option) *components.Timer {
			return scheduler.ScaleFor(e, 3, d, "r", o...)
		},
	} {
		for _, lengths := range [][2]time.Duration{{sec, 2 * sec}, {2 * sec, sec}} {
			g := gameWithHandlers(t)
			e := g.node()
			start(e, lengths[0], scheduler.Key("k"), scheduler.Handler("fade"), scheduler.Data("old"))
			timer := start(e, lengths[1], scheduler.Data("new"), scheduler.OnDone(g.Record("done")))
			check.Is(t, name+": it is found by its key", scheduler.Find(e, "k") == timer, true)
			check.Is(t, name+": its data", timer.Data(), "new")
			g.Step(30)
			g.Expect("fade", 20)
			g.Expect("done", 20)
		}
	}
}

func TestABuffThatTakesAnothersKeyReplacesIt(t *testing.T) {
	g := newGame(t)
	e := g.node()
	has := func() string { return fmt.Sprint("shield ", e.HasComponent(shield), ", haste ", e.HasComponent(haste)) }
	first := scheduler.AddFor(e, shield, sec, scheduler.Key("buff"))
	scheduler.AddFor(e, haste, sec, scheduler.Key("buff"))
	check.Equal(t, has(), "shield false, haste true")
	first.Restart()
	g.Step(1)
	check.Equal(t, has(), "shield true, haste false")
	g.Step(10)
	check.Equal(t, has(), "shield false, haste false")
}

func TestASaveInTheHandlerOfARemoval(t *testing.T) {
	for _, key := range []string{"", "k"} {
		g := newGame(t)
		var saves []string
		g.Scheduler.Handle("save", func(tick scheduler.Tick) { saves = append(saves, save(t, tick.Entry)) })
		scheduler.RemoveAfter(g.node(), 0, scheduler.Handler("save"), scheduler.Key(key))
		scheduler.AddFor(g.node(), shield, 0, scheduler.Handler("save"), scheduler.Key(key))
		g.Step(1)
		doomed, buffed := g.node(), g.Spawn(transform.Transform, shield)
		load(t, doomed, saves[0])
		load(t, buffed, saves[1])
		g.Step(1)
		check.Is(t, "the loaded entity is valid", doomed.Valid(), false)
		check.Is(t, "the other has its shield", buffed.HasComponent(shield), false)
		check.Is(t, "calls of the handler", len(saves), 2)
	}
}

func TestEcsSeesWaitingComponents(t *testing.T) {
	g := newGame(t)
	for _, frames := range []int{0, 1} {
		scene := g.node()
		scheduler.PauseFor(scene, 300*ms, "stun")
		g.Step(frames)
		ecs.Add(scene, components.Paused)
		g.Step(10)
		check.Is(t, "paused long after the stun", scheduler.IsPaused(scene), true)
	}

	e := g.node()
	timer := scheduler.After(e, 0, g.say("timer"))
	scheduler.OnUpdate(e, 0, g.say("hook"))
	scheduler.Pause(e)
	for _, c := range []donburi.IComponentType{components.Timers, components.UpdateHook, components.Paused} {
		ecs.Remove(e, c)
	}
	check.Is(t, "the timer is active", timer.Active(), false)
	check.Is(t, "IsPaused", scheduler.IsPaused(e), false)
	g.Step(1)
	g.said("")

	timer = scheduler.After(e, sec, nil)
	ecs.Add(e, components.Timers)
	check.Is(t, "the component's timers", slices.Collect(components.Timers.Get(e).All()), []*components.Timer{timer})
}

func TestAddOnAFreshCloneGoesToTheClone(t *testing.T) {
	for _, frames := range []int{0, 1} {
		g := newGame(t)
		var got []donburi.Entity
		spec := components.TimerSpec{Delay: 500 * ms, Func: func(tick scheduler.Tick) { got = append(got, tick.Entry.Entity()) }}
		clone, original := g.Spawn(), g.Spawn()
		components.Timers.Get(original).Add(spec)
		g.Step(frames)
		local := components.Timers.GetValue(original)
		components.Timers.SetValue(clone, local)
		components.Timers.Get(clone).Add(spec)
		local.Add(spec)
		g.Step(10)
		check.Is(t, "who gets the calls", got, []donburi.Entity{original.Entity(), clone.Entity(), original.Entity()})
	}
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

func TestADamagedListIsRefusedAtItsFirstElement(t *testing.T) {
	e := newGame(t).node()
	for list, cause := range map[string]string{
		`"timers":[{}`: "left is missing", `"actions":[{}`: "name is missing", `"actions":[{"steps":[{}`: "kind is missing", `"paused":[{}`: "not a string",
	} {
		data := []byte(`{"version":2,` + list + strings.Repeat(",{}", 1<<20/3) + "]" + strings.Repeat("}]", strings.Count(list, "[")-1) + "}")
		if n := check.Allocated(func() { check.Fails(t, scheduler.Load(e, data), cause) }); n > 25<<20 {
			t.Errorf("%s: 1 MiB allocates %d bytes", list, n)
		}
	}
}

func TestAHugeOrderSpoilsNoLaterSave(t *testing.T) {
	g := newGame(t)
	load(t, g.node(), `{"version":1,"timers":[{"left":"1s","wait":"1s","order":4611686018427387904}]}`)
	load(t, g.root(), `{"version":2,"root":{"order":4611686018427387904}}`)
	other := g.node()
	scheduler.After(other, sec, nil)
	load(t, g.node(), save(t, other))
	load(t, g.root(), save(t, g.root()))
}

func TestLoadRefusesPrivateComponents(t *testing.T) {
	e := newGame(t).node()
	for _, name := range []string{"ecstimer.Root", "ecstimer.Store", "ecstimer.Placeholder", "ecstimer.TimedScales", "hierarchyParentData"} {
		check.Fails(t, scheduler.Load(e, []byte(`{"version":1,"timers":[{"kind":"addFor","left":"0s","component":"`+name+`"}]}`)), "cannot add "+name)
	}
}

// One game saves and loads at random points, sometimes after edits that the load
// must undo. Its twin does neither.
func TestSavingAndLoadingChangesNothing(t *testing.T) {
	check.Property(t, func(rt *rapid.T) {
		saver, twin := newSaga(t, 5), newSaga(t, 5)
		for step := range rapid.IntRange(10, 60).Draw(rt, "steps") {
			switch i := rapid.IntRange(0, 4).Draw(rt, "entity"); rapid.IntRange(0, 3).Draw(rt, "step") {
			case 0, 1:
				edit := drawEdit(rt)
				edit(saver, saver.entities[i])
				edit(twin, twin.entities[i])
			case 2:
				e := saver.entities[i]
				if !e.Valid() {
					continue
				}
				data := save(t, e)
				if rapid.Bool().Draw(rt, "undo") {
					scheduler.AddFor(e, haste, sec)
					scheduler.PauseFor(e, sec, "a")
					scheduler.SetTimeScale(e, 5)
					scheduler.ScaleFor(e, 2, sec, "a")
					scheduler.CancelAll(e)
				}
				load(t, e, data)
				check.SameLines(rt, fmt.Sprint("step ", step, ", the save after a load"), save(t, e), data)
			case 3:
				dt := sagaFrames.Draw(rt, "dt")
				saver.frame(dt)
				twin.frame(dt)
				check.SameList(rt, fmt.Sprint("step ", step), saver.log, twin.log)
				saver.log, twin.log = nil, nil
			}
		}
	})
}

func TestTwoEntitiesThatShareOnePointerPartAtTheNextCall(t *testing.T) {
	for _, waiting := range []bool{false, true} {
		g := newGame(t)
		original, clone := g.Spawn(), g.node()
		scheduler.After(original, 300*ms, g.say("original"))
		if waiting {
			scheduler.After(clone, 0, nil)
		}
		donburi.Add(clone, components.Timers, components.Timers.Get(original))
		scheduler.After(clone, 200*ms, g.say("clone"))
		g.Step(5)
		g.said("clone original")
	}
}
