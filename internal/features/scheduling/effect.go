package scheduling

import (
	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/engine/timerlist"
)

// EffectOf returns f as a timer calls it, or nil if f is nil.
func EffectOf(f components.Func) timerlist.Effect {
	if f == nil {
		return nil
	}
	return effect(f)
}

type effect components.Func

func (f effect) Fire(c timerlist.Call) {
	f(components.Tick{Entry: c.Entry, Timer: (*components.Timer)(c.Timer), Delta: c.Delta, Count: c.Count, Missed: c.Missed})
}
