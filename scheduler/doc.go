// Package scheduler gives Donburi entities timers, per-frame hooks, pause and
// time scale. Make a [Scheduler], update it once a frame, and schedule on any entity:
//
//	world := donburi.NewWorld()
//	s := scheduler.New(world)
//	scheduler.Every(s.Root(), time.Second, func(t scheduler.Tick) { fmt.Println(t.Count) })
//	for range 180 {
//		if err := s.Update(time.Second / 60); err != nil {
//			log.Fatal(err)
//		}
//	}
//
// Tasks:
//
//   - Run a frame: [Scheduler.Update], or [Scheduler.System] with Donburi's ecs package.
//   - Call something later, often or for a while: [After], [Every], [During], and their [Option] values.
//   - Call something in every frame: [OnUpdate].
//   - Find or stop it: [Find], [Cancel], [CancelUpdate], [CancelAll].
//   - Stop or slow time: [Pause], [Resume], [IsPaused], [SetTimeScale], and [Delta] to move by it.
//   - Lifetimes, buffs and stuns: [RemoveAfter], [AddFor], [PauseFor].
//   - Save a game: [Scheduler.Handle], [Handler], [Save], [Load].
//   - Come back from another goroutine: [Scheduler.Post].
//   - See what is running: [Dump].
//
// Every function that takes an entry works on any entity, whatever components it
// has, and from any callback. It does nothing if the entry is not valid, and
// panics if it is nil. It is safe inside Query.Each and OnCreate, [AddFor] aside:
// this package's getters see a change at once, and the component comes or goes
// by the end of the current or next Update.
//
// A world belongs to one goroutine at a time. Only [Scheduler.Post] is safe from others.
package scheduler
