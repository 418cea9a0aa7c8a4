package systems_test

import (
	"math"
	"testing"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/testing/check"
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
