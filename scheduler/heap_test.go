package scheduler_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"testing"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
)

// steadyLoads start on e something that goes on for ever, in rounds of the length wait.
var steadyLoads = map[string]func(g *game, e *donburi.Entry, wait time.Duration){
	"timers that start themselves again": func(_ *game, e *donburi.Entry, wait time.Duration) {
		var again components.Func
		again = func(t scheduler.Tick) { scheduler.After(t.Entry, wait, again) }
		scheduler.After(e, wait, again)
	},
	"repeating timers": func(_ *game, e *donburi.Entry, wait time.Duration) {
		scheduler.Every(e, wait, nothing, scheduler.Key("beat"))
	},
	"looping actions": func(_ *game, e *donburi.Entry, wait time.Duration) {
		action.Run(e, action.Forever(action.Sequence(action.Wait(wait), do(func() {}))))
	},
	"actions that start themselves again": func(_ *game, e *donburi.Entry, wait time.Duration) {
		var again action.Action
		again = action.Sequence(action.Wait(wait), action.Call(func(e *donburi.Entry) { action.Run(e, again) }))
		action.Run(e, again)
	},
	"stuns": func(_ *game, e *donburi.Entry, wait time.Duration) {
		scheduler.Every(e, wait, func(t scheduler.Tick) { scheduler.PauseFor(t.Entry, wait/20, "stun") }, scheduler.ParentTime())
	},
	"short lifetimes": func(g *game, e *donburi.Entry, wait time.Duration) {
		scheduler.Every(e, wait, func(scheduler.Tick) { scheduler.RemoveAfter(g.node(), wait/10) })
	},
}

// In step, the waits are whole multiples of 50 ms, so some frames are crowded and others empty.
func TestTheHeapIsSteadyUnderASteadyLoad(t *testing.T) {
	for name, start := range steadyLoads {
		for phase, grain := range map[string]time.Duration{"in step": 50 * ms, "out of step": 1} {
			for _, n := range []int{30, 1000, 10_000} {
				t.Run(fmt.Sprint(name, "/", phase, "/", n), func(t *testing.T) {
					g, random := newGame60(t), rand.New(rand.NewPCG(1, 2))
					empty := check.LiveHeap()
					for range n {
						wait := 50*ms + time.Duration(random.Int64N(int64(2950*ms)))
						start(g, g.node(), wait.Truncate(grain))
					}
					checkSteadyHeap(t, g, empty, int64(n))
				})
			}
		}
	}
}

// checkSteadyHeap plays g, which has n entities, and stops as soon as the heap is too large.
func checkSteadyHeap(t *testing.T, g *game, empty, n int64) {
	const rounds, warmUpRounds, framesInARound = 4, 2, 180
	limit := 256<<10 + 2500*n
	for round := 1; round <= rounds; round++ {
		g.Step(framesInARound)
		used := check.LiveHeap() - empty
		if used > limit {
			t.Fatalf("after %d frames the heap is %d bytes, and the limit is %d", g.Frame(), used, limit)
		}
		if round == warmUpRounds {
			limit = 64<<10 + used*3/2
		}
	}
	runtime.KeepAlive(g)
}
