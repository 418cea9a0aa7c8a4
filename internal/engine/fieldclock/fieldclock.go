// Package fieldclock lets a field of the game's own component read an entity's
// time. Cooldowns, charges and stopwatches each hold a [Stamp], and nothing ever
// updates them.
package fieldclock

import (
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine/rate"
	"github.com/ecstimer/ecstimer/internal/state/digest"
	"github.com/ecstimer/ecstimer/internal/state/snapshot"
	"github.com/ecstimer/ecstimer/internal/storage/store"
	"github.com/ecstimer/ecstimer/internal/timing/clock"
)

// Clocks holds the clocks of those entities of a world that fields have used.
type Clocks struct {
	store   *store.Store
	shared  *rate.Clocks
	history *snapshot.History
	byID    store.ByID[*Clock]
}

// Clock is one entity's time, as its fields read it. It stops for good when the
// entity is removed or cleared, and that is how the fields find out.
type Clock struct {
	clocks    *Clocks
	entry     *donburi.Entry
	entity    donburi.Entity
	reader    rate.Reader // it has no clock once this one has stopped
	stoppedIn snapshot.Era
	lastAhead clock.Time // of the action that has removed the entity, if one has

	// The scale of the latest advance, if the entity has changed clocks since.
	movedAfter uint64 // see rate.Clocks.Advances
	gainScale  float64
}

// New returns the field clocks of the world of s.
func New(s *store.Store, shared *rate.Clocks, history *snapshot.History) *Clocks {
	return &Clocks{store: s, shared: shared, history: history}
}

// Of returns the running clock of the valid entry e.
func (cs *Clocks) Of(e *donburi.Entry) *Clock {
	entity := e.Entity()
	if c := cs.byID.Get(entity); c == nil || c.entity != entity {
		cs.Stop(entity)
		*cs.byID.Ref(entity) = &Clock{clocks: cs, entry: e, entity: entity, reader: rate.Reader{Clock: cs.shared.Of(entity)}}
	}
	return cs.byID.Get(entity)
}

// Stop stops the clock of the entity of that id, if it has one.
func (cs *Clocks) Stop(entity donburi.Entity) {
	if c := cs.byID.Get(entity); c != nil {
		c.reader, c.stoppedIn = rate.Reader{Offset: c.now()}, cs.history.Era()
		*cs.byID.Ref(entity) = nil
	}
}

// NoteRemoval is told of an entity that is about to be removed.
func (cs *Clocks) NoteRemoval(entity donburi.Entity) {
	if c := cs.byID.Get(entity); c != nil && c.entity == entity {
		c.lastAhead = cs.shared.Ahead(c.entry)
	}
}

// DropRemoved stops the clock of a removed entity that had entity's id.
func (cs *Clocks) DropRemoved(entity donburi.Entity) {
	if c := cs.byID.Get(entity); c != nil && !c.Running() {
		cs.Stop(entity)
	}
}

// Move is called when entity has gone to another shared clock.
func (cs *Clocks) Move(entity donburi.Entity, to *rate.Clock) {
	if c := cs.byID.Get(entity); c != nil && c.entity == entity {
		c.gainScale = c.latestScale()
		c.movedAfter = cs.shared.Advances
		c.reader.MoveTo(to)
	}
}

// Owners returns the live entities that have a clock.
func (cs *Clocks) Owners() (entities []donburi.Entity) {
	for _, c := range cs.byID {
		if c != nil && c.Running() {
			entities = append(entities, c.entity)
		}
	}
	return entities
}

// Capture records the clocks in log.
func (cs *Clocks) Capture(log *snapshot.Log) {
	cs.byID.Capture(log)
	clocks := snapshot.HandlesOf[Clock](log)
	for _, c := range cs.byID {
		if c != nil {
			clocks.Add(c)
		}
	}
}

// EndHandles stops every clock, for a restore to overwrite those that it knows.
func (cs *Clocks) EndHandles() {
	for _, c := range cs.byID {
		if c != nil {
			cs.Stop(c.entity)
		}
	}
}

// Describe writes which entities have a clock. The fields write their own times.
func (cs *Clocks) Describe(w *digest.Writer) {
	for _, c := range cs.byID {
		if c != nil {
			w.Begin(c.entity, "clock")
			w.Float("LatestScale", c.latestScale())
		}
	}
}

