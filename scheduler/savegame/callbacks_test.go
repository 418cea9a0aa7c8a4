package savegame_test

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	decs "github.com/yohamta/donburi/ecs"
	"github.com/yohamta/donburi/features/events"
	"github.com/yohamta/donburi/features/transform"
	"github.com/yohamta/donburi/filter"
	"pgregory.net/rapid"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/ecs"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
	"github.com/ecstimer/ecstimer/scheduler/savegame"
)

var (
	minion = donburi.NewComponentType[int]().SetName("Minion")
	coin   = donburi.NewComponentType[int]().SetName("Coin")
	shadow = donburi.NewTag("Shadow")
	died   = events.NewEventType[poisonData]()

	savedWithMinions = append([]savegame.Option{savegame.Only(minion, coin), savegame.Blank(components.UpdateHook), savegame.Without(shadow)}, saved...)
)

// layeredGame is a game on ecs.ECS, whose callbacks build and drop things.
type layeredGame struct {
	*game
	ecs     *decs.ECS
	loading bool
	list    []savegame.Option
}

func newLayeredGame(t testing.TB) *layeredGame {
	g := &layeredGame{game: newGame(t), list: savedWithMinions}
	g.ecs = decs.NewECS(g.world).AddSystem(g.spawnMinion).AddSystem(func(*decs.ECS) { g.frame() })
	g.ecs.AddSystem(func(*decs.ECS) { events.ProcessAllEvents(g.world) })
	died.Subscribe(g.world, func(donburi.World, poisonData) {
		if !g.loading {
			g.random().Uint64()
		}
	})
	g.s.Handle("grow", func(tick scheduler.Tick) { *minion.Get(tick.Entry)++ })
	g.world.OnCreate(func(w donburi.World, entity donburi.Entity) {
		if e := w.Entry(entity); e.HasComponent(minion) {
			holder := w.Entry(w.Create(transform.Transform))
			transform.AppendChild(holder, e, false)
			transform.AppendChild(e, w.Entry(w.Create(shadow, transform.Transform)), false)
			scheduler.RemoveAfter(holder, 400*ms)
			scheduler.PauseFor(e, 50*ms, "rising")
			scheduler.Every(e, 70*ms, nil, scheduler.Handler("grow"))
			scheduler.AddFor(e, shield, 90*ms)
			scheduler.OnUpdate(e, 0, func(tick scheduler.Tick) { transform.GetTransform(tick.Entry).LocalRotation++ })
			scheduler.PauseFor(g.s.Root(), 20*ms, "entrance")
		}
	})
	g.world.OnRemove(func(w donburi.World, entity donburi.Entity) {
		if e := w.Entry(entity); e.HasComponent(minion) {
			dropped := w.Entry(g.ecs.CreateMany(3, 1, coin)[0])
			coin.SetValue(dropped, *minion.Get(e))
			scheduler.RemoveAfter(dropped, 200*ms)
			died.Publish(w, poisonData{})
		}
	})
	return g
}

func (g *layeredGame) spawnMinion(*decs.ECS) {
	g.s.Flush()
	if n := g.random().IntN(12); n < 3 {
		minion.SetValue(g.world.Entry(g.ecs.Create(decs.LayerID(n), minion, transform.Transform)), 100*g.random().IntN(100))
	}
}

func (g *layeredGame) play(frames int) (states string) {
	for range frames {
		g.ecs.Update()
		states += g.state()
	}
	return states
}

