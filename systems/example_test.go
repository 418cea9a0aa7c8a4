package systems_test

import (
	"fmt"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/ecs"
	"github.com/yohamta/donburi/filter"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/systems"
)

func ExampleUpdate() {
	world := donburi.NewWorld()
	bomb := world.Entry(world.Create(components.Timers))
	components.Timers.Get(bomb).Add(components.TimerSpec{Delay: time.Second, Func: func(components.Tick) { fmt.Println("boom") }})
	for range 60 {
		systems.Update(world, time.Second/60)
	}
	// Output: boom
}

func ExampleEvery() {
	game := ecs.NewECS(donburi.NewWorld())
	s := scheduler.New(game.World)
	game.AddSystem(s.System(time.Second / 60))
	game.AddSystem(systems.Every(time.Second/2, func(*ecs.ECS) { fmt.Println("spawn at", s.Now()) }))
	for range 60 {
		game.Update()
	}
	// Output:
	// spawn at 500ms
	// spawn at 1s
}

func ExampleUnpaused() {
	game, steps := ecs.NewECS(donburi.NewWorld()), 0
	s := scheduler.New(game.World)
	game.AddSystem(s.System(time.Second / 60)).AddSystem(systems.Unpaused(func(*ecs.ECS) { steps++ }))
	scheduler.PauseFor(s.Root(), scheduler.Frames(3, 60), "hit")
	for range 10 {
		game.Update()
	}
	fmt.Println(steps, "steps of physics in 10 frames")
	// Output: 7 steps of physics in 10 frames
}

func ExampleRunning() {
	world, name := donburi.NewWorld(), donburi.NewComponentType[string]()
	spawn := func(called string) *donburi.Entry {
		e := world.Entry(world.Create(name))
		name.SetValue(e, called)
		return e
	}
	spawn("hero")
	scheduler.SetTimeScale(spawn("snail"), 0.1)
	scheduler.PauseFor(spawn("guard"), time.Second, "stun")

	systems.Update(world, time.Second/10)
	for e, dt := range systems.Running(world, donburi.NewQuery(filter.Contains(name))) {
		fmt.Println(name.GetValue(e), dt)
	}
	// Output:
	// hero 100ms
	// snail 10ms
}

func ExampleFired() {
	world := donburi.NewWorld()
	bomb := world.Entry(world.Create(components.Timers))
	components.Timers.Get(bomb).Add(components.TimerSpec{Key: "fuse", Delay: time.Second})
	for frame := 1; frame <= 120; frame++ {
		systems.Update(world, time.Second/60)
		for bomb := range systems.Fired(world, "fuse") {
			fmt.Println("boom in frame", frame)
			bomb.Remove()
		}
	}
	// Output: boom in frame 60
}
