package savegame_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	decs "github.com/yohamta/donburi/ecs"
	"github.com/yohamta/donburi/features/events"
	"github.com/yohamta/donburi/features/transform"
	"pgregory.net/rapid"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/ecs"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
	"github.com/ecstimer/ecstimer/scheduler/savegame"
	"github.com/ecstimer/ecstimer/systems"
)

type (
	spriteData struct{ Draw func() }
	scoreEvent struct{ Points int }
)

var (
	sprite   = donburi.NewComponentType[spriteData]().SetName("Sprite")
	particle = donburi.NewTag("Particle")
	scored   = events.NewEventType[scoreEvent]()

	// extras is the list of a game that has sprites, hooks, tweens and particles.
	extras = []savegame.Option{savegame.Blank(sprite, components.UpdateHook), savegame.DropActions(), savegame.Without(particle)}
)

// decorations change nothing that game.state shows. Save refuses each, unless the list has its mend.
var decorations = []struct {
	add   func(g *game, e *donburi.Entry)
	mend  savegame.Option
	cause string
}{
	{func(_ *game, e *donburi.Entry) { ecs.Add(e, sprite) }, savegame.Blank(sprite), "Sprite.Draw is a function"},
	{func(_ *game, e *donburi.Entry) { scheduler.OnUpdate(e, 0, explode) }, savegame.Blank(components.UpdateHook), "a hook"},
	{func(_ *game, e *donburi.Entry) { action.Run(e, action.Wait(time.Hour)) }, savegame.DropActions(), "an unregistered action"},
	{func(g *game, _ *donburi.Entry) {
		scheduler.After(g.world.Entry(g.world.Create(particle)), time.Hour, explode)
	}, savegame.Without(particle), "unnamed callback"},
}

func TestARandomWholeWorldPlaysOnExactlyOrIsRefusedWithItsCauses(t *testing.T) {
	check.Property(t, func(rt *rapid.T) {
		seed, frames := rapid.Uint64().Draw(rt, "seed"), 1+check.Pick(rt, "frames", 50)
		twin, g := newGame(t).start(seed), newGame(t).start(seed)
		for _, each := range []*game{twin, g} {
			for range frames {
				each.frame()
			}
			each.spawn()
		}
		var list []savegame.Option
		var causes []string
		for _, d := range decorations {
			added, mended := check.Pick(rt, "added", 2) == 0, check.Pick(rt, "mended", 4) > 0
			if units := g.units(); added {
				d.add(g, units[len(units)-1])
			}
			if mended {
				list = append(list, d.mend)
			} else if added {
				causes = append(causes, d.cause)
			}
		}
		data, err := savegame.Save(g.world, list...)
		if causes != nil {
			check.Fails(t, err, causes...)
			check.Is(t, "the lines", strings.Count(err.Error(), "\n")+1, len(causes))
			return
		}
		check.OK(t, err)
		want := twin.state() + twin.play(25)
		g.play(5)
		for name, loaded := range map[string]*game{"a new world": newGame(t), "the same world": g} {
			check.OK(t, savegame.Load(loaded.world, data, list...))
			check.SameLines(rt, name, loaded.state()+loaded.play(25), want)
		}
	})
}

// playVersion3 is the game that testdata/version3.json was saved from. That must load for ever: never edit it.
func playVersion3(t testing.TB) *game {
	g := playVersion1(t)
	boss := g.units()[0]
	ecs.Add(boss, sprite)
	scheduler.OnUpdate(boss, 0, explode)
	scheduler.Every(boss, 30*ms, nil, scheduler.Key("growl"))
	decs.NewECS(g.world).Create(2, coin)
	g.world.Create(particle)
	check.OK(t, g.s.FastForward(100*ms, 0))
	return g
}

