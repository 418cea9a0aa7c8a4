package docs_test

import (
	"fmt"
	"time"

	"github.com/fogleman/ease"
	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/math"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
)

// These run the counters of porting.md beside their equivalents, and its advice on easings and time steps.

// compare plays 12 frames, and prints those in which each of two systems returns true.
func compare(counter, ported func() bool) {
	var frames [2][]int
	play(12, func() {
		for i, system := range []func() bool{counter, ported} {
			if system() {
				frames[i] = append(frames[i], frame)
			}
		}
	})
	fmt.Println(frames[0], frames[1])
	newGame()
}

func frames(n int) time.Duration { return scheduler.Frames(n, 60) }

// startedInFrame2 is a system that starts a wait of n frames in frame 2, and polls it.
func startedInFrame2(n int) func() bool {
	return func() bool {
		if frame == 2 {
			scheduler.After(s.Root(), frames(n), nil, scheduler.Key("wait"))
		}
		return scheduler.Find(s.Root(), "wait").JustFired()
	}
}

func Example_portingCountdowns() {
	newGame()
	left := -1
	compare(func() bool {
		left--
		if frame == 2 {
			left = 5
		}
		return left == 0
	}, startedInFrame2(5))

	compare(func() bool {
		if frame == 2 {
			left = 5
		}
		left--
		return left == 0
	}, startedInFrame2(4))

	compare(func() bool {
		over := left == 0
		left--
		if frame == 2 {
			left = 5
		}
		return over
	}, startedInFrame2(6))
	// Output:
	// [7] [7]
	// [6] [6]
	// [8] [8]
}

func Example_portingLifetimes() {
	newGame()
	for _, extra := range []int{0, 1} { // for >=, and for >
		bullet, age := spawn(), 0
		scheduler.RemoveAfter(bullet, frames(10+extra))
		compare(func() bool {
			age++
			return extra == 0 && age >= 10 || extra == 1 && age > 10
		}, func() bool { return !bullet.Valid() })
	}
	// Output:
	// [10 11 12] [10 11 12]
	// [11 12] [11 12]
}

func Example_portingSpawners() {
	newGame()
	t := 0
	compare(func() bool {
		t++
		return t%5 == 0
	}, scheduler.Every(s.Root(), frames(5), nil).JustFired)

	t = 0
	compare(func() bool {
		due := t%5 == 0
		t++
		return due
	}, scheduler.Every(s.Root(), frames(5), nil, scheduler.Delay(frames(1))).JustFired)
	// Output:
	// [5 10] [5 10]
	// [1 6 11] [1 6 11]
}

func Example_portingCooldowns() {
	newGame()
	var first, second components.Cooldown
	wait := 0
	compare(func() bool {
		wait--
		if wait <= 0 {
			wait = 4
			return true
		}
		return false
	}, func() bool { return first.Try(s.Root(), frames(4)) })

	wait = 0
	compare(func() bool {
		if wait > 0 {
			wait--
			return false
		}
		wait = 4
		return true
	}, func() bool { return second.Try(s.Root(), frames(5)) })
	// Output:
	// [1 5 9] [1 5 9]
	// [1 6 11] [1 6 11]
}

func Example_portingInvulnerability() {
	newGame()
	safe, invulnerable, player := 0, donburi.NewTag("Invulnerable"), spawn()
	compare(func() bool {
		if safe > 0 {
			safe--
		}
		hit := safe == 0
		if hit {
			safe = 5
		}
		return hit
	}, func() bool {
		hit := !player.HasComponent(invulnerable)
		if hit {
			scheduler.AddFor(player, invulnerable, frames(5))
		}
		return hit
	})
	// Output: [1 6 11] [1 6 11]
}

func Example_portingSprites() {
	newGame()
	var sprite components.Animator
	walk, tick := components.Clip{Name: "walk", Frames: []time.Duration{frames(3), frames(3)}}, 0
	compare(func() bool {
		image := tick / 3 % 2
		tick++
		return image == 1
	}, func() bool {
		sprite.Play(s.Root(), walk)
		return sprite.Frame() == 1
	})
	// Output: [4 5 6 10 11 12] [4 5 6 10 11 12]
}

func Example_easings() {
	newGame()
	inQuad := func(t, b, c, d float32) float32 { return b + c*(t/d)*(t/d) }
	ball, rock := spawn(), spawn()
	action.Run(ball, action.MoveTo(math.Vec2{Y: 100}, time.Second, ease.OutCubic))
	action.Run(rock, action.MoveTo(math.Vec2{Y: 100}, time.Second, action.Penner(inQuad)))
	play(30)
	fmt.Println(transform.WorldPosition(ball).Y, transform.WorldPosition(rock).Y)
	// Output: 87.5 25
}

func Example_otherLibrary() {
	newGame()
	var played time.Duration
	advance := func(dt time.Duration) { played += dt }

	hero := spawn()
	scheduler.PauseFor(hero, 250*time.Millisecond, "freeze")
	play(60, func() { advance(scheduler.Delta(hero)) })
	fmt.Println(played)
	// Output: 750ms
}
