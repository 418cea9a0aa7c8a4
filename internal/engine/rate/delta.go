package rate

import (
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// Delta returns e's share of the running or the latest frame.
//
// Until the clocks advance, that follows from e's rate. Afterwards it is what e's
// clock gained, or 0 if e has been given an untimed pause since the frame ended.
// An entity that is newer than the advance gets what its rate would have given it.
func (c *Clocks) Delta(e *donburi.Entry) time.Duration {
	delta, _ := Deltas{clocks: c}.Of(e)
	return delta
}

// Deltas gives the Deltas of many entities, while the world does not change.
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
	return Deltas{c, fromClocks}
}

// Of returns [Clocks.Delta], and whether a pause has made that 0.
func (d Deltas) Of(e *donburi.Entry) (delta time.Duration, paused bool) {
	c := d.clocks
	var rate Rate
	if d.fromClocks && !c.isNew(e.Entity()) {
		rate = c.Of(e.Entity()).Rate
	} else {
		rate = c.rateOfDelta(e)
	}
	if rate.Paused {
		return 0, true
	}
	return c.rates.frame.Delta(rate.Scale), false
}

func (c *Clocks) rateOfDelta(e *donburi.Entry) Rate {
	rate := c.rates.Of(e)
	if c.rates.frame.Advanced {
		rate.Paused = rate.Paused && c.pauseStopsDelta(e)
		if !rate.Paused && !c.isNew(e.Entity()) {
			rate = c.Of(e.Entity()).Rate
		}
	}
	return rate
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

// pauseStopsDelta is false if the pauses that now reach e all wait for the next frame.
func (c *Clocks) pauseStopsDelta(e *donburi.Entry) bool {
	r := c.rates
	chain, underRoot, _ := r.climb(e, nil)
	allNew := true // so far up the chain; these entities have no clocks yet
	for _, item := range chain {
		if c.hasNewPause(item.Value, item.Entity) {
			return true
		}
		if allNew && !c.isNew(item.Entity) {
			allNew = false
			if c.Of(item.Entity).Rate.Paused {
				return true
			}
		}
	}
	root := r.Root()
	return underRoot && root != nil && (allNew && c.Root.Rate.Paused || c.hasNewPause(root, r.store.EntityOf(root)))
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
	notePauses(c, &c.rates.paused.Column, (*Pause).holds)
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
