// Package action runs scripted steps on an entity, as cocos2d-x's ActionManager does:
//
//	blink := action.Forever(action.Sequence(
//		action.Tween(200*time.Millisecond, action.OutQuad, setAlpha),
//		action.Wait(time.Second),
//	))
//	action.Run(lamp, blink)
//
// The steps are [Wait], [Call], [Tween] and [Until]. [Sequence], [Parallel], [Repeat]
// and [Forever] combine them, and [Run] and [RunKeyed] start them. Time left over
// from a step goes to the next, so a loop never drifts.
//
// A Scheduler's Update steps the actions before every hook, in the order in which
// they were started. They follow their entity's pause and scale, end with it and
// with scheduler.CancelAll, and leave its hook free. They are not saved.
package action

import (
	"fmt"
	"slices"
	"time"

	"github.com/yohamta/donburi"
)

// Action describes steps. It holds no progress, so one value can run on many
// entities at once. The zero value does nothing, and takes no time.
type Action struct {
	kind     kind
	duration time.Duration
	ease     func(float64) float64
	apply    func(*donburi.Entry, float64)
	until    func(*donburi.Entry) bool
	parts    []Action
	times    int
}

type kind uint8

const (
	timed kind = iota
	until
	sequence
	parallel
	loop
)

const forever = -1

// Wait does nothing for d. A negative d counts as 0.
func Wait(d time.Duration) Action { return Action{duration: max(d, 0)} }

// Call calls f once, and takes no time. It panics if f is nil.
func Call(f func(e *donburi.Entry)) Action {
	mustHave("Call", f != nil)
	return Action{apply: func(e *donburi.Entry, _ float64) { f(e) }}
}

// Tween calls f in each frame for d, with a progress from 0 to 1 that has gone
// through ease. The last call gets exactly 1. A nil ease is linear, and any easing
// library's func(float64) float64 fits. It panics if f is nil.
func Tween(d time.Duration, ease func(float64) float64, f func(e *donburi.Entry, progress float64)) Action {
	mustHave("Tween", f != nil)
	return Action{duration: max(d, 0), ease: ease, apply: f}
}

// Until waits until done returns true, and asks once a frame. It takes no time if
// done is true at once. It panics if done is nil.
func Until(done func(e *donburi.Entry) bool) Action {
	mustHave("Until", done != nil)
	return Action{kind: until, until: done}
}

// Sequence runs the steps one after another.
func Sequence(steps ...Action) Action { return Action{kind: sequence, parts: slices.Clone(steps)} }

// Parallel runs the steps side by side, and ends with the last of them. In each
// frame they are stepped in the order given.
func Parallel(steps ...Action) Action { return Action{kind: parallel, parts: slices.Clone(steps)} }

// Repeat runs a n times. A loop makes at most 1,000 rounds a frame, and catches up
// in the frames that follow. It panics if n is negative.
func Repeat(n int, a Action) Action {
	if n < 0 {
		panic(fmt.Sprintf("action.Repeat(%d): the count is negative", n))
	}
	return Action{kind: loop, parts: []Action{a}, times: n}
}

// Forever is [Repeat] with no end. After a round that took no time it waits for
// the next frame, so it cannot hang one.
func Forever(a Action) Action { return Action{kind: loop, parts: []Action{a}, times: forever} }

func mustHave(call string, function bool) {
	if !function {
		panic("action." + call + ": the function is nil")
	}
}
