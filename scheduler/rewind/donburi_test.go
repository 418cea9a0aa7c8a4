package rewind_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	decs "github.com/yohamta/donburi/ecs"
	"github.com/yohamta/donburi/features/events"
	dmath "github.com/yohamta/donburi/features/math"
	"github.com/yohamta/donburi/features/transform"
	"github.com/yohamta/donburi/filter"

	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
	"github.com/ecstimer/ecstimer/scheduler/rewind"
)

type blast struct{ Power [8]float64 }

type loot struct {
	Items  []string
	Prices map[string]int
}

var (
	blasts = events.NewEventType[blast]()
	loots  = events.NewEventType[loot]()
	scores = events.NewEventType[int]()
)

// A bus takes 48 bytes, so one that is read as its event of 64 reaches its neighbour on the heap.
func TestAnEventBusChangesNothingOutsideTheWorld(t *testing.T) {
	type neighbour struct{ a, _ []int }
	w := donburi.NewWorld()
	var neighbours []*neighbour
	surround := func() {
		for range 1000 {
			neighbours = append(neighbours, new(neighbour))
		}
	}
	surround()
	blasts.Publish(w, blast{})
	surround()
	var checkpoint rewind.Checkpoint
	check.OK(t, checkpoint.Capture(w))
	for _, n := range neighbours {
		n.a = []int{1}
	}
	check.OK(t, checkpoint.Restore())
	check.Is(t, "a neighbour was overwritten", slices.ContainsFunc(neighbours, func(n *neighbour) bool { return n.a == nil }), false)
}

func TestQueuedEventsAndSubscribersAreRewound(t *testing.T) {
	w := donburi.NewWorld()
	var got []string
	scores.Subscribe(w, func(_ donburi.World, n int) { got = append(got, fmt.Sprint(n)) })
	loots.Subscribe(w, func(_ donburi.World, l loot) { got = append(got, fmt.Sprint(l)) })
	dropped := loot{[]string{"sword"}, map[string]int{"sword": 3}}
	scores.Publish(w, 1)
	loots.Publish(w, dropped)
	var checkpoint rewind.Checkpoint
	check.OK(t, checkpoint.Capture(w))
	for range 3 {
		scores.Publish(w, 2)
		scores.Subscribe(w, func(donburi.World, int) { got = append(got, "undone") })
		blasts.Publish(w, blast{})
		dropped.Items[0], dropped.Prices["sword"] = "stick", 0
		check.OK(t, checkpoint.Restore())
		got = nil
		events.ProcessAllEvents(w)
		check.Equal(t, got, []string{"1", "{[sword] map[sword:3]}"})
	}
}

func TestWorldsOnTwoGoroutinesShareWhatTheyOnlyRead(t *testing.T) {
	type level struct {
		Tiles map[string][]int
		Walls map[[2]int8]float64
	}
	shared := level{map[string][]int{"a": {1}, "b": {2}}, map[[2]int8]float64{{1, 2}: math.NaN()}}
	levels := donburi.NewComponentType[level](shared)
	var wg sync.WaitGroup
	for _, w := range []donburi.World{donburi.NewWorld(), donburi.NewWorld()} {
		w.Create(levels)
		wg.Go(func() {
			var checkpoint rewind.Checkpoint
			for range 300 {
				if err := errors.Join(checkpoint.Capture(w), checkpoint.Restore()); err != nil || shared.Tiles["b"][0] != 2 {
					t.Error(err, shared)
				}
			}
		})
	}
	wg.Wait()
}

func TestAMapWhoseValuesSwapPlacesIsRestored(t *testing.T) {
	g := newGame(t)
	u := unit.Get(g.spawn())
	u.counts = map[string]int{"a": 1, "b": 2}
	var checkpoint rewind.Checkpoint
	check.OK(t, checkpoint.Capture(g.world))
	u.counts["a"], u.counts["b"] = 2, 1
	check.OK(t, checkpoint.Restore())
	check.Equal(t, u.counts, map[string]int{"a": 1, "b": 2})
}

type depth struct{ Z int }

func (d depth) Order() int { return d.Z }

var depths = donburi.NewComponentType[depth]()

// newLayeredGame uses all of Donburi: events, transform, ecs.ECS with its layers, and an ordered query.
func newLayeredGame() (w donburi.World, play func(input uint64) (state string)) {
	w = donburi.NewWorld()
	systems, s := decs.NewECS(w), scheduler.New(w)
	ordered := donburi.NewOrderedQuery[depth](filter.Contains(depths))
	var random *rand.Rand
	scores.Subscribe(w, func(w donburi.World, z int) {
		s.Flush()
		e := w.Entry(systems.Create(decs.LayerID(z%3), depths, transform.Transform))
		depths.SetValue(e, depth{z})
		if parent, _ := depths.First(w); parent != e && z%2 == 0 {
			transform.AppendChild(parent, e, true)
		}
		action.Run(e, action.MoveBy(dmath.Vec2{X: float64(z)}, 90*ms, action.OutBack))
		scheduler.RemoveAfter(e, time.Duration(z+1)*40*ms, scheduler.OnDone(func(scheduler.Tick) { loots.Publish(w, loot{Items: []string{"gem"}}) }))
	})
	loots.Subscribe(w, func(w donburi.World, l loot) {
		if e, ok := depths.First(w); ok {
			depths.Get(e).Z += len(l.Items)
		}
	})
	systems.AddSystem(func(*decs.ECS) { events.ProcessAllEvents(w) })
	systems.AddSystem(s.System(time.Second / 60))
	systems.AddSystem(func(*decs.ECS) { scores.Publish(w, random.IntN(8)) })
	return w, func(input uint64) string {
		random = rand.New(rand.NewPCG(input, 2))
		systems.Update()
		var state strings.Builder
		for e := range ordered.IterOrdered(w, depths) {
			fmt.Fprintln(&state, e, depths.Get(e).Z, transform.WorldPosition(e))
		}
		return state.String()
	}
}

func TestAGameOnAllOfDonburiRollsBack(t *testing.T) {
	eachSeed(t, func(t *testing.T, random *rand.Rand) {
		_, straight := newLayeredGame()
		w, rolled := newLayeredGame()
		var checkpoint rewind.Checkpoint
		for frame := range 30 {
			check.OK(t, checkpoint.Capture(w))
			for range random.IntN(9) {
				rolled(random.Uint64())
			}
			check.OK(t, checkpoint.Restore())
			input := random.Uint64()
			check.SameLines(t, fmt.Sprint("frame ", frame), rolled(input), straight(input))
		}
	})
}

func TestCreateAfterAMoveAfterARestore(t *testing.T) {
	w, stunned := donburi.NewWorld(), donburi.NewTag()
	e := w.Entry(w.Create(transform.Transform))
	var before, after rewind.Checkpoint
	check.OK(t, before.Capture(w))
	check.Archetypes(w, 300)
	check.OK(t, after.Capture(w))
	for _, checkpoint := range []*rewind.Checkpoint{&before, &after, &before} {
		check.OK(t, checkpoint.Restore())
		entities := w.Len()
		e.AddComponent(stunned)
		w.Create(transform.Transform, stunned)
		check.Is(t, "the entities", w.Len(), entities+1)
	}
}
