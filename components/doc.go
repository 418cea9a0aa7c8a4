// Package components holds timers, hooks, pause and time scale as Donburi
// components. Add them with plain Donburi calls, and run package systems or a
// Scheduler once a frame:
//
//	e := world.Entry(world.Create(components.Timers))
//	components.Timers.Get(e).Add(components.TimerSpec{
//		Delay: time.Second,
//		Func:  func(t components.Tick) { t.Entry.Remove() },
//	})
//
// The components are the truth: the calls of package scheduler only edit them.
//
//   - To call something later: [Timers], [TimerSpec] and [Tick].
//   - To read, change or cancel one timer: [Timer].
//   - To limit how often something happens: [Cooldown].
//   - To call something in every frame: [UpdateHook].
//   - To stop or slow part of a game: [Paused], [TimeScale] and [Independent].
//
// Nothing here is safe for concurrent use within one world.
package components

import "github.com/ecstimer/ecstimer/internal/core"

func init() {
	core.Types.Timers, core.Types.Paused = Timers, Paused
	core.Types.TimeScale, core.Types.Independent = TimeScale, Independent
}
