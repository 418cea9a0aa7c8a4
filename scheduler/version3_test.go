package scheduler_test

import (
	"image/color"
	"strings"
	"testing"

	"github.com/yohamta/donburi"
	dmath "github.com/yohamta/donburi/features/math"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
)

// version3 is a save of one entity. It must load for ever: never edit it.
func version3(t testing.TB) string { return check.ReadFile(t, "testdata/version3.json") }

var tint = donburi.NewComponentType[color.RGBA]().SetName("Tint")

// registerVersion3 registers the action of that file.
func registerVersion3(g *game) action.Action {
	redden := func(from, to color.RGBA, p float64) color.RGBA {
		return color.RGBA{R: from.R + uint8(float64(to.R-from.R)*p)}
	}
	return action.Register(g.World, "lunge", action.With(func(*donburi.Entry) float64 { return 30 }, func(x float64) action.Action {
		return action.Yoyo(action.Repeat(2, action.Parallel(
			action.MoveBy(dmath.Vec2{X: x}, 300*ms, nil), action.Lerp(tint.Get, color.RGBA{R: 200}, 300*ms, nil, redden))))
	}))
}

// The file was saved after four frames of this game.
func playVersion3(t *testing.T) (*game, *donburi.Entry) {
	g := gameWithHandlers(t)
	e := g.Spawn(transform.Transform, tint)
	tint.Get(e).R = 20
	scheduler.After(e, sec, nil, scheduler.Handler("shoot"), scheduler.ParentTime())
	scheduler.PauseFor(e, 2*sec, "stun")
	action.RunKeyed(e, "lunge", registerVersion3(g)).UseParentTime()
	g.Step(4)
	scheduler.RemoveLater(e)
	return g, e
}

func TestVersion3LoadsForEver(t *testing.T) {
	g := gameWithHandlers(t)
	registerVersion3(g)
	g.Scheduler.SetRemover(func(*donburi.Entry) { g.Mark("removed") })
	e := g.Spawn(transform.Transform, tint)
	transform.SetWorldPosition(e, dmath.Vec2{X: 40}) // as the game has saved it
	load(t, e, version3(t))
	g.Step(2)
	check.Is(t, "at the turn", []any{transform.WorldPosition(e).X, tint.Get(e).R}, []any{60.0, uint8(200)})
	g.Step(6)
	check.Is(t, "at the end", []any{transform.WorldPosition(e).X, tint.Get(e).R}, []any{0.0, uint8(20)})
	g.Expect("shoot", 6)
	g.Expect("removed", 1)
}

func TestADamagedVersion3ChangesNothing(t *testing.T) {
	g, e := playVersion3(t)
	good := save(t, e)
	for _, test := range [][3]string{
		{`"value": 30`, `"value": "far"`, "cannot unmarshal"}, {`"value": 30`, `"unread": true`, "value is missing"},
		{`"times": 2`, `"times": -2`, "negative"}, {`"Lerp"`, `"To"`, "have changed"}, {`"values": [`, `"values": [1,`, "needs 4"},
		{`"running"`, `"starting"`, "have changed"}, {`"removeLater": true`, `"removeLater": 1`, "removeLater"},
	} {
		check.Contains(t, good, test[0])
		check.Fails(t, scheduler.Load(e, []byte(strings.Replace(good, test[0], test[1], 1))), test[2])
		check.SameLines(t, "after "+test[1], save(t, e), good)
	}
	g.said("")
}

func TestARootThatIsSavedInAHookHasYetToCountThatFrame(t *testing.T) {
	g := newGame60(t)
	g.Step(4)
	var saved string
	scheduler.OnUpdate(g.node(), 0, func(scheduler.Tick) { saved = save(t, g.root()) })
	g.Step(1)
	check.Contains(t, saved, `"phase": 4,`)
}
