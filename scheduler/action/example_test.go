package action_test

import (
	"fmt"
	"time"

	"github.com/yohamta/donburi"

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
