package scheduler_test

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/transform"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/ecs"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
)

func save(t testing.TB, e *donburi.Entry) string {
	t.Helper()
	data, err := scheduler.Save(e)
	check.OK(t, err)
	return string(data)
}

// version1 was written by the first release. It must load for ever: never edit it.
func version1(t testing.TB) string { return check.ReadFile(t, "testdata/version1.json") }

func gameWithHandlers(t *testing.T) *game {
	g := newGame(t)
	for _, name := range []string{"shoot", "fade", "explode"} {
		g.Scheduler.Handle(name, g.Record(name))
	}
	return g
}

func TestVersion1LoadsForEver(t *testing.T) {
	g := gameWithHandlers(t)
	e := g.node()
	check.OK(t, scheduler.Load(e, []byte(version1(t))))
	check.Equal(t, scheduler.Find(e, "ready").JustFired(), true)
	held := scheduler.Find(e, "held")
	check.Equal(t, []bool{held.Paused(), held.Remaining() == math.MaxInt64}, []bool{true, true})
	check.Equal(t, scheduler.Find(e, "burst").Count(), 1)

	g.Step(10)
	scheduler.Resume(e, "menu", "")
	check.Equal(t, []int{g.endOf(paused(e)), g.endOf(shielded(e)), g.endOf(e.Valid)}, []int{15, 22, 37})
	g.Expect("shoot", 17, 20)
	g.Expect("fade", 18, 19, 20)
	g.Expect("explode", 37)
}

func TestALongTimerSavedNearItsEnd(t *testing.T) {
	old, next := gameWithHandlers(t), gameWithHandlers(t)
	e := old.node()
	scheduler.After(e, 120*sec, nil, scheduler.Handler("explode"))
	old.run(110*60, sec/60)
	data := save(t, e)
	check.Contains(t, data, `"version": 3`, `"left": "10s"`)
	check.OK(t, scheduler.Load(next.node(), []byte(data)))
	next.Step(200)
	next.Expect("explode", 100)
}

func TestLoadRollsBack(t *testing.T) {
	g := gameWithHandlers(t)
	e := g.node()
	scheduler.Every(e, 300*ms, nil, scheduler.Handler("shoot"), scheduler.Key("gun"))
	scheduler.OnUpdate(e, 0, g.Record("hook"))
	g.Step(1)
	data := save(t, e)

	later := scheduler.After(e, 100*ms, g.Record("later"))
	scheduler.AddFor(e, shield, time.Hour)
	scheduler.RemoveAfter(e, 100*ms)
	scheduler.PauseFor(e, time.Hour, "stun")
	scheduler.Pause(e, "menu")
	scheduler.SetTimeScale(e, 3)
	g.Step(1)
	check.OK(t, scheduler.Load(e, []byte(data)))
	check.Equal(t, save(t, e), data)
	g.Step(2)
	check.Equal(t, []bool{later.Active(), e.HasComponent(shield), e.HasComponent(components.Paused)}, []bool{false, false, false})
	g.Expect("shoot", 4)
	g.Expect("hook", 1, 3, 4)
}

func TestASaveInACallbackKeepsTheCallsThatAreOwed(t *testing.T) {
	old, next := gameWithHandlers(t), gameWithHandlers(t)
	e := old.node()
	var data string
	scheduler.After(old.node(), 150*ms, func(scheduler.Tick) { data = save(t, e) })
	scheduler.Every(e, 100*ms, nil, scheduler.Handler("shoot"))
	old.run(1, 350*ms)
	check.OK(t, scheduler.Load(next.node(), []byte(data)))
	next.run(2, 25*ms)
	next.Expect("shoot", 1, 1, 2)
}

func TestSaveRefusesWhatWouldNotLoad(t *testing.T) {
	for name, test := range map[string]struct {
		setUp func(*donburi.Entry)
		words []string
	}{
		"unnamed": {func(e *donburi.Entry) { scheduler.After(e, sec, nothing, scheduler.Key("fuse")) }, []string{`"fuse"`, "Handle", "Handler"}},
		"scale":   {func(e *donburi.Entry) { scheduler.SetTimeScale(e, math.NaN()) }, []string{"scale", "NaN"}},
		"bytes":   {func(e *donburi.Entry) { scheduler.Pause(e, "\xff") }, []string{"UTF-8"}},
		"size":    {func(e *donburi.Entry) { scheduler.Pause(e, strings.Repeat("x", 16<<20)) }, []string{"16 MiB"}},
		"removed": {(*donburi.Entry).Remove, []string{"not valid"}},
	} {
		t.Run(name, func(t *testing.T) {
			e := newGame(t).node()
			test.setUp(e)
			_, err := scheduler.Save(e)
			check.Fails(t, err, test.words...)
		})
	}
}

