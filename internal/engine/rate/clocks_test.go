package rate_test

import (
	"testing"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/engine/rate"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/internal/timing/clock"
)

func TestEntitiesShareTheClockOfTheNearestAncestorThatHasARate(t *testing.T) {
	f := newFamily(t)
	other, grandchild := f.node(), f.childOf(f.child)
	clockOf := func(e *donburi.Entry) *rate.Clock { return f.Clocks.Of(e.Entity()) }
	f.Rates.Pause(f.parent, "menu")
	f.step()
	check.Is(t, "the grandchild is on the parent's clock", clockOf(grandchild) == clockOf(f.parent), true)
	check.Is(t, "that clock is stopped", f.Clocks.IsStopped(grandchild.Entity()), true)
	check.Is(t, "the other entity is on the root's", clockOf(other) == f.Clocks.Root, true)

	f.Rates.Resume(f.parent, "menu")
	f.step()
	check.Is(t, "the grandchild is back on the root's", clockOf(grandchild) == f.Clocks.Root, true)
	check.Is(t, "clocks left: the root's, and its parent time", len(f.Clocks.All), 2)
}

func TestIndependentIgnoresAllAboveIt(t *testing.T) {
	f := newFamily(t)
	f.parent.AddComponent(components.Independent)
	f.Rates.Pause(f.root, "menu")
	f.Rates.SetScale(f.root, 3)
	f.Rates.SetScale(f.parent, 0.5)
	f.step()
	check.Is(t, "the child's time", f.Clocks.Of(f.child.Entity()).Now.Floor(), dt/2)
	check.Is(t, "the root's time", f.Clocks.Now().Floor(), 0)
}

func TestAReadersTimeDoesNotJumpBetweenClocks(t *testing.T) {
	early, late := &rate.Clock{Now: clock.Wait(time.Second)}, &rate.Clock{Now: clock.Wait(time.Hour)}
	var reader rate.Reader
	for i, c := range []*rate.Clock{early, late, early} {
		reader.MoveTo(c)
		c.Now = c.Now.Add(clock.Wait(dt))
		check.Is(t, "its time", reader.Now().Floor(), time.Duration(i+1)*dt)
	}
	reader.MoveTo(nil)
	early.Now = late.Now
	check.Is(t, "its time with no clock", reader.Now().Floor(), 3*dt)
}

func TestSetNowMovesNoClock(t *testing.T) {
	f := newFamily(t)
	f.step()
	f.Clocks.SetNow(clock.Wait(time.Hour))
	f.step()
	check.Is(t, "Now", f.Clocks.Now().Floor(), time.Hour+dt)
	check.Is(t, "the root's clock", f.Clocks.Root.Now.Floor(), 2*dt)
}

func TestTheLatestSpanIsThatOfAnUnpausedFrame(t *testing.T) {
	f := newFamily(t)
	hasSpan := func() bool {
		_, _, ok := f.Clocks.LatestSpan()
		return ok
	}
	check.Is(t, "a span before the first frame", hasSpan(), false)
	f.step()
	f.Rates.SetScale(f.root, 2)
	f.step()
	from, to, _ := f.Clocks.LatestSpan()
	check.Is(t, "the span", []time.Duration{from, to}, []time.Duration{dt, 3 * dt})
	f.Clocks.ForgetLatestSpan()
	check.Is(t, "a span after a load", hasSpan(), false)
	f.Rates.Pause(f.root, "menu")
	f.step()
	check.Is(t, "a span in a pause", hasSpan(), false)
}
