package systems

import "github.com/ecstimer/ecstimer/internal/engine"

// advanceClocks moves every clock to the frame's end. It runs none of the game's
// code, so the world holds still while the hierarchy and the columns are read.
func advanceClocks(eng *engine.Engine) {
	endJustFired(eng)
	eng.Sync()
	eng.Clocks.Advance()
	eng.Fired.BeginFrame(eng.Clocks.IsStopped)
	eng.Pacer.BeginFrame()
}

// endJustFired ends the time in which JustFired and Find show the timers that fired in the frame before.
func endJustFired(eng *engine.Engine) {
	eng.Frame.Number++
	eng.Timers.BeginFrame()
}

// runTimers calls the timers that are due, in the order in which they fell due.
// Earlier callbacks may have changed anything, so each timer is checked just before
// its call. The rules of delay and repeat are in internal/timing/timer.
func runTimers(eng *engine.Engine) {
	timers := eng.Timers
	timers.CollectDue()
	for t := timers.NextDue(); t != nil; t = timers.NextDue() { // NextDue skips cancelled timers
		switch {
		case t.EndIfGone():
			// Its entity or its component has been removed.
		case !t.Due() || t.Paused() || t.EntityPaused():
			timers.Release(t) // the call is still owed when it is resumed
		case timers.Fire(t) && t.Due():
			timers.Repeat(t) // the frame was longer than its interval
		default:
			timers.Release(t)
		}
	}
	timers.EndFiring()
}
