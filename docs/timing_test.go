package docs_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/ecs"
	"github.com/yohamta/donburi/features/transform"
	"github.com/yohamta/donburi/filter"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/schedulertest"
	"github.com/ecstimer/ecstimer/systems"
)

// These are the examples of timing.md.

func Example_timingFindingTimerAgain() {
	newGame()
	hero := spawn()
	scheduler.After(hero, time.Second, nil, scheduler.Key("combo"))
	play(45)
	scheduler.After(hero, time.Second, nil, scheduler.Key("combo")) // another hit
	play(30)
	fmt.Println(scheduler.Find(hero, "combo").Remaining())
	// Output: 500ms
}

func Example_timingPauseAndScale() {
	newGame()
	enemy := spawn()
	scheduler.After(enemy, time.Second, func(scheduler.Tick) { fmt.Println("attack in frame", frame) })
	scheduler.SetTimeScale(enemy, 0.5)
	scheduler.PauseFor(enemy, 2*time.Second, "stun")
	play(300)
	// Output: attack in frame 240
}

func Example_timingTimersThatIgnoreStun() {
	newGame()
	enemy := spawn()
	scheduler.After(enemy, time.Second, func(scheduler.Tick) { fmt.Println("the poison bites in frame", frame) }, scheduler.ParentTime())
	scheduler.PauseFor(enemy, 2*time.Second, "stun")
	scheduler.Pause(s.Root(), "menu")
	play(10)
	scheduler.Resume(s.Root(), "menu")
	play(300)
	// Output: the poison bites in frame 70
}

func Example_timingInsideQuery() {
	newGame()
	rock := donburi.NewTag("rock")
	world.CreateMany(4, rock)
	for e := range rock.Iter(world) {
		scheduler.RemoveLater(e)
	}
	play(1)
	_, found := rock.First(world)
	fmt.Println("any left:", found)
	// Output: any left: false
}

func Example_timingYourOwnSystems() {
	newGame()
	game := ecs.NewECS(world)
	bomb := donburi.NewTag("Bomb")
	bombs := donburi.NewQuery(filter.Contains(bomb))

	game.AddSystem(s.System(time.Second / 60))
	game.AddSystem(systems.Every(time.Second, func(*ecs.ECS) {
		e := world.Entry(world.Create(bomb, transform.Transform, components.Timers))
		components.Timers.Get(e).Add(components.TimerSpec{Key: "fuse", Delay: 500 * time.Millisecond})
	}))
	game.AddSystem(func(*ecs.ECS) {
		for e := range systems.Fired(world, "fuse") {
			fmt.Printf("boom at %v, %.0f pixels down\n", s.Now(), transform.WorldPosition(e).Y)
			e.Remove()
		}
		for e, dt := range systems.Running(world, bombs) {
			transform.GetTransform(e).LocalPosition.Y += 100 * dt.Seconds()
		}
	})
	for range 150 {
		game.Update()
	}
	// Output:
	// boom at 1.5s, 50 pixels down
	// boom at 2.5s, 50 pixels down
}

type myGame struct {
	timers *scheduler.Scheduler
	ship   *donburi.Entry
}

// Update is the method that Ebitengine calls.
func (g *myGame) Update() error {
	if err := g.timers.Update(time.Second / 60); err != nil {
		return err
	}
	transform.GetTransform(g.ship).LocalPosition.X += 100 * scheduler.Delta(g.ship).Seconds()
	return nil
}

func TestTheGameLoopMovesByDelta(t *testing.T) {
	newGame()
	g := myGame{s, spawn()}
	scheduler.SetTimeScale(g.ship, 0.5)
	schedulertest.Wrap(t, world, 60, g.Update).Advance(time.Second)
	check.Equal(t, fmt.Sprintf("%.3f", transform.WorldPosition(g.ship).X), "50.000")
}
