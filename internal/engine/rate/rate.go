// Package rate works out how fast time runs for each entity, and keeps the clocks.
//
// [Rates] reads and edits the pauses and scales, and gives an entity's rate as the
// world stands now. [Clocks] has one [Clock] for each entity that has a pause, a
// scale or Independent. All other entities share the clock of the nearest such
// ancestor, or else the root's, so pausing a scene stops one clock.
//
// [Rates.Of], [Rates.ForCall], [Clock.Rate] and [Clocks.Delta] each say whether an entity is paused.
// docs/architecture.md says which of them to ask, and when.
package rate

import (
	"math"
	"slices"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine/frame"
	"github.com/ecstimer/ecstimer/internal/storage/hierarchy"
	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// Rate is how time reaches an entity.
type Rate struct {
	Scale  float64
	Paused bool
}

var unscaled = Rate{Scale: 1}

// The library's own component types.
var (
	// RootTag marks the entity above all others.
	RootTag = donburi.NewTag("ecstimer.Root")

	pauseReasonsType = donburi.NewComponentType[Reasons]().SetName("ecstimer.PauseReasons")
	timedScalesType  = donburi.NewComponentType[Reasons]().SetName("ecstimer.TimedScales")
)

// nearDepth is how many ancestors are always read afresh. See [Rates.ForCall].
const nearDepth = 16

// Rates holds the pauses and scales of one world.
type Rates struct {
	store *store.Store
	tree  *hierarchy.Tree
	frame *frame.Frame

	paused       store.Deferred[Pause]
	pauseReasons store.Deferred[Reasons]
	scales       store.Deferred[float64]
	timedScales  store.Deferred[Reasons]
	independent  store.Column[donburi.Tag]
	roots        store.Column[donburi.Tag]
	pauseBits    store.Mask // of the two columns of pauses
	ownBits      store.Mask // of all the columns that give an entity a rate of its own

	root       *donburi.Entry `state:"cache"` // of the latest root; another entity may have its id now
	frameScale float64        `state:"cache"` // the root's, as the running frame began
	edits      uint64         `state:"cache"` // counts the library's changes to a pause or a scale

	chain   store.Sparse[*donburi.Entry] `state:"cache"` // of the latest climb
	far     store.Sparse[Rate]           `state:"cache"` // see Rates.deep
	farFrom Version                      `state:"cache"`
	scene   scene                        `state:"cache"`
}

// NewRates returns the rates of the world of s, which are in these component types.
func NewRates(s *store.Store, tree *hierarchy.Tree, f *frame.Frame, paused, timeScale, independent donburi.IComponentType) *Rates {
	r := &Rates{
		store: s, tree: tree, frame: f,
		independent: store.NewColumn[donburi.Tag](s, independent), roots: store.NewColumn[donburi.Tag](s, RootTag),
	}
	r.paused.Init(s, pauseRules(paused))
	r.pauseReasons.Init(s, reasonRules(pauseReasonsType))
	r.scales.Init(s, store.Rules[float64]{Type: timeScale, Merge: mergeScale, Empty: func(scale *float64) bool { return *scale == 1 }})
	r.timedScales.Init(s, reasonRules(timedScalesType))
	r.pauseBits = r.paused.Bit | r.pauseReasons.Bit
	r.ownBits = r.pauseBits | r.scales.Bit | r.timedScales.Bit | r.independent.Bit
	return r
}

// Root returns the root's entry, or nil if the world has none.
func (r *Rates) Root() *donburi.Entry {
	if r.root != nil && r.IsRoot(r.root) {
		return r.root
	}
	r.root, r.scene = nil, scene{}
	// The column finds the root even while the game's OnCreate runs for it.
	for table := range r.roots.Tables() {
		if r.root == nil && len(table.Entities) > 0 {
			r.root = r.store.World.Entry(table.Entities[0])
		}
	}
	return r.root
}

// IsRoot reports whether e is the root.
func (r *Rates) IsRoot(e *donburi.Entry) bool { return r.roots.At(e) != nil }

// BeginFrame fixes the root's scale for the frame that is about to begin.
func (r *Rates) BeginFrame() {
	r.frameScale = r.currentRootScale()
	r.edits++
}

func (r *Rates) currentRootScale() float64 {
	if root := r.Root(); root != nil && r.maskOf(root)&r.ownBits != 0 {
		return r.under(unscaled, root).Scale
	}
	return 1
}

// OfRoot returns the rate of the root. In a frame, its scale is that of the frame's beginning.
func (r *Rates) OfRoot() Rate {
	rate := Rate{Scale: r.frameScale}
	if !r.frame.Running {
		rate.Scale = r.currentRootScale()
	}
	rate.Paused = r.root != nil && r.maskOf(r.root)&r.pauseBits != 0 && r.IsRoot(r.root) && r.pausedItself(r.root)
	return rate
}

// maskOf returns the bits of the columns in which e may have data, in the world or pending.
func (r *Rates) maskOf(e *donburi.Entry) store.Mask { return r.store.MaskOf(e) | r.store.Pending() }

// Of returns the rate of the live entity of e's id, as the world stands now.
func (r *Rates) Of(e *donburi.Entry) Rate {
	if rate, ok := r.near(e, nearDepth); ok {
		return rate
	}
	chain, underRoot, _ := r.climb(e, nil)
	return r.fold(chain, r.top(underRoot))
}

// ParentTime returns the rate at which e's timed pauses and scales count. It is the
// rate that reaches e from above, and stands still while e has an untimed pause.
func (r *Rates) ParentTime(e *donburi.Entry) Rate {
	if r.maskOf(e)&(r.ownBits|r.roots.Bit) == 0 {
		return r.Of(e)
	}
	rate := r.fromAbove(e)
	rate.Paused = rate.Paused || r.HasUntimedPause(e)
	return rate
}

// fromAbove returns e's rate without its own pauses and scales.
func (r *Rates) fromAbove(e *donburi.Entry) Rate {
	chain, underRoot, _ := r.climb(e, nil)
	if len(chain) == 0 {
		return unscaled
	}
	return r.fold(chain[1:], r.top(underRoot))
}

// Scale returns the product of all the scales that apply to e, with the root's
// latest even inside a frame.
func (r *Rates) Scale(e *donburi.Entry) float64 {
	chain, underRoot, _ := r.climb(e, nil)
	top := unscaled
	if underRoot {
		top.Scale = r.currentRootScale()
	}
	return r.fold(chain, top).Scale
}

// near is Of for an entity that has fewer than depth ancestors. It allocates
// nothing and keeps no list, but cannot tell a cycle from a deep chain.
func (r *Rates) near(e *donburi.Entry, depth int) (rate Rate, ok bool) {
	var parent *donburi.Entry
	switch mask := r.maskOf(e); {
	case mask&r.roots.Bit != 0 && r.IsRoot(e):
		return r.OfRoot(), true
	case mask&r.independent.Bit != 0 && r.independent.At(e) != nil:
		return r.under(unscaled, e), true
	case mask&r.tree.ParentBit() != 0:
		parent = r.tree.Parent(e)
	}
	if parent == nil {
		return r.under(r.OfRoot(), e), true
	}
	if depth == 0 {
		return rate, false
	}
	rate, ok = r.near(parent, depth-1)
	return r.under(rate, e), ok
}

// top returns the rate at the top of a chain: the root's, or that of an Independent.
func (r *Rates) top(underRoot bool) Rate {
	if underRoot {
		return r.OfRoot()
	}
	return unscaled
}

type chain = []store.Item[*donburi.Entry]

// climb returns e and the ancestors whose pause and scale reach it, nearest first and without the root,
// and whether the root's reach it too. In a cycle each entity appears once. If isKnown is not nil, it stops
// at the first ancestor beyond nearDepth of which that is true. The chain is good until the next call.
func (r *Rates) climb(e *donburi.Entry, isKnown func(donburi.Entity) bool) (found chain, underRoot, cyclic bool) {
	r.chain.Clear()
	for ; e != nil && !r.IsRoot(e); e = r.tree.Parent(e) {
		entity := r.store.EntityOf(e)
		visited := r.chain.Ref(entity)
		if *visited != nil {
			return r.chain.Items, true, true
		}
		*visited = e
		if r.independent.At(e) != nil {
			return r.chain.Items, false, false
		}
		if isKnown != nil && len(r.chain.Items) > nearDepth && isKnown(entity) {
			break
		}
	}
	return r.chain.Items, true, false
}

// fold returns the rate at the near end of a chain, given the rate above its far end.
func (r *Rates) fold(l chain, rate Rate) Rate {
	for _, item := range slices.Backward(l) {
		rate = r.under(rate, item.Value)
	}
	return rate
}

// under applies e's own pauses and scales to the rate from above. A bad scale counts as 0.
func (r *Rates) under(rate Rate, e *donburi.Entry) Rate {
	mask := r.maskOf(e)
	if mask&r.scales.Bit != 0 {
		rate.Scale = multiply(rate.Scale, r.OwnScale(e))
	}
	if mask&r.timedScales.Bit != 0 {
		rate.Scale = r.underTimedScales(rate.Scale, e)
	}
	if mask&r.pauseBits != 0 {
		rate.Paused = rate.Paused || r.pausedItself(e)
	}
	return rate
}

func multiply(scale, own float64) float64 {
	if !GoodScale(own) {
		return 0
	}
	return min(scale*own, math.MaxFloat64)
}

func (r *Rates) underTimedScales(scale float64, e *donburi.Entry) float64 {
	for _, reason := range r.reasonsOf(e, Scales).all() {
		if reason.Applies() {
			scale = multiply(scale, reason.Scale)
		}
	}
	return scale
}

// Lineage returns the entities whose pause and scale reach e, from e upwards.
func (r *Rates) Lineage(e *donburi.Entry) (entries []*donburi.Entry) {
	chain, underRoot, _ := r.climb(e, nil)
	for _, item := range chain {
		entries = append(entries, item.Value)
	}
	if root := r.Root(); root != nil && underRoot {
		entries = append(entries, root)
	}
	return entries
}
