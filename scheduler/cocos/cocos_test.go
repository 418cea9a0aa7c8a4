package cocos_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
	"github.com/ecstimer/ecstimer/scheduler/cocos"
	"github.com/ecstimer/ecstimer/scheduler/schedulertest"
)

const ms = time.Millisecond

func mark(sim *schedulertest.Sim, name string) func(time.Duration) {
	return func(time.Duration) { sim.Mark(name) }
}

func TestTheseAreOrdinaryTimers(t *testing.T) {
	sim := schedulertest.New(t, 10)
	e, doomed := sim.Spawn(), sim.Spawn()
	scheduler.SetTimeScale(e, 0.5)
	cocos.Schedule(e, "k", mark(sim, "k"), 100*ms, cocos.RepeatForever, 0)
	cocos.ScheduleOnce(doomed, "k", mark(sim, "doomed"), 200*ms)
	sim.Step(2)
	doomed.Remove()
	for timer := range components.Timers.Get(e).All() {
		check.Equal(t, timer.Progress(), 0.5)
		sim.Mark("listed")
	}
	sim.Step(3)
	check.Equal(t, cocos.IsScheduled(e, "k"), true)
	scheduler.Cancel(e, "k")
	check.Equal(t, cocos.IsScheduled(e, "k"), false)
	sim.Step(5)
	sim.Expect("k", 3, 5)
	sim.Expect("listed", 2)
	sim.Expect("doomed")
}

func TestAPauseStopsTheTargetsOtherTimersAtOnce(t *testing.T) {
	sim := schedulertest.New(t, 10)
	e := sim.Spawn()
	cocos.ScheduleOnce(e, "a", func(time.Duration) {
		scheduler.Pause(e)
		cocos.ScheduleOnce(e, "late", mark(sim, "late"), 0)
	}, 0)
	cocos.ScheduleOnce(e, "b", mark(sim, "b"), 0)
	sim.Step(5)
	scheduler.Resume(e)
	sim.Step(3)
	sim.Expect("b", 6)
	sim.Expect("late", 7)
}

func TestOnExitHasItsOwnReason(t *testing.T) {
	e := schedulertest.New(t, 10).Spawn()
	cocos.OnExit(e)
	scheduler.Resume(e)
	check.Equal(t, scheduler.IsPaused(e), true)
	scheduler.Pause(e)
	cocos.OnEnter(e)
	check.Equal(t, scheduler.IsPaused(e), true)
	scheduler.Resume(e)
	check.Equal(t, scheduler.IsPaused(e), false)
}

// stage has a target of each kind, each of which marks every frame.
func stage(t *testing.T) *schedulertest.Sim {
	sim := schedulertest.New(t, 10)
	scheduler.Every(sim.Spawn(), 0, sim.Record("timer"))
	cocos.ScheduleUpdate(sim.Spawn(), cocos.PriorityNonSystemMin, mark(sim, "hook"))
	cocos.ScheduleUpdate(sim.Spawn(), cocos.PrioritySystem, mark(sim, "system"))
	action.Run(sim.Spawn(), action.Forever(action.Call(func(*donburi.Entry) { sim.Mark("action") })))
	return sim
}

func TestPauseAndResumeAllTargets(t *testing.T) {
	sim := stage(t)
	asleep, doomed := sim.Spawn(), sim.Spawn()
	scheduler.After(asleep, 0, sim.Record("asleep"))
	scheduler.After(doomed, 0, nil)
	scheduler.Pause(asleep)

	targets := cocos.PauseAllTargets(sim.World)
	check.Equal(t, len(targets), 5)
	doomed.Remove()
	scheduler.After(sim.Spawn(), 0, sim.Record("newcomer"))
	sim.Step(1)
	cocos.ResumeTargets(sim.World, targets)
	sim.Step(1)
	cocos.PauseAllTargetsWithMinPriority(sim.World, cocos.PriorityNonSystemMin)
	sim.Step(1)

	for name, frames := range map[string][]int{"newcomer": {1}, "asleep": nil, "timer": {2}, "hook": {2}, "system": {2, 3}, "action": {2, 3}} {
		sim.Expect(name, frames...)
	}
}

