package timerlist_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/transform"
	"pgregory.net/rapid"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/engine"
	"github.com/ecstimer/ecstimer/internal/engine/timerlist"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/internal/timing/timer"
)

// A list finds its keys by a search while it is short, and by an index once it is long.
func TestKeysAgreeWithAMap(t *testing.T) {
	check.Property(t, func(rt *rapid.T) {
		w := donburi.NewWorld()
		list := engine.Of(w).Timers.Ensure(w.Entry(w.Create(components.Timers)))
		want, keys := map[string]*timerlist.Timer{}, []int{4, 30}[check.Pick(rt, "keys", 2)]
		for range 80 {
			key := fmt.Sprint(check.Pick(rt, "key", keys))
			if check.Pick(rt, "cancel", 3) == 1 {
				want[key].Cancel()
				delete(want, key)
			} else {
				want[key] = list.Add(timer.Spec{Delay: time.Second}, key, nil)
			}
			for n := range keys {
				if key := fmt.Sprint(n); list.Find(key) != want[key] {
					rt.Fatalf("key %s finds the wrong timer", key)
				}
			}
		}
		check.Is(t, "timers", len(slices.Collect(list.Timers())), len(want))
	})
}

func TestADeadListFiresNothing(t *testing.T) {
	for name, end := range map[string]func(*donburi.Entry){
		"the component is overwritten": func(e *donburi.Entry) { components.Timers.SetValue(e, components.TimersData{}) },
		"the component is removed":     func(e *donburi.Entry) { e.RemoveComponent(components.Timers) },
		"the entity is removed":        (*donburi.Entry).Remove,
	} {
		w := donburi.NewWorld()
		e := w.Entry(w.Create(components.Timers, transform.Transform))
		doomed := engine.Of(w).Timers.Ensure(e).Add(timer.Spec{}, "", nil)
		check.Is(t, "a live list's timer is gone", doomed.EndIfGone(), false)
		end(e)
		check.Is(t, name+": it is gone", doomed.EndIfGone(), true)
		check.Is(t, name+": its status", doomed.State().Status, timer.Cancelled)
	}
}
