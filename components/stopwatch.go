package components

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine"
	"github.com/ecstimer/ecstimer/internal/engine/fieldclock"
	"github.com/ecstimer/ecstimer/internal/timing/clock"
)

// Stopwatch measures an entity's time, such as its age or how long a button has
// been held. It is a field for the game's own components: the zero value is stopped
// at 0, it may be copied, and no system updates it.
//
// Its entity's pause and time scale apply to it. It stops when that entity is
// removed or cleared.
type Stopwatch struct {
	_       fieldclock.Marker[*stopwatchField]
	start   fieldclock.Stamp  // it has no clock while the watch stands still
	clock   *fieldclock.Clock // of its entity, or nil
	running bool
	started bool
}

// Start runs the stopwatch from 0, on e's clock. It does nothing if e is not
// valid, and panics if e is nil.
func (s *Stopwatch) Start(e *donburi.Entry) {
	if eng := engine.For("components.Stopwatch.Start", e); eng != nil {
		s.set(eng.Fields.Of(e), clock.Time{}, true)
	}
}

// Stop stops the stopwatch, and keeps its reading.
func (s *Stopwatch) Stop() {
	if s.started {
		s.set(s.clock, s.start.Ago(), false)
	}
}

// Resume undoes [Stopwatch.Stop]. It does nothing if the stopwatch has never been
// started, or its entity has been removed.
func (s *Stopwatch) Resume() {
	switch {
	case s.Running() || !s.started:
	case s.clock == nil:
		s.running = true // it was read from JSON, and runs from Attach
	default:
		if c := s.clock.Successor(); c != nil {
			s.set(c, s.start.Ago(), true)
		}
	}
}

// Attach moves the stopwatch to e's clock, as is needed after reading it from JSON.
// A stopped one stays stopped. It does nothing if e is not valid, and panics if e is nil.
func (s *Stopwatch) Attach(e *donburi.Entry) {
	if eng := engine.For("components.Stopwatch.Attach", e); eng != nil && s.started {
		s.set(eng.Fields.Of(e), s.start.Ago(), s.Running())
	}
}

func (s *Stopwatch) set(c *fieldclock.Clock, elapsed clock.Time, running bool) {
	*s = Stopwatch{start: fieldclock.StampAgo(nil, elapsed), clock: c, running: running, started: true}
	if running {
		s.start = fieldclock.StampAgo(c, elapsed)
	}
}

// Elapsed returns the time that the stopwatch has measured.
func (s Stopwatch) Elapsed() time.Duration { return s.start.Ago().Left() }

// Running reports whether the stopwatch has been started and not stopped. It is
// true while its entity is paused.
func (s Stopwatch) Running() bool { return s.running && (s.clock == nil || s.clock.Running()) }

type stopwatchJSON struct {
	Elapsed  time.Duration // in nanoseconds
	Fraction uint32        `json:",omitempty"` // more of Elapsed, in 2⁻³² ns
	Running  bool
	Started  bool `json:",omitempty"` // only if it has been stopped at 0
}

// MarshalJSON writes all of s but its entity.
func (s Stopwatch) MarshalJSON() ([]byte, error) {
	saved := stopwatchJSON{Running: s.Running()}
	saved.Elapsed, saved.Fraction = clock.Later(s.start.Ago(), clock.Time{}).Split()
	saved.Started = s.started && saved == stopwatchJSON{}
	return json.Marshal(saved)
}

// UnmarshalJSON reads what MarshalJSON wrote. JSON names no entity, so the
// stopwatch stands still until [Stopwatch.Attach] gives it one.
func (s *Stopwatch) UnmarshalJSON(data []byte) error {
	var saved *stopwatchJSON
	switch err := json.Unmarshal(data, &saved); {
	case err != nil:
		return fmt.Errorf("components.Stopwatch: %w", err)
	case saved == nil:
	case saved.Elapsed < 0:
		return fmt.Errorf("components.Stopwatch: Elapsed %v is negative", saved.Elapsed)
	case *saved == stopwatchJSON{}:
		*s = Stopwatch{}
	default:
		s.set(nil, clock.Join(saved.Elapsed, saved.Fraction), saved.Running)
	}
	return nil
}
