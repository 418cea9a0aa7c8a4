package savegame_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/transform"
	"pgregory.net/rapid"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
	"github.com/ecstimer/ecstimer/scheduler/cocos"
	"github.com/ecstimer/ecstimer/scheduler/rewind"
	"github.com/ecstimer/ecstimer/scheduler/savegame"
)

func TestALoadedGamePlaysOnLikeATwinThatWasNeverSaved(t *testing.T) {
	check.Property(t, func(rt *rapid.T) {
		seed, frames := rapid.Uint64().Draw(rt, "seed"), check.Pick(rt, "frames", 60)
		twin, g := newGame(t).start(seed), newGame(t).start(seed)
		for range frames {
			twin.frame()
			g.frame()
		}
		before, data := g.describe(), g.save()
		check.SameLines(rt, "the world after Save", g.describe(), before)
		want := twin.state() + twin.play(25)
		g.play(5)
		for name, loaded := range map[string]*game{"a new world": newGame(t), "the same world": g} {
			loaded.load(data)
			check.SameLines(rt, name, loaded.state()+loaded.play(25), want)
		}
	})
}

func playedFor(t testing.TB, frames int) *game {
	g := newGame(t).start(7)
	for range frames {
		g.frame()
	}
	return g
}

func TestAGameLoadsInANewProcess(t *testing.T) {
	if path := os.Getenv("ECSTIMER_SAVE"); path != "" {
		data, err := os.ReadFile(path)
		check.OK(t, err)
		check.OK(t, os.WriteFile(path, []byte(newGame(t).load(data).play(60)), 0o600))
		return
	}
	g, path := playedFor(t, 80), filepath.Join(t.TempDir(), "save")
	check.OK(t, os.WriteFile(path, g.save(), 0o600))
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), "ECSTIMER_SAVE="+path)
	check.OK(t, child.Run())
	played, err := os.ReadFile(path)
	check.OK(t, err)
	check.SameLines(t, "the other process", string(played), g.play(60))
}

// version1 must load for ever: never edit it.
func version1(t testing.TB) string { return check.ReadFile(t, "testdata/version1.json") }

// playVersion1 is the game that the file was saved from.
func playVersion1(t testing.TB) *game {
	g := newGame(t).start(1)
	boss, drone := g.spawn(), g.spawn()
	transform.AppendChild(boss, drone, false)
	u := unit.Get(drone)
	u.Target = boss.Entity()
	u.Guns[1].Start(boss, time.Second)
	u.Dashes.Try(drone)
	u.Age.Start(drone)
	u.Sprite.Play(drone, components.Clip{Name: "fly", Frames: []time.Duration{30 * ms, 90 * ms}})
	scheduler.SetTimeScale(boss, 0.5)
	scheduler.AddFor(drone, poison, time.Second)
	poison.Get(drone).Damage = 7
	scheduler.After(drone, 100*ms, nil, scheduler.Handler("bite"))
	action.Run(boss, g.patrol)
	check.OK(t, g.s.Update(100*ms))
	return g
}

func TestVersion1LoadsForEver(t *testing.T) {
	good := version1(t)
	var indented bytes.Buffer
	check.OK(t, json.Indent(&indented, []byte(good), "", "  "))
	for _, text := range []string{good, "\ufeff" + good, strings.ReplaceAll(indented.String(), "\n", "\r\n")} {
		g := newGame(t).load([]byte(text))
		boss, drone := g.units()[0], g.units()[1]
		u := unit.Get(drone)
		check.OK(t, g.s.Update(100*ms))
		check.Equal(t, []any{g.s.Now(), u.Target, u.Health, u.Guns[1].Remaining(), u.Dashes.Remaining(), u.Age.Elapsed(), u.Sprite.Frame()},
			[]any{200 * ms, boss.Entity(), 93.0, 900 * ms, 30 * ms, 100 * ms, 1})
		twin := playVersion1(t)
		check.OK(t, twin.s.Update(100*ms))
		check.SameLines(t, "the game", g.state(), twin.state())
	}
}

