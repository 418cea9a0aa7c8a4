package savegame_test

import (
	"encoding/json"
	"math"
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
	"github.com/ecstimer/ecstimer/scheduler/savegame"
)

// saveOf saves a world whose entity #1 has value as its component Data.
func saveOf[T any](value T) error {
	w, c := donburi.NewWorld(), donburi.NewComponentType[T](value).SetName("Data")
	w.Create(c)
	data, err := savegame.Save(w, savegame.Only(c))
	if err != nil {
		return err
	}
	if err := savegame.Load(w, data, savegame.Only(c)); err != nil {
		panic(err)
	}
	return nil
}

type (
	chain struct{ Next *chain }
	// secret has JSON methods of its own, and so may have private fields.
	secret struct {
		components.Cooldown
		n int
	}
	writeOnly struct{ N int }
	gun       struct{ components.Cooldown }
)

func (s secret) MarshalJSON() ([]byte, error)     { return json.Marshal(s.n) }
func (s *secret) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, &s.n) }
func (writeOnly) MarshalJSON() ([]byte, error)    { return []byte("1"), nil }

func TestSaveRefusesAComponentThatWouldNotComeBack(t *testing.T) {
	shared, deep := new(int), new(chain)
	for range 2000 {
		deep = &chain{deep}
	}
	for _, test := range []struct {
		err   error
		words []string
	}{
		{saveOf(struct{ Stats []struct{ hp int } }{}), []string{"#1 Data.Stats.hp is private", "export it", `json:"-"`}},
		{saveOf(struct{ OnHit func() }{}), []string{"#1 Data.OnHit is a function", "keep a name"}},
		{saveOf(struct{ Brain any }{}), []string{"#1 Data.Brain is an interface", "concrete type"}},
		{saveOf(struct{ Target *donburi.Entry }{}), []string{"#1 Data.Target is a *donburi.Entry", "keep a donburi.Entity"}},
		{saveOf(struct{ Fuse *components.Timer }{}), []string{"#1 Data.Fuse is a handle", "Find"}},
		{saveOf(struct{ Run *action.Handle }{}), []string{"#1 Data.Run is a handle", "Find"}},
		{saveOf(struct {
			components.Cooldown
			Ammo int
		}{}), []string{"#1 Data.Cooldown is an embedded", "make it a named field"}},
		{saveOf(struct {
			components.Cooldown
			components.Stopwatch
		}{}), []string{"#1 Data.Cooldown is an embedded", "make it a named field"}},
		{saveOf(struct{ A, B *int }{shared, shared}), []string{"#1 Data.B is a pointer that is reached twice", "keep an index"}},
		{saveOf(struct{ Speed float64 }{math.Inf(1)}), []string{"#1 Data.Speed does not go through JSON", "+Inf", "another value"}},
		{saveOf(struct{ Name string }{"\xff"}), []string{"#1 Data.Name", "not UTF-8"}},
		{saveOf(struct{ Dashes components.Charges }{components.Charges{Max: -1}}), []string{"#1 Data", "negative"}},
		{saveOf(struct{ Tiles map[[2]int]int }{}), []string{"#1 Data.Tiles is a map with keys", "MarshalText"}},
		{saveOf(struct{ W writeOnly }{}), []string{"#1 Data.W", "UnmarshalJSON"}},
		{saveOf(*deep), []string{"#1 Data is nested more than", "use a slice"}},
		{saveOf(struct{ Text string }{strings.Repeat("x", 64<<20)}), []string{"64 MiB", `json:"-"`}},
	} {
		check.Fails(t, test.err, append(test.words, "savegame.Save")...)
	}
	check.OK(t, saveOf(struct {
		OnHit  func() `json:"-"`
		Secret secret
		Born   time.Time
		Gun    gun
		Seeds  map[string]rand.PCG
	}{Seeds: map[string]rand.PCG{"a": {}}}))
}

