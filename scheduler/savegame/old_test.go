package savegame_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
	"github.com/ecstimer/ecstimer/scheduler/rewind"
	"github.com/ecstimer/ecstimer/scheduler/savegame"
)

// A build is one release of a game that has a knight, who is poisoned and walks, and a tower in a yard.
type build struct {
	world  donburi.World
	s      *scheduler.Scheduler
	types  []donburi.IComponentType
	walk   action.Action
	bites  int
	steps  int
	knight donburi.IComponentType
}

type (
	item[Count any] struct {
		Name  string
		Count Count
	}
	firstKnight struct {
		Gold   int
		Items  []item[int]
		Reload components.Cooldown
		Luck   rand.PCG
		Slots  [2]int
	}
)

var (
	tower = donburi.NewComponentType[int]().SetName("Tower")
	venom = donburi.NewTag("Venom")
)

func newBuild[Knight any](byDefault Knight, patch func(*build)) *build {
	b := &build{world: donburi.NewWorld(), knight: donburi.NewComponentType[Knight](byDefault).SetName("Knight")}
	b.s, b.types = scheduler.New(b.world), []donburi.IComponentType{b.knight, tower, venom}
	b.walk = action.Forever(action.Sequence(action.Wait(300*ms), action.Call(func(*donburi.Entry) { b.steps++ })))
	if patch != nil {
		patch(b)
	}
	if b.bites >= 0 {
		b.s.Handle("bite", func(scheduler.Tick) { b.bites++ })
	}
	b.walk = action.Register(b.world, "walk", b.walk)
	return b
}

func (b *build) hero() *donburi.Entry {
	for _, a := range b.world.Archetypes() {
		if a.Count() > 0 && a.Layout().HasComponent(b.knight) {
			return b.world.Entry(a.Entities()[0])
		}
	}
	return nil
}

// firstSave is made 100 ms into the game.
func firstSave(t testing.TB) string {
	b := newBuild(firstKnight{Gold: 5, Items: []item[int]{{"arrow", 3}, {"bomb", 1}}}, nil)
	knight, yard := b.world.Entry(b.world.Create(b.knight)), b.world.Entry(b.world.Create(transform.Transform))
	guard := b.world.Entry(b.world.Create(tower, transform.Transform))
	transform.AppendChild(yard, guard, false)
	donburi.Get[firstKnight](knight, b.knight).Reload.Start(guard, 2*time.Second)
	scheduler.Every(guard, time.Hour, nil, scheduler.Handler("bite"))
	scheduler.Every(knight, 500*ms, nil, scheduler.Handler("bite"), scheduler.Key("teeth"))
	scheduler.AddFor(knight, venom, time.Second, scheduler.Handler("bite"), scheduler.Key("venom"))
	action.RunKeyed(knight, "legs", b.walk)
	check.OK(t, b.s.Update(100*ms))
	return string(mustSave(t, b.world, savegame.Only(b.types...)))
}