func TestVersion3LoadsForEver(t *testing.T) {
	text := check.ReadFile(t, "testdata/version3.json")
	check.Contains(t, text, `{"version":3,`, `"blank":["Sprite"]`, `"hasHook":true`, `"fired":[`)
	twin := playVersion3(t)
	want := twin.play(20)
	for _, text := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")} {
		g := newGame(t)
		check.OK(t, savegame.Load(g.world, []byte(text), extras...))
		check.Is(t, "sprites, hooks, coins and particles", []int{count(g.world, sprite), count(g.world, components.UpdateHook), count(g.world, coin), count(g.world, particle)}, []int{1, 1, 1, 0})
		played := g.play(1)
		check.Is(t, "the growls of 100 ms at half speed", len(slices.Collect(systems.Fired(g.world, "growl"))), 1)
		check.SameLines(t, "the game", played+g.play(19), want)
	}
}

// playVersion4 is the game that testdata/version4.json was saved from. That must load for ever: never edit it.
func playVersion4(t testing.TB) *game {
	g := playVersion3(t)
	check.OK(t, errors.Join(g.s.Update(100*ms), g.s.FastForward(100*ms, 0)))
	return g
}

func TestVersion4LoadsForEver(t *testing.T) {
	text := check.ReadFile(t, "testdata/version4.json")
	check.Contains(t, text, `{"version":4,`, `"fired":[`, `"unread":[`)
	g := newGame(t)
	check.OK(t, savegame.Load(g.world, []byte(text), extras...))
	growls := func() int { return len(slices.Collect(systems.Fired(g.world, "growl"))) }
	check.Is(t, "the unread growls of 200 ms at half speed", growls(), 3)
	played := g.play(1)
	check.Is(t, "those of the last FastForward", growls(), 2)
	check.SameLines(t, "the game", played+g.play(19), playVersion4(t).play(20))
}

func TestAChosenEntityKeepsAllItsComponents(t *testing.T) {
	w := donburi.NewWorld()
	minion.SetValue(w.Entry(w.Create(coin, minion, shield)), 7)
	loaded := donburi.NewWorld()
	check.OK(t, savegame.Load(loaded, mustSave(t, w, savegame.Only(coin)), savegame.Only(coin)))
	e := coin.MustFirst(loaded)
	check.Equal(t, []any{minion.GetValue(e), e.HasComponent(shield)}, []any{7, true})
}

func TestTheRootsComponentsAreThoseOfTheFile(t *testing.T) {
	w := donburi.NewWorld()
	root, draws := scheduler.New(w).Root(), 0
	for _, c := range []donburi.IComponentType{coin, sprite, particle} {
		ecs.Add(root, c)
	}
	coin.SetValue(root, 5)
	sprite.Get(root).Draw = func() { draws++ }
	data := mustSave(t, w, extras...)
	check.Is(t, "the file has what Without names", bytes.Contains(data, []byte("Particle")), false)

	coin.Set(root, nil)
	ecs.Add(root, minion)
	check.OK(t, savegame.Load(w, data, extras...))
	sprite.Get(root).Draw()
	check.Equal(t, []any{coin.GetValue(root), draws, root.HasComponent(particle), root.HasComponent(minion)}, []any{5, 1, true, false})
}

func TestBlankLoadsTheDefaultOrWhatOnCreateHasPutThere(t *testing.T) {
	w := donburi.NewWorld()
	e := w.Entry(w.Create(poison, coin, transform.Transform))
	poison.SetValue(e, poisonData{9})
	transform.GetTransform(e).LocalRotation = 1
	scheduler.SetTimeScale(e, 2)
	scheduler.After(e, time.Second, explode)
	blank := savegame.Blank(poison, coin, transform.Transform, components.Timers, components.TimeScale)
	data := mustSave(t, w, blank)
	w.OnCreate(func(w donburi.World, entity donburi.Entity) {
		if e := w.Entry(entity); e.HasComponent(coin) {
			coin.SetValue(e, 3)
		}
	})
	check.OK(t, savegame.Load(w, data, blank))
	e = coin.MustFirst(w)
	check.Equal(t, []any{poison.GetValue(e), coin.GetValue(e), transform.WorldRotation(e), scheduler.Scale(e), len(slices.Collect(scheduler.All(e)))}, []any{poisonData{1}, 3, 0.0, 1.0, 0})
}

