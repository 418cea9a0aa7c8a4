package scheduler_test

import (
	"slices"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/ecs"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
)

func TestCooldownsAndChargesLeaveTheOrderOfAQueryAlone(t *testing.T) {
	g := newGame(t)
	first, second, _ := g.node(), g.node(), g.node()
	before := slices.Collect(transform.Transform.Iter(g.World))
	var reload components.Cooldown
	dashes := components.Charges{Max: 1, Recharge: sec}
	reload.Start(first, sec)
	dashes.Try(second)
	g.Step(1)
	check.Is(t, "the order is the same", slices.Equal(slices.Collect(transform.Transform.Iter(g.World)), before), true)

	for _, e := range []*donburi.Entry{first, second} {
		scheduler.After(e, sec, nil)
		g.Step(1)
	}
	reload.Try(first, sec)
	dashes.Try(second)
	ecs.Remove(first, components.Timers)
	ecs.Remove(second, components.Timers)
	check.Is(t, "left, after a later Timers has gone", []time.Duration{reload.Remaining(), dashes.Remaining()}, []time.Duration{700 * ms, 700 * ms})
}

func TestAHeldTriggerKeepsItsRateWhenItsEntityGetsTimers(t *testing.T) {
	g := newGame60(t)
	e := g.node()
	var reload components.Cooldown
	shots := 0
	for frame := range 600 {
		if frame == 100 {
			scheduler.After(e, time.Hour, nil)
		}
		if reload.Try(e, 40*ms) {
			shots++
		}
		g.Step(1)
	}
	check.Is(t, "shots in 10 s", shots, 250)
}

func TestClearInTheLastCallLeavesOutOnDone(t *testing.T) {
	g := newGame(t)
	e, other := g.node(), g.node()
	scheduler.After(e, 0, g.say("self", func() { scheduler.Clear(e) }), scheduler.OnDone(g.say("wrong")))
	scheduler.After(other, 0, g.say("other", func() { scheduler.Clear(e) }), scheduler.OnDone(g.say("done")))
	scheduler.After(other, 0, g.say("all", g.Scheduler.Clear), scheduler.Key("k"), scheduler.OnDone(g.say("wrong")))
	g.Step(1)
	g.said("self other done all")
}

func TestABuffThatIsAddedAgainAfterClearHasItsDefault(t *testing.T) {
	armour := donburi.NewComponentType[int](3).SetName("Armour")
	for name, test := range map[string]struct {
		again func(e *donburi.Entry, old *components.Timer, saved string)
		want  int
	}{
		"AddFor":  {func(e *donburi.Entry, _ *components.Timer, _ string) { scheduler.AddFor(e, armour, sec) }, 3},
		"ecs.Add": {func(e *donburi.Entry, _ *components.Timer, _ string) { ecs.Add(e, armour) }, 3},
		"Restart": {func(_ *donburi.Entry, old *components.Timer, _ string) { old.Restart() }, 3},
		"Load":    {func(e *donburi.Entry, _ *components.Timer, saved string) { load(t, e, saved) }, 9},
	} {
		g := newGame(t)
		e := g.node()
		old := scheduler.AddFor(e, armour, sec)
		armour.SetValue(e, 9)
		saved := save(t, e)
		scheduler.Clear(e)
		test.again(e, old, saved)
		g.Step(1)
		check.Is(t, name, armour.GetValue(e), test.want)
	}
}
