package rate

import (
	"slices"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/clock"
	"github.com/ecstimer/ecstimer/internal/hierarchy"
	"github.com/ecstimer/ecstimer/internal/snapshot"
	"github.com/ecstimer/ecstimer/internal/store"
)

// Clocks holds the shared clocks of one world, and knows which each entity is on.
type Clocks struct {
	rates *Rates
	moved func(donburi.Entity, *Clock)

	// Root is the clock of every entity that has no other. It outlives the root entity.
	Root *Clock
	// All holds Root, and then the clock of each entity that has a rate of its own.
	All []*Clock

	members  store.ByID[member]
	entities []donburi.Entity // for each id whose member has a clock, an entity that has or had the id
	syncs    uint32
	watch    hierarchy.Watch // of the descendants of the owners
	regroup  bool            // the owners have changed since the members were found
	advances uint64
	latestDt clock.Time
	epoch    clock.Time // the root's time when Now was 0
	delta    deltaState
	moment   Moment

	toVisit []*donburi.Entry // scratch space for Sync
	toRate  []*Clock
}

// member is an entity that is not on the root's clock, or the zero value.
type member struct {
	clock  *Clock
	entity donburi.Entity // donburi.Null once it is removed
	seen   uint32         // the latest Sync that found it on clock
	owner  bool           // the clock is its own
}

// NewClocks returns the clocks for rates. It calls moved when an entity has gone
// to another clock, or its clock has got an Above.
func NewClocks(rates *Rates, moved func(donburi.Entity, *Clock)) *Clocks {
	root := &Clock{Rate: realTime, Above: new(Clock)}
	return &Clocks{rates: rates, moved: moved, Root: root, All: []*Clock{root}}
}

// Of returns the clock that entity was on at the latest Sync.
func (c *Clocks) Of(entity donburi.Entity) *Clock {
	if m := c.members.Get(entity); m.entity == entity {
		return m.clock
	}
	return c.Root
}

// Above returns the clock of e's timed pauses and scales, or nil if e has had
// none at a Sync.
func (c *Clocks) Above(e *donburi.Entry) *Clock {
	if own := c.Of(c.rates.store.EntityOf(e)); own.owner == e || c.rates.IsRoot(e) {
		return own.Above
	}
	return nil
}

// Forget drops a removed entity that had entity's id. It must precede the next Sync.
func (c *Clocks) Forget(entity donburi.Entity) {
	if m := c.members.Get(entity); m.clock != nil && !c.rates.store.World.Valid(m.entity) {
		*c.members.Ref(entity), c.regroup = member{clock: m.clock}, true
	}
}

// Sync updates the clocks to match the components and the hierarchy, which
// the game may have edited with plain Donburi calls. It follows a flush. It reads
// the entities that have a rate of their own, and their descendants, and no others.
func (c *Clocks) Sync() {
	r := c.rates
	if !r.store.Uses(r.ownBits) && len(c.All) == 1 && !c.regroup {
		c.Root.Rate, c.Root.Above.Rate = r.OfRoot(), realTime
		return
	}
	c.syncs = max(c.syncs+1, 1)
	c.Root.Rate, c.Root.Above.Rate, c.Root.rated = r.OfRoot(), realTime, c.syncs
	if root := r.Root(); root != nil {
		c.Root.Above.Rate.Paused = r.HasUntimedPause(root)
	}

	owners := findOwners(c, &r.paused.Column) + findOwners(c, &r.scales.Column) +
		findOwners(c, &r.timedScales.Column) + findOwners(c, &r.independent)
	if owners < len(c.All)-1 {
		c.All = slices.DeleteFunc(c.All, func(k *Clock) bool { return k != c.Root && k.seen != c.syncs })
		c.regroup = true
	}
	if c.regroup || r.tree.Changed(&c.watch) {
		c.findMembers()
	}
	for _, k := range c.All[1:] {
		c.setRate(k)
	}
}

// findOwners gives each entity of column a clock of its own, and returns how many
// of them this Sync had not yet found.
func findOwners[T any](c *Clocks, column *store.Column[T]) (found int) {
	r := c.rates
	for table := range column.Tables() {
		if len(r.roots.Rows(table.Index)) > 0 {
			continue
		}
		hasChildren := r.store.TableMask(table.Index)&r.tree.ChildrenBit() != 0
		for _, entity := range table.Entities {
			m := c.members.Ref(entity)
			if m.entity != entity || !m.owner {
				own := &Clock{owner: r.store.World.Entry(entity), parent: c.Root}
				c.All = append(c.All, own)
				c.move(m, entity, own, true)
				c.regroup = true
			} else if m.seen == c.syncs {
				continue
			}
			if k := m.clock; k.hasChildren != hasChildren {
				k.hasChildren, c.regroup = hasChildren, true
			}
			m.seen, m.clock.seen = c.syncs, c.syncs
			found++
		}
	}
	return found
}

// findMembers puts each entity on the clock of its nearest ancestor that has one,
// or else on the root's.
func (c *Clocks) findMembers() {
	c.watch.Clear()
	c.regroup = false
	for _, k := range c.All[1:] {
		k.parent = c.Root
	}
	found := len(c.All) - 1
	for _, k := range c.All[1:] {
		if k.hasChildren {
			found += c.findMembersOf(k)
		}
	}
	if found < len(c.entities) {
		c.returnOthersToRoot()
	}
}

