package systems

import (
	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/engine"
	"github.com/ecstimer/ecstimer/internal/engine/hookorder"
)

func gatherHooks(eng *engine.Engine) *hookorder.Order[components.Tick] {
	hooks := hookorder.Of[components.Tick](eng.Store, components.UpdateHook)
	hooks.Gather()
	return hooks
}

// runHooks calls the gathered hooks, and reports whether there were any. An earlier
// hook may have removed or paused a later one, so each is checked just before its call.
func runHooks(eng *engine.Engine, hooks *hookorder.Order[components.Tick]) bool {
	n := hooks.Len()
	var tick components.Tick // made once, as building one for each call stalls the processor
	for i := range n {
		if call, entry := hooks.At(i); call != nil {
			if rate := eng.Rates.ForCall(entry); !rate.Paused {
				tick.Entry, tick.Delta = entry, eng.Frame.Delta(rate.Scale)
				call(tick)
			}
		}
	}
	hooks.DropEnded()
	return n > 0
}
