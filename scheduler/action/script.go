package action

import (
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine/actions"
)

// Script runs f as a coroutine: straight-line code, with loops, ifs and local variables. f waits
// through its [Steps], and the step ends when f returns. Time left over from each
// wait goes to the next, as in a [Sequence]. It panics if f is nil.
//
// f has a goroutine, but runs only while Update waits for it, so it may use the
// world freely. Its panic cancels the action, and reaches the caller of Update.
// It makes at most 1,000 steps a frame, and catches up in the frames that follow.
//
// When the action is cancelled, loses a [Race] or loses its entity, f unwinds: its
// deferred calls run, and its goroutine ends. Before dropping a world in which
// scripts may be running, call Scheduler.Clear. A script cannot be saved or rewound.
//
// A script works in a browser. One that cancels itself unwinds at its next Do or Wait. A crash also
// prints the script's stack. A runtime.Goexit, as in t.Fatal, reaches the caller of Update, even from a
// deferred call.
func Script(f func(*Steps)) Action {
	mustHave("Script", f != nil)
	return newAction(actions.Step{Kind: actions.Script, Script: func(co *actions.Coroutine) { f((*Steps)(co)) }})
}

// Steps is how a [Script] waits. Do and Wait panic if they are called from anywhere
// but the script's own function, such as from a [Call] that the script runs.
type Steps actions.Coroutine

// Entry returns the entity on which the script runs. In the deferred calls of a
// script whose entity has been removed, the entry is not valid.
func (s *Steps) Entry() *donburi.Entry { return (*actions.Coroutine)(s).Entry() }

// Do runs a, and returns when it has ended.
func (s *Steps) Do(a Action) { (*actions.Coroutine)(s).Do("action.Steps.Do", a.step()) }

// Wait returns when d of the entity's time has passed. Wait(0) returns in the next frame.
func (s *Steps) Wait(d time.Duration) { (*actions.Coroutine)(s).Wait("action.Steps.Wait", d) }
