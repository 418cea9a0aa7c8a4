package savegame_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	decs "github.com/yohamta/donburi/ecs"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/savegame"
)

// saveHero saves a game in which set has filled in the component Hero, 250 ms earlier.
func saveHero[T any](t *testing.T, set func(*T, *donburi.Entry)) string {
	w, c := donburi.NewWorld(), donburi.NewComponentType[T]().SetName("Hero")
	s, e := scheduler.New(w), w.Entry(w.Create(c))
	set(c.Get(e), e)
	check.OK(t, s.Update(250*ms))
	return string(mustSave(t, w, savegame.Only(c)))
}

// loadHero loads data in a build whose Hero has the given default.
func loadHero[T any](t *testing.T, data string, byDefault T) T {
	t.Helper()
	w, c := donburi.NewWorld(), donburi.NewComponentType[T](byDefault).SetName("Hero")
	check.OK(t, savegame.Load(w, []byte(data), savegame.Only(c)))
	return c.GetValue(c.MustFirst(w))
}

// loadOldHero is loadHero for data that Load must refuse. It also returns what LoadOld drops.
func loadOldHero[T any](t *testing.T, data string, byDefault T) (hero T, dropped []string) {
	t.Helper()
	w, c := donburi.NewWorld(), donburi.NewComponentType[T](byDefault).SetName("Hero")
	refusal := savegame.Load(w, []byte(data), savegame.Only(c))
	items, err := savegame.LoadOld(w, []byte(data), savegame.Only(c))
	check.OK(t, err)
	for _, item := range items {
		check.Fails(t, refusal, item.Name, "LoadOld")
		dropped = append(dropped, string(item.Kind)+" "+item.Name)
	}
	return c.GetValue(c.MustFirst(w)), dropped
}

func TestAFieldThatIsRenamedUnderATagGoesOnExactly(t *testing.T) {
	type (
		Arms struct {
			Guns map[string]components.Cooldown `json:"g"`
		}
		before struct {
			Random rand.PCG
			Arms
		}
		after struct {
			Dice    rand.PCG                       `json:"random"`
			Weapons map[string]components.Cooldown `json:"G"`
		}
		afterVersion1 struct {
			Dice rand.PCG `json:"Random"`
			Arms
		}
	)
	data := saveHero(t, func(h *before, e *donburi.Entry) {
		var long, short components.Cooldown
		long.Start(e, time.Second)
		short.Start(e, 500*ms)
		h.Random, h.Guns = *rand.NewPCG(1, 2), map[string]components.Cooldown{"a": long, "A": short}
	})
	check.Contains(t, data, `"path":".g[\"a\"]"`)
	h := loadHero(t, data, after{})
	check.Equal(t, []any{h.Dice, h.Weapons["a"].Progress(), h.Weapons["A"].Progress()}, []any{*rand.NewPCG(1, 2), 0.25, 0.5})

	old := loadHero(t, strings.NewReplacer(`{"version":3`, `{"version":1`, `".g[`, `".Arms.Guns[`).Replace(data), afterVersion1{})
	check.Equal(t, []any{old.Dice, old.Guns["a"].Progress()}, []any{*rand.NewPCG(1, 2), 0.25})
}

func TestAPatchMayChangeTheTypeOfAGenerator(t *testing.T) {
	data := saveHero(t, func(h *struct{ Random rand.PCG }, _ *donburi.Entry) { h.Random.Seed(1, 2) })
	hero, dropped := loadOldHero(t, data, struct{ Random rand.ChaCha8 }{})
	check.Equal(t, []any{hero.Random, dropped}, []any{rand.ChaCha8{}, []string{"field Hero.Random"}})
}

func TestAPlainNumberIsNoCooldown(t *testing.T) {
	type weapons[Reload any] struct {
		Dash components.Cooldown
		Guns []struct{ Reload Reload }
	}
	data := saveHero(t, func(h *weapons[int], e *donburi.Entry) {
		h.Dash.Start(e, time.Second)
		h.Guns = []struct{ Reload int }{{0}, {30}}
	})
	for _, version := range []string{"4", "3", "2"} {
		hero, dropped := loadOldHero(t, strings.Replace(data, "4", version, 1), weapons[components.Cooldown]{})
		check.Equal(t, []any{hero.Dash.Remaining(), hero.Guns[1].Reload.Ready(), dropped}, []any{750 * ms, true, []string{"field Hero.Guns.Reload"}})
	}
}

func TestAWaitOnTheClockOfAMarkedEntityEndsWithIt(t *testing.T) {
	w, gun := donburi.NewWorld(), donburi.NewComponentType[components.Cooldown]().SetName("MarkedGun")
	owner := w.Entry(w.Create(coin))
	gun.Get(w.Entry(w.Create(gun))).Start(owner, time.Second)
	scheduler.RemoveLater(owner)
	check.OK(t, savegame.Load(w, mustSave(t, w, savegame.Only(gun, coin)), savegame.Only(gun, coin)))
	check.Is(t, "Ready", gun.Get(gun.MustFirst(w)).Ready(), true)
}

func TestChargesKeepTheirExcess(t *testing.T) {
	dashes := loadHero(t, saveHero(t, func(c *components.Charges, e *donburi.Entry) {
		c.Max, c.Recharge = 3, time.Second
		for c.Try(e) {
		}
		c.Max = 1
		c.Attach(e)
	}), components.Charges{})
	dashes.Max = 3
	check.Equal(t, dashes.Count(), 0)
}

type ownReader struct {
	Image, Chosen *int `json:"-"`
	Count         int  `json:"-"`
}

