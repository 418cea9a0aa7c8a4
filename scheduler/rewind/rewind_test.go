package rewind_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/filter"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
	"github.com/ecstimer/ecstimer/scheduler/rewind"
	"github.com/ecstimer/ecstimer/scheduler/schedulertest"
)

func eachSeed(t *testing.T, test func(*testing.T, *rand.Rand)) {
	seeds := uint64(15)
	if check.Long() {
		seeds = 300
	}
	for seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { test(t, rand.New(rand.NewPCG(seed, 0))) })
	}
}

func TestRollbacksStayInSyncWithAStraightRun(t *testing.T) {
	eachSeed(t, func(t *testing.T, random *rand.Rand) {
		straight, rolled := newGame(t), newGame(t)
		var checkpoint rewind.Checkpoint
		for frame := range 40 {
			check.OK(t, checkpoint.Capture(rolled.world))
			for range random.IntN(9) {
				rolled.frame(random.Uint64())
			}
			check.OK(t, checkpoint.Restore())
			input := random.Uint64()
			straight.frame(input)
			rolled.frame(input)
			check.SameLines(t, fmt.Sprint("frame ", frame), rolled.state(), straight.state())
		}
	})
}

// The checkpoints form a tree of histories. Each must give back its own state, and its own future.
func TestCheckpointsRestoreInAnyOrder(t *testing.T) {
	eachSeed(t, func(t *testing.T, random *rand.Rand) {
		g := newGame(t)
		type branch struct {
			checkpoint    *rewind.Checkpoint
			state, future string
		}
		future := func(i int) string {
			for frame := range 4 {
				g.frame(uint64(10*i + frame))
			}
			return g.state()
		}
		var branches []branch
		for range 25 {
			b := branch{checkpoint: new(rewind.Checkpoint), state: g.state()}
			check.OK(t, b.checkpoint.Capture(g.world))
			b.future = future(len(branches))
			branches = append(branches, b)
			if i := random.IntN(2 * len(branches)); i < len(branches) {
				check.OK(t, branches[i].checkpoint.Restore())
				check.SameLines(t, fmt.Sprintf("restoring %d of %d", i, len(branches)), g.state(), branches[i].state)
				check.SameLines(t, fmt.Sprintf("after restoring %d of %d", i, len(branches)), future(i), branches[i].future)
			}
			g.frame(random.Uint64())
		}
	})
}

func TestWhatCameLaterIsHarmless(t *testing.T) {
	sim := schedulertest.New(t, 10)
	e := sim.Spawn()
	scheduler.After(e, time.Second, sim.Record("kept"), scheduler.Key("k"))
	var checkpoint rewind.Checkpoint
	check.OK(t, checkpoint.Capture(sim.World))

	ended := scheduler.After(e, 0, sim.Record("later"), scheduler.Key("k"))
	sim.Step(2)
	running, run := scheduler.Every(e, ms, sim.Record("later")), action.Run(e, action.Wait(time.Hour))
	run.OnEnd(func(bool) { t.Error("OnEnd was called") })
	later := sim.World.CreateMany(300, shield)
	sim.World.OnCreate(func(donburi.World, donburi.Entity) { sim.Mark("created") })
	sim.World.OnRemove(func(donburi.World, donburi.Entity) { t.Error("OnRemove was called") })
	sim.Scheduler.Post(func() { sim.Mark("posted") })
	check.OK(t, checkpoint.Restore())

	for _, timer := range []*components.Timer{ended, running} {
		timer.Restart()
		check.Is(t, "a later timer is active", timer.Active(), false)
		timer.Cancel()
	}
	check.Is(t, "a later action is active", run.Active(), false)
	run.Cancel()
	check.Is(t, "a later entity is valid", sim.World.Valid(later[299]), false)
	sim.Step(1)
	check.Is(t, "a later timer has just fired", ended.JustFired(), false)
	sim.Step(9)
	check.Is(t, "the next entity", sim.World.Create(shield), later[0])
	for name, frames := range map[string][]int{"kept": {12}, "later": {1}, "posted": {3}, "created": {12}} {
		sim.Expect(name, frames...)
	}
}

type node struct {
	Name     string
	children []node
}

type inventory struct {
	grid   [2][]int
	tree   node
	bags   map[string][]int
	nested map[int]map[int]bool
	shared *int
	value  any
	f      func() int
}

type generator struct{ source *rand.PCG }

func (g generator) Clone() generator {
	source := *g.source
	return generator{&source}
}

var (
	inventories = donburi.NewComponentType[inventory]()
	generators  = donburi.NewComponentType[generator]()
	empties     = donburi.NewComponentType[struct{}]()
)

func TestComponentsAreRestoredDeeply(t *testing.T) {
	sim := schedulertest.New(t, 10)
	e, shared := sim.Spawn(inventories, generators, empties), 1
	cycle := make([]node, 1)
	cycle[0] = node{"loop", cycle}
	inventories.SetValue(e, inventory{
		[2][]int{{1}, make([]int, 100)}, node{"top", cycle}, map[string][]int{"a": {1}}, map[int]map[int]bool{1: {2: true}}, &shared, "text", func() int { return 1 },
	})
	generators.SetValue(e, generator{rand.NewPCG(1, 2)})
	state := func() string {
		v := inventories.Get(e)
		return fmt.Sprint(v.grid, v.tree.children[0].Name, v.bags, v.nested, v.shared == &shared, v.value, v.f(), generators.Get(e).source.Uint64())
	}
	var checkpoint rewind.Checkpoint
	check.OK(t, checkpoint.Capture(sim.World))
	want := state()
	for range 2 {
		v := inventories.Get(e)
		v.grid[0][0], v.grid[1][99], cycle[0].Name, v.bags["a"][0], v.bags["b"], v.nested[1][3] = 7, 7, "changed", 7, nil, true
		*v, shared = inventory{}, shared+1
		e.Remove()
		runtime.GC()
		check.OK(t, checkpoint.Restore())
		check.Equal(t, state(), want)
	}
	check.Is(t, "what a pointer points to", shared, 1)
}

