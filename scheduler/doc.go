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
// A hook is a function that runs in every frame. The root is an entity above all others.
//
// Tasks:
//
//   - Run a frame: [Scheduler.Update], or [Scheduler.System] with Donburi's ecs package.
//   - Call something later, often or for a while: [After], [Every], [During], and their [Option] values.
//   - Call something in every frame: [OnUpdate].
//   - Find or stop it: [Find], [All], [Cancel], [CancelUpdate], [CancelAll].
//   - Stop or slow time: [Pause], [Resume], [SetTimeScale].
//   - Read the time: [Delta], [Scheduler.Now], [IsPaused], [PausedBy], [TimeScale], [Scale].
//   - Give the game's own systems their intervals, pauses and timers: package systems.
//   - Draw smoothly between ticks: [Interpolator].
//   - Count in frames: [Frames], [InFrames].
//   - Lifetimes, buffs, stuns and slow motion: [RemoveAfter], [AddFor], [PauseFor], [ScaleFor].
//   - Keep a timer going through a stun: [ParentTime].
//   - Remove an entity inside a query: [RemoveLater].
//   - Reuse an entity, or restart a scene: [Clear], [Scheduler.Clear].
//   - Skip hours of game time: [Scheduler.FastForward].
//   - Save one entity: [Scheduler.Handle], [Handler], [Data], [Save], [Load]. For a whole game, see package savegame.
//   - Come back from another goroutine: [Scheduler.Post].
//   - See what is running: [Dump].
//
// Every function that takes an entry works on any entity, whatever components it
// has, and from any callback. It does nothing if the entry is not valid, and
// panics if the entry is nil. A negative wait counts as 0.
//
// All of those functions but [AddFor] are safe inside Query.Each and OnCreate,
// because they put off adding and removing components until the end of the current
// or the next Update. This package's getters see each change at once all the same.
//
// A world belongs to one goroutine at a time. Only [Scheduler.Post] is safe from others.
package scheduler
