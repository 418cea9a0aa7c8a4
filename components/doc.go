// Package components holds timers, hooks, pause and time scale as Donburi
// components. Create entities with them, and run package systems or a
// Scheduler once a frame:
//
//	e := world.Entry(world.Create(components.Timers))
//	components.Timers.Get(e).Add(components.TimerSpec{
//		Delay: time.Second,
//		Func:  func(t components.Tick) { t.Entry.Remove() },
//	})
//
// The calls of package scheduler edit these same components, so the two styles can be mixed.
//
//   - To call something later: [Timers], [TimerSpec] and [Tick].
//   - To read, change or cancel one timer: [Timer].
//   - To call something in every frame: [UpdateHook].
//   - To stop or slow part of a game: [Paused], [TimeScale] and [Independent].
//   - To keep time in a component of your own: [Cooldown], [Charges] and [Stopwatch].
//   - To animate a sprite: [Animator] and [Clip].
//
// Nothing here is safe for concurrent use within one world.
package components
