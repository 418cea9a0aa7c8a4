package components_test

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/systems"
)

// newHero returns a world with one entity.
func newHero() (donburi.World, *donburi.Entry) {
	world := donburi.NewWorld()
	return world, world.Entry(world.Create(components.Timers))
}

func ExampleTimer_Data() {
	_, hero := newHero()
	fmt.Println(scheduler.After(hero, time.Second, nil, scheduler.Data("fireball")).Data())
	// Output: fireball
}

func ExampleCooldown_Reduce() {
	world, hero := newHero()
	var spell components.Cooldown
	spell.Start(hero, 10*time.Second)
	systems.Update(world, 5*time.Second)
	spell.Reduce(2 * time.Second)
	fmt.Println(spell.Remaining(), spell.Progress())
	// Output: 3s 0.7
}

func ExampleCooldown_Attach() {
	world, hero := newHero()
	var spell components.Cooldown
	json.Unmarshal([]byte("5000000000"), &spell)
	spell.Attach(hero, 10*time.Second)
	systems.Update(world, time.Second)
	fmt.Println(spell.Remaining(), spell.Progress())
	// Output: 4s 0.6
}

func ExampleCharges() {
	world, hero := newHero()
	dashes := components.Charges{Max: 2, Recharge: 4 * time.Second}
	fmt.Println(dashes.Try(hero), dashes.Try(hero), dashes.Try(hero))
	systems.Update(world, 5*time.Second)
	fmt.Println(dashes.Count(), dashes.Remaining(), dashes.Progress())
	dashes.Refill()
	fmt.Println(dashes.Count())
	// Output:
	// true true false
	// 1 3s 0.25
	// 2
}

func ExampleCharges_Reduce() {
	_, hero := newHero()
	dashes := components.Charges{Max: 3, Recharge: 4 * time.Second}
	for dashes.Try(hero) {
	}
	dashes.Reduce(9 * time.Second)
	fmt.Println(dashes.Count(), dashes.Remaining())
	// Output: 2 3s
}

func ExampleCharges_Attach() {
	_, hero := newHero()
	dashes := components.Charges{Max: 3, Recharge: 4 * time.Second}
	dashes.Try(hero)
	data, _ := json.Marshal(dashes)

	world, hero := newHero()
	var loaded components.Charges
	json.Unmarshal(data, &loaded)
	loaded.Attach(hero)
	systems.Update(world, time.Second)
	fmt.Println(loaded.Count(), loaded.Remaining())
	// Output: 2 3s
}

func ExampleStopwatch() {
	world, hero := newHero()
	var lap components.Stopwatch
	lap.Start(hero)
	systems.Update(world, time.Second)
	lap.Stop()
	systems.Update(world, time.Hour)
	lap.Resume()
	systems.Update(world, time.Second)
	fmt.Println(lap.Elapsed(), lap.Running())
	// Output: 2s true
}

func ExampleStopwatch_Attach() {
	world, hero := newHero()
	var age components.Stopwatch
	json.Unmarshal([]byte(`{"Elapsed": 60000000000, "Running": true}`), &age)
	age.Attach(hero)
	systems.Update(world, time.Second)
	fmt.Println(age.Elapsed())
	// Output: 1m1s
}

func ExampleTimers() {
	world := donburi.NewWorld()
	bomb := world.Entry(world.Create(components.Timers))
	components.Timers.Get(bomb).Add(components.TimerSpec{
		Delay: time.Second,
		Func:  func(t components.Tick) { t.Entry.Remove() },
	})
	frames := 0
	for ; bomb.Valid(); frames++ {
		systems.Update(world, time.Second/60)
	}
	fmt.Println("removed in frame", frames)
	// Output: removed in frame 60
}

func ExampleTimerSpec() {
	world, hero := newHero()
	components.Timers.Get(hero).Add(components.TimerSpec{
		Delay:    time.Second,            // until the first firing
		Interval: 100 * time.Millisecond, // between the others
		Repeat:   2,                      // so it fires three times
		Func:     func(t components.Tick) { fmt.Println("shot", t.Count, "after", t.Delta) },
	})
	systems.Update(world, time.Minute)
	// Output:
	// shot 1 after 1s
	// shot 2 after 100ms
	// shot 3 after 100ms
}

func ExampleUpdateHook() {
	world := donburi.NewWorld()
	addHook := func(name string, priority int) {
		components.UpdateHook.SetValue(world.Entry(world.Create(components.UpdateHook)), components.UpdateHookData{
			Priority: priority,
			Func:     func(t components.Tick) { fmt.Println(name, t.Delta) },
		})
	}
	addHook("camera", 10)
	addHook("input", -10)
	systems.Update(world, 20*time.Millisecond)
	// Output:
	// input 20ms
	// camera 20ms
}

func ExamplePaused() {
	world, hero := newHero()
	timer := components.Timers.Get(hero).Add(components.TimerSpec{Delay: 3 * time.Second})

	hero.AddComponent(components.Paused)
	systems.Update(world, time.Second)
	fmt.Println(timer.Remaining())

	hero.RemoveComponent(components.Paused)
	systems.Update(world, time.Second)
	fmt.Println(timer.Remaining())
	// Output:
	// 3s
	// 2s
}

func ExampleAnimator() {
	world, hero := newHero()
	const step = 100 * time.Millisecond
	walk := components.Clip{Name: "walk", Frames: []time.Duration{step, step, step}, Mode: components.PingPong}
	var sprite components.Animator
	var shown []int
	for range 6 {
		sprite.Play(hero, walk) // playing the current clip does not restart it
		shown = append(shown, sprite.Frame())
		systems.Update(world, step)
	}
	fmt.Println(shown)
	// Output: [0 1 2 1 0 1]
}
