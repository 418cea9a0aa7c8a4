package action_test

import (
	"fmt"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/math"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
)

func Example() {
	s := scheduler.New(donburi.NewWorld())
	action.Run(s.Root(), action.Sequence(
		action.Wait(time.Second),
		action.Tween(time.Second, action.InQuad, func(_ *donburi.Entry, p float64) { fmt.Println("door at", p) }),
		action.Call(func(*donburi.Entry) { fmt.Println("open") }),
	))
	for range 10 {
		s.Update(time.Second / 2)
	}
	// Output:
	// door at 0
	// door at 0.25
	// door at 1
	// open
}

var health = donburi.NewComponentType[float64](10.0)

// newHero returns a scheduler, and an entity that has a Transform and 10 health.
func newHero() (*scheduler.Scheduler, *donburi.Entry) {
	world := donburi.NewWorld()
	return scheduler.New(world), world.Entry(world.Create(transform.Transform, health))
}

func say(what string) action.Action { return action.Call(func(*donburi.Entry) { fmt.Println(what) }) }

func ExampleTo() {
	s, hero := newHero()
	action.Run(hero, action.To(health.Get, 100, time.Second, nil))
	s.Update(time.Second / 2)
	fmt.Println(health.GetValue(hero))
	// Output: 55
}

func ExampleBy() {
	s, hero := newHero()
	action.Run(hero, action.By(health.Get, 20, time.Second, nil))
	action.Run(hero, action.By(health.Get, -5, time.Second, nil))
	s.Update(time.Second)
	fmt.Println(health.GetValue(hero))
	// Output: 25
}

func ExampleMoveTo() {
	s, hero := newHero()
	action.Run(hero, action.MoveTo(math.Vec2{X: 40, Y: 8}, time.Second, action.InQuad))
	s.Update(time.Second / 2)
	fmt.Println(transform.WorldPosition(hero))
	// Output: {10 2}
}

func ExampleMoveBy() {
	s, hero := newHero()
	action.Run(hero, action.Repeat(3, action.MoveBy(math.Vec2{X: 16}, time.Second, nil)))
	s.Update(time.Minute)
	fmt.Println(transform.WorldPosition(hero))
	// Output: {48 0}
}

func ExampleAnimate() {
	s, hero := newHero()
	show := func(_ *donburi.Entry, index int) { fmt.Println("frame", index, "at", s.Now()) }
	action.Run(hero, action.Animate(show, 300*time.Millisecond, 100*time.Millisecond))
	s.Update(time.Second)
	// Output:
	// frame 0 at 0s
	// frame 1 at 300ms
}

func ExampleYoyo() {
	s, hero := newHero()
	action.Run(hero, action.Yoyo(action.To(health.Get, 30, time.Second, nil)))
	for range 4 {
		s.Update(time.Second / 2)
		fmt.Println(health.GetValue(hero))
	}
	// Output:
	// 20
	// 30
	// 20
	// 10
}

func ExampleRace() {
	s, hero := newHero()
	answered := action.Until(func(*donburi.Entry) bool { return false })
	action.Run(hero, action.Race(answered, action.Sequence(action.Wait(5*time.Second), say("time is up"))))
	s.Update(5 * time.Second)
	// Output: time is up
}

func ExampleLazy() {
	s, hero := newHero()
	action.Run(hero, action.Lazy(func(e *donburi.Entry) action.Action {
		if health.GetValue(e) < 20 {
			return say("flee")
		}
		return say("attack")
	}))
	s.Update(time.Second)
	// Output: flee
}

func ExampleScript() {
	s, hero := newHero()
	action.Run(hero, action.Script(func(steps *action.Steps) {
		for health.GetValue(steps.Entry()) < 30 {
			steps.Wait(time.Second)
			steps.Do(action.By(health.Get, 10, time.Second, nil))
		}
		fmt.Println("healed at", s.Now())
	}))
	s.Update(time.Minute)
	// Output: healed at 4s
}

func ExamplePenner() {
	s, hero := newHero()
	inQuad := func(t, b, c, d float32) float32 { return b + c*(t/d)*(t/d) } // as in gween
	action.Run(hero, action.To(health.Get, 50, time.Second, action.Penner(inQuad)))
	s.Update(time.Second / 2)
	fmt.Println(health.GetValue(hero))
	// Output: 20
}

func ExampleRegister() {
	s, hero := newHero()
	heal := action.Register(hero.World, "heal", action.To(health.Get, 30, time.Second, nil))
	action.RunKeyed(hero, "heal", heal)
	s.Update(time.Second / 2)
	data, _ := scheduler.Save(hero)

	_, loaded := newHero()
	action.Register(loaded.World, "heal", heal)
	err := scheduler.Load(loaded, data)
	fmt.Println(action.Find(loaded, "heal").Progress(), err)
	// Output: 0.5 <nil>
}

func ExampleHandle_Pause() {
	s, hero := newHero()
	h := action.Run(hero, action.Wait(4*time.Second))
	s.Update(time.Second)
	h.Pause()
	s.Update(time.Hour)
	fmt.Println(h.Paused(), h.Elapsed())
	h.Resume()
	s.Update(time.Second)
	fmt.Println(h.Paused(), h.Progress())
	// Output:
	// true 1s
	// false 0.5
}

func ExampleHandle_SetSpeed() {
	s, hero := newHero()
	h := action.Run(hero, action.Wait(4*time.Second))
	h.SetSpeed(3)
	s.Update(time.Second)
	fmt.Println(h.Elapsed())
	// Output: 3s
}

func ExampleHandle_Skip() {
	s, hero := newHero()
	h := action.Run(hero, action.Wait(4*time.Second))
	h.Skip(2 * time.Second)
	s.Update(time.Second)
	fmt.Println(h.Elapsed())
	// Output: 3s
}

func ExampleHandle_Finish() {
	s, hero := newHero()
	h := action.Run(hero, action.Sequence(action.Wait(time.Hour), say("the end")))
	h.Finish()
	s.Update(time.Second / 60)
	// Output: the end
}

func ExampleHandle_OnEnd() {
	s, hero := newHero()
	h := action.Run(hero, action.Wait(4*time.Second))
	h.OnEnd(func(done bool) { fmt.Println("done:", done) })
	hero.Remove()
	s.Update(time.Second)
	// Output: done: false
}