func TestWithoutLeavesAnEntityAloneAndCreatesNoneFromAFile(t *testing.T) {
	g := newGame(t).start(1)
	hero, menu := g.spawn(), g.world.Create(particle)
	smoke := g.world.Entry(g.world.Create(particle, transform.Transform))
	transform.AppendChild(hero, smoke, false)
	unit.Get(hero).Target = menu
	smokeEntity, without := smoke.Entity(), savegame.Without(particle)
	for _, data := range [][]byte{mustSave(t, g.world), mustSave(t, g.world, without)} {
		check.OK(t, savegame.Load(g.world, data, without))
		check.Equal(t, []any{count(g.world, particle), g.world.Valid(menu), g.world.Valid(smokeEntity), unit.Get(g.units()[0]).Target}, []any{1, true, false, donburi.Null})
	}
}

func TestAChildOfWhatWithoutLeavesOutIsRefused(t *testing.T) {
	w, without := donburi.NewWorld(), savegame.Without(particle)
	transform.AppendChild(w.Entry(w.Create(particle, transform.Transform)), w.Entry(w.Create(coin, transform.Transform)), false)
	_, err := savegame.Save(w, without)
	check.Fails(t, err, "#2 Coin", "leaves out its parent, #1 Particle")
	data, loaded := mustSave(t, w), donburi.NewWorld()
	check.Fails(t, savegame.Load(loaded, data, without), `"Coin"`, "leaves out its ancestor", "LoadOld")
	dropped, err := savegame.LoadOld(loaded, data, without)
	check.Equal(t, []any{dropped, err, loaded.Len()}, []any{[]savegame.Dropped{{Kind: "component", Name: "Coin"}}, nil, 1})
}

func TestSaveListsEveryCauseOnce(t *testing.T) {
	g := newGame(t).start(1)
	defer g.s.Clear()
	scored.Subscribe(g.world, func(donburi.World, scoreEvent) {})
	room := g.world.Entry(g.world.Create(transform.Transform, minion))
	for i := range 20 {
		e := g.spawn()
		ecs.Add(e, []donburi.IComponentType{shield, poison}[i%2])
		ecs.Add(e, coin)
		coin.Set(e, nil)
		unit.Get(e).Health = math.NaN()
		transform.AppendChild(room, e, false)
		transform.AppendChild(e, g.world.Entry(g.world.Create(transform.Transform, shadow)), false)
		scheduler.OnUpdate(e, 0, explode)
		scheduler.After(e, time.Duration(i), explode)
		action.Run(e, action.Wait(time.Second))
		action.Run(e, action.Script(func(*action.Steps) {}))
		action.Run(e, g.patrol).OnEnd(func(bool) {})
		scored.Publish(g.world, scoreEvent{})
	}
	_, err := savegame.Save(g.world, saved...)
	causes := []string{
		"Coin has nil data", "Unit.Health does not go through JSON", "Minion: it is the parent", "Shadow: it is the child", "a hook cannot", "unnamed callback",
		"an unregistered action cannot be saved; run what action.Register", "action.Script cannot", "an OnEnd cannot", "scoreEvent waits in a queue; call events.ProcessAllEvents",
	}
	check.Fails(t, err, append(causes, "Coin+Shield+Unit", "also on Coin+Poison+Unit")...)
	check.Is(t, "the lines of "+err.Error(), strings.Count(err.Error(), "\n")+1, len(causes))
}

func TestSaveChecksAnArchetypeThatIsEmpty(t *testing.T) {
	w := donburi.NewWorld()
	w.Remove(w.Create(sprite, particle, components.UpdateHook))
	_, err := savegame.Save(w)
	check.Fails(t, err, "Sprite.Draw is a function", "savegame.Blank(Sprite)", "Particle+Sprite: a hook")
	mustSave(t, w, savegame.Without(particle))
	mustSave(t, w, savegame.Only(coin))
}

