package rate

import (
	"slices"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/storage/hierarchy"
)

// This file keeps each entity that has no clock of its own on that of its nearest ancestor.

// member is an entity that is not on the root's clock, or the zero value.
type member struct {
	clock  *Clock
	entity donburi.Entity
	owner  bool // the clock is its own
}

// family is an entity whose children are not on the root's clock.
type family struct {
	parent   donburi.Entity // or an earlier entity of its id
	clock    *Clock
	children hierarchy.Watch
	seen     uint64 // the latest Sync that reached it
}

// findMembers applies the changes to the hierarchy below the owners of clocks.
func (c *Clocks) findMembers() {
	for _, k := range c.withChildren {
		c.findMembersOf(k)
	}
	c.families = slices.DeleteFunc(c.families, func(f *family) bool {
		if f.seen == c.syncs {
			return false
		}
		f.children.Clear(&c.changes)
		*c.familyByID.Ref(f.parent) = nil
		return true
	})
	for _, id := range c.changes.Left {
		if e := c.rates.store.Entry(c.members.Get(id).entity); e != nil {
			c.place(e, c.clockOfSiblings(e))
		}
	}
	c.changes.Left = c.changes.Left[:0]
}

// findMembersOf puts the descendants of k's owner on k, down to those that have clocks of their own.
func (c *Clocks) findMembersOf(k *Clock) {
	changes := &c.changes
	changes.Parents = append(changes.Parents[:0], k.owner)
	for i := 0; i < len(changes.Parents); i++ {
		parent := changes.Parents[i]
		if c.members.Get(parent.Entity()).clock != k {
			continue // it has a clock of its own, or is the root
		}
		f := c.familyOf(parent.Entity())
		if f.seen == c.syncs {
			continue
		}
		f.seen = c.syncs
		if f.clock != k {
			f.clock = k
			f.children.Clear(changes)
		}
		changes.Joined = changes.Joined[:0]
		c.rates.tree.Refresh(parent, &f.children, changes)
		for _, child := range changes.Joined {
			c.place(child, k)
		}
	}
}

func (c *Clocks) familyOf(parent donburi.Entity) *family {
	f := c.familyByID.Ref(parent)
	if *f == nil {
		*f = &family{parent: parent}
		c.families = append(c.families, *f)
	}
	return *f
}

// clockOfSiblings returns the clock that the children of e's parent share.
func (c *Clocks) clockOfSiblings(e *donburi.Entry) *Clock {
	if parent := c.rates.tree.Parent(e); parent != nil {
		if f := c.familyByID.Get(parent.Entity()); f != nil {
			return f.clock
		}
	}
	return c.Root
}

// place puts e on k, unless e has a clock of its own or is the root.
func (c *Clocks) place(e *donburi.Entry, k *Clock) {
	entity := c.rates.store.EntityOf(e)
	m := c.members.Ref(entity)
	if m.owner || m.clock == k || c.rates.IsRoot(e) {
		return
	}
	*m = member{clock: k, entity: entity}
	if k == c.Root {
		*m = member{}
	}
	c.moved(entity, k)
}

// Restored is called after a restore. The next Sync looks at every member again.
func (c *Clocks) Restored() {
	for _, f := range c.families {
		f.clock = nil
	}
	c.changes.Left = c.changes.Left[:0]
	for _, m := range c.members {
		if m.clock != nil && !m.owner {
			c.changes.Left = append(c.changes.Left, m.entity)
		}
	}
}
