package savegame_test

import (
	"image"
	"strings"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	dmath "github.com/yohamta/donburi/features/math"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
	"github.com/ecstimer/ecstimer/scheduler/savegame"
)

// These test the lines of Save's error.

func checkLines(t *testing.T, err error, lines int, words ...string) {
	t.Helper()
	check.Fails(t, err, words...)
	if err != nil {
		check.Is(t, "the lines of "+err.Error(), strings.Count(err.Error(), "\n")+1, lines)
	}
}

func checkLacks(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || strings.Contains(err.Error(), word) {
			t.Errorf("want an error without %q, got %v", word, err)
		}
	}
}

func TestOneLineListsAllThePlacesOfACause(t *testing.T) {
	type (
		counter struct{ frames, target int }
		archer  struct{ Shoot, Dash counter }
	)
	w := donburi.NewWorld()
	w.Create(donburi.NewComponentType[archer](archer{Shoot: counter{1, 2}}).SetName("Archer"))
	w.Create(donburi.NewComponentType[struct{ Move counter }]().SetName("Slime"), sprite)
	_, err := savegame.Save(w)
	checkLines(t, err, 2, "#1 Archer.Shoot.frames is private", "Archer.Dash.target", "Slime.Move.frames", "Sprite.Draw is a function")
}

func TestAdviceFitsItsCase(t *testing.T) {
	type BodyData struct{ Shape func() }
	w, body := donburi.NewWorld(), donburi.NewComponentType[BodyData]()
	w.Create(body)
	_, err := savegame.Save(w)
	check.Fails(t, err, "BodyData.Shape", "savegame.Blank")
	checkLacks(t, err, "Blank(BodyData)")

	shared := new(int)
	for _, err := range []error{saveOf(image.Uniform{}), saveOf([]func(){}), saveOf([]*donburi.Entry{}), saveOf([]*int{shared, shared})} {
		checkLacks(t, err, `json:"-"`)
	}
	err = saveOf(struct{ Hits map[*donburi.Entry]int }{})
	check.Fails(t, err, "Data.Hits", "donburi.Entity as the key")
	checkLacks(t, err, "MarshalText")
	checkLacks(t, saveOf(struct{ Tiles map[image.Point]int }{}), "give that type")
}

func TestTwoUnnamedTagsGetOneLineThatTellsThemApart(t *testing.T) {
	w := donburi.NewWorld()
	w.Create(coin, donburi.NewTag())
	w.Create(minion, poison, donburi.NewTag())
	_, err := savegame.Save(w)
	checkLines(t, err, 1, "#1 Coin", "#2 Minion+Poison", "SetName")
	checkLacks(t, err, "event")
}

func TestAnUnregisteredActionOffersWithoutExceptOnTheRoot(t *testing.T) {
	w := donburi.NewWorld()
	action.Run(scheduler.New(w).Root(), action.Wait(time.Second))
	_, err := savegame.Save(w)
	check.Fails(t, err, "savegame.DropActions()")
	checkLacks(t, err, "Without")

	action.Run(w.Entry(w.Create(coin)), action.Wait(time.Second))
	_, err = savegame.Save(w)
	checkLines(t, err, 2, "#2 Coin: an unregistered action", "savegame.Without")
}

func TestAPointerIntoAComponentIsRefused(t *testing.T) {
	type (
		wallData struct {
			Bricks [4]int
			Top    dmath.Vec2
		}
		linkData struct {
			Wall   *wallData
			Point  *dmath.Vec2
			Bricks []int
			Own    int
			Self   *int
		}
	)
	wall, link := donburi.NewComponentType[wallData]().SetName("Wall"), donburi.NewComponentType[linkData]().SetName("Link")
	for words, point := range map[string]func(l *linkData, other *donburi.Entry){
		"#2 Link.Wall points into #1 Wall":           func(l *linkData, other *donburi.Entry) { l.Wall = wall.Get(other) },
		"#2 Link.Point points into #1 Wall":          func(l *linkData, other *donburi.Entry) { l.Point = &wall.Get(other).Top },
		"#2 Link.Point points into #1 TransformData": func(l *linkData, other *donburi.Entry) { l.Point = &transform.GetTransform(other).LocalScale },
		"#2 Link.Bricks points into #1 Wall":         func(l *linkData, other *donburi.Entry) { l.Bricks = wall.Get(other).Bricks[2:] },
		"#2 Link.Self points into #2 Link":           func(l *linkData, _ *donburi.Entry) { l.Self = &l.Own },
	} {
		w := donburi.NewWorld()
		other, l := w.Entry(w.Create(wall, particle, transform.Transform)), link.Get(w.Entry(w.Create(link)))
		*l = linkData{Wall: new(wallData), Point: new(dmath.Vec2), Bricks: []int{1}, Self: new(int)}
		mustSave(t, w)
		point(l, other)
		for _, option := range []savegame.Option{{}, savegame.Without(particle)} {
			_, err := savegame.Save(w, option)
			checkLines(t, err, 1, words, "donburi.Entity")
		}
	}
}

// owned has JSON methods, which are trusted with its pointer.
type owned struct{ Owner *unitData }

func (owned) MarshalJSON() ([]byte, error) { return []byte("0"), nil }
func (*owned) UnmarshalJSON([]byte) error  { return nil }

func TestATypesOwnJSONMayHideAPointerIntoAComponent(t *testing.T) {
	g, pet := newGame(t).start(1), donburi.NewComponentType[struct{ Leash owned }]().SetName("Pet")
	pet.Get(g.world.Entry(g.world.Create(pet))).Leash.Owner = unit.Get(g.spawn())
	_, err := savegame.Save(g.world)
	check.OK(t, err)
}
