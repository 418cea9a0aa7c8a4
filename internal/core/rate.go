package core

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/yohamta/donburi"
)

// namedScales is the most entities that one frame's error names.
const namedScales = 8

// Rate is how time reaches an entity.
type Rate struct {
	Scale  float64
	Paused bool
}

var realTime = Rate{Scale: 1}

// RateOf returns the rate of e as the world stands now.
func (w *World) RateOf(e *donburi.Entry) Rate {
	if w.Plain(e) && !w.paused.Pending() && !w.scales.Pending() {
		return w.RootRate()
	}
	line, underRoot, _ := w.climb(e)
	return w.fold(line, underRoot)
}

// Plain reports that e has no component that could give it a rate of its own.
// Most entities are so.
func (w *World) Plain(e *donburi.Entry) bool {
	return w.tree.parents.At(e) == nil && !w.governs(e)
}

func (w *World) governs(e *donburi.Entry) bool {
	return w.paused.At(e) != nil || w.scales.At(e) != nil || w.independent.At(e) != nil
}

// Calm reports that the root is not paused, and that no pause or scale is waiting
// to be added anywhere. Every Plain entity then runs at the scale of RootRate.
func (w *World) Calm() bool {
	return !w.paused.Pending() && !w.scales.Pending() && (w.rootEntry == nil || w.paused.At(w.rootEntry) == nil)
}

// RootRate returns the rate of the root. In a frame its scale is that of the
// frame's beginning.
func (w *World) RootRate() Rate {
	rate := Rate{Scale: w.frame.rootScale}
	if !w.frame.running {
		rate.Scale = w.rootScale()
	}
	if root := w.root(); root != nil {
		rate.Paused = w.paused.Get(root).holds()
	}
	return rate
}

func (w *World) rootScale() float64 {
	if root := w.root(); root != nil {
		return w.under(realTime, root).Scale
	}
	return 1
}

// LatestRate returns the rate that entity had when the clocks last advanced.
func (w *World) LatestRate(entity donburi.Entity) Rate {
	if rate := w.rates.Find(entity); rate != nil {
		return *rate
	}
	return w.rootRate
}

// LatestRootRate is LatestRate for the root, which need not exist.
func (w *World) LatestRootRate() Rate { return w.rootRate }

// fold returns the rate at the near end of a line from climb.
func (w *World) fold(line []*donburi.Entry, underRoot bool) Rate {
	rate := realTime
	if underRoot {
		rate = w.RootRate()
	}
	for _, e := range slices.Backward(line) {
		rate = w.under(rate, e)
	}
	return rate
}

// under applies e's own pause and scale to the rate from above. A bad scale counts as 0.
func (w *World) under(rate Rate, e *donburi.Entry) Rate {
	if scale := w.scales.Get(e); scale != nil {
		if GoodScale(*scale) {
			rate.Scale = min(rate.Scale**scale, math.MaxFloat64)
		} else {
			rate.Scale = 0
		}
	}
	rate.Paused = rate.Paused || w.paused.Get(e).holds()
	return rate
}

// GoodScale reports whether scale is finite and not negative.
func GoodScale(scale float64) bool { return scale >= 0 && scale <= math.MaxFloat64 }

// ScaleOf returns e's own scale.
func (w *World) ScaleOf(e *donburi.Entry) float64 {
	if scale := w.scales.Get(e); scale != nil {
		return *scale
	}
	return 1
}

// SetScale sets e's own scale.
func (w *World) SetScale(e *donburi.Entry, scale float64) { *w.scales.Ensure(e, 1) = scale }

// mergeScale lets a value that the game wrote stand, as it is the later one.
func mergeScale(_ *donburi.Entry, added, waiting *float64) {
	if *added == 1 {
		*added = *waiting
	}
}

// checkScales returns an error that names the entities whose scales are bad.
func (w *World) checkScales() error {
	var errs []error
	bad := 0
	for table := range w.scales.Tables {
		for i, scale := range table.Rows {
			if GoodScale(*scale) {
				continue
			}
			if bad++; bad <= namedScales {
				errs = append(errs, fmt.Errorf("ecstimer: %v has time scale %v, so its clock is held; a scale must be finite and not negative", table.Entities[i], *scale))
			}
		}
	}
	if bad > namedScales {
		errs = append(errs, fmt.Errorf("ecstimer: %d more entities have such a scale", bad-namedScales))
	}
	return errors.Join(errs...)
}