func TestADamagedFileChangesNothing(t *testing.T) {
	g, good := playedFor(t, 30), version1(t)
	const boss, drone = "8606711808", "12901679104"
	before := g.describe()
	for _, test := range [][3]string{
		{good, ``, "empty"}, {"\n]}\n", ``, "cut off"}, {good, good + good, "more data"}, {good, `[]`, "not an object"},
		{`{"version":1,`, `{"version":5,`, "newer"}, {good, `{"version":1,"timers":[]}`, "timers"}, {good, `{"version":1}`, "root is missing"},
		{`"parent":` + boss, `"parent":5`, "which the file lacks"}, {`"parent":` + boss, `"parent":` + drone, "cycle of parents"},
		{`{"id":` + boss, `{"parent":` + drone + `,"id":` + boss, "cycle of parents"},
		{`{"id":` + drone, `{"id":` + boss, "two entities"}, {`{"id":` + drone, `{"id":0`, "id is missing"},
		{`"component":"Unit"`, `"component":"Other"`, "component that the entity lacks"},
		{`"clock":` + boss, `"clock":9`, "which the file lacks"}, {`"length":"1s"`, `"length":"-1s"`, "out of range"},
		{`"clock":` + boss, `"clock":"boss"`, "): clock cannot hold this JSON string"},
		{`"Health":100`, `"Health":"full"`, "Health"}, {`"bytes":"`, `"bytes":"AAAA`, "Level.Random"},
		{`"bite"`, `"sting"`, `"sting" is unknown`}, {`"patrol"`, `"stroll"`, `"stroll" is unknown`},
		{`"time":{"version":3`, `"time":{"version":9`, "newer"}, {`"transform"`, `"shape"`, `"shape"`},
		{good, good + strings.Repeat(" ", 64<<20), "64 MiB"},
	} {
		check.Contains(t, good, test[0])
		check.Fails(t, savegame.Load(g.world, []byte(strings.Replace(good, test[0], test[1], 1)), saved...), "savegame.Load", test[2])
		check.SameLines(t, "the world after "+test[2], g.describe(), before)
	}
}

func TestAFewBytesCannotStandForGigabytes(t *testing.T) {
	chunks := donburi.NewComponentType[struct{ Chunks []*[1 << 20]byte }]().SetName("Map")
	data := `{"version":1,"root":{"id":4294967296,"components":{"Map":{"chunks":[[]` + strings.Repeat(",[]", 2000) + `]}}}}`
	check.Fails(t, savegame.Load(donburi.NewWorld(), []byte(data), savegame.Only(chunks)), "1 GiB")
}

func FuzzLoad(f *testing.F) {
	f.Add([]byte(version1(f)))
	f.Add(playedFor(f, 12).save())
	f.Add([]byte(check.ReadFile(f, "testdata/version3.json")))
	f.Add([]byte(check.ReadFile(f, "testdata/version4.json")))
	f.Add([]byte(strings.NewReplacer("bite", "sting", "patrol", "stroll", "Health", "Life", "Poison", "Acid", `{"version":1`, `{"version":2`, `"hasTimers"`, `"layers":[2],"hasTimers"`).Replace(version1(f))))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, list := range [][]savegame.Option{append(slices.Clone(extras), saved...), extras} {
			checkLoadOf(t, data, list)
		}
	})
}

// checkLoadOf checks that data is refused and changes nothing, or gives a game that runs, saves and loads.
func checkLoadOf(t *testing.T, data []byte, list []savegame.Option) {
	g := playVersion1(t)
	before := g.describe()
	refusal := savegame.Load(g.world, data, list...)
	if refusal != nil {
		check.SameLines(t, "the world", g.describe(), before)
	}
	dropped, err := savegame.LoadOld(g.world, data, list...)
	if err != nil {
		if refusal != nil {
			check.SameLines(t, "the world after LoadOld", g.describe(), before)
		}
		return
	}
	check.Is(t, "Load refuses just if LoadOld drops", refusal != nil, len(dropped) > 0)
	scheduler.Clear(g.s.Root())
	g.s.Handle("bite", func(scheduler.Tick) {})
	for e := range unit.Iter(g.world) {
		u := unit.Get(e)
		_ = fmt.Sprint(u.Dashes.Count(), u.Dashes.Progress(), u.Sprite.Frame(), u.Age.Elapsed())
	}
	check.OK(t, savegame.Load(g.world, mustSave(t, g.world, extras...), extras...))
	cocos.UnscheduleAllTargets(g.world) // the actions need components that the file may lack
	check.OK(t, g.s.Update(time.Second/60))
}

func TestLoadKeepsTheOrderOfAQueryAndOtherEntities(t *testing.T) {
	g := newGame(t).start(1)
	for i := range 40 {
		e := g.spawn()
		if i%2 == 0 {
			scheduler.Pause(e)
		}
		if i%3 == 0 {
			transform.AppendChild(e, g.spawn(), false)
		}
	}
	g.s.Flush()
	order := func() map[string][]int {
		serials := map[string][]int{}
		for e := range unit.Iter(g.world) {
			layout := strings.Fields(strings.Trim(fmt.Sprint(e.Archetype().ComponentTypes()), "[]"))
			slices.Sort(layout)
			serials[fmt.Sprint(layout)] = append(serials[fmt.Sprint(layout)], unit.Get(e).Serial)
		}
		return serials
	}
	menu, smoke := g.world.Create(components.Independent, shadow), g.world.Entry(g.world.Create(transform.Transform, shadow))
	transform.AppendChild(g.units()[0], smoke, false)
	smokeEntity := smoke.Entity()
	unit.Get(g.units()[0]).Target = menu
	unit.Get(g.units()[0]).Hate = map[donburi.Entity]*components.Cooldown{menu: nil, donburi.Null: nil}
	g.s.SetRemover(func(*donburi.Entry) { t.Error("Load has used the remover") })
	want, root := order(), g.s.Root().Entity()
	list := append([]savegame.Option{savegame.Without(shadow)}, saved...)
	check.OK(t, savegame.Load(g.world, mustSave(t, g.world, list...), list...))
	check.Is(t, "the order", order(), want)
	check.Is(t, "menu, smoke, root", []bool{g.world.Valid(menu), g.world.Valid(smokeEntity), g.s.Root().Entity() == root}, []bool{true, false, true})
	u := unit.Get(g.units()[0])
	check.Is(t, "references to the menu", []any{u.Target, len(u.Hate)}, []any{donburi.Null, 1})
}

