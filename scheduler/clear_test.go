package scheduler_test

import (
	"slices"
	"testing"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
)

func TestClearingTheSchedulerRemovesWhatWasToBeRemoved(t *testing.T) {
	g := newGame(t)
	root, bullet, enemy, held, spared, pooled, wall := g.root(), g.node(), g.node(), g.node(), g.node(), g.node(), g.node()
	trail := g.child(bullet)
	for _, e := range []*donburi.Entry{root, bullet, pooled} {
		scheduler.RemoveAfter(e, time.Hour, scheduler.OnDone(g.say("done")))
	}
	scheduler.RemoveLater(enemy)
	scheduler.RemoveAfter(held, time.Hour).Pause()
	scheduler.RemoveAfter(spared, time.Hour).Cancel()
	valid := func() (valid []bool) {
		for _, e := range []*donburi.Entry{bullet, trail, enemy, held, root, spared, pooled, wall} {
			valid = append(valid, e.Valid())
		}
		return valid
	}

	g.Scheduler.Clear()
	g.Scheduler.Clear()
	scheduler.Clear(pooled)
	check.Is(t, "valid at once", valid(), slices.Repeat([]bool{true}, 8))
	g.Step(1)
	check.Is(t, "valid after a frame", valid(), []bool{false, false, false, false, true, true, true, true})
	g.said("")
}

func TestClearingTheSchedulerAsALifetimeEndsStillRemovesItsEntityOnce(t *testing.T) {
	g := newGame(t)
	boss, bullet := g.node(), g.node()
	var removed []donburi.Entity
	g.Scheduler.SetRemover(func(e *donburi.Entry) { removed = append(removed, e.Entity()) })
	scheduler.RemoveAfter(boss, 0, scheduler.OnDone(func(scheduler.Tick) { g.Scheduler.Clear() }))
	scheduler.RemoveAfter(bullet, time.Hour)
	for range 2 {
		g.Step(1)
		check.Equal(t, slices.Sorted(slices.Values(removed)), []donburi.Entity{boss.Entity(), bullet.Entity()})
	}
}

func TestClearingTheSchedulerRemovesInTheOrderOfMarkingAndThenOfScheduling(t *testing.T) {
	g := newGame(t)
	var removed []*donburi.Entry
	g.Scheduler.SetRemover(func(e *donburi.Entry) { removed = append(removed, e) })
	e := []*donburi.Entry{g.node(), g.Spawn(), g.node(), g.Spawn(shield), g.node()}
	scheduler.RemoveLater(e[0])
	scheduler.Clear(e[0])
	for _, i := range []int{3, 1, 0, 4} {
		scheduler.RemoveAfter(e[i], time.Duration(1+i)*sec)
	}
	scheduler.RemoveLater(e[4])
	scheduler.RemoveLater(e[2])
	g.Scheduler.Clear()
	g.Step(1)
	check.Equal(t, removed, []*donburi.Entry{e[4], e[2], e[3], e[1], e[0]})
}

func TestClearReadiesAnEntityForAPool(t *testing.T) {
	g := newGame(t)
	e := g.node()
	child := scheduler.After(g.child(e), 3*sec, nil)
	var reload components.Cooldown
	var age components.Stopwatch
	dashes := components.Charges{Max: 2, Recharge: time.Hour}
	reload.Start(e, time.Hour)
	dashes.Try(e)
	age.Start(e)
	lifetime := scheduler.RemoveAfter(e, sec)
	scheduler.AddFor(e, shield, time.Hour)
	action.Run(e, action.Script(func(s *action.Steps) {
		defer scheduler.After(e, 0, g.say("from the defer"))
		s.Wait(time.Hour)
	})).OnEnd(func(bool) { t.Error("OnEnd was called") })
	g.Step(2)
	scheduler.OnUpdate(e, 0, g.say("hook"))
	scheduler.Pause(e, "", "menu")
	scheduler.PauseFor(e, time.Hour, "stun")
	scheduler.ScaleFor(e, 2, time.Hour, "haste")
	scheduler.SetTimeScale(e, 3)

	scheduler.Clear(e)
	g.Step(20)
	g.said("")
	check.Is(t, "it is valid", e.Valid(), true)
	check.Is(t, "it has the shield", e.HasComponent(shield), false)
	check.Is(t, "its Delta", scheduler.Delta(e), 100*ms)
	check.Is(t, "the cooldown is ready", reload.Ready(), true)
	check.Is(t, "the charges", dashes.Count(), 2)
	check.Is(t, "the stopwatch", age.Elapsed(), 200*ms)
	check.Is(t, "the child's timer", child.Elapsed(), 2200*ms)
	lifetime.Restart()
	check.Is(t, "the end of the second life", g.endOf(e.Valid), 32)
}

func TestClearInTheCallbackOfARemovalKeepsTheEntity(t *testing.T) {
	g := newGame(t)
	e := g.node()
	scheduler.RemoveAfter(e, 0, scheduler.OnDone(func(tick scheduler.Tick) { scheduler.Clear(tick.Entry) }))
	g.Step(2)
	check.Is(t, "it is valid", e.Valid(), true)
}

func TestClearingTheSchedulerRestartsAScene(t *testing.T) {
	g := gameWithHandlers(t)
	g.Step(5)
	components.Timers.Get(g.Spawn()).Add(components.TimerSpec{Func: g.say("timer")})
	scheduler.OnUpdate(g.node(), 0, g.say("hook"))
	action.Run(g.node(), g.sayStep("action"))
	g.Scheduler.Post(func() { t.Error("the posted function ran") })
	scheduler.Pause(g.root())
	g.Scheduler.Clear()
	scheduler.After(g.node(), 0, nil, scheduler.Handler("shoot"))
	g.Step(1)
	g.said("")
	g.Expect("shoot", 6)
	check.Is(t, "Now", g.Scheduler.Now(), 600*ms)

	g.Scheduler.Post(g.Scheduler.Clear)
	g.Scheduler.Post(func() { t.Error("the function behind the Clear ran") })
	g.Step(2)
}