func (r *ownReader) UnmarshalJSON([]byte) error {
	r.Chosen = new(int)
	return nil
}

func TestDefaultsReachNestedStructs(t *testing.T) {
	type (
		oldStats struct{ Speed int }
		newStats struct {
			Speed, Luck int
			Image       *int `json:"-"`
		}
		hero[S any] struct {
			Stats   S
			Hands   [2]S
			Omitted S `json:",omitzero"`
			List    []S
			Pointer *S
			Own     ownReader
			Bag     map[string]int `json:",omitempty"`
		}
	)
	data := saveHero(t, func(h *hero[oldStats], _ *donburi.Entry) {
		h.Stats.Speed, h.List, h.Pointer = 1, []oldStats{{2}}, &oldStats{3}
	})
	image, bag := new(int), map[string]int{}
	*image = 7
	stats := newStats{9, 5, image}
	h := loadHero(t, data, hero[newStats]{stats, [2]newStats{stats}, stats, []newStats{stats}, &stats, ownReader{image, image, 4}, bag})
	check.Equal(t, h, hero[newStats]{
		newStats{1, 5, image}, [2]newStats{{0, 5, image}}, newStats{Image: image}, []newStats{{Speed: 2}}, &newStats{Speed: 3}, ownReader{image, new(int), 0}, map[string]int{},
	})
	h.Bag["sword"] = 1
	check.Is(t, "the default's map", len(bag), 0)
}

func TestABuffThatAPatchHasRemovedOrGivenANamesake(t *testing.T) {
	name := fmt.Sprint("Rage", len(donburi.AllComponentTypes()))
	w, rage := donburi.NewWorld(), donburi.NewTag(name)
	e := w.Entry(w.Create(coin))
	scheduler.AddFor(e, rage, time.Second)
	data := mustSave(t, w, savegame.Only(coin, rage))
	single, err := scheduler.Save(e)
	check.OK(t, err)

	check.Fails(t, scheduler.Load(e, []byte(strings.ReplaceAll(string(single), name, "Gone"))), `"Gone" is unknown`)
	gone := []byte(strings.ReplaceAll(string(data), name, "Gone"))
	check.Fails(t, savegame.Load(w, gone, savegame.Only(coin)), `"Gone" is unknown`, "LoadOld")
	_, err = savegame.LoadOld(w, gone, savegame.Only(coin))
	check.OK(t, err)
	for range scheduler.All(coin.MustFirst(w)) {
		t.Error("the buff's timer is left")
	}
	donburi.NewTag(name)
	check.OK(t, savegame.Load(w, data, savegame.Only(coin, rage)))
	check.Is(t, "the buff", count(w, rage), 1)
	check.OK(t, scheduler.New(w).Update(time.Second))
	check.Is(t, "the buff, after its time", count(w, rage), 0)
}

func TestLeftOutHasOneLineForEachKindOfLoss(t *testing.T) {
	type armsData struct {
		Guns         []int
		Current      *int
		Loot, Wishes map[string]int
		Born         time.Time
		Raw          json.RawMessage
	}
	w, arms := donburi.NewWorld(), donburi.NewComponentType[armsData]().SetName("Arms")
	game := decs.NewECS(w)
	room := w.Entry(w.Create(transform.Transform))
	scheduler.Pause(room)
	died.Subscribe(w, func(donburi.World, poisonData) {})
	for range 3 {
		e := w.Entry(game.Create(1, arms, transform.Transform))
		a := armsData{Guns: []int{1, 2}, Loot: map[string]int{}, Born: time.Unix(0, 0)}
		a.Current, a.Wishes = &a.Guns[1], a.Loot
		arms.SetValue(e, a)
		scheduler.OnUpdate(e, 0, explode)
		transform.AppendChild(room, e, false)
		transform.AppendChild(e, w.Entry(w.Create(shadow, transform.Transform)), false)
		game.Create(2, coin)
		died.Publish(w, poisonData{})
	}
	check.SameList(t, "the lines", savegame.LeftOut(w, savegame.Only(arms)), []string{
		"entity Coin: it is not saved, and Load leaves it alone (3, such as #5)",
		"entity Shadow: it is not saved, and Load removes it with its parent (3, such as #4)",
		"shared data in Arms.Current: it is also in Arms.Guns, and loads as a copy (3, such as #3)",
		"shared data in Arms.Wishes: it is also in Arms.Loot, and loads as a copy (3, such as #3)",
	})
}

type textOnly struct{ Name string }

func (textOnly) MarshalJSON() ([]byte, error) { return []byte("0"), nil }
func (*textOnly) UnmarshalJSON([]byte) error  { return nil }

// The JSON methods of the two cancel out, and the binary methods of the cooldown must not take their place.
func TestTheBinaryMethodsOfAnEmbeddedCooldownAreNotItsStructs(t *testing.T) {
	type both struct {
		components.Cooldown `json:"reload"`
		textOnly            `json:"-"`
		Gold                int
	}
	c, from, to := donburi.NewComponentType[both]().SetName("EmbedsTwo"), donburi.NewWorld(), donburi.NewWorld()
	e := from.Entry(from.Create(c))
	c.Get(e).Gold = 5
	c.Get(e).Start(e, time.Second)
	data, err := savegame.Save(from)
	check.OK(t, err)
	check.OK(t, savegame.Load(to, data))
	loaded := c.Get(c.MustFirst(to))
	check.Equal(t, []any{loaded.Gold, loaded.Remaining()}, []any{5, time.Second})
}
