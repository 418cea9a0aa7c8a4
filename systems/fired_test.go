package systems_test

import (
	"errors"
	"testing"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/rewind"
	"github.com/ecstimer/ecstimer/systems"
)

// fired returns the numbers of the movers that Fired yields.
func (g *game) fired(key string) (numbers []int) {
	for e := range systems.Fired(g.World, key) {
		numbers = append(numbers, mover.GetValue(e))
	}
	return numbers
}

func beat(e *donburi.Entry, d time.Duration) { scheduler.Every(e, d, nil, scheduler.Key("beat")) }

func TestFiredYieldsEachCallInOrder(t *testing.T) {
	g := newGame(t)
	m := g.addMovers(3)
	beat(m[0], 40*ms)
	scheduler.After(m[1], 50*ms, func(scheduler.Tick) {}, scheduler.Key("beat"))
	scheduler.After(m[2], ms, nil, scheduler.Key("other"))
	scheduler.After(m[2], ms, nil)
	check.OK(t, g.Scheduler.Update(100*ms))
	check.Equal(t, [][]int{g.fired("beat"), g.fired("beat"), g.fired("other"), g.fired("")}, [][]int{{0, 1, 0}, {0, 1, 0}, {2}, nil})
	check.OK(t, g.Scheduler.Update(ms))
	check.Is(t, "in the next frame", g.fired("beat"), nil)
}

func TestATimerOfFiveMillisecondsGivesTwoHundredASecond(t *testing.T) {
	g, calls := newGame(t), 0
	beat(g.addMovers(1)[0], 5*ms)
	g.AddSystem(func(donburi.World) { calls += len(g.fired("beat")) })
	g.Advance(sec)
	check.Equal(t, calls, 200)
}

func TestFiredSkipsWhatHasBeenRemovedClearedOrLoaded(t *testing.T) {
	g := newGame(t)
	m := g.addMovers(5)
	for _, e := range m {
		beat(e, 10*ms)
	}
	check.OK(t, g.Scheduler.Update(20*ms))
	var seen []int
	for e := range systems.Fired(g.World, "beat") {
		seen = append(seen, mover.GetValue(e))
		if len(seen) > 1 {
			continue
		}
		m[1].Remove()
		g.addMovers(1)
		scheduler.Clear(m[2])
		data, err := scheduler.Save(m[3])
		check.OK(t, errors.Join(err, scheduler.Load(m[3], data)))
	}
	check.Equal(t, seen, []int{0, 4, 0, 4})
	g.Scheduler.Clear()
	check.Is(t, "after Scheduler.Clear", g.fired("beat"), nil)
}

func TestTheCallsOfAFastForwardComeFirstAfterTheNextUpdate(t *testing.T) {
	g := newGame(t)
	m := g.addMovers(3)
	beat(m[0], 300*ms)
	beat(m[1], 200*ms)
	beat(m[2], 200*ms)
	check.OK(t, g.Scheduler.Update(200*ms))
	check.OK(t, g.Scheduler.FastForward(350*ms, 0))
	check.OK(t, g.Scheduler.FastForward(100*ms, 0))
	check.Is(t, "before the next Update", g.fired("beat"), []int{1, 2})
	scheduler.Clear(m[2])
	check.OK(t, g.Scheduler.Update(250*ms))
	check.Is(t, "after it", g.fired("beat"), []int{0, 0, 1, 1, 1, 0})
}

func TestACheckpointHoldsTheCalls(t *testing.T) {
	g := newGame(t)
	e := g.addMovers(1)[0]
	beat(e, 100*ms)
	check.OK(t, errors.Join(g.Scheduler.Update(100*ms), g.Scheduler.FastForward(200*ms, 0)))
	var checkpoint rewind.Checkpoint
	check.OK(t, checkpoint.Capture(g.World))
	for range 2 {
		check.Is(t, "the latest frame's", g.fired("beat"), []int{0})
		check.OK(t, errors.Join(g.Scheduler.FastForward(100*ms, 0), g.Scheduler.Update(0)))
		check.Is(t, "those of both FastForwards", g.fired("beat"), []int{0, 0, 0})
		scheduler.Clear(e)
		check.OK(t, checkpoint.Restore())
	}
}

func TestTheMemoryOfAFastForwardFollowsTheTimers(t *testing.T) {
	g := newGame(t)
	beat(g.addMovers(1)[0], sec)
	scheduler.Every(g.root(), sec, func(scheduler.Tick) { scheduler.RemoveAfter(g.Spawn(), sec, scheduler.Key("beat")) })
	check.OK(t, g.Scheduler.FastForward(time.Minute, 0))
	before := check.LiveHeap()
	check.OK(t, g.Scheduler.FastForward(10*time.Hour, 0))
	if grown := check.LiveHeap() - before; grown > 64<<10 {
		t.Errorf("the heap grew by %d bytes", grown)
	}
	check.OK(t, g.Scheduler.Update(0))
	check.Is(t, "the calls", len(g.fired("beat")), 60+36_000)
}
