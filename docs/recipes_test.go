package docs_test

import (
	"cmp"
	"fmt"
	"log"
	"slices"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	decs "github.com/yohamta/donburi/ecs"
	"github.com/yohamta/donburi/features/math"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
	"github.com/ecstimer/ecstimer/systems"
)

// These are the recipes of recipes.md.

var (
	world donburi.World
	s     *scheduler.Scheduler
	frame int
)

func newGame() {
	world, frame = donburi.NewWorld(), 0
	s = scheduler.New(world)
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func spawn() *donburi.Entry { return world.Entry(world.Create(transform.Transform)) }

// play stands for n calls of your game's Update: the scheduler, and then your systems.
func play(n int, after ...func()) {
	for range n {
		frame++
		must(s.Update(time.Second / 60))
		for _, system := range after {
			system()
		}
	}
}

func Example_weaponCooldown() {
	newGame()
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

func Example_dashes() {
	newGame()
	dashes := components.Charges{Max: 2, Recharge: time.Second}
	dash := action.MoveBy(math.Vec2{X: 100}, 200*time.Millisecond, action.OutQuad)
	player := spawn()
	play(80, func() {
		if action.Find(player, "dash") == nil && dashes.Try(player) {
			fmt.Println("dash in frame", frame, "from", transform.WorldPosition(player).X)
			action.RunKeyed(player, "dash", dash)
		}
	})
	// Output:
	// dash in frame 1 from 0
	// dash in frame 13 from 100
	// dash in frame 61 from 200
}

func Example_age() {
	newGame()
	var age components.Stopwatch
	crop := spawn()
	age.Start(crop)
	scheduler.SetTimeScale(crop, 3) // fertiliser
	play(120)
	fmt.Println("the crop is", age.Elapsed(), "old after", s.Now())
	// Output: the crop is 6s old after 2s
}

func Example_spawner() {
	newGame()
	scheduler.Every(spawn(), 500*time.Millisecond, func(t scheduler.Tick) {
		fmt.Println("enemy", t.Count, "in frame", frame)
	}, scheduler.Delay(2*time.Second), scheduler.Times(3))
	play(600)
	// Output:
	// enemy 1 in frame 120
	// enemy 2 in frame 150
	// enemy 3 in frame 180
}

func Example_changingInterval() {
	newGame()
	t := scheduler.Every(spawn(), 40*time.Millisecond, func(t scheduler.Tick) {
		t.Timer.SetInterval(40 * time.Millisecond) // or a random time
	})
	play(600)
	fmt.Println(t.Count(), "calls")
	// Output: 250 calls
}

func Example_lateHook() {
	newGame()
	camera := spawn()
	scheduler.Every(camera, 0, func(scheduler.Tick) { fmt.Println("the camera follows") })
	scheduler.OnUpdate(camera, 0, func(scheduler.Tick) { fmt.Println("the hook moves") })
	play(1)
	// Output:
	// the hook moves
	// the camera follows
}

func Example_componentThatMayHaveGone() {
	newGame()
	fuel, rocket := donburi.NewComponentType[int](9), spawn()
	scheduler.AddFor(rocket, fuel, 1500*time.Millisecond)
	scheduler.Every(rocket, time.Second, nil, scheduler.Key("burn"))
	play(180, func() {
		for e := range systems.Fired(world, "burn") {
			if e.HasComponent(fuel) {
				fmt.Println("burning", fuel.GetValue(e), "in frame", frame)
			}
		}
	})
	// Output: burning 9 in frame 60
}

func Example_realTime() {
	newGame()
	scheduler.SetTimeScale(s.Root(), 4)
	scheduler.After(s.Root(), time.Second, func(scheduler.Tick) { fmt.Println("frame", frame) }, scheduler.ParentTime())
	play(60)
	// Output: frame 60
}

func Example_fixedPhysics() {
	newGame()
	const step = 10 * time.Millisecond
	x := 0.0
	physics := systems.Every(step, func(*decs.ECS) { x += 100 * step.Seconds() })
	game := decs.NewECS(world).AddSystem(s.System(time.Second / 60)).AddSystem(physics)
	scheduler.SetTimeScale(s.Root(), 4)
	for range 60 {
		game.Update()
	}
	fmt.Println(x, "pixels in", s.Now())
	// Output: 400 pixels in 4s
}

func TestATimerThatStartsItselfAgainCountsFromTheEndOfAFrame(t *testing.T) {
	newGame()
	calls := 0
	var again components.Func
	again = func(t scheduler.Tick) {
		calls++
		scheduler.After(t.Entry, 40*time.Millisecond, again)
	}
	scheduler.After(spawn(), 40*time.Millisecond, again)
	play(600)
	check.Is(t, "the calls in ten seconds", calls, 200)
}

func Example_bulletLifetime() {
	newGame()
	bullet := spawn()
	scheduler.RemoveAfter(bullet, 3*time.Second)
	world.OnRemove(func(donburi.World, donburi.Entity) { fmt.Println("gone in frame", frame) })
	play(600)
	// Output: gone in frame 180
}

func Example_pool() {
	newGame()
	var pool []donburi.Entity
	release := func(e *donburi.Entry) {
		scheduler.Clear(e)
		pool = append(pool, e.Entity())
		fmt.Println("pooled in frame", frame)
	}
	s.SetRemover(release)

	bullet := spawn()
	scheduler.RemoveAfter(bullet, time.Second)
	play(30)
	release(bullet) // it has hit something

	bullet, pool = world.Entry(pool[0]), pool[1:]
	scheduler.RemoveAfter(bullet, time.Second)
	play(600)
	// Output:
	// pooled in frame 30
	// pooled in frame 90
}

func Example_hitStop() {
	newGame()
	scheduler.OnUpdate(spawn(), 0, func(scheduler.Tick) { fmt.Println("moving in frame", frame) })
	scheduler.OnUpdate(spawn(), 1, func(scheduler.Tick) {
		if frame == 1 { // a hit
			s.Post(func() { scheduler.PauseFor(s.Root(), scheduler.Frames(3, 60), "hit") })
		}
	})
	play(5)
	// Output:
	// moving in frame 1
	// moving in frame 5
}

func Example_slowMotion() {
	newGame()
	scheduler.ScaleFor(s.Root(), 0.25, time.Second, "bullet time")

	ball, x := spawn(), 0.0
	play(120, func() { x += 100 * scheduler.Delta(ball).Seconds() })
	fmt.Printf("%.0f pixels in two seconds\n", x)
	// Output: 125 pixels in two seconds
}

func Example_pauseMenu() {
	newGame()
	menu := world.Entry(world.Create(components.Independent))
	scheduler.After(menu, time.Second, func(scheduler.Tick) { fmt.Println("the cursor blinks in frame", frame) })
	scheduler.After(spawn(), time.Second, func(scheduler.Tick) { fmt.Println("the bomb goes off in frame", frame) })

	scheduler.Pause(s.Root(), "menu")
	play(300)
	scheduler.Resume(s.Root(), "menu")
	play(300)
	// Output:
	// the cursor blinks in frame 60
	// the bomb goes off in frame 360
}

func Example_sceneEnterAndExit() {
	newGame()
	dungeon, torch := spawn(), spawn()
	transform.AppendChild(dungeon, torch, false)
	scheduler.After(torch, time.Second, func(scheduler.Tick) { fmt.Println("the torch goes out in frame", frame) })
	play(30)

	scheduler.Pause(dungeon, "offstage")
	play(1000)
	scheduler.Resume(dungeon, "offstage")
	play(60)
	// Output: the torch goes out in frame 1060
}

func Example_changingLevel() {
	newGame()
	scheduler.Every(s.Root(), time.Second, func(scheduler.Tick) { fmt.Println("an enemy of level 1") })
	scheduler.ScaleFor(s.Root(), 0.1, time.Minute, "game over")
	s.Post(func() { fmt.Println("a download for level 1") })

	s.Clear()
	scheduler.After(s.Root(), time.Second, func(scheduler.Tick) { fmt.Println("level 2 begins in frame", frame) })
	play(600)
	// Output: level 2 begins in frame 60
}

func Example_offlineProgress() {
	newGame()
	gold, mine := 0, spawn()
	scheduler.Every(mine, time.Minute, func(scheduler.Tick) { gold++ })
	scheduler.After(mine, time.Hour, func(scheduler.Tick) { scheduler.SetTimeScale(mine, 2) }) // an upgrade is built

	scheduler.Every(spawn(), 400*time.Millisecond, nil, scheduler.OnMissed(components.Skip)) // the cursor
	must(s.FastForward(8*time.Hour, 0))
	fmt.Println(gold, "gold")
	// Output: 900 gold
}

func Example_variableFrameRate() {
	newGame()
	var last time.Time
	update := func(now time.Time) error {
		dt := min(now.Sub(cmp.Or(last, now)), 100*time.Millisecond)
		last = now
		return s.Update(dt)
	}

	start := time.Now()
	for _, since := range []time.Duration{0, 7 * time.Millisecond, time.Hour} {
		must(update(start.Add(since)))
	}
	fmt.Println(s.Now())
	// Output: 107ms
}

func Example_drawingOrder() {
	newGame()
	layer := donburi.NewComponentType[int]()
	sprites := world.CreateMany(3, layer)
	scheduler.Pause(world.Entry(sprites[0]))
	play(1)

	toDraw := slices.SortedFunc(layer.Iter(world), func(a, b *donburi.Entry) int {
		return cmp.Or(cmp.Compare(layer.GetValue(a), layer.GetValue(b)), cmp.Compare(a.Entity(), b.Entity()))
	})
	fmt.Println(toDraw[0].Entity() == sprites[0])
	// Output: true
}

func Example_keptEntity() {
	newGame()
	enemy := spawn()
	target := enemy.Entity()
	scheduler.After(spawn(), time.Second, func(scheduler.Tick) {
		fmt.Println("the entry says", enemy.Valid(), "and the entity says", world.Valid(target))
	})
	enemy.Remove()
	spawn() // a coin, say
	play(60)
	// Output: the entry says true and the entity says false
}

func TestMoreFramesInATickGiveTheSameResult(t *testing.T) {
	for _, speed := range []int{1, 2, 4} {
		newGame()
		tower, shots := spawn(), 0
		var reload components.Cooldown
		for range 600 / speed {
			play(speed, func() {
				if reload.Try(tower, 50*time.Millisecond) {
					shots++
				}
			})
		}
		check.Is(t, "the shots in ten seconds", shots, 200)
	}
}

// previous holds each entity's local position as the latest tick began.
var previous = map[donburi.Entity]math.Vec2{}

// rememberPositions comes first in each Update, paused or not.
func rememberPositions(w donburi.World) {
	clear(previous)
	for e := range transform.Transform.Iter(w) {
		previous[e.Entity()] = transform.GetTransform(e).LocalPosition
	}
}

// drawnPosition takes the place of transform.WorldPosition in Draw.
func drawnPosition(e *donburi.Entry, alpha float64) math.Vec2 {
	at := transform.GetTransform(e).LocalPosition
	if was, ok := previous[e.Entity()]; ok { // a new entity has no previous position
		at = was.Add(at.Sub(was).MulScalar(alpha))
	}
	if parent, ok := transform.GetParent(e); ok {
		at = at.Add(drawnPosition(parent, alpha))
	}
	return at
}

func TestInterpolationIsRightForNewPausedAndTeleportedEntitiesAndForChildren(t *testing.T) {
	newGame()
	ship, turret, gone := spawn(), spawn(), spawn()
	transform.AppendChild(ship, turret, false)
	action.Run(ship, action.MoveBy(math.Vec2{X: 80}, time.Second, nil))
	action.Run(turret, action.MoveBy(math.Vec2{Y: 40}, time.Second, nil))
	tick := func() {
		rememberPositions(world)
		must(s.Update(time.Second / 4))
	}

	tick()
	check.Is(t, "a child", drawnPosition(turret, 0.5), math.Vec2{X: 10, Y: 5})
	gone.Remove()
	shot := spawn() // it takes the id
	transform.GetTransform(shot).LocalPosition.X = 7
	check.Is(t, "a new entity", drawnPosition(shot, 0.5), math.Vec2{X: 7})

	tick()
	transform.GetTransform(ship).LocalPosition.X = 500
	delete(previous, ship.Entity())
	check.Is(t, "the child of a teleported entity", drawnPosition(turret, 0.5), math.Vec2{X: 500, Y: 15})

	scheduler.Pause(s.Root())
	tick()
	check.Is(t, "in a pause", drawnPosition(turret, 0.5), math.Vec2{X: 500, Y: 20})
}

func Example_doubleJump() {
	newGame()
	const never = time.Duration(1<<63 - 1)
	jumps, player := components.Charges{Max: 2, Recharge: never}, spawn()
	fmt.Println(jumps.Try(player), jumps.Try(player))
	play(600)
	fmt.Println(jumps.Try(player))
	jumps.Refill() // the player lands
	fmt.Println(jumps.Try(player))
	// Output:
	// true true
	// false
	// true
}

func Example_singleStep() {
	newGame()
	step := func(gameUpdate func()) {
		scheduler.Resume(s.Root(), "debug")
		gameUpdate()
		scheduler.Pause(s.Root(), "debug")
	}
	scheduler.Pause(s.Root(), "debug")
	step(func() { play(1) })
	play(100)
	fmt.Println(scheduler.InFrames(s.Now(), 60), "frame")
	// Output: 1 frame
}

func Example_beats() {
	newGame()
	music := scheduler.New(donburi.NewWorld())
	scheduler.Every(music.Root(), time.Minute/120, func(t scheduler.Tick) { fmt.Println("beat", t.Count, "at", music.Now()) })
	for _, milliseconds := range []time.Duration{490, 510, 505, 1020} {
		position := milliseconds * time.Millisecond // from your audio player's Position
		must(music.Update(max(position-music.Now(), 0)))
	}
	// Output:
	// beat 1 at 510ms
	// beat 2 at 1.02s
}
