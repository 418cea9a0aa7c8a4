package rate

import (
	"cmp"

	"github.com/tidwall/btree"

	"github.com/yohamta/donburi"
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

// Reasons is the data of the Paused component, and of the one that holds an
// entity's timed scales. Its zero value holds the unnamed reason, "", because
// that is what a game adds to pause an entity.
type Reasons struct {
	_       [0]func()                 // so that programs do not come to compare the public data
	lifted  bool                      // the unnamed untimed reason is not held
	untimed int                       // the number of other untimed reasons
	set     btree.Map[string, Reason] // the game may copy the component, so each edit copies on write
}

var noReasons = Reasons{lifted: true}

// get, hasUntimed, applies and each are safe on nil.
func (p *Reasons) get(name string) Reason {
	p = cmp.Or(p, &noReasons)
	r, _ := p.set.Get(name)
	r.Name = name
	if name == "" {
		r.Untimed = !p.lifted
	}
	return r
}

func (p *Reasons) put(r Reason) {
	old, _ := p.set.Get(r.Name)
	old.Name = r.Name
	switch {
	case r.Name == "":
		p.lifted, r.Untimed = !r.Untimed, false
	case r.Untimed && !old.Untimed:
		p.untimed++
	case old.Untimed && !r.Untimed:
		p.untimed--
	}
	if r == old {
		return
	}
	p.set = *p.set.Copy()
	if r.Untimed || r.Timer != nil {
		p.set.Set(r.Name, r)
	} else {
		p.set.Delete(r.Name)
	}
}

func (p *Reasons) hasUntimed() bool { return p != nil && (!p.lifted || p.untimed > 0) }

func (p *Reasons) applies() bool {
	return p != nil && (p.hasUntimed() || p.contains(Reason.Applies))
}

func (p *Reasons) each(visit func(Reason)) {
	if p == nil {
		return
	}
	if r := p.get(""); r.Untimed || r.Timer != nil {
		visit(r)
	}
	p.set.Scan(func(name string, r Reason) bool {
		if name != "" {
			visit(r)
		}
		return true
	})
}

// contains reports whether match is true of any reason but the unnamed untimed one.
func (p *Reasons) contains(match func(Reason) bool) (found bool) {
	p.set.Scan(func(_ string, r Reason) bool {
		found = match(r)
		return !found
	})
	return found
}

func (p *Reasons) empty() bool { return !p.hasUntimed() && !p.contains(Reason.running) }

func mergeReasons(_ *donburi.Entry, added, pending *Reasons) {
	pending.each(func(r Reason) {
		old := added.get(r.Name)
		r.Untimed = r.Untimed || old.Untimed
		if r.Timer == nil {
			r.Timer = old.Timer
		}
		added.put(r)
	})
}
