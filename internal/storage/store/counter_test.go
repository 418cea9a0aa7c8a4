package store

import (
	"testing"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/internal/testing/check"
)

// moveAndCreate reaches the layout number n by AddComponent, and then creates an entity of it.
func moveAndCreate(t *testing.T, w donburi.World, n int) {
	t.Helper()
	layout := check.Layout(n, transform.Transform)
	e := w.Entry(w.Create(layout...))
	e.AddComponent(placeholder)
	created := w.Entry(w.Create(append(layout, placeholder)...))
	check.Is(t, "the new entity's row", Locate(created).Component, 1)
}

func TestCreateAfterAMoveInAWorldThatTheLibraryHasNotSeen(t *testing.T) {
	w := donburi.NewWorld()
	for n := range spareCounters / 2 {
		moveAndCreate(t, w, n)
	}
}

func TestEachFlushSetsMoreCounters(t *testing.T) {
	w := donburi.NewWorld()
	for n := range spareCounters {
		moveAndCreate(t, w, n)
		if n%100 == 0 {
			Of(w).Flush()
		}
	}
}

func TestCountersThatDonburiHasStartedAreCorrected(t *testing.T) {
	w := donburi.NewWorld()
	check.Archetypes(w, spareCounters)
	w.Entry(w.Create(transform.Transform)).AddComponent(placeholder)
	Of(w).Flush()
	created := w.Entry(w.Create(transform.Transform, placeholder))
	check.Is(t, "the new entity's row", Locate(created).Component, 1)
}