// Describe writes whose clock c is.
func (c *Clock) Describe(w *digest.Writer) {
	w.Entity("Entity", c.entity)
	w.Bool("Running", c.Running())
}

// EndedIn implements snapshot.Handle.
func (c *Clock) EndedIn() (snapshot.Era, bool) { return c.stoppedIn, c.reader.Clock == nil }

// Running reports whether c's entity is alive, and has not been cleared since c was made.
func (c *Clock) Running() bool {
	return c.reader.Clock != nil && c.clocks.store.StillAlive(c.entry, c.entity)
}

// RunsFor reports whether c, which may be nil, is the running clock of the valid entry e.
func (c *Clock) RunsFor(e *donburi.Entry) bool { return c != nil && c.entry == e && c.Running() }

// WasClearedOn reports whether c, which may be nil, was the clock of the valid entry e until that was cleared.
func (c *Clock) WasClearedOn(e *donburi.Entry) bool {
	return c != nil && c.entry == e && c.entity == e.Entity() && c.reader.Clock == nil
}

// Successor returns the running clock of c's entity, or nil if that has been removed.
func (c *Clock) Successor() *Clock {
	if c.undone() {
		return nil
	}
	if e := c.clocks.store.Entry(c.entity); e != nil {
		return c.clocks.Of(e)
	}
	return nil
}

// undone reports whether c is from [Gone], or was made and stopped in frames that a checkpoint has undone.
func (c *Clock) undone() bool {
	return c.clocks == nil || c.reader.Clock == nil && c.clocks.history.Undone(c.stoppedIn)
}

// now returns the entity's time, which inside an action is that of the action's
// moment. A nil clock stands at zero.
func (c *Clock) now() clock.Time {
	switch {
	case c == nil:
		return clock.Time{}
	case c.reader.Clock == nil:
		return c.reader.Offset
	case !c.clocks.store.StillAlive(c.entry, c.entity):
		return c.reader.Now().Add(c.lastAhead)
	case c.clocks.shared.Moment.Entity != donburi.Null:
		return c.reader.Now().Add(c.clocks.shared.Ahead(c.entry))
	}
	return c.reader.Now()
}

// InAction reports whether c, which may be nil, is being read at an action's moment.
func (c *Clock) InAction() bool {
	return c != nil && c.Running() && c.clocks.shared.Moment.Entity != donburi.Null
}

// LatestFrame returns the length and the scale of the frame that brought the running
// clock c to its present time. At an action's moment, that is the running frame.
func (c *Clock) LatestFrame() (length time.Duration, scale float64) {
	dt, scale := c.clocks.shared.LatestDt(), c.latestScale()
	if c.InAction() {
		dt, scale = c.clocks.shared.RunningFrame(c.entry)
	}
	return dt.Scale(scale).Floor(), scale
}

func (c *Clock) latestScale() float64 {
	if c.movedAfter == c.clocks.shared.Advances {
		return c.gainScale
	}
	return c.reader.Clock.GainScale
}

// Stamp is a point in an entity's time. With no Clock, time stands still.
type Stamp struct {
	Clock *Clock
	at    clock.Time
}

// StampAgo returns the point that lies ago before the present of c, which may be nil.
func StampAgo(c *Clock, ago clock.Time) Stamp { return Stamp{c, c.now().Sub(ago)} }

// Ago returns the time since s. It is negative while s is still to come.
func (s Stamp) Ago() clock.Time { return s.Clock.now().Sub(s.at) }

// Add returns the point that lies span after s.
func (s Stamp) Add(span clock.Time) Stamp { return Stamp{s.Clock, s.at.Add(span)} }

// IsAheadOf reports whether s is still to come on the running clock of e. It is false in an action.
func (s *Stamp) IsAheadOf(e *donburi.Entry) bool {
	c := s.Clock
	return c.RunsFor(e) && c.reader.Clock.Now.Add(c.reader.Offset).Before(s.at) && c.clocks.shared.Moment.Entity == donburi.Null
}

// Describe writes the time since s, and its clock.
func (s *Stamp) Describe(w *digest.Writer) {
	w.Time("Ago", s.Ago())
	if s.Clock != nil {
		s.Clock.Describe(w)
	}
}