func (g *layeredGame) state() string {
	lines := []string{g.game.state(), fmt.Sprintln(count(g.world, shadow), "shadows")}
	for layer := range decs.LayerID(4) {
		for e := range decs.NewQuery(layer, nil).Iter(g.world) {
			line := fmt.Sprint(layer, scheduler.IsPaused(e), e.HasComponent(shield))
			if e.HasComponent(coin) {
				line += fmt.Sprint(" coin ", *coin.Get(e))
			} else {
				children, _ := transform.GetChildren(e)
				holder, _ := transform.GetParent(e)
				line += fmt.Sprint(" minion ", *minion.Get(e), transform.WorldRotation(e), len(children))
				e = holder
			}
			for timer := range scheduler.All(e) {
				line += fmt.Sprint(" ", timer.Remaining())
			}
			lines = append(lines, line+"\n")
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}

func (g *layeredGame) load(data []byte) *layeredGame {
	g.t.Helper()
	check.OK(g.t, savegame.Load(g.world, data, g.list...))
	g.loading = true
	events.ProcessAllEvents(g.world) // those of the old game's removal
	g.loading = false
	return g
}

func TestAGameWithLayersEventsAndCallbacksPlaysOnLikeItsTwin(t *testing.T) {
	check.Property(t, func(rt *rapid.T) {
		seed, frames := rapid.Uint64().Draw(rt, "seed"), check.Pick(rt, "frames", 50)
		twin, g := newLayeredGame(t), newLayeredGame(t)
		for _, each := range []*layeredGame{twin, g} {
			each.start(seed)
			for range frames {
				each.ecs.Update()
			}
			each.s.Flush()
			events.ProcessAllEvents(each.world)
		}
		if rapid.Bool().Draw(rt, "whole") {
			g.list = []savegame.Option{savegame.Blank(components.UpdateHook), savegame.Without(shadow)}
		}
		data, err := savegame.Save(g.world, g.list...)
		check.OK(t, err)
		want := twin.state() + twin.play(15)
		g.play(3)
		for name, loaded := range map[string]*layeredGame{"a new world": newLayeredGame(t), "the same world": g} {
			loaded.list = g.list
			entities := loaded.load(data).world.Len()
			check.Is(t, "entities after a second load", loaded.load(data).world.Len(), entities)
			check.SameLines(rt, name, loaded.state()+loaded.play(15), want)
		}
	})
}

// playVersion2 is the game that testdata/version2.json was saved from. That must load for ever: never edit it.
func playVersion2(t testing.TB) *layeredGame {
	g := newLayeredGame(t)
	g.start(5)
	g.play(40)
	return g
}

func TestVersion2LoadsForEver(t *testing.T) {
	text := check.ReadFile(t, "testdata/version2.json")
	check.Contains(t, text, `"version":2`, `"layers":[1]`, `"kind":"Cooldown"`)
	twin := playVersion2(t)
	want := twin.state() + twin.play(20)
	for _, text := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")} {
		g := newLayeredGame(t).load([]byte(text))
		check.SameLines(t, "the game", g.state()+g.play(20), want)
	}
}

func count(w donburi.World, c donburi.IComponentType) int {
	return donburi.NewQuery(filter.Contains(c)).Count(w)
}

func mustSave(t testing.TB, w donburi.World, options ...savegame.Option) []byte {
	t.Helper()
	data, err := savegame.Save(w, options...)
	check.OK(t, err)
	return data
}

func TestALayerLoadsInAProcessThatHasNotUsedIt(t *testing.T) {
	w := donburi.NewWorld()
	if data := os.Getenv("ECSTIMER_SAVE"); data != "" {
		check.OK(t, savegame.Load(w, []byte(data), savegame.Only(coin)))
		check.Is(t, "coins in the layer", decs.NewQuery(4321, nil).Count(w), 1)
		return
	}
	decs.NewECS(w).Create(4321, coin)
	data := string(mustSave(t, w, savegame.Only(coin)))
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), "ECSTIMER_SAVE="+data)
	check.OK(t, child.Run())

	many := make([]string, 9000)
	for i := range many {
		many[i] = fmt.Sprint(i)
	}
	types := len(donburi.AllComponentTypes())
	for layer, cause := range map[string]string{"65536": "65535", "-1": "65535", "99999999999999999999": "layers", strings.Join(many, ","): "too large"} {
		check.Fails(t, savegame.Load(w, []byte(strings.Replace(data, "4321", layer, 1)), savegame.Only(coin)), cause)
	}
	check.Is(t, "component types", len(donburi.AllComponentTypes()), types)
	decs.NewECS(w).Create(65536, coin)
	_, err := savegame.Save(w, savegame.Only(coin))
	check.Fails(t, err, "Coin", "layer is 65536")
}

