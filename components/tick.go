package components

import (
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine/timerlist"
)

// Func is the callback of a timer or a hook. It may schedule, cancel, pause,
// create or remove anything.
type Func func(Tick)

// Tick describes one call of a [Func].
type Tick struct {
	// Entry is the entity that owns the timer or hook. It is valid as the call begins.
	Entry *donburi.Entry
	// Timer is the timer that fired, or nil in a hook.
	Timer *Timer
	// Delta is the entity's time that this call covers. A timer's Deltas add up exactly.
	Delta time.Duration
	// Count is the number of intervals completed so far, from 1. It is 0 in a hook.
	Count int
	// Missed is the number of intervals for which the timer did not fire: see [MissedPolicy].
	Missed int
}

// effect is a Func as a timer calls it.
type effect Func

func (f effect) Fire(c timerlist.Call) {
	f(Tick{c.Entry, (*Timer)(c.Timer), c.Delta, c.Count, c.Missed})
}
