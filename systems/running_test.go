package systems_test

import (
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/transform"
	"github.com/yohamta/donburi/filter"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/systems"
)

var mover = donburi.NewComponentType[int]()

func movers() *donburi.Query { return donburi.NewQuery(filter.Contains(mover)) }

// addMovers creates n entities, which hold the numbers from 0.
func (g *game) addMovers(n int) (entries []*donburi.Entry) {
	for i := range n {
		entries = append(entries, g.Spawn(mover, transform.Transform))
		mover.SetValue(entries[i], i)
	}
	return entries
}

func (g *game) running() map[int]time.Duration {
	deltas := map[int]time.Duration{}
	for e, dt := range systems.Running(g.World, movers()) {
		deltas[mover.GetValue(e)] = dt
	}
	return deltas
}

func TestRunningFollowsInheritedPausesAndScales(t *testing.T) {
	g := newGame(t)
	m := g.addMovers(6)
	transform.AppendChild(m[0], m[1], false)
	transform.AppendChild(m[2], m[3], false)
	scheduler.PauseFor(m[0], sec, "stun")
	scheduler.SetTimeScale(m[2], 0.5)
	scheduler.SetTimeScale(m[4], 0)
	m[5].AddComponent(components.Independent)
	check.OK(t, g.Scheduler.Update(100*ms))
	check.Equal(t, g.running(), map[int]time.Duration{2: 50 * ms, 3: 50 * ms, 4: 0, 5: 100 * ms})
	scheduler.Pause(g.root())
	check.Equal(t, g.running(), map[int]time.Duration{5: 100 * ms})
}

func TestALoopOverRunningMayChangeAnything(t *testing.T) {
	g, tag := newGame(t), donburi.NewTag()
	m := g.addMovers(4)
	check.OK(t, g.Scheduler.Update(100*ms))
	var seen, inner []int
	for e, dt := range systems.Running(g.World, movers()) {
		check.Is(t, "dt", dt, 100*ms)
		seen = append(seen, mover.GetValue(e))
		e.AddComponent(tag)
		if e == m[0] {
			m[1].Remove()
			mover.SetValue(g.Spawn(mover), 9) // which takes the id
			scheduler.Pause(m[2])
			inner = slices.Sorted(maps.Keys(g.running()))
		}
	}
	check.Is(t, "the outer loop", seen, []int{0, 2, 3})
	check.Is(t, "the inner loop", inner, []int{0, 3, 9})
}

func TestRunningStopsAtABreak(t *testing.T) {
	g, visits := newGame(t), 0
	g.addMovers(3)
	for range systems.Running(g.World, movers()) {
		visits++
		break
	}
	check.Equal(t, []int{visits, len(g.running())}, []int{1, 3})
}

// Climbing the whole chain from each entity would take five thousand million steps.
func TestRunningClimbsADeepChainOnce(t *testing.T) {
	const depth = 100_000
	g := newGame(t)
	m := g.addMovers(depth)
	for i := 1; i < depth; i++ {
		transform.AppendChild(m[i-1], m[i], false)
	}
	scheduler.SetTimeScale(m[0], 0.5)
	check.OK(t, g.Scheduler.Update(100*ms))
	scheduler.Pause(m[depth/2])
	deltas := g.running()
	check.Equal(t, []any{len(deltas), deltas[depth/2-1]}, []any{depth / 2, 50 * ms})
}