// findMembersOf puts the descendants of k's owner on k, down to those that have
// clocks of their own, and returns how many there are.
func (c *Clocks) findMembersOf(k *Clock) (found int) {
	r := c.rates
	toVisit, childrenBit := r.tree.AppendChildren(c.toVisit[:0], k.owner, &c.watch), r.tree.ChildrenBit()
	for i := 0; i < len(toVisit); i++ {
		e := toVisit[i]
		m, mask := c.members.Ref(e.Entity()), r.store.MaskOf(e)
		switch {
		case m.seen == c.syncs:
			if m.owner {
				m.clock.parent = k
			}
			continue
		case mask&r.roots.Bit != 0:
			continue
		case m.clock != k || m.entity == donburi.Null:
			c.move(m, r.store.EntityOf(e), k, false)
		}
		m.seen = c.syncs
		found++
		if mask&childrenBit != 0 {
			toVisit = r.tree.AppendChildren(toVisit, e, &c.watch)
		}
	}
	c.toVisit = toVisit
	return found
}

func (c *Clocks) move(m *member, entity donburi.Entity, to *Clock, owner bool) {
	if m.clock == nil {
		c.entities = append(c.entities, entity)
	}
	m.clock, m.entity, m.owner = to, entity, owner
	c.moved(entity, to)
}

func (c *Clocks) returnOthersToRoot() {
	c.entities = slices.DeleteFunc(c.entities, func(id donburi.Entity) bool {
		m := c.members.Ref(id)
		if m.seen == c.syncs {
			return false
		}
		entity := m.entity
		*m = member{}
		if entity != donburi.Null {
			c.moved(entity, c.Root)
		}
		return true
	})
}

// setRate sets the rate of k, and first those of the clocks above it.
func (c *Clocks) setRate(k *Clock) {
	r, chain := c.rates, c.toRate[:0]
	parentOf := func(k *Clock) *Clock {
		if r.independent.At(k.owner) != nil {
			return nil
		}
		return k.parent
	}
	for ; k != nil && k.rated != c.syncs; k = parentOf(k) {
		k.rated, chain = c.syncs, append(chain, k)
	}
	cycle := slices.Index(chain, k)
	for i, k := range slices.Backward(chain) {
		above := realTime
		switch parent := parentOf(k); {
		case cycle >= 0 && i >= cycle:
			entries, underRoot, _ := r.climb(k.owner)
			above = r.fold(entries[1:], r.top(underRoot))
		case parent != nil:
			above = parent.Rate
		}
		k.Rate = r.under(above, k.owner)
		if r.store.MaskOf(k.owner)&(r.paused.Bit|r.timedScales.Bit) != 0 || k.Above != nil {
			c.setRateAbove(k, above)
		}
	}
	clear(chain)
	c.toRate = chain
}

func (c *Clocks) setRateAbove(k *Clock, above Rate) {
	r := c.rates
	if k.Above == nil {
		p := r.paused.At(k.owner)
		if r.timedScales.At(k.owner) == nil && !p.set.contains(Reason.running) {
			return
		}
		k.Above = new(Clock)
		c.moved(r.store.EntityOf(k.owner), k)
	}
	k.Above.Rate = Rate{above.Scale, above.Paused || r.HasUntimedPause(k.owner)}
}

// Advance moves every clock to the end of the frame. It follows a Sync.
func (c *Clocks) Advance() {
	f := c.rates.frame
	for _, k := range c.All {
		k.advance(f.Step(k.Rate.Scale))
		if k.Above != nil {
			k.Above.advance(f.Step(k.Above.Rate.Scale))
		}
	}
	f.Advanced, c.latestDt = true, f.Dt
	c.advances++
}

// Advances returns the number of times that the clocks have advanced.
func (c *Clocks) Advances() uint64 { return c.advances }

// LatestDt returns the unscaled length of the latest frame that advanced the clocks.
func (c *Clocks) LatestDt() clock.Time { return c.latestDt }

// SetLatestDt makes it seem that the latest frame had the length dt. In a frame it
// leaves Delta alone.
func (c *Clocks) SetLatestDt(dt clock.Time) {
	if c.latestDt = dt; !c.rates.frame.Running {
		c.rates.frame.SetDt(dt)
	}
}

// Now returns the root's time since SetNow, at the current moment.
func (c *Clocks) Now() clock.Time { return c.Root.Now.Sub(c.epoch).Add(c.AheadOfRoot()) }

// SetNow sets what Now returns. It moves no clock.
func (c *Clocks) SetNow(now clock.Time) { c.epoch = c.epoch.Add(c.Now().Sub(now)) }

// Restored follows a restore.
func (c *Clocks) Restored() { c.regroup = true }

// Capture records the clocks in log.
func (c *Clocks) Capture(log *snapshot.Log) {
	snapshot.Slice(log, &c.All)
	snapshot.Slice(log, &c.entities)
	c.members.Capture(log)
	c.delta.capture(log)
	snapshot.Value(log, &c.latestDt)
	snapshot.Value(log, &c.epoch)
	snapshot.Value(log, &c.advances)
	clocks := snapshot.ValuesOf[Clock](log)
	for _, k := range c.All {
		k.capture(log, clocks)
	}
}
