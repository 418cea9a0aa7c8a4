package rewind_test

import (
	"reflect"
	"testing"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
	"github.com/ecstimer/ecstimer/scheduler/rewind"
	"github.com/ecstimer/ecstimer/scheduler/schedulertest"
	"github.com/ecstimer/ecstimer/systems"
)

// callEveryMethod calls each method of handle with zero arguments.
func callEveryMethod(handle any) {
	v := reflect.ValueOf(handle)
	for i := range v.NumMethod() {
		var arguments []reflect.Value
		for k := range v.Method(i).Type().NumIn() {
			argument := reflect.Zero(v.Method(i).Type().In(k))
			if argument.Kind() == reflect.Func {
				argument = reflect.ValueOf(func(bool) {})
			}
			arguments = append(arguments, argument)
		}
		v.Method(i).Call(arguments)
	}
}

func TestEveryMethodOfAnUndoneHandleIsSafe(t *testing.T) {
	for _, frames := range []int{0, 1, 10} {
		g := newGame(t)
		listed, plain := g.spawn(), g.spawn()
		scheduler.After(listed, time.Hour, nil)
		g.s.Flush()
		before := g.state()
		var checkpoint rewind.Checkpoint
		check.OK(t, checkpoint.Capture(g.world))
		var handles []any
		for _, e := range []*donburi.Entry{listed, plain, g.spawn(), g.s.Root()} {
			handles = append(handles, scheduler.PauseFor(e, 20*ms, "stun"), scheduler.ScaleFor(e, 2, 20*ms, "haste", scheduler.Key("k")),
				scheduler.AddFor(e, shield, 20*ms), scheduler.During(e, 20*ms, nil), action.Run(e, action.Wait(20*ms)))
		}
		for range frames {
			check.OK(t, g.s.Update(time.Second/60))
		}
		check.OK(t, checkpoint.Restore())
		for _, handle := range handles {
			callEveryMethod(handle)
		}
		check.SameLines(t, "the game", g.state(), before)
	}
}

func TestCaptureRefusesAScriptThatHasYetToUnwind(t *testing.T) {
	for _, forgotten := range []bool{false, true} {
		sim := schedulertest.New(t, 60)
		e := sim.Spawn()
		action.Run(e, action.Script(func(s *action.Steps) {
			defer sim.Mark("deferred")
			s.Wait(time.Hour)
		}))
		sim.Step(1)
		if forgotten {
			scheduler.OnUpdate(sim.Spawn(), 0, func(scheduler.Tick) { e.Remove() })
			check.OK(t, systems.Hooks(sim.World, 0))
		} else {
			e.Remove()
		}
		var checkpoint rewind.Checkpoint
		check.Fails(t, checkpoint.Capture(sim.World), "Script")
		sim.Step(1)
		sim.Expect("deferred", 2)
		check.OK(t, checkpoint.Capture(sim.World))
	}
}