func TestSaveRefusesAGameThatWouldNotComeBack(t *testing.T) {
	for _, test := range []struct {
		spoil func(g *game, e *donburi.Entry)
		words []string
	}{
		{func(g *game, e *donburi.Entry) {
			unit.Get(e).Guns[1].Start(g.world.Entry(g.world.Create(shield)), time.Second)
		}, []string{"#2 Unit.Guns[1] runs on the clock of #3, which is not saved", "one of the component types"}},
		{func(_ *game, e *donburi.Entry) { unit.Get(e).Age.Start(newGame(t).s.Root()) }, []string{"#2 Unit.Age runs on the clock of"}},
		{func(g *game, e *donburi.Entry) {
			other := g.spawn()
			transform.AppendChild(e, other, false)
			transform.AppendChild(other, e, false)
		}, []string{"cycle of parents", "RemoveParent"}},
		{func(_ *game, e *donburi.Entry) { scheduler.After(e, ms, nil, scheduler.Handler("typo")) }, []string{"#2", `"typo" has no function`, "Scheduler.Handle"}},
		{func(_ *game, e *donburi.Entry) { scheduler.After(e, ms, func(scheduler.Tick) {}) }, []string{"#2", "unnamed callback", "option Handler"}},
		{func(_ *game, e *donburi.Entry) { action.Run(e, action.Script(func(*action.Steps) {})) }, []string{"#2", "Script", "after it has ended"}},
		{func(g *game, e *donburi.Entry) {
			action.Run(e, g.patrol)
			action.Register(g.world, "patrol", action.Wait(ms))
		}, []string{"#2", `"patrol" has been registered again`, "register each name once"}},
	} {
		g := newGame(t).start(1)
		test.spoil(g, g.spawn())
		_, err := savegame.Save(g.world, saved...)
		check.Fails(t, err, test.words...)
	}

	g := newGame(t).start(1)
	data, namesake := g.save(), donburi.NewComponentType[int]().SetName("Level")
	defer namesake.SetName("FormerLevel") // so that other tests find Level by its name
	_, err := savegame.Save(g.world, savegame.Only(level, namesake))
	check.Fails(t, err, `two component types are named "Level"`, "SetName")
	check.Fails(t, savegame.Load(g.world, data, savegame.Only(level, namesake)), `two component types are named "Level"`)
	g.s.Post(func() {
		_, err := savegame.Save(g.world, saved...)
		check.Fails(t, err, "inside Update", "between frames")
		check.Fails(t, savegame.Load(g.world, data, saved...), "inside Update")
	})
	check.OK(t, g.s.Update(0))
	check.Panics(t, func() { savegame.Save(nil) }, "savegame.Save", "nil")
	check.Panics(t, func() { savegame.LeftOut(nil) }, "savegame.LeftOut", "nil")
}

func TestSaveRefusesAHugeNestingAtOnce(t *testing.T) {
	type (
		waypoint struct{ Skip, Next *waypoint }
		tree     []tree
	)
	long := new(chain)
	for range 1_000_000 {
		long = &chain{long}
	}
	path := make([]waypoint, 1100)
	for i := range len(path) - 2 {
		path[i].Next = &path[i+1]
		if i >= len(path)-45 {
			path[i].Skip = &path[i+2]
		}
	}
	var doubled tree
	for range 45 {
		doubled = tree{doubled, doubled}
	}
	cycle := new(chain)
	cycle.Next = cycle
	check.Fails(t, saveOf(*long), "is nested more than 1000 deep")
	check.Fails(t, saveOf(path[0]), "is nested more than 1000 deep")
	check.Fails(t, saveOf(binaryWith[*chain]{long}), "is nested more than 1000 deep")
	check.Fails(t, saveOf(doubled), "64 MiB", "shared")
	check.Fails(t, saveOf(*cycle), "reached twice")

	g := newGame(t).start(1)
	choose := func(*donburi.Entry) *chain { return long }
	action.Run(g.spawn(), action.Register(g.world, "long", action.With(choose, func(*chain) action.Action { return action.Wait(time.Hour) })))
	check.OK(t, g.s.Update(ms))
	_, err := savegame.Save(g.world, saved...)
	check.Fails(t, err, "a With", "is nested more than 1000 deep")
}
