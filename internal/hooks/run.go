package hooks

import (
	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/core"
	"github.com/ecstimer/ecstimer/internal/store"
)

// Run calls the hooks that Gather found, and that still stand when their turn comes.
func (h *Hooks) Run() {
	w, ended := h.world, false
	// Making a Tick for each call stalls the processor, as Go builds it in memory.
	plain := components.Tick{Delta: w.DeltaAt(w.RootRate().Scale)}
	for i := range h.order {
		if i%core.Batch == 0 {
			h.warm(h.order[i:min(i+core.Batch, len(h.order))])
		}
		p := &h.order[i]
		var d *data
		if w.Stands(p.entity, p.spot) && p.entry.Entity() == p.entity {
			d = h.column.Row(p.spot)
		} else {
			d = h.follow(p)
		}
		if d != p.at || !sameFunc(d, &p.was) || len(h.fresh.Items) > 0 && h.stale(p) {
			ended = true
			if !h.stale(p) {
				h.known[p.entity.Id()] = record{}
			}
		} else if p.plain && w.Calm() {
			plain.Entry = p.entry
			d.Func(plain)
		} else if rate := w.RateOf(p.entry); !rate.Paused {
			d.Func(components.Tick{Entry: p.entry, Delta: w.DeltaAt(rate.Scale)})
		}
	}
	if ended {
		h.dropStale()
	}
}

// warm reads what the calls of places will read first, and changes nothing. In
// this short loop the cache misses overlap; between the calls they would add up.
func (h *Hooks) warm(places []place) {
	sum := h.warmed
	for i := range places {
		if p := &places[i]; p.entry != nil {
			sum += *store.ClosureOf(&p.was.Func) + uintptr(p.at.Priority) + uintptr(p.entry.Id())
		}
	}
	h.warmed = sum
}

// follow finds where p's entity is now, and returns its hook or nil.
func (h *Hooks) follow(p *place) *data {
	if p.entry = h.world.Entry(p.entity); p.entry == nil {
		return nil
	}
	d := h.column.At(p.entry)
	if d != nil {
		p.spot, p.plain = store.SpotOf(p.entry), h.world.Plain(p.entry)
	}
	return d
}
