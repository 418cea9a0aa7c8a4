package docs_test

import (
	"fmt"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/math"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/scheduler/action"
)

// These are the examples of actions.md.

func Example_actionsSteps() {
	newGame()
	open := action.Sequence(
		action.MoveBy(math.Vec2{Y: -64}, 500*time.Millisecond, action.OutQuad),
		action.Wait(time.Second),
		action.Call(func(e *donburi.Entry) { fmt.Println("open at", transform.WorldPosition(e).Y, "in frame", frame) }),
	)
	action.Run(spawn(), open)
	play(120)
	// Output: open at -64 in frame 90
}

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
