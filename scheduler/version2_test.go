package scheduler_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	dmath "github.com/yohamta/donburi/features/math"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/ecs"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
)

// version2 is a save of the root. It must load for ever: never edit it.
func version2(t testing.TB) string { return check.ReadFile(t, "testdata/version2.json") }

// gameWithNames knows every name in the saves in testdata.
func gameWithNames(t *testing.T) (*game, action.Action) {
	g := gameWithHandlers(t)
	g.dt = sec / 60
	ecs.Add(g.root(), transform.Transform)
	return g, action.Register(g.World, "patrol", action.Sequence(
		g.sayStep("set out"),
		action.Yoyo(action.Parallel(action.MoveBy(dmath.Vec2{X: 60}, sec, nil), action.Animate(func(*donburi.Entry, int) {}, 300*ms, 300*ms))),
		action.Race(action.Until(func(*donburi.Entry) bool { return false }), action.Forever(action.Wait(sec)), action.Wait(sec)),
		g.sayStep("home"),
	))
}

// The file was saved after 25 frames of this game.
func playVersion2(t *testing.T) *game {
	g, patrol := gameWithNames(t)
	root := g.root()
	scheduler.Every(root, sec, nil, scheduler.Key("gun"), scheduler.Handler("shoot"), scheduler.Data("left barrel"), scheduler.Times(2))
	scheduler.ScaleFor(root, 0.5, sec, "slow")
	scheduler.AddFor(root, shield, sec)
	ecs.Remove(root, shield)
	action.RunKeyed(root, "walk", patrol).SetSpeed(2)
	action.Run(root, patrol).Pause()
	g.Step(25)
	return g
}

func TestVersion2LoadsForEver(t *testing.T) {
	g, _ := gameWithNames(t)
	root := g.root()
	transform.SetWorldPosition(root, dmath.Vec2{X: 24.99999996}) // as the game has saved it
	load(t, root, version2(t))
	check.Is(t, "Now", g.Scheduler.Now(), 25*sec/120)
	check.Is(t, "the data", scheduler.Find(root, "gun").Data(), "left barrel")
	g.Step(35)
	check.Is(t, "the position at the turn", transform.WorldPosition(root).X, 60)
	check.Is(t, "it has the shield", root.HasComponent(shield), false)
	g.Step(200)
	g.Expect("shoot", 65, 125)
	g.Expect("home", 95)
	g.Expect("set out")
}

func TestEqualHistoriesGiveEqualBytes(t *testing.T) {
	play := func(meanwhile func()) string {
		g := playVersion2(t)
		var saves string
		for range 2 {
			direct, called := g.Spawn(), g.node()
			meanwhile()
			components.Timers.Get(direct).Add(components.TimerSpec{Delay: sec})
			meanwhile()
			scheduler.After(called, sec, nil)
			saves += save(t, direct) + save(t, called) + save(t, g.root())
			g.Step(1)
		}
		return saves
	}
	other := newGame(t)
	check.Equal(t, play(func() { components.Timers.Get(other.Spawn()).Add(components.TimerSpec{}) }), play(func() {}))
}

func TestLoadingEveryEntityAndTheRootContinuesToTheNanosecond(t *testing.T) {
	g := playVersion2(t)
	entities := []*donburi.Entry{g.root(), g.node()}
	saves := []string{save(t, entities[0]), save(t, entities[1])}
	play := func() (log string) {
		transform.SetWorldPosition(entities[0], dmath.Vec2{X: 25})
		for range 8 {
			scheduler.After(entities[1], sec, nil)
			g.Step(1)
			log += fmt.Sprintln(scheduler.Delta(entities[1]), g.Scheduler.Now())
		}
		return log + save(t, entities[0]) + save(t, entities[1])
	}
	want := play()
	for i, e := range entities {
		load(t, e, saves[i])
	}
	check.Equal(t, play(), want)
}

func TestTheRootsFieldsReachNoOtherEntity(t *testing.T) {
	g, _ := gameWithNames(t)
	early := save(t, g.root())
	e := g.node()
	var reload components.Cooldown
	reload.Start(e, 2*sec)
	scheduler.After(e, 2*sec, g.say("running"))
	g.Step(60)
	load(t, g.node(), early)
	check.Is(t, "Now after loading another entity", g.Scheduler.Now(), sec)
	load(t, g.root(), early)
	check.Is(t, "Now after loading the root", g.Scheduler.Now(), 0)
	check.Is(t, "the cooldown", reload.Remaining(), time.Second)
	scheduler.After(g.root(), sec, g.say("new"))
	g.Step(60)
	g.said("running new")
}

func TestADamagedVersion2ChangesNothing(t *testing.T) {
	g := playVersion2(t)
	g.Step(3)
	good, before := version2(t), save(t, g.root())
	for _, test := range [][3]string{
		{`"now": "`, `"now": "-`, "negative"}, {`"now": "`, `"now": "x`, "not a time"}, {`"phase": 25`, `"phase": -1`, "phase"},
		{`"scale": 0.5,`, ``, "needs a scale"}, {`"scale": 0.5`, `"scale": -1`, "-1"}, {`"speed": 2`, `"speed": -2`, "speed"},
		{`"patrol"`, `"stroll"`, `"stroll" is unknown`}, {`"Yoyo"`, `"Repeat"`, "have changed"}, {`"parts": 4`, `"parts": 5`, "have changed"},
		{`"running"`, `"closing"`, "phase"}, {`"running"`, `"done"`, "phase"}, {`"index": 1`, `"index": 9`, "index 9"},
		{`"values": [`, `"values": [1,`, "multiple of 4"}, {`"values"`, `"other"`, `"other"`}, {`"started": true,`, ``, "since"},
		{`"steps": [`, `"steps": [{"kind":"Call"},`, "have changed"}, {`"actions": [`, `"actions": 7, "timers": [`, "lists"},
	} {
		check.Contains(t, good, test[0])
		check.Fails(t, scheduler.Load(g.root(), []byte(strings.Replace(good, test[0], test[1], 1))), test[2])
		check.Is(t, "the root after "+test[1], save(t, g.root()), before)
	}
}

func TestAWaitingActionGainsNothingInAFrameThatAHookPauses(t *testing.T) {
	g := newGame(t)
	e := g.node()
	action.RunKeyed(e, "wait", action.Register(g.World, "wait", action.Wait(sec)))
	g.Step(2)
	loaded := g.node()
	load(t, loaded, save(t, e))
	scheduler.OnUpdate(g.node(), 0, func(scheduler.Tick) { scheduler.Pause(g.root()) })
	g.Step(1)
	check.Is(t, "Elapsed", action.Find(e, "wait").Elapsed(), 200*ms)
	check.Is(t, "Elapsed after a load", action.Find(loaded, "wait").Elapsed(), 200*ms)
	check.Equal(t, save(t, loaded), save(t, e))
}