func TestALayerIsKnownByItsTypeAndSelectsOnlyAmongTheTypes(t *testing.T) {
	w, namesake := donburi.NewWorld(), donburi.NewTag("Layer7")
	e := w.Entry(decs.NewECS(w).Create(7, shadow))
	tag := e.Archetype().ComponentTypes()[1]
	w.Create(coin, namesake)
	for want, types := range [][]donburi.IComponentType{{coin}, {coin, tag}} {
		loaded := donburi.NewWorld()
		check.OK(t, savegame.Load(loaded, mustSave(t, w, savegame.Only(types...)), savegame.Only(types...)))
		check.Is(t, "in the layer", decs.NewQuery(7, nil).Count(loaded), want)
	}
	loaded := donburi.NewWorld()
	check.OK(t, savegame.Load(loaded, []byte(`{"version":1,"root":{"id":4294967296},"entities":[{"id":8589934592,"components":{"Layer7":"Layer7"}}]}`), savegame.Only(tag)))
	check.Is(t, "in the layer, from version 1", decs.NewQuery(7, nil).Count(loaded), 1)
}

func TestLoadUndoesWhatOnCreateDoesButKeepsItsActions(t *testing.T) {
	g := newGame(t).start(1)
	g.spawn()
	data := g.save()
	scene, ended := g.world.Entry(g.world.Create(transform.Transform, shadow)), 0
	g.world.OnCreate(func(w donburi.World, entity donburi.Entity) {
		if e := w.Entry(entity); e.HasComponent(unit) {
			transform.AppendChild(scene, e, false)
			ecs.Add(e, components.Independent)
			ecs.Add(e, poison)
			ecs.Add(e, coin)
			scheduler.Pause(e)
			scheduler.SetTimeScale(e, 3)
			scheduler.RemoveLater(e)
			scheduler.After(e, ms, func(scheduler.Tick) { t.Error("a timer of OnCreate has fired") })
			action.RunKeyed(e, "patrol", g.patrol).OnEnd(func(bool) { ended++ })
			action.RunKeyed(e, "fade", action.Wait(time.Second))
		}
	})
	e := g.load(data).units()[0]
	check.OK(t, g.s.Update(10*ms))
	_, hasParent := transform.GetParent(e)
	children, _ := transform.GetChildren(scene)
	check.Equal(t, []any{e.Valid(), hasParent, len(children), scheduler.IsPaused(e), scheduler.Scale(e), ended}, []any{true, false, 0, false, 1.0, 0})
	check.Is(t, "Independent, Poison, Timers, Coin", []bool{e.HasComponent(components.Independent), e.HasComponent(poison), e.HasComponent(components.Timers), e.HasComponent(coin)}, []bool{false, false, false, false})
	check.Is(t, "patrol, fade, scene", []bool{action.Find(e, "patrol").Active(), action.Find(e, "fade").Active(), scene.Valid()}, []bool{false, true, true})
}

func TestLoadCallsNoOnEndOfTheOldGame(t *testing.T) {
	g := newGame(t).start(1)
	data, e, root := g.save(), g.spawn(), g.s.Root()
	child, menu := g.world.Entry(g.world.Create(transform.Transform)), g.world.Entry(g.world.Create(shadow))
	transform.AppendChild(e, child, false)
	var calls []string
	run := func(name string, e *donburi.Entry, a action.Action) *action.Handle {
		h := action.Run(e, a)
		h.OnEnd(func(bool) { calls = append(calls, name) })
		return h
	}
	wait := action.Wait(ms)
	run("unit", e, wait)
	run("cancelled", e, wait).Cancel()
	run("child", child, wait)
	run("registered", root, action.Register(g.world, "wait", wait))
	run("menu", menu, wait).Cancel()
	run("root", root, wait)
	g.s.Post(func() { calls = append(calls, "post") })
	check.OK(t, g.load(data).s.Update(time.Second))
	check.Equal(t, calls, []string{"menu", "root", "post"})
}

