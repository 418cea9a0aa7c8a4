package docs_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/ecs"
	"github.com/yohamta/donburi/features/math"
	"github.com/yohamta/donburi/features/transform"
	"github.com/yohamta/donburi/filter"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
	"github.com/ecstimer/ecstimer/scheduler/rewind"
	"github.com/ecstimer/ecstimer/scheduler/savegame"
	"github.com/ecstimer/ecstimer/scheduler/schedulertest"
	"github.com/ecstimer/ecstimer/systems"
)

// This is the code of the README, apart from its program.

func newECS() *ecs.ECS {
	game := ecs.NewECS(donburi.NewWorld())
	return game.AddSystem(scheduler.New(game.World).System(time.Second / 60))
}

func TestAStunDelaysTheFuse(t *testing.T) {
	game := newECS() // your own
	sim := schedulertest.Wrap(t, game.World, 60, func() error { game.Update(); return nil })
	bomb := sim.Spawn()
	scheduler.After(bomb, time.Second, sim.Record("boom"))
	scheduler.PauseFor(bomb, 500*time.Millisecond, "stun")
	sim.Advance(2 * time.Second)
	sim.Expect("boom", 90)
}

func TestTheSystemsOfTheReadme(t *testing.T) {
	game, bombs := newECS(), donburi.NewQuery(filter.Contains(transform.Transform))
	spawnBomb := func(*ecs.ECS) {
		scheduler.After(game.World.Entry(game.World.Create(transform.Transform)), time.Second, nil, scheduler.Key("fuse"))
	}
	var blasts []string
	explode := func(bomb *donburi.Entry) {
		blasts = append(blasts, fmt.Sprintf("%v at %.1f", scheduler.New(game.World).Now(), transform.WorldPosition(bomb).Y))
		bomb.Remove()
	}

	game.AddSystem(systems.Every(time.Second/2, spawnBomb))
	game.AddSystem(func(*ecs.ECS) {
		for bomb, dt := range systems.Running(game.World, bombs) { // all that are not paused
			transform.GetTransform(bomb).LocalPosition.Y += 100 * dt.Seconds()
		}
		for bomb := range systems.Fired(game.World, "fuse") { // timers with Key: "fuse"
			explode(bomb)
		}
	})
	for range 120 {
		game.Update()
	}
	check.Equal(t, blasts, []string{"1.5s at 101.7", "2s at 101.7"}) // each also moves in the frame that makes it
}

func TestTheFeaturesOfTheReadme(t *testing.T) {
	newGame()
	type GunData struct{ Reload components.Cooldown }
	Gun := donburi.NewComponentType[GunData]().SetName("Gun")
	hero, door := world.Entry(world.Create(Gun)), spawn()
	var shots []int
	shoot := func() { shots = append(shots, frame) }

	action.Run(door, action.MoveBy(math.Vec2{Y: -64}, time.Second, action.OutQuad))
	play(60, func() {
		if Gun.Get(hero).Reload.Try(hero, 300*time.Millisecond) {
			shoot()
		}
	})

	var checkpoint rewind.Checkpoint
	must(checkpoint.Capture(world))
	door.Remove()
	must(checkpoint.Restore()) // the door is back

	opened := transform.WorldPosition(door).Y
	data, err := savegame.Save(world)
	must(err)
	must(savegame.Load(world, data))

	got := fmt.Sprint(shots, opened, Gun.Get(Gun.MustFirst(world)).Reload.Remaining())
	if want := "[1 19 37 55] -64 216.666666ms"; got != want { // 13 of the last wait's 18 frames are left
		t.Errorf("got %s, want %s", got, want)
	}
}

type Game struct{ timers *scheduler.Scheduler }

func NewGame(world donburi.World) *Game {
	s := scheduler.New(world)
	scheduler.After(s.Root(), 3*time.Second, func(scheduler.Tick) { fmt.Println("go!") })
	scheduler.Every(s.Root(), time.Second, func(t scheduler.Tick) { fmt.Println("wave", t.Count) })
	return &Game{s}
}

func (g *Game) Update() error { return g.timers.Update(time.Second / 60) }

func TestTheGameOfTheReadme(t *testing.T) {
	w := donburi.NewWorld()
	game := NewGame(w)
	schedulertest.Wrap(t, w, 60, game.Update).Advance(3 * time.Second)
	left := slices.Collect(scheduler.All(game.timers.Root()))
	check.Is(t, "the timers that still run, and the waves", []int{len(left), left[0].Count()}, []int{1, 3})
}
