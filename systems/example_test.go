package systems_test

import (
	"fmt"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/components"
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
