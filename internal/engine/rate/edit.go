package rate

import (
	"errors"
	"fmt"
	"math"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// ReasonKind says what a [Reason] does to its entity.
type ReasonKind uint8

// The kinds of reason. The two share one mechanism, and differ only in their component.
const (
	Pauses ReasonKind = iota
	Scales
)

func (r *Rates) column(kind ReasonKind) *store.Deferred[Reasons] {
	if kind == Scales {
		return &r.timedScales
	}
	return &r.paused
}

// reasonsOf returns e's reasons in the world and those pending. Either may be nil.
func (r *Rates) reasonsOf(e *donburi.Entry, kind ReasonKind) [2]*Reasons {
	column := r.column(kind)
	return [2]*Reasons{column.At(e), column.PendingFor(e)}
}

func (r *Rates) pausedItself(e *donburi.Entry) bool {
	return r.paused.At(e).applies() || r.paused.Pending() && r.paused.PendingFor(e).applies()
}

// HasUntimedPause reports whether e itself has a pause that no timer ends.
func (r *Rates) HasUntimedPause(e *donburi.Entry) bool {
	return r.paused.At(e).hasUntimed() || r.paused.PendingFor(e).hasUntimed()
}

// PausedBy reports whether e itself has a pause for the reason name.
func (r *Rates) PausedBy(e *donburi.Entry, name string) bool {
	return r.paused.At(e).get(name).Applies() || r.paused.PendingFor(e).get(name).Applies()
}

// Pause gives e the untimed reason name.
func (r *Rates) Pause(e *donburi.Entry, name string) {
	p := r.paused.Ensure(e, noReasons)
	reason := p.get(name)
	reason.Untimed = true
	p.put(reason)
	r.edits++
}

// Lift takes the reason name from e, timed or not.
func (r *Rates) Lift(e *donburi.Entry, kind ReasonKind, name string) {
	for _, p := range r.reasonsOf(e, kind) {
		if reason := p.get(name); reason.Untimed || reason.Timer != nil {
			p.put(Reason{Name: name})
			if reason.Timer != nil && reason.Timer.Owner() == e.Entity() {
				reason.Timer.Cancel()
			}
			r.column(kind).RemoveIfEmpty(e)
			r.edits++
		}
	}
}

// StartTimed gives e a reason that lasts while its timer runs.
func (r *Rates) StartTimed(e *donburi.Entry, kind ReasonKind, reason Reason) {
	p := r.column(kind).Ensure(e, noReasons)
	reason.Untimed = p.get(reason.Name).Untimed
	p.put(reason)
	r.edits++
}

// EndTimed undoes StartTimed.
func (r *Rates) EndTimed(e *donburi.Entry, kind ReasonKind, name string, t Timer) {
	for _, p := range r.reasonsOf(e, kind) {
		if p.get(name).Timer == t {
			p.put(Reason{Name: name, Untimed: p.get(name).Untimed})
			r.column(kind).RemoveIfEmpty(e)
			r.edits++
		}
	}
}

// HasTimed reports whether e still has the reason that StartTimed gave it. The
// game may have removed or overwritten the component that held it.
func (r *Rates) HasTimed(e *donburi.Entry, kind ReasonKind, name string, t Timer) bool {
	return r.column(kind).At(e).get(name).Timer == t || r.column(kind).PendingFor(e).get(name).Timer == t
}

// Reasons returns the reasons that pause or scale e itself, by name.
func (r *Rates) Reasons(e *donburi.Entry, kind ReasonKind) (found []Reason) {
	merged := noReasons
	for _, p := range r.reasonsOf(e, kind) {
		mergeReasons(e, &merged, p)
	}
	merged.each(func(reason Reason) {
		if reason.Applies() {
			found = append(found, reason)
		}
	})
	return found
}

// Reset lifts all of e's pauses and timed scales, and sets its scale to 1.
func (r *Rates) Reset(e *donburi.Entry) {
	for _, kind := range []ReasonKind{Pauses, Scales} {
		for _, p := range r.reasonsOf(e, kind) {
			p.each(func(reason Reason) { r.Lift(e, kind, reason.Name) })
		}
	}
	if r.OwnScale(e) != 1 {
		*r.scales.Edit(e) = 1
		r.edits++
	}
}

// OwnScale returns the value of e's TimeScale, or 1.
func (r *Rates) OwnScale(e *donburi.Entry) float64 {
	scale := 1.0
	if own := r.scales.At(e); own != nil {
		scale = *own
	}
	if pending := r.scales.PendingFor(e); pending != nil {
		mergeScale(e, &scale, pending)
	}
	return scale
}

// SetScale sets the value of e's TimeScale.
func (r *Rates) SetScale(e *donburi.Entry, scale float64) {
	*r.scales.Ensure(e, 1) = scale
	r.edits++
}

// LoadScale is SetScale, but any TimeScale that the game adds before the next flush wins.
func (r *Rates) LoadScale(e *donburi.Entry, scale float64) {
	r.SetScale(e, scale)
	r.scales.Yield(e)
}

// mergeScale keeps a value that the game wrote, as it is the later one.
func mergeScale(_ *donburi.Entry, added, pending *float64) {
	if *added == 1 {
		*added = *pending
	}
}

// RemoveEnded has the next flush remove each component whose reasons have all
// ended unseen: with their entity's Timers, or as copies of another entity's.
func (r *Rates) RemoveEnded() {
	if !r.store.Uses(r.paused.Bit | r.timedScales.Bit) {
		return
	}
	for _, column := range [...]*store.Deferred[Reasons]{&r.paused, &r.timedScales} {
		column.Each(func(entity donburi.Entity, p *Reasons) {
			if p.empty() {
				column.RemoveIfEmpty(r.store.World.Entry(entity))
			}
		})
	}
}

// GoodScale reports whether scale is finite and not negative.
func GoodScale(scale float64) bool { return scale >= 0 && scale <= math.MaxFloat64 }

// CheckScales returns an error that names the entities whose scales are bad.
func (r *Rates) CheckScales() error {
	const mostNamed = 8
	var errs []error
	bad := 0
	for table := range r.scales.Tables() {
		for i, scale := range table.Rows {
			if GoodScale(*scale) {
				continue
			}
			bad++
			if bad <= mostNamed {
				errs = append(errs, fmt.Errorf("ecstimer: %v has time scale %v, so its clock is held; a scale must be finite and not negative", table.Entities[i], *scale))
			}
		}
	}
	if bad > mostNamed {
		errs = append(errs, fmt.Errorf("ecstimer: %d more entities have such a scale", bad-mostNamed))
	}
	return errors.Join(errs...)
}
