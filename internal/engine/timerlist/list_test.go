package timerlist_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/yohamta/donburi"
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

func TestATimerOfAnUnboundListKeepsItsPlaceInTheOrder(t *testing.T) {
	w := donburi.NewWorld()
	eng := engine.Of(w)
	bound := eng.Timers.Ensure(w.Entry(w.Create(components.Timers)))
	var timers []*timerlist.Timer
	for range 3 {
		data := components.Timers.Get(w.Entry(w.Create(components.Timers)))
		timers = append(timers, (*timerlist.Data)(data).Add(timer.Spec{}, "", nil), bound.Add(timer.Spec{}, "", nil))
	}
	eng.Timers.BindAll()
	for i, each := range timers {
		check.Is(t, "the rank", each.Save().Rank, int64(i+1))
	}
}