func TestUnscheduleAllTargets(t *testing.T) {
	sim := stage(t)
	bullet := sim.Spawn()
	scheduler.RemoveAfter(bullet, 200*ms)
	cocos.UnscheduleAllTargetsWithMinPriority(sim.World, cocos.PriorityNonSystemMin)
	sim.Step(1)
	cocos.UnscheduleAllTargets(sim.World)
	sim.Step(1)
	for name, frames := range map[string][]int{"timer": nil, "hook": nil, "system": {1}, "action": {1}} {
		sim.Expect(name, frames...)
	}
	check.Equal(t, bullet.Valid(), false)
}

func TestUnscheduleAllLeavesActions(t *testing.T) {
	e := schedulertest.New(t, 10).Spawn()
	h := action.Run(e, action.Wait(ms))
	cocos.UnscheduleAll(e)
	check.Equal(t, h.Active(), true)
}

func TestBadInput(t *testing.T) {
	e := schedulertest.New(t, 10).Spawn()
	check.Panics(t, func() { cocos.Schedule(e, "k", nil, 0, -2, 0) }, "cocos.Schedule", "-2")

	// The dead entry has the id of a live entity, which a call must not touch.
	dead, world := *e, e.World
	e.Remove()
	heir := world.Entry(world.Create(components.Timers))
	cocos.Schedule(heir, "k", nil, time.Hour, 0, 0)
	cocos.ScheduleUpdate(heir, 7, func(time.Duration) {})
	cocos.OnExit(heir)
	state := func() string {
		var text strings.Builder
		check.OK(t, scheduler.Dump(&text, world))
		return fmt.Sprint(text.String(), scheduler.Find(heir, "k").Interval())
	}
	before := state()
	for name, call := range map[string]func(*donburi.Entry){
		"Schedule":       func(e *donburi.Entry) { cocos.Schedule(e, "k", nil, 0, 0, 0) },
		"ScheduleOnce":   func(e *donburi.Entry) { cocos.ScheduleOnce(e, "k", nil, 0) },
		"ScheduleUpdate": func(e *donburi.Entry) { cocos.ScheduleUpdate(e, 0, nil) },
		"Unschedule":     func(e *donburi.Entry) { cocos.Unschedule(e, "k") },
		"IsScheduled":    func(e *donburi.Entry) { check.Is(t, "IsScheduled", cocos.IsScheduled(e, "k"), false) },

		"UnscheduleUpdate": cocos.UnscheduleUpdate, "UnscheduleAll": cocos.UnscheduleAll, "OnEnter": cocos.OnEnter, "OnExit": cocos.OnExit,
	} {
		check.Panics(t, func() { call(nil) }, "cocos."+name, "nil")
		call(&dead)
		check.Is(t, "the live entity after "+name, state(), before)
	}
}

func TestPauseAllTargetsReachesACooldown(t *testing.T) {
	sim := schedulertest.New(t, 10)
	var reload components.Cooldown
	reload.Start(sim.Spawn(), time.Second)
	targets := cocos.PauseAllTargets(sim.World)
	sim.Step(5)
	cocos.ResumeTargets(sim.World, targets)
	sim.Step(1)
	check.Equal(t, reload.Remaining(), 900*ms)
}

func TestARestartedTimerLosesItsOldTurn(t *testing.T) {
	sim := schedulertest.New(t, 10)
	e := sim.Spawn()
	cocos.ScheduleOnce(e, "a", func(time.Duration) { scheduler.Find(e, "b").Restart() }, 0)
	cocos.ScheduleOnce(e, "b", mark(sim, "b"), 0)
	cocos.ScheduleOnce(e, "c", func(time.Duration) { scheduler.Pause(e) }, 0)
	sim.Step(2)
	scheduler.Resume(e)
	sim.Step(3)
	sim.Expect("b", 4)
}

func TestAPolledTimerRunsButIsNotSavedWithOtherTiming(t *testing.T) {
	sim := schedulertest.New(t, 10)
	e := sim.Spawn()
	cocos.Schedule(e, "k", nil, 100*ms, cocos.RepeatForever, 0)
	sim.Step(3)
	check.Equal(t, scheduler.Find(e, "k").Count(), 2)
	_, err := scheduler.Save(e)
	check.Fails(t, err, `"k"`)
}