func TestEachBuildLoadsTheFirstSave(t *testing.T) {
	type (
		added struct {
			firstKnight
			Mana int
		}
		renamed struct {
			Coins  int `json:"Gold"`
			Items  []item[int]
			Gun    components.Cooldown `json:"Reload"`
			Random rand.PCG            `json:"Luck"`
			Slots  [2]int
		}
		removed struct {
			Items  []*struct{ Name string }
			Reload components.Cooldown
			Luck   rand.ChaCha8
			Slots  [1]int
		}
	)
	first, same := firstSave(t), firstKnight{}
	noBite := func(b *build) { b.bites = -1 }
	for name, test := range map[string]struct {
		build   *build
		edit    [2]string // of the file, for a name that this process cannot forget
		dropped []string
		refusal string // of Load
		played  string // the bites, the steps and the entities after another second
	}{
		"the same":         {build: newBuild(same, nil), played: "3 3 4"},
		"a field added":    {build: newBuild(added{Mana: 9}, nil), played: "3 3 4"},
		"fields renamed":   {build: newBuild(renamed{}, nil), played: "3 3 4"},
		"a component more": {build: newBuild(same, func(b *build) { b.types = append(b.types, coin) }), played: "3 3 4"},
		"fields removed": {build: newBuild(removed{}, nil), played: "3 3 4", refusal: `"Knight.Items.Count" is unknown`,
			dropped: []string{"field Knight.Gold  true", "field Knight.Items.Count  true", "field Knight.Slots  true", "field Knight.Luck  true"}},
		"a component removed": {build: newBuild(same, func(b *build) { b.types = []donburi.IComponentType{b.knight, venom} }),
			dropped: []string{"component Tower  false"}, refusal: "Only does not include", played: "3 3 2"},
		"a buff no longer listed": {build: newBuild(same, func(b *build) { b.types = b.types[:2] }), played: "3 3 4"},
		"a buff removed": {build: newBuild(same, nil), edit: [2]string{"Venom", "Acid"},
			dropped: []string{"component Acid venom true"}, refusal: `"Acid" is unknown`, played: "2 3 4"},
		"a handler removed": {build: newBuild(same, noBite), refusal: `"bite" is unknown`, played: "-1 3 4",
			dropped: []string{"handler bite  true", "handler bite teeth true", "handler bite venom true"}},
		"an action removed": {build: newBuild(same, nil), edit: [2]string{`"walk"`, `"run"`}, refusal: `"run" is unknown`,
			dropped: []string{"action run legs true"}, played: "3 3 4"},
		"a step added": {build: newBuild(same, func(b *build) { b.walk = action.Sequence(action.Wait(0), b.walk) }), refusal: "steps have changed",
			dropped: []string{"action walk legs true"}, played: "3 3 4"},
	} {
		t.Run(name, func(t *testing.T) {
			b, data := test.build, []byte(strings.ReplaceAll(first, test.edit[0], test.edit[1]))
			if err := savegame.Load(b.world, data, savegame.Only(b.types...)); test.refusal == "" {
				check.OK(t, err)
			} else {
				check.Fails(t, err, test.refusal, "LoadOld")
				check.Is(t, "entities after the refusal", b.world.Len(), 1)
			}
			dropped, err := savegame.LoadOld(b.world, data, savegame.Only(b.types...))
			check.OK(t, err)
			var got []string
			for _, d := range dropped {
				got = append(got, fmt.Sprint(d.Kind, " ", d.Name, " ", d.Key, " ", d.Entry != nil))
				if d.Kind == "action" {
					action.RunKeyed(d.Entry, d.Key, b.walk)
				}
			}
			check.SameList(t, "dropped", got, test.dropped)
			check.Is(t, "the venom", b.hero().HasComponent(venom), test.edit[0] != "Venom")
			check.OK(t, b.s.FastForward(time.Second, 0))
			check.Is(t, "bites, steps and entities", fmt.Sprint(b.bites, b.steps, b.world.Len()), test.played)
			check.Is(t, "the venom, after its time", b.hero().HasComponent(venom), false)
			saved := string(mustSave(t, b.world, savegame.Only(b.types...)))
			check.Contains(t, saved, `"Reload":900000000`, `"arrow"`)
			dropped, err = savegame.LoadOld(b.world, []byte(saved), savegame.Only(b.types...))
			check.Equal(t, []any{len(dropped), err}, []any{0, nil})
		})
	}
}

func TestLoadOldRefusesWhatNoPatchExplains(t *testing.T) {
	first := firstSave(t)
	for cause, test := range map[string]struct {
		build *build
		edit  [2]string
	}{
		"Count":   {build: newBuild(struct{ Items []item[string] }{}, nil)},
		"newer":   {newBuild(firstKnight{}, nil), [2]string{`"version":3`, `"version":4`}},
		"phase":   {newBuild(firstKnight{}, nil), [2]string{`"running"`, `"sleeping"`}},
		"cut off": {newBuild(firstKnight{}, nil), [2]string{"\n]}\n", ""}},
	} {
		b := test.build
		b.world.Create(b.knight)
		before, _ := rewind.Sum(b.world)
		dropped, err := savegame.LoadOld(b.world, []byte(strings.ReplaceAll(first, test.edit[0], test.edit[1])), savegame.Only(b.types...))
		check.Fails(t, err, "savegame.LoadOld", cause)
		after, _ := rewind.Sum(b.world)
		check.Is(t, "the list, and the world", []any{len(dropped), after}, []any{0, before})
	}
}
