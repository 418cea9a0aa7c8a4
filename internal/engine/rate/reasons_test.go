package rate_test

import (
	"math"
	"testing"

	"github.com/ecstimer/ecstimer/internal/engine/rate"
	"github.com/ecstimer/ecstimer/internal/testing/check"
)

func TestAnEntityIsPausedUntilEachReasonHasEnded(t *testing.T) {
	f := newFamily(t)
	for _, reason := range []string{"menu", "", "menu", "dialogue"} {
		f.Rates.Pause(f.parent, reason)
	}
	for _, reason := range []string{"menu", "unknown", "", "dialogue"} {
		check.Is(t, "paused before the end of "+reason, f.Rates.Of(f.child).Paused, true)
		f.Rates.Resume(f.parent, reason)
	}
	check.Is(t, "paused with no reason left", f.Rates.Of(f.child).Paused, false)
}

func TestATimedAndAnUntimedPauseOfOneName(t *testing.T) {
	f := newFamily(t)
	f.Rates.Pause(f.parent, "stun")
	f.Rates.EndTimed(f.parent, rate.Pauses, "stun", f.timed(f.parent, rate.Pauses, "stun", 0))
	check.Is(t, "the untimed pause outlasts the timer", f.Rates.PausedBy(f.parent, "stun"), true)

	stun := f.timed(f.parent, rate.Pauses, "stun", 0)
	f.Rates.Resume(f.parent, "stun")
	check.Is(t, "paused after Resume", f.Rates.PausedBy(f.parent, "stun"), false)
	check.Is(t, "Resume has cancelled the timer", stun.ended, true)
}

func TestOnlyItsLatestTimerEndsAReason(t *testing.T) {
	f := newFamily(t)
	first, second := f.timed(f.parent, rate.Pauses, "stun", 0), f.timed(f.parent, rate.Pauses, "stun", 0)
	f.Rates.EndTimed(f.parent, rate.Pauses, "stun", first)
	check.Is(t, "paused after the first timer", f.Rates.Of(f.parent).Paused, true)
	f.Rates.EndTimed(f.parent, rate.Pauses, "stun", second)
	check.Is(t, "paused after the second", f.Rates.Of(f.parent).Paused, false)
}

func TestAReasonOfNoLengthPausesNothing(t *testing.T) {
	f := newFamily(t)
	f.timed(f.parent, rate.Pauses, "stun", 0).instant = true
	check.Is(t, "paused", f.Rates.Of(f.parent).Paused, false)
}

func TestResumingACopiedReasonSparesTheOriginalsTimer(t *testing.T) {
	f := newFamily(t)
	clone, stun := f.node(), f.timed(f.parent, rate.Pauses, "stun", 0)
	f.Rates.StartTimed(clone, rate.Pauses, rate.Reason{Name: "stun", Timer: stun})
	f.Rates.Resume(clone, "stun")
	check.Is(t, "the clone is paused", f.Rates.Of(clone).Paused, false)
	check.Is(t, "the original is paused", f.Rates.Of(f.parent).Paused, true)
}

func TestTimeScalesMultiplyUntilTheyEndOrAreReset(t *testing.T) {
	f := newFamily(t)
	f.Rates.SetScale(f.root, 0.5)
	f.Rates.SetScale(f.parent, 3)
	f.timed(f.parent, rate.Scales, "haste", 4)
	slow := f.timed(f.parent, rate.Scales, "slow", 0.25)
	check.Is(t, "with all four", f.Rates.Scale(f.child), 0.5*3*4*0.25)
	f.Rates.EndScale(f.parent, "haste")
	check.Is(t, "without the haste", f.Rates.Scale(f.child), 0.5*3*0.25)
	f.Rates.Pause(f.parent, "menu")
	f.Rates.Reset(f.parent)
	check.Is(t, "after Reset", f.Rates.Of(f.child), rate.Rate{Scale: 0.5})
	check.Is(t, "Reset has cancelled the timer", slow.ended, true)
}

func TestABadTimeScaleCountsAsZeroAndIsReported(t *testing.T) {
	for _, scale := range []float64{-1, math.NaN(), math.Inf(1)} {
		f := newFamily(t)
		f.Rates.SetScale(f.parent, scale)
		f.ApplyDeferred()
		check.Is(t, "the child's rate", f.Rates.Of(f.child), rate.Rate{})
		check.Fails(t, f.Rates.CheckScales(), "must be finite and not negative")
	}
}

func TestParentTimeIgnoresOnlyTheEntitysOwnTimedPausesAndTimeScales(t *testing.T) {
	f := newFamily(t)
	f.Rates.SetScale(f.parent, 0.5)
	f.Rates.SetScale(f.child, 7)
	f.timed(f.child, rate.Pauses, "stun", 0)
	check.Is(t, "in its own stun", f.Rates.ParentTime(f.child), rate.Rate{Scale: 0.5})
	f.Rates.Pause(f.child, "menu")
	check.Is(t, "in its own untimed pause", f.Rates.ParentTime(f.child).Paused, true)
	f.Rates.Resume(f.child, "menu")
	f.timed(f.parent, rate.Pauses, "stun", 0)
	check.Is(t, "in its parent's stun", f.Rates.ParentTime(f.child).Paused, true)
}
