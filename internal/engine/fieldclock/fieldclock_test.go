package fieldclock_test

import (
	"testing"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/engine"
	"github.com/ecstimer/ecstimer/internal/engine/fieldclock"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/internal/timing/clock"
	"github.com/ecstimer/ecstimer/systems"
)

type rig struct {
	t      *testing.T
	clocks *fieldclock.Clocks
	e      *donburi.Entry
}

func newRig(t *testing.T) *rig {
	w := donburi.NewWorld()
	return &rig{t, engine.Of(w).Fields, w.Entry(w.Create(components.TimeScale))}
}

func (r *rig) second() { check.OK(r.t, systems.Update(r.e.World, time.Second)) }

func TestAStampAgesWithItsEntityThroughEachChangeOfRate(t *testing.T) {
	r := newRig(t)
	stamp := fieldclock.StampAgo(r.clocks.Of(r.e), clock.Join(-2*time.Second, 0))
	r.second()
	check.Equal(t, []any{stamp.Ago().Neg().Floor(), stamp.IsAheadOf(r.e)}, []any{time.Second, true})
	components.TimeScale.SetValue(r.e, 3)
	r.second()
	length, scale := stamp.Clock.LatestFrame()
	check.Equal(t, []any{length, scale}, []any{3 * time.Second, 3.0})
	r.e.AddComponent(components.Paused)
	r.second()
	check.Equal(t, []any{stamp.Ago().Floor(), stamp.IsAheadOf(r.e)}, []any{2 * time.Second, false})
}

func TestAStoppedClockKeepsItsTimeAndHasASuccessor(t *testing.T) {
	r := newRig(t)
	first := r.clocks.Of(r.e)
	stamp := fieldclock.StampAgo(first, clock.Time{})
	r.second()
	r.clocks.Stop(r.e.Entity())
	r.second()
	check.Equal(t, []any{stamp.Ago().Floor(), first.Running(), first.WasClearedOn(r.e), first.State().Cleared}, []any{time.Second, false, true, true})
	check.Is(t, "its successor runs", first.Successor().RunsFor(r.e), true)
}

func TestTheClockOfARemovedEntityIsNotThatOfTheNextOfItsID(t *testing.T) {
	r := newRig(t)
	w, first := r.e.World, r.clocks.Of(r.e)
	stamp := fieldclock.StampAgo(first, clock.Time{})
	r.second()
	r.e.Remove()
	next := w.Entry(w.Create(components.TimeScale))
	check.Is(t, "the id", next.Id(), r.e.Id())
	check.Equal(t, []bool{first.RunsFor(next), r.clocks.Of(next) == first, first.Successor() != nil}, make([]bool, 3))
	r.second()
	check.Equal(t, []any{stamp.Ago().Floor(), first.State(), r.clocks.Owners()}, []any{time.Second, fieldclock.State{Cleared: true}, []donburi.Entity{next.Entity()}})
}
