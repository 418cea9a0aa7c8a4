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
	return &r.pauseReasons
}

// reasonsOf returns e's reasons, which may be pending, or nil.
func (r *Rates) reasonsOf(e *donburi.Entry, kind ReasonKind) *Reasons {
	column := r.column(kind)
	if pending := column.PendingFor(e); pending != nil {
		return pending
	}
	return column.At(e)
}

// replace gives e, which has a reason of that name, this one in its place.
func (r *Rates) replace(e *donburi.Entry, kind ReasonKind, reason Reason) {
	r.reasonsOf(e, kind).put(reason)
	r.column(kind).RemoveIfEmpty(e)
	r.edits++
}

// endReason takes the reason name from e's Reasons, timed or not.
func (r *Rates) endReason(e *donburi.Entry, kind ReasonKind, name string) {
	reason := r.reasonsOf(e, kind).get(name)
	if reason.Untimed || reason.Timer != nil {
		r.replace(e, kind, Reason{Name: name})
	}
	if reason.Timer != nil && reason.Timer.Owner() == e.Entity() {
		reason.Timer.Cancel()
	}
}

// EndScale ends e's timed scale for the reason name, if it has one.
func (r *Rates) EndScale(e *donburi.Entry, name string) { r.endReason(e, Scales, name) }

// StartTimed gives e a reason that lasts while its timer runs.
func (r *Rates) StartTimed(e *donburi.Entry, kind ReasonKind, reason Reason) {
	p := r.column(kind).Ensure(e, Reasons{})
	reason.Untimed = p.get(reason.Name).Untimed
	p.put(reason)
	r.edits++
}

// EndTimed ends the reason that StartTimed gave e, if t is still its timer. An untimed pause of that
// name stays.
func (r *Rates) EndTimed(e *donburi.Entry, kind ReasonKind, name string, t Timer) {
	if reason := r.reasonsOf(e, kind).get(name); reason.Timer == t {
		r.replace(e, kind, Reason{Name: name, Untimed: reason.Untimed})
	}
}

// HasTimed reports whether e still has the reason that StartTimed gave it. The
// game may have removed the component that held it, with all of e's others.
func (r *Rates) HasTimed(e *donburi.Entry, kind ReasonKind, name string, t Timer) bool {
	return r.reasonsOf(e, kind).get(name).Timer == t
}

// Reasons returns the reasons that pause or scale e itself, by name. Paused is the reason "".
func (r *Rates) Reasons(e *donburi.Entry, kind ReasonKind) (found []Reason) {
	reasons := Reasons{r.reasonsOf(e, kind).all()}
	if kind == Pauses && r.hasPaused(e) {
		reasons.put(Reason{Untimed: true, Timer: reasons.get("").Timer})
	}
	for _, reason := range reasons.byName {
		if reason.Applies() {
			found = append(found, reason)
		}
	}
	return found
}

// Reset ends all of e's pauses and timed scales, and sets its scale to 1.
func (r *Rates) Reset(e *donburi.Entry) {
	r.Resume(e, "")
	for _, kind := range []ReasonKind{Pauses, Scales} {
		for _, reason := range r.reasonsOf(e, kind).all() {
			r.endReason(e, kind, reason.Name)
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

// RemoveEnded makes the next flush remove each component whose reasons have all
// ended unseen: with their entity's Timers, or as copies of another entity's.
func (r *Rates) RemoveEnded() {
	if r.store.Uses(r.pauseBits | r.timedScales.Bit) {
		r.paused.RemoveAllEmpty()
		r.pauseReasons.RemoveAllEmpty()
		r.timedScales.RemoveAllEmpty()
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
			if scale == nil || GoodScale(*scale) {
				continue
			}
			bad++
			if bad <= mostNamed {
				errs = append(errs, fmt.Errorf("ecstimer: %v has time scale %v, so its clock is stopped; a time scale must be finite and not negative", table.Entities[i], *scale))
			}
		}
	}
	if bad > mostNamed {
		errs = append(errs, fmt.Errorf("ecstimer: %d more entities have such a time scale", bad-mostNamed))
	}
	return errors.Join(errs...)
}