func TestAParentThatIsNotChosenMayHaveOnlyBuiltIns(t *testing.T) {
	for name, spoil := range map[string]func(*game, *donburi.Entry){
		"a handler": func(_ *game, e *donburi.Entry) { scheduler.Every(e, ms, nil, scheduler.Handler("bite")) },
		"an action": func(g *game, e *donburi.Entry) { action.Run(e, g.patrol) },
	} {
		g := newGame(t).start(1)
		room := g.world.Entry(g.world.Create(transform.Transform))
		transform.AppendChild(room, g.spawn(), false)
		scheduler.ScaleFor(room, 0.5, time.Second, "swamp")
		g.save()
		spoil(g, room)
		_, err := savegame.Save(g.world, saved...)
		check.Fails(t, err, "Transform: it is the parent")
		check.Is(t, "with "+name+" and no types", len(mustSave(t, g.world)) > 0, true)
	}
}

func TestTheListDecidesBetweenNamesakes(t *testing.T) {
	w, first, second := donburi.NewWorld(), donburi.NewComponentType[int]().SetName("Twin"), donburi.NewComponentType[int]().SetName("Twin")
	w.Create(second, coin)
	for _, list := range [][]savegame.Option{nil, {savegame.Only(coin)}, {savegame.Only(coin), savegame.Only(first)}} {
		_, err := savegame.Save(w, list...)
		check.Fails(t, err, `two component types are named "Twin"`, "SetName")
	}
	data := mustSave(t, w, savegame.Only(second))
	check.Fails(t, savegame.Load(w, data, savegame.Only(coin)), `two component types are named "Twin"`)
	check.OK(t, savegame.Load(w, data, savegame.Only(second)))
	check.Is(t, "the two", []int{count(w, first), count(w, second)}, []int{0, 1})
}

func TestLoadWithNoTypesSparesWhatAPartialFileLacks(t *testing.T) {
	g := playVersion1(t)
	for _, data := range [][]byte{g.save(), []byte(version1(t))} {
		check.Fails(t, savegame.Load(g.world, data), "that savegame.Only included", "would remove")
		_, err := savegame.LoadOld(g.world, data, extras...)
		check.Fails(t, err, "would remove")
		empty := newGame(t)
		check.OK(t, savegame.Load(empty.world, data))
		check.SameLines(t, "the game", empty.state(), g.state())
	}
}

func TestAnOldFileLeavesWhatItsProgramDidNotSave(t *testing.T) {
	w := donburi.NewWorld()
	s := scheduler.New(w)
	ecs.Add(s.Root(), minion)
	w.Create(coin)
	const onlyTheRoot = `{"version":2,"root":{"id":4294967296,"time":{"version":3,"root":{"now":"2s","phase":1,"order":0},"timers":[]}},"entities":[]}`
	check.OK(t, savegame.Load(w, []byte(onlyTheRoot)))
	check.Equal(t, []any{s.Now(), count(w, coin), s.Root().HasComponent(minion)}, []any{2 * time.Second, 1, true})
}

func TestLoadRefusesAnEntityThatTheListDoesNotChoose(t *testing.T) {
	w := donburi.NewWorld()
	w.Create(transform.Transform)
	data := mustSave(t, w)
	check.Fails(t, savegame.Load(w, data, savegame.Only(coin)), "only built-in components", "LoadOld")
	dropped, err := savegame.LoadOld(w, data, savegame.Only(coin))
	check.Equal(t, []any{dropped, err}, []any{[]savegame.Dropped{{Kind: "entity"}}, nil})
}

