// Package action runs tweens, animations and coroutines on an entity:
//
//	open := action.Sequence(
//		action.MoveBy(math.Vec2{Y: -64}, 500*time.Millisecond, action.OutQuad),
//		action.Wait(time.Second),
//		action.Call(shut),
//	)
//	action.Run(door, open)
//
// Tasks:
//
//   - Wait, or call something: [Wait], [Until], [Call].
//   - Change a value over time: [To], [By], [MoveTo], [MoveBy], [Lerp], [Tween], [Animate].
//   - Combine steps: [Sequence], [Parallel], [Race], [Repeat], [Forever], [Yoyo].
//   - Decide as it runs: [With], [Lazy], or plain Go code in a [Script].
//   - Move other entities, as in a cutscene: [On].
//   - Start, find and control an action: [Run], [RunKeyed], [Find], [Handle].
//   - Save it: [Register].
//
// An Update steps the actions before the hooks, in the order in which they were
// started. Their entity's pause and time scale apply to them. They end with the entity and
// with scheduler.CancelAll. Time left over from a step goes to the next, so a loop
// never drifts, and a long frame makes the same calls as many short ones. A timer
// that an action starts counts from that point in the action.
//
// An easing is a func(float64) float64, and nil is linear. Those of
// github.com/fogleman/ease fit as they are, and gween's fit through [Penner].
// A negative duration counts as 0.
package action

import (
	"cmp"
	"fmt"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine/actions"
)

// Action describes steps. It holds no progress, so one value can run on many
// entities at once. The zero value does nothing, and takes no time.
type Action struct {
	_    [0]func() // so that programs do not come to compare actions
	root *actions.Step
}

func newAction(s actions.Step, parts ...Action) Action {
	for _, part := range parts {
		s.Parts = append(s.Parts, part.step())
	}
	return Action{root: actions.New(s)}
}

func (a Action) step() *actions.Step { return cmp.Or(a.root, actions.Nothing) }

func mustHave(call string, function bool) {
	if !function {
		panic("action." + call + ": the function is nil")
	}
}

// Wait does nothing for d.
func Wait(d time.Duration) Action { return newAction(actions.Step{Kind: actions.Wait, Duration: d}) }

// Call calls f once, and takes no time. It panics if f is nil.
func Call(f func(e *donburi.Entry)) Action {
	mustHave("Call", f != nil)
	return newAction(actions.Step{Kind: actions.Call, Call: f})
}

// Until asks done once a frame, and ends when it returns true. It takes no time if
// done is true at once. When it has ended a wait, a loop does not ask it again in that
// frame. It panics if done is nil.
//
// An Until that has had to wait ends at a frame's end. Another Until is still asked in that frame.
func Until(done func(e *donburi.Entry) bool) Action {
	mustHave("Until", done != nil)
	return newAction(actions.Step{Kind: actions.Until, Until: done})
}

// Sequence runs the steps one after another.
func Sequence(steps ...Action) Action {
	return newAction(actions.Step{Kind: actions.Sequence}, steps...)
}

// Parallel runs the steps side by side, and ends with the last of them. Their calls
// come in the order of their times, and ties in the order of the arguments.
func Parallel(steps ...Action) Action {
	return newAction(actions.Step{Kind: actions.Parallel}, steps...)
}

// Race runs the steps side by side, and ends with the first of them. The others are
// dropped, and their tweens stay where they were at that time. Of two that end
// together, the earlier argument wins.
func Race(steps ...Action) Action { return newAction(actions.Step{Kind: actions.Race}, steps...) }

// Repeat runs a n times. A loop makes at most 1,000 rounds a frame, and catches up
// in the frames that follow. It panics if n is negative.
//
// While a loop catches up, the action's other steps wait for it, so that calls stay in order. They do
// not wait for a loop whose rounds are so short that it can never catch up.
func Repeat(n int, a Action) Action {
	if n < 0 {
		panic(fmt.Sprintf("action.Repeat(%d): the count is negative", n))
	}
	return newAction(actions.Step{Kind: actions.Repeat, Times: n}, a)
}

// Forever is [Repeat] with no end. After a round that took no time it waits for
// the next frame, so it cannot hang a frame.
func Forever(a Action) Action { return newAction(actions.Step{Kind: actions.Forever}, a) }

// Yoyo runs a forward, and then backward to where it began. It makes a's [Call]
// steps only on the way forward. It panics if a contains a step that cannot run
// backward: [Until], [Forever], [Race], [Lazy], [With] or [Script].
func Yoyo(a Action) Action {
	if s := a.step().First(actions.ForwardOnly); s != nil {
		panic(fmt.Sprintf("action.Yoyo: %s cannot run backward", s.KindName()))
	}
	return newAction(actions.Step{Kind: actions.Yoyo}, a)
}

// Lazy calls choose each time that the step begins, and runs the action that it
// returns. Use it for a branch or a random wait. It panics if choose is nil.
//
// A Lazy or a [With] may loop, by returning an action that ends with itself.
func Lazy(choose func(e *donburi.Entry) Action) Action {
	mustHave("Lazy", choose != nil)
	return newAction(actions.Step{Kind: actions.Lazy, Lazy: func(e *donburi.Entry) *actions.Step { return choose(e).step() }})
}

// On runs a with actor as the entry that its steps act on, in place of the entity that runs
// the whole action. So one cutscene can move several actors, and be paused, cancelled or finished
// as one. Time still comes from the entity that runs the action, so a pause of actor stops nothing.
//
// Once actor is gone, waits and tweens take their time and call nothing. An [Until], a [Lazy]
// or a [With] ends at once, and a [Script] unwinds when it would next run. On cannot be saved.
func On(actor donburi.Entity, a Action) Action {
	return newAction(actions.Step{Kind: actions.On, Actor: actor}, a)
}

// Tween calls f in each frame for d, with a progress from 0 to 1 that has gone
// through ease. The last call gets exactly 1. It panics if f is nil.
func Tween(d time.Duration, ease func(float64) float64, f func(e *donburi.Entry, progress float64)) Action {
	mustHave("Tween", f != nil)
	return newAction(actions.Step{Kind: actions.Tween, Duration: d, Ease: ease, Tween: f})
}

// Animate plays the animation frames of a sprite. It calls show with 0, waits for the first
// duration, calls show with 1, and so on. It panics if show is nil.
func Animate(show func(e *donburi.Entry, index int), durations ...time.Duration) Action {
	mustHave("Animate", show != nil)
	frames := make([]time.Duration, len(durations))
	for i, d := range durations {
		frames[i] = max(d, 0)
	}
	return newAction(actions.Step{Kind: actions.Animate, Show: show, Frames: frames})
}