func TestAnUnnamedCallbackThatHasEndedIsNoObstacle(t *testing.T) {
	g := newGame(t)
	e := g.node()
	scheduler.After(e, 0, nothing, scheduler.Key("k"))
	g.Step(1)
	check.Contains(t, save(t, e), `"done": true`)
}

func TestHandlers(t *testing.T) {
	g := newGame(t)
	scheduler.Every(g.node(), 100*ms, nil, scheduler.Handler("late"))
	scheduler.Every(g.node(), 100*ms, g.say("stand-in"), scheduler.Handler("late"))
	check.Fails(t, g.Scheduler.Update(100*ms), `"late"`, "Handle")
	g.Scheduler.Handle("late", g.say("first"))
	g.Step(1)
	g.Scheduler.Handle("late", g.say("second"))
	g.Step(1)
	g.said("stand-in first first second second")
}

var twins = []donburi.IComponentType{donburi.NewTag("Twin"), donburi.NewTag("Twin")}

func TestComponentsOfOneNameAreToldApart(t *testing.T) {
	g := newGame(t)
	from, to := g.node(), g.node()
	scheduler.AddFor(from, twins[1], sec)
	check.OK(t, scheduler.Load(to, []byte(save(t, from))))
	g.Step(1)
	check.Equal(t, []bool{to.HasComponent(twins[0]), to.HasComponent(twins[1])}, []bool{false, true})
}

func TestLoadIsAllOrNothing(t *testing.T) {
	good := version1(t)
	edit := func(old, changed string) string {
		check.Contains(t, good, old)
		return strings.Replace(good, old, changed, 1)
	}
	timer := func(fields string) string { return `{"version":1,"timers":[{"left":"1s","wait":"2s",` + fields + `}]}` }
	g := gameWithHandlers(t)
	e := g.node()
	scheduler.Pause(e, "before")
	scheduler.SetTimeScale(e, 4)
	kept := scheduler.After(e, sec, nil)
	before := save(t, e)

	bad := [][2]string{
		{"", "empty"}, {"null", "no version"}, {"[]", "not an object"}, {"{\n\n,", "line 3"}, {good + good, "more data"},
		{good + strings.Repeat(" ", 16<<20), "16 MiB"}, {strings.Repeat("[", 1<<20), "depth"},
		{`{"version":4,"timers":"other"}`, "version 4 is newer"}, {`{"version":0}`, "version 0"},
		{`{"version":1,"timers":[null]}`, "left is missing"},
		{`{"version":1,"paused":[""` + strings.Repeat(`,"x"`, 1000) + `]}`, "limit is 1000"},
		{edit(`"explode"`, `"implode"`), `handler "implode" is unknown`},
		{edit(`"Shield"`, `"Sword"`), `component "Sword" is unknown`},
		{edit(`"Shield"`, `"Twin"`), "SetName"},
		{edit(`"Shield"`, `"ecstimer.Paused"`), "Paused"},
		{edit(`"scale": 0.5`, `"scale": -1`), "scale is -1"},
		{edit(`"scale": 0.5`, `"scale": 1e999`), "1e999"},
		{edit(`"scale"`, `"speed"`), `"speed"`},
		{edit(`"held"`, `"burst"`), "same key"},
		{edit(`"held"`, "\"\xff\""), "UTF-8"},
		{edit(`"skip"`, `"hop"`), `"hop"`},
		{timer(`"kind":"other"`), `kind "other"`}, {timer(`"delay":"soon"`), `"soon"`}, {timer(`"delay":5`), "delay"},
		{timer(`"interval":"-1s"`), "interval is negative"}, {timer(`"left":"3s"`), "more than the whole wait"},
		{timer(`"overdue":"1s"`), "overdue"}, {timer(`"repeat":-2`), "repeat -2"}, {timer(`"count":-1`), "count -1"},
		{timer(`"count":1`), "past its last call"}, {timer(`"fraction":4294967296`), "fraction"},
		{timer(`"order":9223372036854775807`), "order"}, {timer(`"done":true`), "done"}, {timer(`"reason":"r"`), "reason"},
		{timer(`"component":"Shield"`), "component"}, {timer(`"delayed":true`), "delayed"},
		{timer(`"kind":"during","covered":"1.5s"`), "covered"},
		{timer(`"kind":"removeAfter"},{"kind":"removeAfter","left":"0s"`), "same removeAfter"},
	}
	for cut := 1; cut < len(strings.TrimSpace(good)); cut += 13 {
		bad = append(bad, [2]string{good[:cut], "cut off"})
	}
	for _, test := range bad {
		check.Fails(t, scheduler.Load(e, []byte(test[0])), "scheduler.Load", test[1])
		check.Equal(t, save(t, e), before)
	}
	check.Equal(t, kept.Active(), true)
}

