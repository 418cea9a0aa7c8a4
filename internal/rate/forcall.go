package rate

import (
	"slices"

	"github.com/yohamta/donburi"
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
	if rate, ok := r.near(e, nearDepth); ok {
		return rate
	}
	return r.deep(e)
}

// deep is ForCall for an entity that has many ancestors.
func (r *Rates) deep(e *donburi.Entry) Rate {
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

// Version changes with each edit that the library makes to a pause or a scale, and when
// an archetype that has such a component gains or loses an entity. It does not change
// when the game overwrites such a component, or gives an entity another parent.
type Version struct{ edits, rows uint64 }

// Version returns the world's current version.
func (r *Rates) Version() Version { return Version{r.edits, r.store.CountRows(r.ownBits)} }

// NoteRemoval is told of an entity that is about to be removed, which frees its children.
func (r *Rates) NoteRemoval(e *donburi.Entry) {
	if r.store.MaskOf(e)&r.tree.ChildrenBit() != 0 {
		r.edits++
	}
}
