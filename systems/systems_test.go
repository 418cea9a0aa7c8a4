package systems_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	dmath "github.com/yohamta/donburi/features/math"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
	"github.com/ecstimer/ecstimer/systems"
)

const dt = 100 * time.Millisecond

var both = map[string]func(donburi.World, time.Duration) error{"Hooks": systems.Hooks, "Timers": systems.Timers}

// spawn makes an entity whose hook and each-frame timer both call f.
func spawn(w donburi.World, f components.Func) *donburi.Entry {
	e := w.Entry(w.Create(components.Timers, components.UpdateHook, components.TimeScale))
	components.UpdateHook.SetValue(e, components.UpdateHookData{Func: f})
	components.Timers.Get(e).Add(components.TimerSpec{Repeat: components.Forever, Func: f})
	return e
}

func TestEachIsCompleteAlone(t *testing.T) {
	for name, system := range both {
		t.Run(name, func(t *testing.T) {
			w := donburi.NewWorld()
			var deltas []time.Duration
			e := spawn(w, func(tick components.Tick) {
				check.Equal(t, tick.Timer == nil, name == "Hooks")
				deltas = append(deltas, tick.Delta)
			})
			check.OK(t, system(w, dt))
			e.AddComponent(components.Paused)
			check.OK(t, system(w, dt))
			w.Create(components.Timers, components.UpdateHook, components.TimeScale, components.Paused) // the layout is mended
			e.RemoveComponent(components.Paused)
			components.TimeScale.SetValue(e, 0.5)
			check.OK(t, system(w, dt))
			check.Equal(t, deltas, []time.Duration{dt, dt / 2})
			check.Equal(t, w.Len(), 2)
		})
	}
}

func TestDeltasAddUpWhenBothRun(t *testing.T) {
	w := donburi.NewWorld()
	var sum time.Duration
	spawn(w, func(tick components.Tick) { sum += tick.Delta })
	for range 144 {
		check.OK(t, systems.Hooks(w, time.Second/144))
		check.OK(t, systems.Timers(w, time.Second/144))
	}
	check.Equal(t, sum, 2*time.Second)
}

func TestErrors(t *testing.T) {
	for name, system := range both {
		t.Run(name, func(t *testing.T) {
			w := donburi.NewWorld()
			calls := 0
			e := spawn(w, func(components.Tick) {
				calls++
				check.Fails(t, system(w, dt), "systems."+name, "callback")
			})
			check.Fails(t, system(w, -dt), "systems."+name, "-100ms")
			check.Equal(t, calls, 0)
			components.TimeScale.SetValue(e, math.NaN())
			check.Fails(t, system(w, dt), e.Entity().String(), "NaN")
			check.Equal(t, calls, 1)
		})
	}
}

// playEverything plays a game that uses each part of a frame, and returns what happened.
func playEverything(t *testing.T, frame ...func(donburi.World, time.Duration) error) (log []string) {
	w := donburi.NewWorld()
	s, e := scheduler.New(w), w.Entry(w.Create(transform.Transform))
	say := func(what string) {
		log = append(log, fmt.Sprint(what, " at ", s.Now(), ", x ", transform.WorldPosition(e).X))
	}
	action.Run(e, action.Sequence(
		action.MoveBy(dmath.Vec2{X: 10}, 250*time.Millisecond, nil),
		action.Call(func(e *donburi.Entry) {
			scheduler.After(e, dt, func(components.Tick) {
				say("timer")
				s.Post(func() { say("post") })
			})
		}),
	)).OnEnd(func(bool) { say("OnEnd") })
	for range 5 {
		for _, system := range frame {
			check.OK(t, system(w, dt))
		}
		say("frame")
	}
	return log
}

func TestHooksAndThenTimersDoAllThatUpdateDoes(t *testing.T) {
	want := []string{
		"frame at 100ms, x 4", "frame at 200ms, x 8", "OnEnd at 250ms, x 10", "frame at 300ms, x 10",
		"timer at 400ms, x 10", "post at 400ms, x 10", "frame at 400ms, x 10", "frame at 500ms, x 10",
	}
	check.SameList(t, "Update", playEverything(t, systems.Update), want)
	check.SameList(t, "Hooks and Timers", playEverything(t, systems.Hooks, systems.Timers), want)
	check.SameList(t, "Timers alone", playEverything(t, systems.Timers), want)
}

func TestAnEntitysPauseHoldsItsHookAndItsDueTimer(t *testing.T) {
	w := donburi.NewWorld()
	pauser, calls := spawn(w, nil), 0
	later := spawn(w, func(components.Tick) { calls++ })
	pause := func(components.Tick) { scheduler.Pause(later) }

	components.UpdateHook.Get(pauser).Func = pause
	check.OK(t, systems.Update(w, dt))
	check.Is(t, "the calls after an earlier hook has paused it", calls, 0)

	scheduler.Resume(later)
	components.UpdateHook.Get(pauser).Func = nil
	components.Timers.Get(pauser).Add(components.TimerSpec{Delay: dt / 4, Func: pause})
	components.Timers.SetValue(later, components.TimersData{})
	components.Timers.Get(later).Add(components.TimerSpec{Delay: dt / 2, Func: func(components.Tick) { calls += 100 }})
	check.OK(t, systems.Update(w, dt))
	check.Is(t, "the calls, of which only the hook's precedes the pause", calls, 1)
}