func TestLoadRemovesWhatOnRemoveDropsAndEndsWhateverCallbacksDo(t *testing.T) {
	for name, drop := range map[string]func(value int) []int{
		"a chain": func(value int) []int { return slices.Repeat([]int{value - 1}, min(value, 2)) },
		"one":     func(value int) []int { return []int{value} },
		"two":     func(value int) []int { return []int{value, value} },
	} {
		w := donburi.NewWorld()
		coin.SetValue(w.Entry(w.Create(coin)), 6)
		data := mustSave(t, w, savegame.Only(coin))
		w.OnRemove(func(w donburi.World, entity donburi.Entity) {
			for _, value := range drop(*coin.Get(w.Entry(entity))) {
				coin.SetValue(w.Entry(w.Create(coin)), value)
			}
		})
		check.OK(t, savegame.Load(w, data, savegame.Only(coin)))
		if name == "a chain" {
			check.Is(t, "coins", []int{count(w, coin), *coin.Get(coin.MustFirst(w))}, []int{1, 6})
		}
	}
	g := playedFor(t, 40)
	data, created := g.save(), 0
	g.world.OnCreate(func(w donburi.World, entity donburi.Entity) {
		created++
		if created%2 == 0 {
			w.Remove(entity)
		}
	})
	g.load(data)
}

func TestLoadKeepsARootThatHasAParent(t *testing.T) {
	g := newGame(t).start(1)
	data, root := g.save(), g.s.Root()
	ecs.Add(root, transform.Transform)
	transform.AppendChild(g.spawn(), root, false)
	entity := root.Entity()
	check.Is(t, "the root", g.load(data).s.Root().Entity(), entity)
}

func TestLoadCreatesOnlyWhatCouldBeSavedAgain(t *testing.T) {
	g := newGame(t).start(1)
	field, crop, farmer := g.world.Entry(g.world.Create(transform.Transform)), g.world.Entry(g.world.Create(coin, transform.Transform)), g.spawn()
	transform.AppendChild(field, crop, false)
	g.s.Handle("ripen", func(scheduler.Tick) {})
	scheduler.Every(crop, ms, nil, scheduler.Handler("ripen"))
	unit.Get(farmer).Target = crop.Entity()
	unit.Get(farmer).Guns[0].Start(crop, time.Second)
	data := mustSave(t, g.world, savedWithMinions...)

	patched := newGame(t)
	check.Fails(t, savegame.Load(patched.world, data, saved...), `"Coin"`, "Only does not include it", "LoadOld")
	for range 2 {
		_, err := savegame.LoadOld(patched.world, data, saved...)
		check.OK(t, err)
	}
	check.OK(t, patched.s.Update(100*ms))
	u := unit.Get(patched.units()[0])
	check.Equal(t, []any{patched.world.Len(), u.Target, u.Guns[0].Remaining()}, []any{2, donburi.Null, 900 * ms})
	check.OK(t, savegame.Load(g.world, data, savegame.Only(unit, transform.Transform)))
	check.Is(t, "entities, with a built-in among the types", g.world.Len(), 4)
}

func TestBuiltInComponentsThatWaitOrSayNothingComeBack(t *testing.T) {
	w := donburi.NewWorld()
	scheduler.After(w.Entry(w.Create(shadow)), time.Second, nil)
	w.Create(coin, components.TimeScale)
	loaded := donburi.NewWorld()
	check.OK(t, savegame.Load(loaded, mustSave(t, w, savegame.Only(coin, components.Timers)), savegame.Only(coin, components.Timers)))
	check.Equal(t, []int{loaded.Len(), count(loaded, components.TimeScale)}, []int{3, 1})
}
