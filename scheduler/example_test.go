package scheduler_test

import (
	"fmt"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/scheduler"
)

// Longer examples are in docs/recipes.md.

func Example() {
	s := scheduler.New(donburi.NewWorld())
	scheduler.Every(s.Root(), time.Second, func(t scheduler.Tick) { fmt.Println("tick", t.Count) })
	for range 120 {
		s.Update(time.Second / 60)
	}
	// Output:
	// tick 1
	// tick 2
}

func ExampleDuring() {
	s := scheduler.New(donburi.NewWorld())
	scheduler.During(s.Root(), time.Second, func(t scheduler.Tick) { fmt.Println(t.Timer.Progress()) })
	for range 10 {
		s.Update(time.Second / 2)
	}
	// Output:
	// 0.5
	// 1
}

func ExampleScheduler_Now() {
	s := scheduler.New(donburi.NewWorld())
	s.Update(time.Second)
	scheduler.Pause(s.Root())
	s.Update(time.Hour)
	fmt.Println(s.Now())
	// Output: 1s
}

func ExampleScheduler_FastForward() {
	s := scheduler.New(donburi.NewWorld())
	harvests := scheduler.Every(s.Root(), time.Minute, nil)
	scheduler.PauseFor(s.Root(), time.Hour, "frost")
	err := s.FastForward(8*time.Hour, 0)
	fmt.Println(harvests.Count(), err)
	// Output: 420 <nil>
}

func ExampleScheduler_Flush() {
	s := scheduler.New(donburi.NewWorld())
	scheduler.Pause(s.Root())
	fmt.Println(s.Root().HasComponent(components.Paused))
	s.Flush()
	fmt.Println(s.Root().HasComponent(components.Paused))
	// Output:
	// false
	// true
}

func ExampleScheduler_Clear() {
	s := scheduler.New(donburi.NewWorld())
	wave := scheduler.Every(s.Root(), time.Second, nil)
	s.Post(func() { fmt.Println("from the old scene") })
	s.Clear()
	s.Update(time.Second)
	fmt.Println(wave.Active())
	// Output: false
}

func ExampleClear() {
	world := donburi.NewWorld()
	bullet := world.Entry(world.Create(components.Timers))
	scheduler.RemoveAfter(bullet, time.Second)
	scheduler.Clear(bullet)
	scheduler.New(world).Update(time.Hour)
	fmt.Println(bullet.Valid())
	// Output: true
}

func ExampleScale() {
	world := donburi.NewWorld()
	hero := world.Entry(world.Create(components.Timers))
	scheduler.SetTimeScale(scheduler.New(world).Root(), 0.5)
	scheduler.SetTimeScale(hero, 3)
	fmt.Println(scheduler.Scale(hero))
	// Output: 1.5
}

func ExampleScaleFor() {
	s := scheduler.New(donburi.NewWorld())
	scheduler.ScaleFor(s.Root(), 0.5, time.Second, "slow")
	scheduler.ScaleFor(s.Root(), 3, 2*time.Second, "haste")
	for range 3 {
		fmt.Println(scheduler.Scale(s.Root()))
		s.Update(time.Second)
	}
	// Output:
	// 1.5
	// 3
	// 1
}

func ExampleOnDone() {
	s := scheduler.New(donburi.NewWorld())
	scheduler.Every(s.Root(), time.Second, func(t scheduler.Tick) { fmt.Println(3 - t.Count) },
		scheduler.Times(2), scheduler.OnDone(func(scheduler.Tick) { fmt.Println("go") }))
	s.Update(time.Minute)
	// Output:
	// 2
	// 1
	// go
}

func ExampleData() {
	s := scheduler.New(donburi.NewWorld())
	s.Handle("build", func(t scheduler.Tick) { fmt.Println("built a", t.Timer.Data()) })
	scheduler.After(s.Root(), time.Second, nil, scheduler.Handler("build"), scheduler.Data("mill"))
	s.Update(time.Second)
	// Output: built a mill
}

func ExampleFrames() {
	fmt.Println(scheduler.Frames(6, 60))
	// Output: 100ms
}

func ExampleInFrames() {
	s := scheduler.New(donburi.NewWorld())
	parry := scheduler.After(s.Root(), scheduler.Frames(4, 60), nil)
	for parry.Active() {
		fmt.Print(scheduler.InFrames(parry.Remaining(), 60))
		s.Update(time.Second / 60)
	}
	// Output: 4321
}
