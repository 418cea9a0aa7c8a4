package docs_test

import (
	"fmt"
	"image/color"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/math"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/scheduler/action"
)

// These are the examples of actions.md.

func Example_actionsValuesThatAreKnownOnlyAtRunTime() {
	newGame()
	waits := []time.Duration{100 * time.Millisecond, 300 * time.Millisecond} // or random ones
	blink := action.With(func(*donburi.Entry) time.Duration {
		next := waits[0]
		waits = waits[1:]
		return next
	}, action.Wait)
	action.Run(spawn(), action.Repeat(2, action.Sequence(blink, action.Call(func(*donburi.Entry) { fmt.Println("blink in frame", frame) }))))
	play(60)
	// Output:
	// blink in frame 6
	// blink in frame 24
}

func Example_actionsStartingAnActionAgain() {
	newGame()
	hero := spawn()
	bump := action.Yoyo(action.MoveBy(math.Vec2{X: 10}, 100*time.Millisecond, nil))
	for range 3 {
		action.Find(hero, "bump").Finish() // this is safe on nil
		action.RunKeyed(hero, "bump", bump)
		play(3)
	}
	play(60)
	fmt.Println(transform.WorldPosition(hero).X)
	// Output: 0
}

func Example_fade() {
	newGame()
	alpha := donburi.NewComponentType[float64]()
	ghost := world.Entry(world.Create(alpha))
	alpha.SetValue(ghost, 1) // from
	action.Run(ghost, action.To(alpha.Get, 0, 50*time.Millisecond, nil))
	play(3, func() { fmt.Printf("alpha %.2f\n", alpha.GetValue(ghost)) })
	// Output:
	// alpha 0.67
	// alpha 0.33
	// alpha 0.00
}

func Example_effectsColourFade() {
	newGame()
	tint := donburi.NewComponentType[color.RGBA](color.RGBA{R: 200, A: 255})
	mix := func(from, to color.RGBA, progress float64) color.RGBA {
		channel := func(a, b uint8) uint8 {
			return uint8(min(max(float64(a)+(float64(b)-float64(a))*progress+0.5, 0), 255))
		}
		return color.RGBA{channel(from.R, to.R), channel(from.G, to.G), channel(from.B, to.B), channel(from.A, to.A)}
	}
	sky := world.Entry(world.Create(tint))
	action.RunKeyed(sky, "fade", action.Lerp(tint.Get, color.RGBA{B: 100, A: 255}, time.Second, nil, mix))
	play(30)
	fmt.Println(tint.GetValue(sky))
	// Output: {100 0 50 255}
}

func Example_effectsWalkingPathAtSpeed() {
	newGame()
	const speed = 100 // pixels a second
	var legs []action.Action
	for _, corner := range []math.Vec2{{X: 100}, {X: 100, Y: 50}} {
		legs = append(legs, action.With(
			func(e *donburi.Entry) float64 { return transform.GetTransform(e).LocalPosition.Distance(corner) },
			func(distance float64) action.Action {
				return action.MoveTo(corner, time.Duration(distance/speed*float64(time.Second)), nil)
			}))
	}
	path := action.Register(world, "path", action.Sequence(legs...)) // so that it can be saved

	creep := spawn()
	action.RunKeyed(creep, "walk", path)
	play(75)
	fmt.Println(transform.WorldPosition(creep).XY())
	// Output: 100 25
}

func Example_bossPattern() {
	newGame()
	health := 100
	volleys := action.Script(func(steps *action.Steps) {
		for bullets := 1; ; bullets++ {
			steps.Do(action.MoveBy(math.Vec2{X: 50}, 500*time.Millisecond, action.InOutQuad))
			fmt.Println("a volley of", bullets, "in frame", frame)
			steps.Wait(250 * time.Millisecond)
		}
	})
	action.Run(spawn(), action.Sequence(
		action.Race(volleys, action.Until(func(*donburi.Entry) bool { return health < 50 })),
		action.Call(func(*donburi.Entry) { fmt.Println("enraged in frame", frame) }),
	))
	play(100)
	health = 40
	play(100)
	// Output:
	// a volley of 1 in frame 30
	// a volley of 2 in frame 75
	// enraged in frame 101
}

func Example_actionsOnlyIfNotRunning() {
	newGame()
	hero, bob := spawn(), action.Yoyo(action.MoveBy(math.Vec2{Y: -4}, 250*time.Millisecond, nil))
	play(40, func() {
		if !action.Find(hero, "bob").Active() {
			fmt.Println("a bob from frame", frame)
			action.RunKeyed(hero, "bob", bob)
		}
	})
	// Output:
	// a bob from frame 1
	// a bob from frame 31
}

func Example_actionsHoming() {
	newGame()
	target := donburi.NewComponentType[donburi.Entity]().SetName("Target")
	home := action.Register(world, "home", action.With(transform.WorldPosition, func(from math.Vec2) action.Action {
		return action.Tween(time.Second, action.InQuad, func(e *donburi.Entry, progress float64) {
			if prey := target.GetValue(e); world.Valid(prey) {
				way := transform.WorldPosition(world.Entry(prey)).Sub(from)
				transform.SetWorldPosition(e, from.Add(way.MulScalar(progress)))
			}
		})
	}))

	player, coin := spawn(), world.Entry(world.Create(transform.Transform, target))
	action.Run(player, action.MoveBy(math.Vec2{X: 80}, time.Second, nil))
	target.SetValue(coin, player.Entity())
	action.RunKeyed(coin, "home", home)
	play(60)
	fmt.Println(transform.WorldPosition(coin).X)
	// Output: 80
}
