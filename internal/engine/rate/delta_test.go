package rate_test

import (
	"testing"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine/rate"
	"github.com/ecstimer/ecstimer/internal/testing/check"
)

// expectDelta checks both ways to an entity's Delta.
func (f *family) expectDelta(what string, e *donburi.Entry, want time.Duration) {
	f.t.Helper()
	check.Is(f.t, "Delta "+what, f.Clocks.Delta(e), want)
	got, _ := f.Clocks.Deltas().Of(e)
	check.Is(f.t, "Deltas "+what, got, want)
}

func TestOnlyAnUntimedPauseChangesDeltaBetweenFrames(t *testing.T) {
	f := newFamily(t)
	f.step()
	f.Rates.SetScale(f.parent, 2)
	f.timed(f.parent, rate.Pauses, "stun", 0)
	f.expectDelta("after a new time scale and a stun", f.child, dt)
	f.Pause(f.parent, "menu")
	f.expectDelta("after an untimed pause", f.child, 0)
}

func TestDeltaStaysZeroUntilTheFrameAfterAResume(t *testing.T) {
	f := newFamily(t)
	f.Pause(f.parent, "menu")
	f.step()
	f.Resume(f.parent, "menu")
	f.expectDelta("after the resume", f.child, 0)
	f.step()
	f.expectDelta("in the next frame", f.child, dt)
}

func TestANewEntityGetsTheDeltaOfItsRate(t *testing.T) {
	f := newFamily(t)
	f.Rates.SetScale(f.parent, 0.5)
	f.step()
	born := f.childOf(f.child)
	f.expectDelta("below a scaled parent", born, dt/2)
	f.timed(born, rate.Pauses, "stun", 0)
	f.expectDelta("once it is stunned", born, 0)
}

func TestInsideEveryDeltaIsTheEntitysShareOfTheInterval(t *testing.T) {
	f := newFamily(t)
	f.Rates.SetScale(f.root, 4)
	f.Rates.SetScale(f.parent, 0.5)
	f.step()
	f.Frame.Interval = time.Second
	f.expectDelta("of the root", f.root, time.Second)
	f.expectDelta("at half the root's speed", f.child, time.Second/2)
}
