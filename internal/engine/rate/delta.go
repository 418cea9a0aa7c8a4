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
	r, f := c.rates, c.rates.frame
	rate := r.Of(e)
	if f.Advanced {
		rate.Paused = rate.Paused && c.pauseStopsDelta(e)
		if !rate.Paused && !c.isNew(e.Entity()) {
			rate = c.Of(e.Entity()).Rate
		}
	}
	if rate.Paused {
		return 0
	}
	return f.Delta(rate.Scale)
}

func (c *Clocks) isNew(entity donburi.Entity) bool {
	return c.born.Get(entity) == uint32(c.rates.frame.Number)
}

// pauseStopsDelta is false if the pauses that now reach e all wait for the next frame.
func (c *Clocks) pauseStopsDelta(e *donburi.Entry) bool {
	r := c.rates
	stops := func(e *donburi.Entry, entity donburi.Entity) bool {
		if c.isNew(entity) {
			return r.pausedItself(e)
		}
		return !r.frame.Running && r.HasUntimedPause(e) && c.pausedAtEnd.Get(entity) != uint32(r.frame.Number)
	}
	chain, underRoot, _ := r.climb(e, nil)
	allNew := true // so far up the chain; these entities have no clocks yet
	for _, item := range chain {
		if stops(item.Value, item.Entity) {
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
	return underRoot && root != nil && (allNew && c.Root.Rate.Paused || stops(root, r.store.EntityOf(root)))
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