func TestAPatchedGameLoads(t *testing.T) {
	type (
		old struct {
			Kept, Gone int
			Zero       int `json:",omitempty"`
			Items      map[string]int
		}
		Stats   struct{ Kept, Speed int }
		patched struct {
			Stats
			Zero  int `json:",omitempty"`
			Items map[string]int
			New   string
			Image *int `json:"-"`
		}
	)
	image, defaults := new(int), map[string]int{"stick": 1}
	before := donburi.NewComponentType[old](old{Kept: 1, Gone: 2, Items: map[string]int{"sword": 1}}).SetName("Hero")
	after := donburi.NewComponentType[patched](patched{Stats{9, 9}, 9, defaults, "new", image}).SetName("Hero")
	w := donburi.NewWorld()
	w.Create(before, poison)
	data, err := savegame.Save(w, savegame.Only(before, poison))
	check.OK(t, err)
	w = donburi.NewWorld()
	check.Fails(t, savegame.Load(w, data, savegame.Only(after)), `"Hero.Gone"`, "LoadOld")
	_, err = savegame.LoadOld(w, data, savegame.Only(after))
	check.OK(t, err)
	check.Is(t, "a component that is not listed", count(w, poison), 1)
	check.Equal(t, after.GetValue(after.MustFirst(w)), patched{Stats{1, 9}, 0, map[string]int{"sword": 1}, "new", image})
	check.Is(t, "the default's map", defaults, map[string]int{"stick": 1})
}

func TestACooldownThatAPatchHasRenamedRunsOnItsOwnEntity(t *testing.T) {
	g := newGame(t).load([]byte(strings.ReplaceAll(version1(t), ".Guns[1]", ".Cannons[1]")))
	check.OK(t, g.s.Update(100*ms))
	check.Is(t, "left", unit.Get(g.units()[1]).Guns[1].Remaining(), 900*ms)
}

func TestALoadCanBeRewound(t *testing.T) {
	g := playedFor(t, 40)
	before := g.describe()
	var checkpoint rewind.Checkpoint
	check.OK(t, checkpoint.Capture(g.world))
	g.load([]byte(version1(t)))
	check.OK(t, g.s.FastForward(time.Second, 0))
	check.OK(t, checkpoint.Restore())
	check.SameLines(t, "the world", g.describe(), before)
}

func TestLeftOut(t *testing.T) {
	g := newGame(t).start(1)
	e := g.spawn()
	check.Is(t, "at first", len(savegame.LeftOut(g.world, saved...)), 0)
	scheduler.OnUpdate(e, 0, func(scheduler.Tick) {})
	g.world.Create(components.Independent)
	g.world.Create(shadow)
	check.Equal(t, savegame.LeftOut(g.world, savegame.Only(level, unit), savegame.Without(shadow)), []string{
		"entity (only built-in components): it is not saved, and Load leaves it alone (1, such as #3)",
	})
	check.Is(t, "with no types", savegame.LeftOut(g.world), nil)
}

func TestLeftOutKnowsTheTypesWhereSaveWouldRefuse(t *testing.T) {
	g := newGame(t).start(1)
	g.spawn()
	g.world.Create(shadow)
	want, namesake := []string{"entity Shadow: it is not saved, and Load leaves it alone (1, such as #3)"}, donburi.NewComponentType[int]().SetName("Level")
	defer namesake.SetName("FormerLevel") // so that other tests find Level by its name
	check.Is(t, "after two types of one name", savegame.LeftOut(g.world, savegame.Only(level, namesake, unit)), want)
	g.s.Post(func() { check.Is(t, "inside Update", savegame.LeftOut(g.world, saved...), want) })
	check.OK(t, g.s.Update(0))
}

func BenchmarkSaveAndLoad(b *testing.B) {
	for _, n := range []int{1000, 10_000} {
		b.Run(fmt.Sprint("n=", n), func(b *testing.B) {
			g := newGame(b).start(1)
			scene := g.spawn()
			for range n {
				e := g.spawn()
				transform.AppendChild(scene, e, false)
				unit.Get(e).Guns[0].Start(e, time.Second)
				scheduler.After(e, time.Second, nil, scheduler.Handler("bite"))
			}
			for b.Loop() {
				g.load(g.save())
			}
		})
	}
}
