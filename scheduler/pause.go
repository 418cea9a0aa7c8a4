package scheduler

import (
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine"
)

// Pause stops e and its descendants until each of the reasons is resumed. Reasons
// are a set, so pausing twice for one needs one [Resume]. No reason, the reason ""
// and the Paused component are all the same reason.
func Pause(e *donburi.Entry, reasons ...string) {
	eachReason("scheduler.Pause", e, reasons, (*engine.Engine).Pause)
}

// Resume ends e's [Pause], [PauseFor] and [ScaleFor] of each of the reasons. With no reason, it
// ends only those of the reason "", and so removes the Paused component.
func Resume(e *donburi.Entry, reasons ...string) {
	eachReason("scheduler.Resume", e, reasons, func(eng *engine.Engine, e *donburi.Entry, reason string) {
		eng.Resume(e, reason)
		eng.Rates.EndScale(e, reason)
	})
}

func eachReason(call string, e *donburi.Entry, reasons []string, apply func(*engine.Engine, *donburi.Entry, string)) {
	eng := engine.For(call, e)
	if eng == nil {
		return
	}
	if len(reasons) == 0 {
		apply(eng, e, "")
	}
	for _, reason := range reasons {
		apply(eng, e, reason)
	}
}

// IsPaused reports whether e is paused: itself, by an ancestor or by the root.
func IsPaused(e *donburi.Entry) bool {
	eng := engine.For("scheduler.IsPaused", e)
	return eng != nil && eng.Rates.Of(e).Paused
}

// PausedBy reports whether e itself has a pause for the reason, timed or not. It does
// not look at e's ancestors. A Pause with no reason has the reason "".
func PausedBy(e *donburi.Entry, reason string) bool {
	eng := engine.For("scheduler.PausedBy", e)
	return eng != nil && eng.Rates.PausedBy(e, reason)
}

// SetTimeScale sets how fast time runs for e and its descendants. Time scales multiply down the
// hierarchy. If a callback changes the root's time scale, that applies from the next Update. A NaN,
// infinite or negative time scale counts as 0, and Update returns an error.
func SetTimeScale(e *donburi.Entry, scale float64) {
	if eng := engine.For("scheduler.SetTimeScale", e); eng != nil {
		eng.Rates.SetScale(e, scale)
	}
}

// TimeScale returns the time scale that [SetTimeScale] has set on e itself, or 1 if it has set none.
// It returns 0 if e is not valid.
func TimeScale(e *donburi.Entry) float64 {
	if eng := engine.For("scheduler.TimeScale", e); eng != nil {
		return eng.Rates.OwnScale(e)
	}
	return 0
}

// Scale returns the product of all the time scales that apply to e, paused or not: its
// own, its ancestors' and the root's, from [SetTimeScale] and from [ScaleFor]. To change
// e's own time scale by a factor, read [TimeScale] instead, or a slow motion would become permanent.
// It returns 0 if e is not valid.
func Scale(e *donburi.Entry) float64 {
	if eng := engine.For("scheduler.Scale", e); eng != nil {
		return eng.Rates.Scale(e)
	}
	return 0
}

// Delta returns how much time e's clock gained in the latest Update, for the game's
// own movement. In an action or a hook, it is what the clock is about to gain. Inside
// systems.Every, it is e's share of the interval.
//
// A [Pause] between two Updates makes it 0 at once. Any other pause shows from the
// first frame that it stops, so a hit-stop of 6 frames gives 6 Deltas of 0. At 60 TPS
// Delta varies by a nanosecond, so that 60 of them make a second.
//
// An entity that was created after the clocks advanced gets what its time scale would have given it.
func Delta(e *donburi.Entry) time.Duration {
	if eng := engine.For("scheduler.Delta", e); eng != nil {
		return eng.Clocks.Delta(e)
	}
	return 0
}
