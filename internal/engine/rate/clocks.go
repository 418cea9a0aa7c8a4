package rate

import (
	"slices"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/state/snapshot"
	"github.com/ecstimer/ecstimer/internal/storage/hierarchy"
	"github.com/ecstimer/ecstimer/internal/storage/store"
	"github.com/ecstimer/ecstimer/internal/timing/clock"
)

// Clocks holds the shared clocks of one world, and knows which each entity is on.
type Clocks struct {
	rates *Rates
	moved func(donburi.Entity, *Clock)

	// Root is the clock of every entity that has no other. It outlives the root entity.
	Root *Clock
	// All holds every clock that advances.
	All     []*Clock
	owned   []*Clock // one for each entity that has a rate of its own
	members store.ByID[member]

	Moment   Moment // the current one, which the running action sets
	Advances uint64 // the number of times that the clocks have advanced
	latestDt clock.Time
	epoch    clock.Time // the root's time when Now was 0
	latest   latestFrame

	// Delta needs these beside the clocks. Each value is a frame's number.
	born        store.ByID[uint32] // for an entity created after that frame's clocks advanced
	pausedAtEnd store.ByID[uint32] // for one that had an untimed pause as that frame ended

	syncs        uint64                 `state:"cache"`
	withChildren []*Clock               `state:"cache"` // those of owned whose owners may have children
	families     []*family              `state:"cache"`
	familyByID   store.ByID[*family]    `state:"cache"`
	changes      hierarchy.Changes      `state:"cache"`
	toRate       []*Clock               `state:"cache"`
	ancestries   store.Sparse[ancestry] `state:"cache"` // of the latest Deltas
}

// NewClocks returns the clocks for rates. It calls moved when an entity has gone to another clock.
func NewClocks(rates *Rates, moved func(donburi.Entity, *Clock)) *Clocks {
	root := &Clock{Rate: unscaled, parentTime: &Clock{Rate: unscaled}}
	return &Clocks{rates: rates, moved: moved, Root: root, All: []*Clock{root, root.parentTime}}
}

// Of returns the clock that entity was on at the latest Sync.
func (c *Clocks) Of(entity donburi.Entity) *Clock {
	if m := c.members.Get(entity); m.entity == entity {
		return m.clock
	}
	return c.Root
}

// IsStopped reports whether the clock of entity was paused at the latest Sync.
func (c *Clocks) IsStopped(entity donburi.Entity) bool { return c.Of(entity).Rate.Paused }

// ParentTime returns the clock that runs at e's [Rates.ParentTime]. Unless e has a
// rate of its own, that is the clock that e is on.
func (c *Clocks) ParentTime(e *donburi.Entry) *Clock {
	k := c.Of(c.rates.store.EntityOf(e))
	if k.owner != e && !c.rates.IsRoot(e) {
		return k
	}
	if k.parentTime == nil {
		k.parentTime = &Clock{Rate: c.rates.ParentTime(e)}
		c.All = append(c.All, k.parentTime)
	}
	return k.parentTime
}

// DropRemoved drops a removed entity that had entity's id. It must precede the next Sync.
func (c *Clocks) DropRemoved(entity donburi.Entity) {
	if m := c.members.Get(entity); m.clock != nil && !c.rates.store.World.Valid(m.entity) {
		*c.members.Ref(entity) = member{}
	}
}

// Sync updates the clocks to match the components and the hierarchy, which
// the game may have edited with plain Donburi calls. Call it after a flush. It reads
// the entities that have a rate of their own, and their descendants, and no others.
func (c *Clocks) Sync() {
	r := c.rates
	c.syncs++
	c.Root.Rate, c.Root.rated = r.OfRoot(), c.syncs
	c.Root.parentTime.Rate.Paused = c.Root.Rate.Paused && r.HasUntimedPause(r.root)
	if !r.store.Uses(r.ownBits) && len(c.owned)+len(c.families)+len(c.changes.Left) == 0 {
		return
	}
	clear(c.withChildren)
	c.withChildren = c.withChildren[:0]
	owners := findOwners(c, &r.scales.Column, c.setRateUnderRoot) + findOwners(c, &r.paused.Column, nil) +
		findOwners(c, &r.pauseReasons.Column, nil) + findOwners(c, &r.timedScales.Column, nil) + findOwners(c, &r.independent, nil)
	if owners < len(c.owned) {
		c.dropUnowned()
	}
	c.findMembers()
	for _, k := range c.owned {
		if k.rated != c.syncs {
			c.setRate(k)
		}
	}
}

// setRateUnderRoot is a shortcut to setRate for the entities of an archetype that has
// a TimeScale, and neither a parent nor anything else that changes a rate.
func (c *Clocks) setRateUnderRoot(table store.Table[float64]) {
	r := c.rates
	if r.store.TableMask(table.Index)&(r.ownBits|r.tree.ParentBit()) != r.scales.Bit {
		return
	}
	root := c.Root.Rate
	for row, entity := range table.Entities {
		if k := c.members[entity.Id()].clock; k.parentTime == nil && table.Rows[row] != nil {
			k.Rate = Rate{multiply(root.Scale, *table.Rows[row]), root.Paused}
			k.rated = c.syncs
		}
	}
}

