package actions

import (
	"fmt"
	"reflect"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/storage/store"
	"github.com/ecstimer/ecstimer/internal/timing/clock"
)

// Coroutine is a running Script. Its goroutine runs only while the world's goroutine
// is waiting for it.
//
// It does not use iter.Pull. Ebitengine locks its goroutines to threads, and it is
// a fatal error to resume such a coroutine from another thread.
type Coroutine struct {
	run     *Run
	entry   *donburi.Entry // of the run's entity, or of the actor of an On
	entity  donburi.Entity
	handoff chan struct{} // passes control between the two goroutines

	request     *Step // what the script waits for, or nil for the next frame
	wait        Step  // the request of Wait, kept here to spare an allocation
	finishSteps int   // the steps that it has made under Finish

	busy    bool // it is running, or is waiting for a script that it has resumed
	stopped bool // it must unwind
	over    bool // the goroutine has ended

	panicked any    // with this value
	stack    []byte // of that panic
	exited   bool   // by a runtime.Goexit that was not ours, as in t.Fatal
}

func startCoroutine(r *Run, e *donburi.Entry, script func(*Coroutine)) *Coroutine {
	co := &Coroutine{run: r, entry: e, entity: e.Entity(), handoff: make(chan struct{})}
	go func() {
		<-co.handoff
		returned := false
		defer func() {
			co.over = true
			co.panicked = recover()
			if co.panicked != nil {
				co.stack = debug.Stack()
			} else if !returned {
				co.exited = gameCalledGoexit()
			}
			co.handoff <- struct{}{}
		}()
		script(co)
		returned = true
	}()
	return co
}

// resume lets the script run until it waits or ends. Its panic becomes the caller's.
func (co *Coroutine) resume() {
	runner := co.run.runner
	outer := runner.script
	runner.script, co.busy = co, true
	co.handoff <- struct{}{}
	<-co.handoff
	runner.script, co.busy = outer, false

	if co.panicked != nil || co.exited {
		co.run.end(cancelled)
		if co.exited {
			runtime.Goexit()
		}
		// A crash prints both panics, and recover gives only the later one.
		defer panic(co.panicked)
		panic(fmt.Sprintf("in an action.Script on %v:\n%s", co.run.entity, co.stack))
	}
}

// unwindScript ends the goroutine of a script. Unlike with a panic, the script cannot recover.
//
//go:noinline
func unwindScript() { runtime.Goexit() }

// gameCalledGoexit reports whether anything but unwindScript has called runtime.Goexit on
// this goroutine. It is for a deferred call, below which every such call is still on the stack.
func gameCalledGoexit() bool {
	var room [256]uintptr
	frames := runtime.CallersFrames(room[:runtime.Callers(2, room[:])])
	callee := ""
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if callee == "runtime.Goexit" && frame.Entry != reflect.ValueOf(unwindScript).Pointer() {
			return true
		}
		callee = frame.Function
	}
	return false
}

// Entry returns the script's entity. Once that is removed, the entry is not valid.
func (co *Coroutine) Entry() *donburi.Entry {
	if co.run.runner.store.EntityOf(co.entry) != co.entity {
		return store.Tombstone(co.entry, co.entity)
	}
	return store.Repair(co.entry, co.entity)
}

// Do returns when the step s has ended. call names the caller, for a panic.
func (co *Coroutine) Do(call string, s *Step) {
	if co.run.runner.script != co {
		panic(call + ": called from outside the script's own function, such as from a Call or a timer")
	}
	if !co.stopped {
		co.request = s
		co.handoff <- struct{}{}
		<-co.handoff
	}
	if co.stopped {
		unwindScript()
	}
}

// Wait returns when d has passed, or for a d of 0 in the next frame.
func (co *Coroutine) Wait(call string, d time.Duration) {
	if d <= 0 {
		co.Do(call, nil)
		return
	}
	if co.run.runner.script == co {
		co.wait.Duration = d
	}
	co.Do(call, &co.wait)
}

// resumeScript handles the event of a Script whose latest step has ended.
func (r *Run) resumeScript(c *cursor, at clock.Time) {
	e := r.entryFor(c)
	if e == nil {
		r.drop(c, at)
		return
	}
	if c.coroutine == nil {
		c.coroutine = startCoroutine(r, e, c.step.Script)
	}
	co := c.coroutine
	r.call(c, at, func(*donburi.Entry) { co.resume() })
	if r.finishing {
		c.rounds = 0 // under Finish, finishSteps is the limit
		co.finishSteps++
	}
	switch {
	case r.status != active:
	case co.over:
		c.coroutine = nil
		r.complete(c, at)
	case co.finishSteps > maxRounds:
		r.Cancel()
	case co.request != nil:
		r.beginPart(c, co.request, at)
	case !r.finishing:
		c.start = r.runner.playing.frameEnd
		r.enter(c, nextFrame)
		r.runner.streaks.note(r)
	}
}

// drop ends c at the time at, and unwinds the scripts at and below it.
func (r *Run) drop(c *cursor, at clock.Time) {
	scripts := r.stopScripts(c)
	r.complete(c, at)
	if scripts {
		r.call(&r.root, at, func(*donburi.Entry) { r.runner.Unwind() })
	}
}

// stopScripts marks the scripts at and below c for unwinding, and reports whether there may be any.
func (r *Run) stopScripts(c *cursor) bool {
	if !c.step.has(buildsPart) {
		return false
	}
	c.walk(func(c *cursor) {
		if co := c.coroutine; co != nil {
			co.stopped, c.coroutine = true, nil
			r.runner.toUnwind = append(r.runner.toUnwind, co)
		}
	})
	return true
}

// Unwind runs the deferred calls of the scripts that have been stopped. Those are
// the game's code, so it is called only when the runner's own state is consistent.
// A script that is busy unwinds at its next step instead.
func (rn *Runner) Unwind() {
	for len(rn.toUnwind) > 0 {
		co := rn.toUnwind[0]
		rn.toUnwind[0], rn.toUnwind = nil, rn.toUnwind[1:]
		if !co.busy && !co.over {
			co.resume()
		}
	}
}

// InScript reports whether the caller is a script. Outside a frame, that is one that is unwinding.
func (rn *Runner) InScript() bool { return rn.script != nil }

// RunsScript returns an entity whose Script has not ended, if there is one. That
// includes a script that has lost its entity, and is yet to unwind.
func (rn *Runner) RunsScript() (entity donburi.Entity, found bool) {
	for _, co := range rn.toUnwind {
		if !co.over {
			return co.run.entity, true
		}
	}
	for r := range rn.eachActive {
		if r.root.runsScript() {
			return r.entity, true
		}
	}
	return donburi.Null, false
}

func (c *cursor) runsScript() bool {
	if !c.step.has(buildsPart) || c.stage == idle || c.stage == done {
		return false
	}
	if c.step.Kind == Script {
		return true
	}
	parts := c.activeParts()
	for i := range parts {
		if parts[i].runsScript() {
			return true
		}
	}
	return false
}