func TestNoFileGivesAnEntityAPrivateType(t *testing.T) {
	w := donburi.NewWorld()
	scored.Subscribe(w, func(donburi.World, scoreEvent) {})
	decs.NewECS(w).Create(1, coin)
	for _, name := range []string{"ecstimer.Root", "ecstimer.Store", "ecstimer.PauseReasons", "hierarchyParentData", "TransformData", "eventTypeData", "scoreEvent", "Layer1"} {
		for _, part := range []string{`"components":{"%s":{}}`, `"blank":["%s"]`} {
			data := fmt.Sprintf(`{"version":3,"root":{"id":4294967296},"entities":[{"id":8589934592,`+part+`}]}`, name)
			check.Fails(t, savegame.Load(w, []byte(data)), name, "is unknown")
		}
	}
	for _, name := range []string{"eventTypeData", "scoreEvent"} {
		timer := fmt.Sprintf(`{"version":3,"timers":[{"kind":"addFor","component":%q,"left":"1s","wait":"1s"}]}`, name)
		check.Fails(t, scheduler.Load(coin.MustFirst(w), []byte(timer)), name)
	}
}

func TestAComponentIsMeantBeforeAnEventOfItsName(t *testing.T) {
	type Stunned struct{}
	w, stunned := donburi.NewWorld(), donburi.NewComponentType[Stunned]()
	scheduler.AddFor(w.Entry(w.Create(coin)), stunned, time.Second)
	data := mustSave(t, w)

	event, heard := events.NewEventType[Stunned](), 0
	defer donburi.AllComponentTypes()[len(donburi.AllComponentTypes())-1].(*donburi.ComponentType[Stunned]).SetName("FormerEvent")
	event.Subscribe(w, func(donburi.World, Stunned) { heard++ })
	check.OK(t, savegame.Load(w, data))
	check.OK(t, savegame.Load(w, mustSave(t, w)))
	check.Is(t, "the buff", count(w, stunned), 1)

	stunned.SetName("Dazed")
	check.Fails(t, savegame.Load(w, data), `"Stunned" is unknown`)
	dropped, err := savegame.LoadOld(w, data)
	check.OK(t, err)
	event.Publish(w, Stunned{})
	events.ProcessAllEvents(w)
	check.Equal(t, []int{len(dropped), heard, len(coin.MustFirst(w).Archetype().ComponentTypes())}, []int{1, 1, 2})
}

func TestAListOfAllTypesPassesOverTheBuses(t *testing.T) {
	w, heard := donburi.NewWorld(), 0
	scored.Subscribe(w, func(donburi.World, scoreEvent) { heard++ })
	w.Create(coin)
	all := savegame.Only(donburi.AllComponentTypes()...)
	check.OK(t, savegame.Load(w, mustSave(t, w, all), all))
	scored.Publish(w, scoreEvent{})
	events.ProcessAllEvents(w)
	check.Equal(t, []int{heard, count(w, coin), w.Len()}, []int{1, 1, 3})
}

func TestABadOptionPanics(t *testing.T) {
	for _, c := range []donburi.IComponentType{components.UpdateHook, components.Timers, transform.Transform} {
		check.Panics(t, func() { savegame.Without(c) }, "savegame.Without", c.Name(), "Blank")
	}
	check.Panics(t, func() { savegame.Blank(nil) }, "savegame.Blank", "nil")
	check.Panics(t, func() { savegame.Only(coin, nil) }, "savegame.Only", "nil")
	check.Panics(t, func() { savegame.Only() }, "savegame.Only", "no component types")
}

func TestOptionsAddUpAndTheZeroOptionDoesNothing(t *testing.T) {
	w := donburi.NewWorld()
	for _, c := range []donburi.IComponentType{coin, minion, shadow} {
		w.Create(c)
	}
	check.Equal(t, string(mustSave(t, w, savegame.Only(coin), savegame.Option{}, savegame.Only(minion))), string(mustSave(t, w, savegame.Only(coin, minion))))
	check.Equal(t, string(mustSave(t, w, savegame.Option{})), string(mustSave(t, w)))
}
