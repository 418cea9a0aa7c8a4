// Package engine puts together the parts that keep one world's time. It has no
// rules of its own: the parts hold the state, and package systems runs a frame.
package engine

import (
	"errors"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine/actions"
	"github.com/ecstimer/ecstimer/internal/engine/callback"
	"github.com/ecstimer/ecstimer/internal/engine/fieldclock"
	"github.com/ecstimer/ecstimer/internal/engine/fired"
	"github.com/ecstimer/ecstimer/internal/engine/frame"
	"github.com/ecstimer/ecstimer/internal/engine/mailbox"
	"github.com/ecstimer/ecstimer/internal/engine/pacing"
	"github.com/ecstimer/ecstimer/internal/engine/rate"
	"github.com/ecstimer/ecstimer/internal/engine/removal"
	"github.com/ecstimer/ecstimer/internal/engine/timerlist"
	"github.com/ecstimer/ecstimer/internal/state/snapshot"
	"github.com/ecstimer/ecstimer/internal/storage/hierarchy"
	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// Engine is the parts of one world.
type Engine struct {
	Store    *store.Store
	Frame    frame.Frame
	History  snapshot.History
	Tree     *hierarchy.Tree
	Rates    *rate.Rates
	Clocks   *rate.Clocks
	Timers   *timerlist.Lists
	Fired    *fired.Log
	Pacer    *pacing.Pacer
	Fields   *fieldclock.Clocks
	Actions  *actions.Runner
	Removals removal.Marks
	Handlers *callback.Handlers `state:"kept"`
	Lua      LuaHandlers        `state:"kept"` // nil until package lua is used
	Posts    mailbox.Mailbox    `state:"kept"`

	inSync bool `state:"cache"` // see Sync
}

// LuaHandlers is the Lua handlers of a world.
type LuaHandlers interface {
	// Run calls the handlers that are due.
	Run()
	// Starting reports whether a handler waits for the frame that starts it.
	Starting() bool
	// Clear ends all the handlers.
	Clear()
}

// ComponentTypes is the public component types in which an engine keeps its data.
type ComponentTypes struct{ Timers, Paused, TimeScale, Independent donburi.IComponentType }

// Types is set once, at start-up, by package components. That package declares them, and imports this one.
var Types ComponentTypes

// For returns the engine of e's world, or nil if e is not valid. It panics, naming call, if e is nil.
func For(call string, e *donburi.Entry) *Engine {
	if !store.Usable(call, e) {
		return nil
	}
	return Of(e.World)
}

// Of returns the engine of w, which it makes at first use.
func Of(w donburi.World) *Engine {
	return store.Attach(store.Of(w), func(s *store.Store) *Engine {
		e := &Engine{Store: s, Tree: hierarchy.New(s), Frame: frame.New()}
		e.Handlers = callback.NewHandlers(&e.Frame)
		e.Rates = rate.NewRates(s, e.Tree, &e.Frame, Types.Paused, Types.TimeScale, Types.Independent)
		e.Clocks = rate.NewClocks(e.Rates, e.move)
		e.Fired = fired.New(s, &e.Frame)
		e.Pacer = pacing.New(&e.Frame, e.Clocks)
		e.Timers = timerlist.New(s, e.Tree, &e.Frame, e.Rates, e.Clocks, e.Fired, &e.History, Types.Timers)
		e.Fields = fieldclock.New(s, e.Clocks, &e.History)
		e.Actions = actions.NewRunner(s, &e.Frame, e.Rates, e.Clocks, &e.History)
		s.Parts = append(s.Parts, s, &e.Frame, e.Clocks, e.Timers, e.Fired, e.Pacer, e.Fields, e.Actions, &e.Removals)
		w.OnCreate(func(_ donburi.World, entity donburi.Entity) { e.Clocks.NoteCreation(entity) })
		w.OnRemove(e.noteRemoval)
		return e
	})
}

// move takes all that reads entity's time to the clock c.
func (e *Engine) move(entity donburi.Entity, c *rate.Clock) {
	e.Timers.Move(entity, c)
	e.Fields.Move(entity, c)
	e.Actions.Move(entity)
}

// noteRemoval ends nothing yet, because a later OnRemove callback of the game's may
// still use the entity's timers, or may panic and so keep the entity alive.
func (e *Engine) noteRemoval(w donburi.World, entity donburi.Entity) {
	e.Fields.NoteRemoval(entity)
	e.Rates.NoteRemoval(w.Entry(entity))
	e.Store.Removed.Ref(entity)
}

// RemoveMarked removes the entities of scheduler.RemoveLater.
func (e *Engine) RemoveMarked() {
	if e.Removals.Due() {
		defer e.MarkChanged()
		defer e.Tree.Prune()
		e.Removals.RemoveAll(e.Store)
	}
}

// DropRemoved ends all that belonged to the entities that have been removed.
func (e *Engine) DropRemoved() {
	for _, item := range e.Store.Removed.Items {
		e.Timers.DropRemoved(item.Entity)
		e.Fields.DropRemoved(item.Entity)
		e.Actions.DropRemoved(item.Entity)
		e.Clocks.DropRemoved(item.Entity)
	}
	e.Store.Removed.Clear()
}

// Pause gives the valid entry an untimed pause for the reason.
func (e *Engine) Pause(entry *donburi.Entry, reason string) {
	e.Rates.Pause(entry, reason)
	e.Clocks.NotePause(entry.Entity())
}

// Resume undoes Pause, and also ends a timed pause for the reason.
func (e *Engine) Resume(entry *donburi.Entry, reason string) {
	if e.Rates.IsRoot(entry) && e.Rates.PausedBy(entry, reason) { // the game may have skipped Update for the whole pause
		deltas := e.Clocks.Deltas()
		e.Fired.KeepPaused(func(each *donburi.Entry) bool {
			_, paused := deltas.Of(each)
			return paused
		})
	}
	e.Rates.Resume(entry, reason)
}

// Sync puts each entity on the right clock. Call it after ApplyDeferred. It does nothing more until
// MarkChanged says that the game may have changed something.
func (e *Engine) Sync() {
	if !e.inSync {
		e.Clocks.Sync()
		e.inSync = true
	}
}

// CheckBetweenFrames returns an error if the caller is a callback, or a script that is unwinding.
func (e *Engine) CheckBetweenFrames() error {
	if e.Frame.Running || e.Actions.InScript() {
		return errors.New("called from a callback, inside Update; call it between frames")
	}
	return nil
}

// MarkChanged makes the next Sync run in full. Call it after any code of the game's has run.
func (e *Engine) MarkChanged() { e.inSync = false }

// ApplyDeferred makes the world's components say what the getters already do.
// It may move entities.
func (e *Engine) ApplyDeferred() {
	e.Rates.RemoveEnded()
	e.Store.Flush()
	e.Tree.Prune()
	e.Tree.DropSearches()
}

// Capture records the state of all the parts in log. Posted functions and Lua
// handlers are not among them.
func (e *Engine) Capture(log *snapshot.Log) {
	for _, part := range e.Store.Parts {
		part.Capture(log)
	}
}

// EndHandles leaves every handle inactive and harmless, just before a log is written back over those that it knows.
func (e *Engine) EndHandles() {
	e.Timers.EndHandles()
	e.Fields.EndHandles()
	e.Actions.EndHandles()
}

// Restored has the parts drop their caches, once the world and a log are written back.
func (e *Engine) Restored() {
	e.Tree.DropSearches()
	e.Store.Restored()
	e.Clocks.Restored()
	e.Timers.Restored()
	e.Fired.Restored()
	e.Pacer.Restored()
	e.Actions.Restored()
}