func TestLoadTakesOtherSpellings(t *testing.T) {
	good := version1(t)
	var fields map[string]json.RawMessage
	check.OK(t, json.Unmarshal([]byte(good), &fields))
	sorted, err := json.Marshal(fields)
	check.OK(t, err)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(good)
	check.OK(t, err)

	for _, data := range []string{good, "\ufeff" + good, strings.ReplaceAll(good, "\n", "\r\n"), string(sorted), utf16} {
		e := gameWithHandlers(t).node()
		check.OK(t, scheduler.Load(e, []byte(data)))
		check.Equal(t, save(t, e), strings.NewReplacer("\r", "", `"version": 1`, `"version": 3`).Replace(good))
	}
}

func FuzzLoad(f *testing.F) {
	f.Add([]byte(version1(f)))
	f.Add([]byte(version2(f)))
	f.Add([]byte(version3(f)))
	f.Add([]byte(`{"version":1,"timers":[{"left":"0s","overdue":"2540400h","interval":"1ns","repeat":-1,"handler":"shoot"}]}`))
	f.Add([]byte(`{"version":1,"timers":[{"kind":"addFor","component":"Twin","namesake":{"index":1,"of":2},"left":"0s"}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		g, _ := gameWithNames(t)
		registerVersion3(g)
		e := g.root()
		ecs.Add(e, tint)
		scheduler.After(e, sec, nil)
		before := save(t, e)
		if scheduler.Load(e, data) != nil {
			check.Equal(t, save(t, e), before)
			return
		}
		// What loads must run, and must save and load again at each frame.
		for frame := 0; frame < 3 && e.Valid(); frame++ {
			saved := save(t, e)
			check.OK(t, scheduler.Load(e, []byte(saved)))
			check.Equal(t, save(t, e), saved)
			g.run(1, sec/60)
		}
	})
}

func TestASavedGameGoesOnAsItWould(t *testing.T) {
	check.Property(t, func(rt *rapid.T) {
		old, next := newSaga(t, 5), newSaga(t, 5)
		for range rapid.IntRange(5, 30).Draw(rt, "steps") {
			if drawEdit(rt)(old, old.entities[rapid.IntRange(0, 4).Draw(rt, "entity")]); rapid.Bool().Draw(rt, "frame") {
				old.frame(sagaFrames.Draw(rt, "dt"))
			}
		}
		old.Scheduler.Flush() // or a shield that Clear has taken would be saved
		for _, i := range rapid.Permutation([]int{0, 1, 2, 3, 4}).Draw(rt, "order of loading") {
			if e := old.entities[i]; e.Valid() {
				// The game saves its own components, beside the library's data.
				transform.GetTransform(next.entities[i]).LocalPosition = transform.GetTransform(e).LocalPosition
				if e.HasComponent(shield) {
					ecs.Add(next.entities[i], shield)
				}
				check.OK(t, scheduler.Load(next.entities[i], []byte(save(t, e))))
			} else {
				next.entities[i].Remove()
			}
		}
		if !old.entities[0].Valid() {
			return // the root's save holds the phase of Delta
		}
		for i, e := range old.entities {
			if e.Valid() {
				check.SameLines(rt, fmt.Sprint("the save of entity ", i, " after a load"), save(t, next.entities[i]), save(t, e))
			}
		}
		for frame := range 30 {
			old.log, next.log = nil, nil
			dt := sagaFrames.Draw(rt, "dt")
			for _, s := range []*saga{old, next} {
				if frame == 10 {
					for _, e := range s.entities {
						scheduler.Resume(e, "", "a")
						scheduler.Find(e, "a").Resume()
					}
				}
				s.frame(dt)
			}
			check.SameList(rt, fmt.Sprint("frame ", frame+1, " after the save"), next.log, old.log)
		}
	})
}

func TestLikeWorldsSaveAlike(t *testing.T) {
	a, b := newGame(t).node(), newGame(t).node()
	for range 3 {
		scheduler.After(a, sec, nil)
		scheduler.After(b, sec, nil)
	}
	check.Equal(t, save(t, a), save(t, b))
}

func TestOneSaveOnManyEntitiesRunsByEntity(t *testing.T) {
	g := newGame(t)
	var got []donburi.Entity
	g.Scheduler.Handle("note", func(tick scheduler.Tick) { got = append(got, tick.Entry.Entity()) })
	first, second := g.node(), g.Spawn()
	scheduler.After(first, sec, nil, scheduler.Handler("note"))
	check.OK(t, scheduler.Load(second, []byte(save(t, first))))
	g.Step(10)
	check.Equal(t, got, []donburi.Entity{first.Entity(), second.Entity()})
}
