package rate

import (
	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// Pause is the data of the Paused component. Its zero value pauses, because that is what a game adds.
type Pause struct {
	_       [0]func() // so that programs do not come to compare the public data
	resumed bool      // the entity has been resumed, and the component waits to be removed
}

// applies reports whether p pauses its entity. It is safe on nil.
func (p *Pause) applies() bool { return p != nil && !p.resumed }

// pauseRules are those of the component type paused.
func pauseRules(paused donburi.IComponentType) store.Rules[Pause] {
	return store.Rules[Pause]{
		Type:  paused,
		Merge: func(_ *donburi.Entry, added, pending *Pause) { added.resumed = added.resumed && pending.resumed },
		Empty: func(p *Pause) bool { return p.resumed },
		Added: func(p *Pause) { p.resumed = false },
	}
}

// hasPaused reports whether e has the unnamed, untimed pause.
func (r *Rates) hasPaused(e *donburi.Entry) bool {
	return r.paused.At(e).applies() || r.paused.PendingFor(e).applies()
}

// pausedItself reports whether e has a pause of any kind.
func (r *Rates) pausedItself(e *donburi.Entry) bool {
	return r.hasPaused(e) || r.reasonsOf(e, Pauses).contains(Reason.Applies)
}

// HasUntimedPause reports whether e itself has a pause that no timer ends.
func (r *Rates) HasUntimedPause(e *donburi.Entry) bool {
	return r.hasPaused(e) || r.reasonsOf(e, Pauses).hasUntimed()
}

// PausedBy reports whether e itself has a pause for the reason name.
func (r *Rates) PausedBy(e *donburi.Entry, name string) bool {
	return name == "" && r.hasPaused(e) || r.reasonsOf(e, Pauses).get(name).Applies()
}

// Pause gives e the untimed reason name.
func (r *Rates) Pause(e *donburi.Entry, name string) {
	r.edits++
	if name == "" {
		r.paused.Ensure(e, Pause{}).resumed = false
		return
	}
	p := r.pauseReasons.Ensure(e, Reasons{})
	reason := p.get(name)
	reason.Untimed = true
	p.put(reason)
}

// Resume takes the reason name from e, timed or not.
func (r *Rates) Resume(e *donburi.Entry, name string) {
	if name == "" && r.hasPaused(e) {
		r.paused.Edit(e).resumed = true
		r.paused.RemoveIfEmpty(e)
		r.edits++
	}
	r.endReason(e, Pauses, name)
}
