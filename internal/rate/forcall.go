package rate

import (
	"math"
	"slices"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/store"
)

// ForCall is [Rates.Of] for the check before each callback, inside a frame.
//
// Walking up a very deep chain for each of its entities would take quadratic time.
// So the rates of ancestors beyond nearDepth are remembered while the [Version]
// stays the same.
func (r *Rates) ForCall(e *donburi.Entry) Rate {
	if !r.store.Uses(r.ownBits) {
		return Rate{Scale: r.frameScale}
	}
	// Most entities have no ancestor with a rate of its own. For them it does not
	// matter whether the links are sound, so none is checked.
	for above, depth := e, 0; depth < nearDepth; depth++ {
		mask := r.maskOf(above)
		if mask&r.ownBits != 0 {
			break
		}
		if mask&r.tree.ParentBit() != 0 {
			if above = r.tree.PossibleParent(above); above != nil {
				continue
			}
		}
		if r.root == nil || r.maskOf(r.root)&r.paused.Bit == 0 {
			return Rate{Scale: r.frameScale}
		}
		return r.OfRoot()
	}
	return r.forCallBelowOthers(e)
}

func (r *Rates) forCallBelowOthers(e *donburi.Entry) Rate {
	if rate, ok := r.near(e, nearDepth); ok {
		return rate
	}
	if version := r.Version(); version != r.farFrom {
		r.far.Clear()
		r.farFrom = version
	}
	chain, underRoot, cyclic := r.climbUntil(e, &r.far)
	rate := r.top(underRoot)
	if cyclic {
		return r.fold(chain, rate)
	}
	if known := r.far.Find(chain[len(chain)-1].Entity); known != nil {
		rate, chain = *known, chain[:len(chain)-1]
	}
	for _, item := range slices.Backward(chain) {
		rate = r.under(rate, item.Value)
		*r.far.Ref(item.Entity) = rate
	}
	return rate
}

// Version is a cheap summary of a world's pauses and scales. It changes with each
// edit that the library makes. It also changes with nearly every plain Donburi
// edit of the components, but not when an entity gets another parent.
type Version struct{ edits, components uint64 }

// versionRows is how many rows of each table a Version looks at, from its end.
const versionRows = 4

// Version returns the world's current version.
func (r *Rates) Version() Version {
	v := Version{edits: r.edits, components: 1} // from 0, an empty first table would leave no mark
	mixRows(&v, &r.paused.Column, func(p *Reasons) uint64 {
		if p.hasUntimed() {
			return 1
		}
		return 0
	})
	mixRows(&v, &r.scales.Column, func(scale *float64) uint64 { return math.Float64bits(*scale) })
	mixRows(&v, &r.timedScales.Column, func(*Reasons) uint64 { return 0 })
	mixRows(&v, &r.independent, func(*donburi.Tag) uint64 { return 0 })
	return v
}

func mixRows[T any](v *Version, column *store.Column[T], value func(*T) uint64) {
	const prime = 1099511628211
	for table := range column.Tables() {
		v.components = v.components*prime + uint64(len(table.Rows))
		for row := max(len(table.Rows)-versionRows, 0); row < len(table.Rows); row++ {
			v.components = (v.components*prime+uint64(table.Entities[row]))*prime + value(table.Rows[row])
		}
	}
}

// NoteRemoval is told of an entity that is about to be removed, which frees its children.
func (r *Rates) NoteRemoval(e *donburi.Entry) {
	if r.store.MaskOf(e)&r.tree.ChildrenBit() != 0 {
		r.edits++
	}
}
