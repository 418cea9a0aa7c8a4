package rate

import (
	"cmp"
	"hash/maphash"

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

// reasons is a set of reasons, sorted by name. The game may copy the component
// that holds one, so no edit changes a set: it returns another, which shares most
// of its nodes. It is a treap, so an edit takes logarithmic time. nil is empty.
type reasons struct {
	Reason
	priority    uint64
	left, right *reasons
}

// The seed shapes the trees, and has no effect on what they hold.
var seed = maphash.MakeSeed()

// get returns the reason of that name, which is neither timed nor untimed if s lacks it.
func (s *reasons) get(name string) Reason {
	for s != nil {
		switch {
		case name == s.Name:
			return s.Reason
		case name < s.Name:
			s = s.left
		default:
			s = s.right
		}
	}
	return Reason{Name: name}
}

// with returns s with r in place of the reason of its name, or without that
// reason if r is neither timed nor untimed.
func (s *reasons) with(r Reason) *reasons {
	before, after := s.split(r.Name)
	if r.Untimed || r.Timer != nil {
		before = join(before, &reasons{Reason: r, priority: maphash.String(seed, r.Name)})
	}
	return join(before, after)
}

func (s *reasons) split(name string) (before, after *reasons) {
	switch {
	case s == nil:
		return nil, nil
	case name == s.Name:
		return s.left, s.right
	}
	copied := *s
	if name < s.Name {
		before, copied.left = s.left.split(name)
		return before, &copied
	}
	copied.right, after = s.right.split(name)
	return &copied, after
}

// join joins two sets, of which all of a comes before all of b.
func join(a, b *reasons) *reasons {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	case a.priority > b.priority:
		return &reasons{a.Reason, a.priority, a.left, join(a.right, b)}
	}
	return &reasons{b.Reason, b.priority, join(a, b.left), b.right}
}

// each visits the reasons by name.
func (s *reasons) each(visit func(Reason)) {
	if s != nil {
		s.left.each(visit)
		visit(s.Reason)
		s.right.each(visit)
	}
}

// contains reports whether match is true of any reason.
func (s *reasons) contains(match func(Reason) bool) bool {
	return s != nil && (match(s.Reason) || s.left.contains(match) || s.right.contains(match))
}

// Reasons is the data of the Paused component, and of the one that holds an
// entity's timed scales. Its zero value holds the unnamed reason, "", because
// that is what a game adds to pause an entity.
type Reasons struct {
	_       [0]func() // so that programs do not come to compare the public data
	lifted  bool      // the unnamed untimed reason is not held
	untimed int       // the number of other untimed reasons
	set     *reasons
}

var noReasons = Reasons{lifted: true}

// get, hasUntimed, applies and each are safe on nil.
func (p *Reasons) get(name string) Reason {
	p = cmp.Or(p, &noReasons)
	r := p.set.get(name)
	if name == "" {
		r.Untimed = !p.lifted
	}
	return r
}

func (p *Reasons) put(r Reason) {
	old := p.set.get(r.Name)
	switch {
	case r.Name == "":
		p.lifted, r.Untimed = !r.Untimed, false
	case r.Untimed && !old.Untimed:
		p.untimed++
	case old.Untimed && !r.Untimed:
		p.untimed--
	}
	if r != old {
		p.set = p.set.with(r)
	}
}

func (p *Reasons) hasUntimed() bool { return p != nil && (!p.lifted || p.untimed > 0) }

func (p *Reasons) applies() bool {
	return p != nil && (p.hasUntimed() || p.set.contains(Reason.Applies))
}

func (p *Reasons) each(visit func(Reason)) {
	if p == nil {
		return
	}
	if r := p.get(""); r.Untimed || r.Timer != nil {
		visit(r)
	}
	p.set.each(func(r Reason) {
		if r.Name != "" {
			visit(r)
		}
	})
}

func (p *Reasons) empty() bool { return !p.hasUntimed() && !p.set.contains(Reason.running) }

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
