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

// These tests are about components that wait for the next Update or Flush.

func TestEcsSeesWaitingComponents(t *testing.T) {
	g := newGame(t)
	for _, frames := range []int{0, 1} {
		scene := g.node()
		scheduler.PauseFor(scene, 300*ms, "stun")
		g.Step(frames)
		ecs.Add(scene, components.Paused)
		g.Step(10)
		check.Is(t, "paused long after the stun", scheduler.IsPaused(scene), true)
	}

	e := g.node()
	timer := scheduler.After(e, 0, g.say("timer"))
	scheduler.OnUpdate(e, 0, g.say("hook"))
	scheduler.Pause(e)
	for _, c := range []donburi.IComponentType{components.Timers, components.UpdateHook, components.Paused} {
		ecs.Remove(e, c)
	}
	check.Is(t, "the timer is active", timer.Active(), false)
	check.Is(t, "IsPaused", scheduler.IsPaused(e), false)
	g.Step(1)
	g.said("")

	timer = scheduler.After(e, sec, nil)
	ecs.Add(e, components.Timers)
	check.Is(t, "the component's timers", slices.Collect(components.Timers.Get(e).All()), []*components.Timer{timer})
}

func TestAGetterDoesNotMergeAWaitingComponent(t *testing.T) {
	for _, look := range []bool{false, true} {
		g := newGame(t)
		e := g.node()
		timer := scheduler.After(e, 200*ms, g.Record("call"), scheduler.Key("k"))
		scheduler.PauseFor(e, 100*ms, "stun")
		for _, c := range []donburi.IComponentType{components.Timers, components.Paused} {
			e.AddComponent(c)
			if look {
				check.Is(t, "the timer is found and active", scheduler.Find(e, "k") == timer && timer.Active(), true)
				check.Is(t, "IsPaused", scheduler.IsPaused(e), true)
			}
			e.RemoveComponent(c)
		}
		g.Step(5)
		g.Expect("call", 3)
	}
}

func TestFlush(t *testing.T) {
	g := newGame(t)
	e := g.Spawn(transform.Transform, components.Paused)
	scheduler.Resume(e)
	scheduler.SetTimeScale(e, 2)
	g.Scheduler.Flush()
	check.Is(t, "it has Paused", e.HasComponent(components.Paused), false)
	check.Is(t, "its TimeScale", components.TimeScale.GetValue(e), 2)
}

func TestTheGameWinsOverWhatALoadLeftWaiting(t *testing.T) {
	const empty, slow = `{"version":1}`, `{"version":1,"scale":0.5}`
	buffed := `{"version":1,"timers":[{"kind":"addFor","component":"Shield","left":"1s","wait":"1s"}]}`
	one, tag := 1.0, donburi.Tag("")
	for name, test := range map[string]struct {
		before donburi.IComponentType // given by AddFor
		data   string
		edit   func(*donburi.Entry)
		shield bool
		scale  float64
	}{
		"ecs.Add":             {shield, empty, func(e *donburi.Entry) { ecs.Add(e, shield) }, true, 1},
		"donburi.Add":         {shield, empty, func(e *donburi.Entry) { donburi.Add(e, shield, &tag) }, true, 1},
		"ecs.Remove":          {haste, buffed, func(e *donburi.Entry) { ecs.Remove(e, shield) }, false, 1},
		"SetTimeScale":        {components.TimeScale, empty, func(e *donburi.Entry) { scheduler.SetTimeScale(e, 2) }, false, 2},
		"writing TimeScale":   {components.TimeScale, empty, func(e *donburi.Entry) { components.TimeScale.SetValue(e, 2) }, false, 2},
		"the saved scale":     {components.TimeScale, slow, func(*donburi.Entry) {}, false, 0.5},
		"adding a scale of 1": {haste, slow, func(e *donburi.Entry) { donburi.Add(e, components.TimeScale, &one) }, false, 1},
		"ecs.Add of a scale":  {haste, slow, func(e *donburi.Entry) { ecs.Add(e, components.TimeScale) }, false, 0.5},
		"removing the scale":  {haste, slow, func(e *donburi.Entry) { ecs.Remove(e, components.TimeScale) }, false, 1},
	} {
		g := newGame(t)
		e := g.node()
		scheduler.AddFor(e, test.before, time.Hour)
		load(t, e, test.data)
		test.edit(e)
		g.Step(1)
		check.Is(t, name+": it has the shield", e.HasComponent(shield), test.shield)
		check.Is(t, name+": its scale", scheduler.Scale(e), test.scale)
	}
}
