package cocos_test

import (
	"fmt"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/cocos"
)

// The calls that the engine's timing loses in a minute at 60 TPS.
func Example_drift() {
	for _, interval := range []time.Duration{10 * time.Millisecond, 40 * time.Millisecond, 120 * time.Millisecond, time.Second} {
		s := scheduler.New(donburi.NewWorld())
		ours := scheduler.Every(s.Root(), interval, nil)
		theirs := 0
		cocos.Schedule(s.Root(), "tick", func(time.Duration) { theirs++ }, interval, cocos.RepeatForever, 0)
		for range 60 * 60 {
			s.Update(time.Second / 60)
		}
		fmt.Printf("every %v: %d calls, cocos2d-x %d\n", interval, ours.Count(), theirs)
	}
	// Output:
	// every 10ms: 6000 calls, cocos2d-x 3599
	// every 40ms: 1500 calls, cocos2d-x 1199
	// every 120ms: 500 calls, cocos2d-x 449
	// every 1s: 60 calls, cocos2d-x 59
}
