package scheduler_test

import (
	"io"
	"math"
	"strings"
	"testing"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/check"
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
entity     key              progress      left    count  scale  paused by
#2 turret  burst            [#####.....]  0.200s  1/5    x2
#2 turret  reload           [##........]  2.400s  0      x2
#2 turret  "held\t"         [..........]  1.000s  0      x2     timer
#6         new              [..........]  0.150s  0      x1
#4         (PauseFor stun)  [######....]  0.200s  0      x1
#4         (RemoveAfter)    [..........]  0.010s  0      x1     stun
root       (doom)           [..........]  never   0      x1
#5         -                [..........]  1m39s   0      x1     menu on #3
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
entity     key           progress      left    count  scale  paused by
#2 turret  aim (action)  [###.......]  0.700s  -      x1
#2 turret  (action)      [..........]  -       -      x1     handle
#3         (hook -2)     [..........]  -       -      x1
`)
}
