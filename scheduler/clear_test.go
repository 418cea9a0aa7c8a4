package scheduler_test

import (
	"slices"
	"testing"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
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
