package rate

import (
	"slices"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/storage/store"
	"github.com/ecstimer/ecstimer/internal/timing/clock"
)

// Delta returns e's share of the running or the latest frame, or of the interval of the running systems.Every.
//
// Until the clocks advance, that is worked out from e's rate. Afterwards it is what e's
// clock gained, or 0 if e has been given an untimed pause since the frame ended.
// An entity that is newer than the advance gets what its rate would have given it.
func (c *Clocks) Delta(e *donburi.Entry) time.Duration {
	c.ancestries.Clear()
	delta, _ := Deltas{clocks: c}.Of(e)
	return delta
}

// Deltas gives the Deltas of many entities in linear time, while the world does not change.
type Deltas struct {
	clocks *Clocks
	// fromClocks says that no pause is newer than the clocks. An entity's clock then tells all, unless the entity is new.
	fromClocks bool
}

// Deltas looks once at every pause, so that most entities need no look at their ancestors.
func (c *Clocks) Deltas() Deltas {
	r := c.rates
	fromClocks := r.frame.Advanced
	look := func(entity donburi.Entity) {
		fromClocks = fromClocks && !c.hasNewPause(r.store.World.Entry(entity), entity)
	}
	r.paused.Each(func(entity donburi.Entity, _ *Pause) { look(entity) })
	r.pauseReasons.Each(func(entity donburi.Entity, _ *Reasons) { look(entity) })
	c.ancestries.Clear()
	return Deltas{c, fromClocks}
}

// Of returns [Clocks.Delta], and whether a pause has made that 0.
func (d Deltas) Of(e *donburi.Entry) (delta time.Duration, paused bool) {
	c, f := d.clocks, d.clocks.rates.frame
	hasClock := f.Advanced && !c.isNew(e.Entity())
	var rate Rate
	if !hasClock || !d.fromClocks {
		rate = c.rateOfDelta(e)
	}
	if hasClock && !rate.Paused {
		rate = c.Of(e.Entity()).Rate
	}
	switch {
	case rate.Paused:
		return 0, true
	case f.Interval == 0:
		return f.Delta(rate.Scale), false
	case hasClock:
		return shareOfInterval(f.Interval, rate, c.Root.Rate), false
	}
	return shareOfInterval(f.Interval, rate, c.rates.OfRoot()), false
}

// shareOfInterval returns the time that passes at rate while the interval passes at the root's rate.
func shareOfInterval(interval time.Duration, rate, root Rate) time.Duration {
	if root.Scale == 0 {
		return 0
	}
	return clock.Join(interval, 0).Scale(rate.Scale / root.Scale).Floor()
}

// rateOfDelta is [Rates.Of] without the pauses that wait for the next frame.
func (c *Clocks) rateOfDelta(e *donburi.Entry) Rate {
	advanced := c.rates.frame.Advanced
	if rate, ok := c.rates.near(e, nearDepth); ok && !(rate.Paused && advanced) {
		return rate
	}
	a := c.ancestryOf(e)
	return Rate{a.rate.Scale, a.rate.Paused && (!advanced || a.newPause || a.clockPaused)}
}

// ancestry is what an entity and its ancestors together mean for its Delta.
type ancestry struct {
	rate        Rate // as the world stands now
	newPause    bool // hasNewPause is true of one of them
	clockPaused bool // the clock is paused of the nearest one that is not new
}

// ancestryOf keeps the answers of e's ancestors, so that a deep chain is climbed only once.
func (c *Clocks) ancestryOf(e *donburi.Entry) ancestry {
	r := c.rates
	chain, underRoot, cyclic := r.climb(e, c.ancestries.Has)
	a := ancestry{rate: r.top(underRoot)}
	if root := r.Root(); underRoot && root != nil {
		a.newPause, a.clockPaused = c.hasNewPause(root, r.store.EntityOf(root)), c.Root.Rate.Paused
	}
	for _, item := range slices.Backward(chain) {
		if known := c.ancestries.Find(item.Entity); known != nil {
			a = *known
			continue
		}
		a.rate = r.under(a.rate, item.Value)
		a.newPause = a.newPause || c.hasNewPause(item.Value, item.Entity)
		if !c.isNew(item.Entity) {
			a.clockPaused = c.Of(item.Entity).Rate.Paused
		}
		if !cyclic { // in a cycle, each entity has other ancestors
			*c.ancestries.Ref(item.Entity) = a
		}
	}
	return a
}

// hasNewPause reports whether e itself has a pause that the clocks have not seen, and that stops Delta at once.
func (c *Clocks) hasNewPause(e *donburi.Entry, entity donburi.Entity) bool {
	r := c.rates
	if c.isNew(entity) {
		return r.pausedItself(e)
	}
	return !r.frame.Running && c.pausedAtEnd.Get(entity) != uint32(r.frame.Number) && r.HasUntimedPause(e)
}

func (c *Clocks) isNew(entity donburi.Entity) bool {
	return c.born.Get(entity) == uint32(c.rates.frame.Number)
}

// NoteCreation is told of each new entity.
func (c *Clocks) NoteCreation(entity donburi.Entity) {
	if f := c.rates.frame; f.Advanced {
		*c.born.Ref(entity) = uint32(f.Number)
	}
}

// NotePause is told of each untimed pause that the library adds.
func (c *Clocks) NotePause(entity donburi.Entity) { *c.pausedAtEnd.Ref(entity) = 0 }

// EndFrame notes which entities have untimed pauses, to tell them from later ones.
func (c *Clocks) EndFrame() {
	notePauses(c, &c.rates.paused.Column, (*Pause).applies)
	notePauses(c, &c.rates.pauseReasons.Column, (*Reasons).hasUntimed)
}

func notePauses[T any](c *Clocks, column *store.Column[T], isUntimed func(*T) bool) {
	for table := range column.Tables() {
		for row, data := range table.Rows {
			if isUntimed(data) {
				*c.pausedAtEnd.Ref(table.Entities[row]) = uint32(c.rates.frame.Number)
			}
		}
	}
}
