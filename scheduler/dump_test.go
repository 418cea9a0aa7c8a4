package scheduler_test

import (
	"encoding/json"
	"io"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
)

var turret = donburi.NewTag("turret")

func TestDump(t *testing.T) {
	g := newGame(t)
	gun, scene, stunned := g.Spawn(turret), g.node(), g.node()
	actor := g.child(scene)
	scheduler.Every(gun, 3*sec, nil, scheduler.Key("reload"))
	scheduler.Every(gun, 400*ms, nil, scheduler.Key("burst"), scheduler.Times(5))
	scheduler.After(gun, sec, nil, scheduler.Key("held\t")).Pause()
	scheduler.SetTimeScale(gun, 2)
	scheduler.After(g.root(), math.MaxInt64, nil, scheduler.Handler("doom"))
	scheduler.After(actor, 100*sec, nil)
	scheduler.PauseFor(stunned, 500*ms, "stun")
	scheduler.RemoveAfter(stunned, 10*ms)
	g.Step(3)
	scheduler.Pause(scene, "menu")
	scheduler.After(g.node(), 150*ms, nil, scheduler.Key("new"))

	var text strings.Builder
	check.OK(t, scheduler.Dump(&text, g.World))
	check.Equal(t, text.String(), `8 timers on 5 entities, 3 stopped
entity        key              progress      left    interval  count  scale  notes
root          (doom)           [..........]  never   never            x1     unknown Handler
#2 turret     reload           [##........]  2.400s  3.000s    0      x2     scaled by TimeScale x2
#2 turret     burst            [#####.....]  0.200s  0.400s    1/5    x2     scaled by TimeScale x2
#2 turret     "held\t"         [..........]  1.000s  1.000s           x2     paused by its handle; scaled by TimeScale x2
#4 Transform  (PauseFor stun)  [######....]  0.200s  0.500s           x1
#4 Transform  (RemoveAfter)    [..........]  0.010s  0.010s           x1     paused by stun
#5 Transform  (timer)          [..........]  1m39s   1m40s            x1     paused by menu on #3 Transform
#6 Transform  new              [..........]  0.150s  0.150s           x1
`)

	_, closed := io.Pipe()
	closed.Close()
	check.Fails(t, scheduler.Dump(closed, g.World), "closed pipe")
}

func TestDumpListsActionsAndHooks(t *testing.T) {
	g := newGame(t)
	gun := g.Spawn(turret)
	new(components.Cooldown).Start(gun, sec)
	action.RunKeyed(gun, "aim", action.Wait(sec))
	action.Run(gun, action.Forever(action.Wait(sec))).Pause()
	scheduler.OnUpdate(g.node(), -2, nothing)
	g.Step(3)

	var text strings.Builder
	check.OK(t, scheduler.Dump(&text, g.World))
	check.Equal(t, text.String(), `2 actions, 1 hook on 2 entities, 1 stopped
entity        key           progress      left    interval  count  scale  notes
#2 turret                                                          x1     action (paused)
#2 turret     aim (action)  [###.......]  0.700s                   x1
#3 Transform                                                       x1     update hook with priority -2
`)
}

func TestDumpListsTheFieldsOfComponents(t *testing.T) {
	type hero struct {
		Guns   [2]components.Cooldown
		Dashes *components.Charges
		Age    components.Stopwatch
		Sprite components.Animator
	}
	heroes := donburi.NewComponentType[hero]().SetName("Hero")
	g := newGame(t)
	e := g.Spawn(heroes, tint, transform.Transform)
	h := heroes.Get(e)
	h.Dashes = &components.Charges{Max: 3, Recharge: 2 * sec}
	h.Dashes.Try(e)
	h.Guns[0].Start(e, sec)
	check.OK(t, json.Unmarshal([]byte("500000000"), &h.Guns[1]))
	h.Age.Start(g.root())
	h.Sprite.Play(e, components.Clip{Name: "walk", Frames: []time.Duration{100 * ms, sec}})
	g.Step(3)
	scheduler.ScaleFor(g.root(), 0.5, sec, "slow")
	var text strings.Builder
	check.OK(t, scheduler.Dump(&text, g.World))
	check.Equal(t, text.String(), `1 timer, 2 cooldowns, 1 set of charges, 1 stopwatch, 1 animator on 2 entities, 1 stopped
entity        key                 progress      left     interval  count  scale  notes
root          (ScaleFor slow)     [..........]  1.000s   1.000s           x1
#2 Hero+Tint  Hero.Guns[0]        [###.......]  0.700s   1.000s           x0.5   scaled by slow x0.5 on root
#2 Hero+Tint  Hero.Guns[1]        [..........]  0.500s   0.500s           x0.5   not attached; scaled by slow x0.5 on root
#2 Hero+Tint  Hero.Dashes         [#.........]  1.700s   2.000s    2/3    x0.5   scaled by slow x0.5 on root
#2 Hero+Tint  Hero.Age            [..........]  +0.300s                   x0.5   on the clock of #1; scaled by slow x0.5
#2 Hero+Tint  Hero.Sprite (walk)  [##########]  looping            2/2    x0.5   scaled by slow x0.5 on root
`)
}

func TestDumpShowsWhatIsLeftOfAClipThatPlaysOnce(t *testing.T) {
	g, sprite := newGame(t), donburi.NewComponentType[components.Animator]().SetName("Sprite")
	e := g.Spawn(sprite)
	sprite.Get(e).Play(e, components.Clip{Name: "die", Frames: []time.Duration{200 * ms, 300 * ms}, Mode: components.Once})
	for _, left := range []string{"0.200s", "done"} {
		g.Step(3)
		var text strings.Builder
		check.OK(t, scheduler.Dump(&text, g.World))
		check.Contains(t, text.String(), "Sprite (die)", left)
	}
}
