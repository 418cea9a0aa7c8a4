package rate

import (
	"cmp"
	"slices"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// Reason is one cause of a pause or of a timed scale.
type Reason struct {
	Name    string
	Untimed bool    // it lasts until it is resumed
	Timer   Timer   // or while this runs; it may be nil
	Scale   float64 // of a timed scale
}

// Timer is the timer that ends a [Reason].
type Timer interface {
	Active() bool
	Cancel()
	// Instant reports that the timer's length is 0, so that its reason costs no frame.
	Instant() bool
	// Owner returns the timer's entity. A copy of the reason may be on another.
	Owner() donburi.Entity
}

// Applies reports whether r pauses or scales its entity now.
func (r Reason) Applies() bool { return r.Untimed || r.running() && !r.Timer.Instant() }

func (r Reason) running() bool { return r.Timer != nil && r.Timer.Active() }

// Reasons is the data of two private components. One holds an entity's named and timed
// pauses, and the other its timed scales.
type Reasons struct {
	byName []Reason // an edit replaces the slice, so that it changes no copy of the component
}

// all is safe on nil, as are the methods that only read.
func (p *Reasons) all() []Reason {
	if p == nil {
		return nil
	}
	return p.byName
}

func (p *Reasons) search(name string) (i int, found bool) {
	return slices.BinarySearchFunc(p.all(), name, func(r Reason, name string) int { return cmp.Compare(r.Name, name) })
}

// get returns the reason name. If p lacks it, that has nothing but the name.
func (p *Reasons) get(name string) Reason {
	if i, found := p.search(name); found {
		return p.byName[i]
	}
	return Reason{Name: name}
}

// put stores r in place of any reason of its name. A reason with neither Untimed nor a Timer is deleted.
func (p *Reasons) put(r Reason) {
	if r == p.get(r.Name) {
		return
	}
	i, found := p.search(r.Name)
	before, after := p.byName[:i], p.byName[i:]
	if found {
		after = after[1:]
	}
	if r.Untimed || r.Timer != nil {
		p.byName = slices.Concat(before, []Reason{r}, after)
	} else {
		p.byName = slices.Concat(before, after)
	}
}

func (p *Reasons) contains(match func(Reason) bool) bool { return slices.ContainsFunc(p.all(), match) }

func (p *Reasons) hasUntimed() bool { return p.contains(func(r Reason) bool { return r.Untimed }) }

func (p *Reasons) empty() bool { return !p.hasUntimed() && !p.contains(Reason.running) }

// reasonRules are those of a private component type that holds Reasons.
func reasonRules(c donburi.IComponentType) store.Rules[Reasons] {
	return store.Rules[Reasons]{
		Type:  c,
		Merge: func(_ *donburi.Entry, added, pending *Reasons) { *added = *pending }, // only a copy can have been added
		Empty: (*Reasons).empty,
	}
}
