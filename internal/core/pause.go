package core

import (
	"slices"

	"github.com/yohamta/donburi"
)

// Paused is the data of the Paused component. Its zero value holds the unnamed
// reason, "". The game may copy it, so no edit writes to the list in place.
type Paused struct {
	lifted  bool // the unnamed reason is not held
	reasons []Reason
}

// Reason is one cause of a pause.
type Reason struct {
	Name  string
	Timer *Timer // the Hold that ends it, or nil
}

func (r Reason) stands() bool { return r.Timer == nil || r.Timer.Active() }

// holds is stands, except that a pause for no time costs no frame.
func (r Reason) holds() bool { return r.stands() && (r.Timer == nil || r.Timer.wait > 0) }

// holds reports whether p, which may be nil, pauses its entity.
func (p *Paused) holds() bool {
	return p != nil && (!p.lifted || slices.ContainsFunc(p.reasons, Reason.holds))
}

func (p *Paused) spent() bool { return p.lifted && !slices.ContainsFunc(p.reasons, Reason.stands) }

// untimed reports whether p, which may be nil, has a reason that no timer ends.
func (p *Paused) untimed() bool {
	return p != nil && (!p.lifted || slices.ContainsFunc(p.reasons, func(r Reason) bool { return r.Timer == nil }))
}

func (p *Paused) add(r Reason) {
	if r == (Reason{}) {
		p.lifted = false
	} else if !slices.Contains(p.reasons, r) {
		p.reasons = append(slices.Clip(p.reasons), r)
	}
}

func (p *Paused) drop(gone func(Reason) bool) {
	p.lifted = p.lifted || gone(Reason{})
	if slices.ContainsFunc(p.reasons, gone) {
		p.reasons = slices.DeleteFunc(slices.Clone(p.reasons), gone)
	}
}

func mergePaused(_ *donburi.Entry, added, waiting *Paused) {
	added.lifted = added.lifted && waiting.lifted
	for _, r := range waiting.reasons {
		added.add(r)
	}
}

// Pause adds the reason name to e.
func (w *World) Pause(e *donburi.Entry, name string) {
	w.paused.Ensure(e, Paused{lifted: true}).add(Reason{Name: name})
}

// Resume takes the reason name from e, timed or not.
func (w *World) Resume(e *donburi.Entry, name string) {
	if p := w.paused.Get(e); p != nil {
		for _, r := range p.reasons {
			if r.Name == name && r.Timer != nil && r.Timer.set == w.SetOf(e) {
				r.Timer.Cancel()
			}
		}
		p.drop(func(r Reason) bool { return r.Name == name })
		w.paused.Review(e)
	}
}

// Reasons returns e's own reasons for being paused.
func (w *World) Reasons(e *donburi.Entry) []Reason {
	p := w.paused.Get(e)
	if p == nil {
		return nil
	}
	var reasons []Reason
	if !p.lifted {
		reasons = append(reasons, Reason{})
	}
	for _, r := range p.reasons {
		if r.holds() {
			reasons = append(reasons, r)
		}
	}
	return reasons
}
