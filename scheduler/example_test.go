package scheduler_test

import (
	"fmt"
	"log"
	"time"

	"github.com/yohamta/donburi"
	decs "github.com/yohamta/donburi/ecs"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/ecs"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/schedulertest"
	"github.com/ecstimer/ecstimer/systems"
)

// These are the recipes of docs/recipes.md.

// The state that the recipes share: see newLevel.
var (
	world donburi.World
	s     *scheduler.Scheduler
	frame int
)

// newLevel starts a recipe in a new world.
func newLevel() {
	world, frame = donburi.NewWorld(), 0
	s = scheduler.New(world)
}

func spawn() *donburi.Entry { return world.Entry(world.Create(transform.Transform)) }

// play runs n frames at 60 TPS, and the game's systems after each Update.
func play(n int, systems ...func()) {
	for range n {
		frame++
		if err := s.Update(time.Second / 60); err != nil {
			log.Fatal(err)
		}
		for _, system := range systems {
			system()
		}
	}
}

// say returns a callback that prints its frame.
func say(what string) components.Func {
	return func(scheduler.Tick) { fmt.Println(what, "in frame", frame) }
}

func Example_weaponCooldown() {
	newLevel()
	var gun struct{ Reload components.Cooldown }
	player, firing := spawn(), true
	play(40, func() {
		if firing && gun.Reload.Try(player, 300*time.Millisecond) {
			fmt.Println("shot in frame", frame)
		}
	})
	// Output:
	// shot in frame 1
	// shot in frame 19
	// shot in frame 37
}

func Example_spawner() {
	newLevel()
	scheduler.Every(spawn(), 500*time.Millisecond, func(t scheduler.Tick) {
		fmt.Println("enemy", t.Count, "in frame", frame)
	}, scheduler.Delay(2*time.Second), scheduler.Times(3))
	play(600)
	// Output:
	// enemy 1 in frame 120
	// enemy 2 in frame 150
	// enemy 3 in frame 180
}

func Example_bulletLifetime() {
	newLevel()
	bullet := spawn()
	scheduler.RemoveAfter(bullet, 3*time.Second)
	world.OnRemove(func(donburi.World, donburi.Entity) { fmt.Println("gone in frame", frame) })
	play(600)
	// Output: gone in frame 180
}

func Example_invulnerability() {
	newLevel()
	invulnerable, player := donburi.NewTag("Invulnerable"), spawn()
	play(200, func() { // the player stands in lava
		if !player.HasComponent(invulnerable) {
			fmt.Println("hurt in frame", frame)
			scheduler.AddFor(player, invulnerable, 1500*time.Millisecond)
		}
	})
	// Output:
	// hurt in frame 1
	// hurt in frame 91
	// hurt in frame 181
}

func Example_stun() {
	newLevel()
	enemy, drone := spawn(), spawn()
	transform.AppendChild(enemy, drone, false)
	scheduler.After(drone, time.Second, say("the drone fires"))
	scheduler.PauseFor(enemy, 2*time.Second, "stun")
	play(600)
	// Output: the drone fires in frame 180
}

func Example_hitStop() {
	newLevel()
	scheduler.OnUpdate(spawn(), 0, say("moving"))
	play(1)
	scheduler.PauseFor(s.Root(), 50*time.Millisecond, "hit")
	play(4)
	// Output:
	// moving in frame 1
	// moving in frame 5
}

func Example_slowMotion() {
	newLevel()
	scheduler.SetTimeScale(s.Root(), 0.25)
	realTime := world.Entry(world.Create(components.Independent))
	scheduler.After(realTime, time.Second, func(scheduler.Tick) { scheduler.SetTimeScale(s.Root(), 1) })

	ball, x := spawn(), 0.0
	play(120, func() { x += 100 * scheduler.Delta(ball).Seconds() })
	fmt.Printf("%.0f pixels in two seconds\n", x)
	// Output: 125 pixels in two seconds
}

func Example_fade() {
	newLevel()
	scheduler.During(spawn(), 50*time.Millisecond, func(t scheduler.Tick) {
		fmt.Printf("alpha %.2f\n", 1-t.Timer.Progress())
	})
	play(60)
	// Output:
	// alpha 0.67
	// alpha 0.33
	// alpha 0.00
}

func Example_pauseMenu() {
	newLevel()
	menu := world.Entry(world.Create(components.Independent))
	scheduler.After(menu, time.Second, say("the cursor blinks"))
	scheduler.After(spawn(), time.Second, say("the bomb goes off"))

	scheduler.Pause(s.Root(), "menu")
	play(300)
	scheduler.Resume(s.Root(), "menu")
	play(300)
	// Output:
	// the cursor blinks in frame 60
	// the bomb goes off in frame 360
}

func Example_scenes() {
	newLevel()
	dungeon, torch := spawn(), spawn()
	transform.AppendChild(dungeon, torch, false)
	scheduler.After(torch, time.Second, say("the torch goes out"))
	play(30)

	ecs.Add(dungeon, components.Paused) // exit
	play(1000)
	ecs.Remove(dungeon, components.Paused) // enter
	play(60)
	// Output: the torch goes out in frame 1060
}

func Example_donburiECS() {
	newLevel()
	game := decs.NewECS(world)
	game.AddSystem(s.System(time.Second / 60))

	scheduler.After(spawn(), time.Second, say("ring"))
	for frame = 1; frame <= 60; frame++ {
		game.Update()
	}
	// Output: ring in frame 60
}

func Example_ownSystemList() {
	world := donburi.NewWorld()
	e := world.Entry(world.Create(components.Timers))
	beat := components.Timers.Get(e).Add(components.TimerSpec{Delay: time.Second})

	drum := func(donburi.World, time.Duration) error {
		if beat.JustFired() {
			fmt.Println("boom")
		}
		return nil
	}
	for range 120 {
		for _, system := range []func(donburi.World, time.Duration) error{systems.Hooks, systems.Timers, drum} {
			if err := system(world, time.Second/60); err != nil {
				log.Fatal(err)
			}
		}
	}
	// Output: boom
}

// printT stands in for a test's *testing.T.
type printT struct{}

func (printT) Helper()                           {}
func (printT) Errorf(format string, args ...any) { fmt.Printf(format, args...) }
func (printT) Fatalf(format string, args ...any) { log.Panicf(format, args...) }

func Example_testingASystem() {
	var t printT
	sim := schedulertest.New(t, 60)
	tower := sim.Spawn()
	var reload components.Cooldown
	sim.AddSystem(func(donburi.World) {
		if reload.Try(tower, time.Second) {
			sim.Mark("shot")
		}
	})
	sim.Advance(3 * time.Second)
	sim.Expect("shot", 1, 61, 121)
	fmt.Println(sim.Frames("shot"))
	// Output: [1 61 121]
}

func Example_saving() {
	newLevel()
	s.Handle("hatch", say("hatched"))
	egg := spawn()
	scheduler.After(egg, 2*time.Minute, nil, scheduler.Handler("hatch"))
	play(110 * 60)
	data, err := scheduler.Save(egg)
	if err != nil {
		log.Fatal(err)
	}

	newLevel() // the next run of the game
	s.Handle("hatch", say("hatched"))
	if err := scheduler.Load(spawn(), data); err != nil {
		log.Fatal(err)
	}
	play(110 * 60)
	// Output: hatched in frame 600
}
