package scheduler_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/ecstimer/ecstimer/internal/engine"
	"github.com/ecstimer/ecstimer/internal/engine/rate"
	"github.com/ecstimer/ecstimer/internal/engine/timerlist"
	"github.com/ecstimer/ecstimer/internal/testing/check"
)

// A new field of a timer must be saved, or have a tag save or state that says why it is not.
func TestLoadPutsBackEveryFieldOfATimer(t *testing.T) {
	check.Property(t, func(rt *rapid.T) {
		s := newSaga(t, 2)
		e, eng := s.entities[1], engine.Of(s.World)
		for range rapid.IntRange(1, 12).Draw(rt, "edits") {
			drawEdit(rt)(s, e)
			if rapid.Bool().Draw(rt, "frame") {
				s.run(1, sagaFrames.Draw(rt, "dt"))
			}
			if !e.Valid() {
				return
			}
		}
		state := func() string {
			timers := slices.DeleteFunc(eng.Timers.Timers(nil, e), (*timerlist.Timer).Done)
			return check.State([]any{timers, eng.Rates.OwnScale(e), eng.Rates.Reasons(e, rate.Pauses)}, "state", "save")
		}
		before := state()
		load(t, e, save(t, e))
		check.SameLines(rt, "the entity", state(), before)
	})
}