// findOwners gives each entity of column a clock of its own, and returns how many
// of them this Sync had not yet found. It calls then, unless that is nil, after each archetype.
func findOwners[T any](c *Clocks, column *store.Column[T], then func(store.Table[T])) (found int) {
	r := c.rates
	for table := range column.Tables() {
		if len(r.roots.Rows(table.Index)) > 0 {
			continue
		}
		hasChildren := r.store.TableMask(table.Index)&r.tree.ChildrenBit() != 0
		for _, entity := range table.Entities {
			m := c.members.Ref(entity)
			if m.entity != entity || !m.owner {
				*m = member{&Clock{owner: r.store.World.Entry(entity)}, entity, true}
				c.owned = append(c.owned, m.clock)
				c.All = append(c.All, m.clock)
				c.moved(entity, m.clock)
			} else if m.clock.seen == c.syncs {
				continue
			}
			m.clock.seen = c.syncs
			if hasChildren {
				c.withChildren = append(c.withChildren, m.clock)
			}
			found++
		}
		if then != nil {
			then(table)
		}
	}
	return found
}

// dropUnowned drops the clocks whose owners have gone, or have no rate of their own any more.
func (c *Clocks) dropUnowned() {
	c.owned = slices.DeleteFunc(c.owned, func(k *Clock) bool {
		if k.seen == c.syncs {
			return false
		}
		if m := c.members.Ref(k.owner.Entity()); m.clock == k {
			m.owner = false
			c.changes.Left = append(c.changes.Left, m.entity)
		}
		return true
	})
	clear(c.All)
	c.All = append(c.All[:0], c.Root, c.Root.parentTime)
	for _, k := range c.owned {
		c.All = append(c.All, k)
		if k.parentTime != nil {
			c.All = append(c.All, k.parentTime)
		}
	}
}

// setRate sets the rate of k, and first those of the clocks above it.
func (c *Clocks) setRate(k *Clock) {
	chain := c.toRate[:0]
	for ; k != nil && k.rated != c.syncs; k = c.clockAbove(k) {
		k.rated = c.syncs
		chain = append(chain, k)
	}
	above, cycle := unscaled, slices.Index(chain, k)
	if k != nil {
		above = k.Rate
	}
	for i := len(chain) - 1; i >= 0; i-- {
		k := chain[i]
		if cycle >= 0 && i >= cycle {
			above = c.rates.fromAbove(k.owner)
		}
		if k.parentTime != nil {
			k.parentTime.Rate = Rate{above.Scale, above.Paused || c.rates.HasUntimedPause(k.owner)}
		}
		k.Rate = c.rates.under(above, k.owner)
		above = k.Rate
	}
	c.toRate = chain
}

// clockAbove returns the clock that the parent of k's owner is on, or nil if the owner is Independent.
func (c *Clocks) clockAbove(k *Clock) *Clock {
	r := c.rates
	if r.independent.At(k.owner) != nil {
		return nil
	}
	if parent := r.tree.Parent(k.owner); parent != nil {
		return c.Of(r.store.EntityOf(parent))
	}
	return c.Root
}

// Advance moves every clock to the end of the frame. Call it after a Sync.
func (c *Clocks) Advance() {
	f := c.rates.frame
	scale, gain := 1.0, f.Dt
	for _, k := range c.All {
		if k.Rate.Scale != scale {
			scale = k.Rate.Scale
			gain = f.Dt.Scale(scale)
		}
		k.advance(gain)
	}
	if !f.FastForward {
		c.noteLatestFrame()
	}
	f.Advanced = true
	c.latestDt = f.Dt
	c.Advances++
}

// LatestDt returns the unscaled length of the latest frame that advanced the clocks.
func (c *Clocks) LatestDt() clock.Time { return c.latestDt }

// SetLatestDt makes it seem that the latest frame had the length dt. In a frame it
// leaves Delta alone.
func (c *Clocks) SetLatestDt(dt clock.Time) {
	c.latestDt = dt
	if !c.rates.frame.Running {
		c.rates.frame.SetDt(dt)
	}
}

// Now returns the root's time since the world's first frame, at the current moment.
func (c *Clocks) Now() clock.Time { return c.Root.Now.Sub(c.epoch).Add(c.AheadOfRoot()) }

// SetNow sets what Now returns. It moves no clock.
func (c *Clocks) SetNow(now clock.Time) { c.epoch = c.epoch.Add(c.Now().Sub(now)) }

// Capture records the clocks in log.
func (c *Clocks) Capture(log *snapshot.Log) {
	snapshot.Slice(log, &c.All)
	snapshot.Slice(log, &c.owned)
	c.members.Capture(log)
	c.born.Capture(log)
	c.pausedAtEnd.Capture(log)
	snapshot.Value(log, &c.latestDt)
	snapshot.Value(log, &c.epoch)
	snapshot.Value(log, &c.latest)
	snapshot.Value(log, &c.Advances)
	clocks := snapshot.ValuesOf[Clock](log)
	for _, k := range c.All {
		clocks.Add(k)
		k.Timers.Capture(log)
		k.SkippingTimers.Capture(log)
		k.Actions.Capture(log)
	}
}
