package fieldclock

import (
	"reflect"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine/savefile"
	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// ClockField is a Cooldown, Charges, Stopwatch or Animator, as a saved game and the inspector see it.
type ClockField interface {
	// State returns the field's exact state, apart from what its exported fields and its clip hold.
	State() State
	// SetState puts back what State returned. The field's clock becomes that of on, or none if that is nil.
	SetState(s State, on *donburi.Entry)
}

// Marker is the type of a blank first field, by which a public type says that it keeps time. F is a pointer
// to a private type that is defined from the public one, so that this needs no public method.
type Marker[F ClockField] struct{}

// FieldType is what package typeinfo looks for.
func (Marker[F]) FieldType() reflect.Type { return reflect.TypeFor[F]() }

// State is the state of a [ClockField], as a saved game has it. Each kind uses the parts that it needs.
type State struct {
	// Entity is the one whose clock the field is on, or donburi.Null.
	Entity donburi.Entity `json:"clock,omitempty"`
	World  *store.Store   `json:"-"` // of Entity
	// Live is false for a field that needs no clock: it is ready, full or stopped.
	Live bool `json:"-"`
	// Cleared says that the clock has stopped: Entity has been cleared, or is donburi.Null as it is gone.
	Cleared bool `json:"cleared,omitempty"`
	// LatestScale is that of Entity's latest frame, by which a held trigger keeps its rhythm.
	LatestScale float64 `json:"scale,omitempty"`

	Ago      savefile.Time     `json:"ago,omitzero"`     // since a wait's end, or since a start
	Length   savefile.Duration `json:"length,omitempty"` // of that wait
	Used     int               `json:"used,omitempty"`
	Excess   int               `json:"excess,omitempty"`
	Interval savefile.Duration `json:"interval,omitempty"`
	Started  bool              `json:"started,omitempty"`
	Running  bool              `json:"running,omitempty"`
}

// State returns the part of a field's state that says whose clock c is. c may be nil.
func (c *Clock) State() State {
	if c == nil {
		return State{}
	}
	if c.undone() || !c.clocks.store.World.Valid(c.entity) {
		return State{Cleared: true}
	}
	s := State{Entity: c.entity, World: c.clocks.store, Cleared: c.reader.Clock == nil}
	if !s.Cleared {
		s.LatestScale = c.latestScale()
	}
	return s
}

// Load returns a clock of the valid entry e that is as s says.
func (cs *Clocks) Load(e *donburi.Entry, s State) *Clock {
	if s.Cleared {
		return &Clock{clocks: cs, entry: e, entity: e.Entity(), stoppedIn: cs.history.Era()}
	}
	c := cs.Of(e)
	c.movedAfter, c.gainScale = cs.shared.Advances, s.LatestScale
	return c
}

// Gone returns the clock of an entity that no longer exists.
func Gone() *Clock { return new(Clock) }
