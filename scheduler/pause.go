package scheduler

import (
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/core"
)

// Pause stops e and its descendants until each of the reasons is resumed. Reasons
// are a set, so pausing twice for one needs one [Resume]. No reason, the reason ""
// and a Paused component added directly are all the same reason.
func Pause(e *donburi.Entry, reasons ...string) {
	eachReason("scheduler.Pause", e, reasons, (*core.World).Pause)
}

// Resume lifts the reasons from e, those of [PauseFor] too. With none, it lifts
// only the unnamed one. The Paused component leaves with the last reason.
func Resume(e *donburi.Entry, reasons ...string) {
	eachReason("scheduler.Resume", e, reasons, (*core.World).Resume)
}

func eachReason(call string, e *donburi.Entry, reasons []string, apply func(*core.World, *donburi.Entry, string)) {
	w := core.For(call, e)
	if w == nil {
		return
	}
	if len(reasons) == 0 {
		apply(w, e, "")
	}
	for _, reason := range reasons {
		apply(w, e, reason)
	}
}

// IsPaused reports whether e is paused: itself, by an ancestor or by the root.
func IsPaused(e *donburi.Entry) bool {
	w := core.For("scheduler.IsPaused", e)
	return w != nil && w.RateOf(e).Paused
}

// SetTimeScale sets how fast time runs for e and its descendants. Scales multiply
// down the hierarchy. A change of the root's inside Update applies from the next.
// A NaN, infinite or negative scale holds the clock, and Update returns an error.
func SetTimeScale(e *donburi.Entry, scale float64) {
	if w := core.For("scheduler.SetTimeScale", e); w != nil {
		w.SetScale(e, scale)
	}
}

// Delta returns e's share of this or the latest Update, for the game's own
// movement. It is 0 while e is paused. At 60 TPS it varies by a nanosecond, so
// that 60 of them make a second.
func Delta(e *donburi.Entry) time.Duration {
	if w := core.For("scheduler.Delta", e); w != nil {
		return w.Delta(e)
	}
	return 0
}
