package scheduler_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/transform"
	"pgregory.net/rapid"

	"github.com/ecstimer/ecstimer/ecs"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
)

// These tests are about what Load does to an entity that already has timers, and what it rejects.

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
