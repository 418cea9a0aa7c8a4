package components

import "github.com/ecstimer/ecstimer/internal/engine"

func init() {
	engine.Types = engine.ComponentTypes{Timers: Timers, Paused: Paused, TimeScale: TimeScale, Independent: Independent}
}