func TestLaterArchetypesLeaveNoTraceInAQuery(t *testing.T) {
	sim := schedulertest.New(t, 10)
	query := donburi.NewQuery(filter.Contains(shield))
	var checkpoint rewind.Checkpoint
	check.OK(t, checkpoint.Capture(sim.World))
	sim.Spawn(shield, empties)
	check.Is(t, "the count before the restore", query.Count(sim.World), 1)
	check.OK(t, checkpoint.Restore())
	first := sim.Spawn(shield)
	sim.Spawn(shield, empties)
	got, _ := query.First(sim.World)
	check.Is(t, "the first entity", got.Entity(), first.Entity())
}

func TestRefusalsChangeNothing(t *testing.T) {
	sim := schedulertest.New(t, 10)
	var checkpoint rewind.Checkpoint
	check.Fails(t, checkpoint.Restore(), "Restore", "empty")
	check.Panics(t, func() { checkpoint.Capture(nil) }, "Capture", "nil")
	check.OK(t, checkpoint.Capture(sim.World))
	scheduler.After(sim.Spawn(), 0, func(scheduler.Tick) {
		sim.Mark("call")
		check.Fails(t, checkpoint.Capture(sim.World), "Capture", "inside Update")
		check.Fails(t, checkpoint.Restore(), "Restore", "inside Update")
	})
	action.Run(sim.Spawn(), action.Script(func(s *action.Steps) { s.Wait(time.Hour) }))
	sim.Step(1)
	sim.Expect("call", 1)
	check.Fails(t, checkpoint.Capture(sim.World), "Capture", "Script")
	check.OK(t, checkpoint.Restore())
	check.Is(t, "entities, with the root", sim.World.Len(), 1)
}

func TestAWrappedWorld(t *testing.T) {
	w := struct{ donburi.World }{donburi.NewWorld()}
	var checkpoint rewind.Checkpoint
	check.Fails(t, checkpoint.Capture(w), "donburi.NewWorld")
	entity := w.Create(shield)
	check.OK(t, checkpoint.Capture(w))
	w.Remove(entity)
	check.OK(t, checkpoint.Restore())
	check.Is(t, "the entity is valid", w.Valid(entity), true)
}

func TestAReusedCheckpointAllocatesNothing(t *testing.T) {
	g := newGame(t)
	for input := range uint64(100) {
		g.frame(input)
	}
	var checkpoint rewind.Checkpoint
	check.Equal(t, check.Allocations(func() {
		for range 10 {
			check.OK(t, checkpoint.Capture(g.world))
			check.OK(t, checkpoint.Restore())
		}
	}), 0)
}

// Each frame takes back two. With ECSTIMER_LONG set, there is an hour of frames.
// The game soon reaches all its layouts: see docs/rollback-reference.md for one that does not.
func TestRollbacksDoNotGrowTheHeap(t *testing.T) {
	frames := 10_000
	if check.Long() {
		frames = 60 * 60 * 60
	}
	g, random := newGame(t), rand.New(rand.NewPCG(1, 0))
	player := g.spawn()
	unit.Get(player).Timer = scheduler.After(player, 50*ms, note("timer"))
	frame := func() {
		switch u := unit.Get(player); random.IntN(6) {
		case 0:
			bullet := g.spawn()
			scheduler.RemoveAfter(bullet, 200*ms)
			action.Run(bullet, g.dance).OnEnd(func(bool) {})
			unit.Get(bullet).Age.Start(bullet)
		case 1:
			scheduler.PauseFor(player, 30*ms, "stun")
		case 2:
			scheduler.AddFor(player, shield, 40*ms)
		case 3:
			u.Timer.Restart()
		case 4:
			scheduler.OnUpdate(player, 0, note("hook"))
		}
		g.units.Each(g.world, func(e *donburi.Entry) { unit.Get(e).Reload.Try(e, 70*ms) })
		check.OK(t, g.s.Update(time.Second/60))
	}
	var ring [8]rewind.Checkpoint
	play := func(frames int) {
		for i := range frames {
			check.OK(t, ring[i%len(ring)].Capture(g.world))
			frame()
			frame()
			check.OK(t, ring[i%len(ring)].Restore())
			frame()
		}
	}
	play(2000)
	var kept rewind.Checkpoint
	check.OK(t, kept.Capture(g.world))
	before := check.LiveHeap()
	play(frames)
	grown := check.LiveHeap() - before
	if t.Logf("the heap grew by %d bytes in %d rollbacks", grown, frames); grown > 128<<10 {
		t.Error("that is too much")
	}
	check.OK(t, kept.Restore())
	runtime.KeepAlive(&ring)
}

func TestACooldownInAComponentGoesBackFromEveryFrame(t *testing.T) {
	shots := func(back int) (frames []int) {
		sim := schedulertest.New(t, 60)
		e := sim.Spawn(unit)
		var checkpoint rewind.Checkpoint
		for frame := range 100 {
			if frame == back {
				check.OK(t, checkpoint.Capture(sim.World))
				for range 7 {
					sim.Step(1)
					unit.Get(e).Reload.Try(e, 130*ms)
				}
				check.OK(t, checkpoint.Restore())
			}
			if sim.Step(1); unit.Get(e).Reload.Try(e, 130*ms) {
				frames = append(frames, frame)
			}
		}
		return frames
	}
	for back := range 60 {
		check.Is(t, fmt.Sprint("the shots after a rollback in frame ", back), shots(back), shots(-1))
	}
}
