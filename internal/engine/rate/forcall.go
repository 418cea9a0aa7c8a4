package rate

import (
	"slices"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// ForCall is [Rates.Of] for the check before each callback, inside a frame.
func (r *Rates) ForCall(e *donburi.Entry) Rate {
	// If the call before this one was for a child in a scaled scene, this one is likely to be too.
	if s := &r.scene; s.edits == r.edits && store.TableOf(e) == s.childTable &&
		store.TableOf(s.parent) == s.parentTable && store.TableOf(r.root) == s.rootTable {
		if scale := r.scales.At(s.parent); scale != nil && *scale == s.scale && r.tree.IsStillChild(e, s.entity) {
			return s.rate
		}
	}
	if !r.store.Uses(r.ownBits) {
		return Rate{Scale: r.frameScale}
	}
	// Most entities have no ancestor with a rate of its own. For them it does not
	// matter whether the links are sound, so none is checked.
	for above, depth := e, 0; depth < nearDepth; depth++ {
		if r.maskOf(above)&r.ownBits != 0 {
			break
		}
		above = r.tree.PossibleParent(above)
		if above == nil {
			return r.OfRoot()
		}
	}
	return r.lookUp(e)
}

// ForCallOn is ForCall for e's own time, or for its [Rates.ParentTime].
func (r *Rates) ForCallOn(e *donburi.Entry, parentTime bool) Rate {
	if parentTime {
		return r.ParentTime(e)
	}
	return r.ForCall(e)
}

// scene remembers the rate of the children of one parent that has a TimeScale and no
// parent. It holds while none of the fields that the rate came from has changed.
type scene struct {
	rate   Rate
	edits  uint64 // it never matches in the zero value, as each frame counts an edit
	parent *donburi.Entry
	entity donburi.Entity // the parent's
	scale  float64        // the parent's

	childTable, parentTable, rootTable int // the archetypes of the three
}

// lookUp is ForCall without its shortcuts. It notes e's scene for the next call.
func (r *Rates) lookUp(e *donburi.Entry) Rate {
	rate, ok := r.near(e, nearDepth)
	if !ok {
		return r.deep(e)
	}
	rateBits := r.ownBits | r.roots.Bit | r.tree.ParentBit()
	if rate.Scale == r.frameScale || r.maskOf(e)&rateBits != r.tree.ParentBit() || r.root == nil || r.maskOf(r.root)&r.pauseBits != 0 {
		return rate
	}
	if parent := r.tree.Parent(e); parent != nil && r.maskOf(parent)&rateBits == r.scales.Bit && !r.scales.Pending() {
		r.scene = scene{rate, r.edits, parent, r.store.EntityOf(parent), r.OwnScale(parent), store.TableOf(e), store.TableOf(parent), store.TableOf(r.root)}
		r.tree.NoteChild(e, r.scene.entity)
	}
	return rate
}

// deep is ForCall for an entity that has many ancestors. Walking up a very deep chain
// for each of its entities would take quadratic time. So the rates of ancestors beyond
// nearDepth are remembered while the [Version] stays the same.
func (r *Rates) deep(e *donburi.Entry) Rate {
	if version := r.Version(); version != r.farFrom {
		r.far.Clear()
		r.farFrom = version
	}
	chain, underRoot, cyclic := r.climb(e, r.far.Has)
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
