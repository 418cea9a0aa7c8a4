package listing

import (
	"cmp"
	"slices"
	"strings"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/engine/rate"
	"github.com/ecstimer/ecstimer/internal/state/digest"
)

// causes is an entity's rate, and the entities whose pauses and scales make it so, nearest first.
type causes struct {
	rate   rate.Rate
	owners []*donburi.Entry
}

// causesOf remembers its results, or a deep chain of parents would be climbed once for each of its entities.
func (b *builder) causesOf(e *donburi.Entry) causes {
	if known, ok := b.causes[e]; ok {
		return known
	}
	rates := b.eng.Rates
	isPlain := func(e *donburi.Entry) bool {
		return !rates.IsRoot(e) && !e.HasComponent(components.Independent) && rates.OwnScale(e) == 1 && rates.Reasons(e, rate.Pauses) == nil && rates.Reasons(e, rate.Scales) == nil
	}
	parent, seen := b.eng.Tree.Parent(e), b.climbed[e]
	b.climbed[e] = true // so that a cycle ends
	if parent != nil && !seen && isPlain(e) {
		b.causes[e] = b.causesOf(parent)
	} else {
		b.causes[e] = causes{rates.Of(e), slices.DeleteFunc(rates.Lineage(e), isPlain)}
	}
	return b.causes[e]
}

func (b *builder) rateOf(e *donburi.Entry) rate.Rate {
	if b.eng.Tree.Parent(e) == nil {
		return b.eng.Rates.Of(e) // which is quicker than to remember it
	}
	return b.causesOf(e).rate
}

// why lists the pauses and the scales that reach e, or its parent time, nearest first.
// It leaves out those of the root unless withRoot is set or e is the root.
func (b *builder) why(e *donburi.Entry, parentTime, withRoot bool) string {
	eng := b.eng
	var pauses, scales, both []string
	for _, owner := range b.causesOf(e).owners {
		where, skipsTimed := "", parentTime && owner == e
		if owner != e {
			where = " on " + entityName(eng, owner)
		}
		if owner != e && !withRoot && eng.Rates.IsRoot(owner) {
			continue
		}
		for _, r := range eng.Rates.Reasons(owner, rate.Pauses) {
			if r.Untimed || !skipsTimed {
				pauses = append(pauses, cmp.Or(digest.Printable(r.Name), "Paused")+where)
			}
		}
		if skipsTimed {
			continue
		}
		if own := eng.Rates.OwnScale(owner); own != 1 {
			scales = append(scales, "TimeScale "+scale(own)+where)
		}
		for _, r := range eng.Rates.Reasons(owner, rate.Scales) {
			scales = append(scales, cmp.Or(digest.Printable(r.Name), "ScaleFor")+" "+scale(r.Scale)+where)
		}
	}
	if len(pauses) > 0 {
		both = append(both, "paused by "+strings.Join(pauses, ", "))
	}
	if len(scales) > 0 {
		both = append(both, "scaled by "+strings.Join(scales, ", "))
	}
	return strings.Join(both, "; ")
}
