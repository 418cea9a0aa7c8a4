package action_test

import (
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
	"github.com/ecstimer/ecstimer/scheduler/rewind"
	"github.com/ecstimer/ecstimer/scheduler/schedulertest"
)

// noScriptIsLeft fails the test if a script's goroutine has not ended. One that has
// handed back its last turn needs a moment more, so this yields to it.
func noScriptIsLeft(t *testing.T) {
	t.Helper()
	stacks := make([]byte, 1<<20)
	for range 10_000 {
		if !strings.Contains(string(stacks[:runtime.Stack(stacks, true)]), "startCoroutine") {
			return
		}
		runtime.Gosched()
	}
	t.Errorf("a script is left:\n%s", stacks[:runtime.Stack(stacks, true)])
}

func TestAScriptKeepsLeftoverTime(t *testing.T) {
	sim := schedulertest.New(t, 10)
	e := sim.Spawn()
	action.Run(e, action.Sequence(action.Script(func(s *action.Steps) {
		check.Is(t, "Entry is the entity", s.Entry() == e, true)
		for range 3 {
			s.Wait(70 * ms)
			s.Do(action.Sequence(action.Wait(80*ms), mark(sim, "round")))
		}
		scheduler.After(e, 50*ms, sim.Record("timer"))
		s.Wait(0)
	}), mark(sim, "end")))
	sim.Step(10)
	sim.Expect("round", 2, 3, 5)
	sim.Expect("timer", 5)
	sim.Expect("end", 6)
	noScriptIsLeft(t)
}

func TestNoScriptHangsAFrame(t *testing.T) {
	sim, busy, eachFrame := schedulertest.New(t, 10), 0, 0
	action.Run(sim.Spawn(), action.Script(func(s *action.Steps) {
		for {
			s.Do(action.Call(func(*donburi.Entry) { busy++ }))
		}
	}))
	h := action.Run(sim.Spawn(), action.Script(func(s *action.Steps) {
		for ; ; s.Wait(0) {
			eachFrame++
		}
	}))
	sim.Step(3)
	check.Is(t, "steps of the busy script", busy, 3000)
	check.Is(t, "rounds of the one that waits", eachFrame, 3)
	h.Finish()
	sim.Step(1)
	check.Is(t, "its rounds under Finish", eachFrame, 3+1001)
	check.Is(t, "it is active or done", h.Active() || h.Done(), false)
	sim.Scheduler.Clear()
	noScriptIsLeft(t)
}

type stage struct {
	*schedulertest.Sim
	e      *donburi.Entry
	h      *action.Handle
	won    bool
	inside func() // what the script does in its second frame
	before rewind.Checkpoint
}

func TestAScriptUnwindsHoweverItEnds(t *testing.T) {
	for name, end := range map[string]func(*stage){
		"Cancel":            func(s *stage) { s.h.Cancel() },
		"CancelAll":         func(s *stage) { scheduler.CancelAll(s.e) },
		"Clear":             func(s *stage) { scheduler.Clear(s.e) },
		"Scheduler.Clear":   func(s *stage) { s.Scheduler.Clear() },
		"removed and Clear": func(s *stage) { s.e.Remove(); s.Scheduler.Clear() },
		"replaced":          func(s *stage) { action.RunKeyed(s.e, "k", action.Action{}) },
		"Restore":           func(s *stage) { check.OK(t, s.before.Restore()) },
		"removed":           func(s *stage) { scheduler.Pause(s.e); s.Step(1); s.e.Remove(); s.Spawn(); s.Step(1) },
		"RemoveAfter":       func(s *stage) { scheduler.RemoveAfter(s.e, 0); s.Step(1) },
		"a lost race":       func(s *stage) { s.won = true; s.Step(1) },
		"it cancels itself": func(s *stage) { s.inside = s.h.Cancel; s.Step(1) },
		"it clears itself":  func(s *stage) { s.inside = s.Scheduler.Clear; s.Step(1) },
		"it removes itself": func(s *stage) { s.inside = s.e.Remove; s.Step(1) },
		"it panics": func(s *stage) {
			s.inside = func() { panic("boom") }
			check.Panics(t, func() { s.Step(1) }, "boom")
			s.Step(1)
		},
		"from another locked thread": func(s *stage) {
			var done sync.WaitGroup
			done.Go(func() { runtime.LockOSThread(); defer runtime.UnlockOSThread(); s.Scheduler.Clear() })
			done.Wait()
		},
	} {
		t.Run(name, func(t *testing.T) {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			s := &stage{Sim: schedulertest.New(t, 10), inside: func() {}}
			s.e = s.Spawn()
			entity := s.e.Entity()
			check.OK(t, s.before.Capture(s.World))
			var unwound []string
			inner := action.Script(func(steps *action.Steps) {
				defer func() {
					unwound = append(unwound, "inner")
					check.Is(t, "Entry is valid", steps.Entry().Valid(), s.World.Valid(entity))
				}()
				steps.Wait(0)
				s.inside()
				steps.Wait(time.Hour)
				t.Error("the script went on")
			})
			s.h = action.RunKeyed(s.e, "k", action.Race(action.Script(func(steps *action.Steps) {
				defer func() { recover(); unwound = append(unwound, "outer"); steps.Wait(sec) }()
				steps.Do(inner)
			}), action.Until(func(*donburi.Entry) bool { return s.won })))
			s.Step(1)
			end(s)
			check.Is(t, "the number of scripts unwound", len(unwound), 2)
			check.Is(t, "it is active", s.h.Active(), false)
			noScriptIsLeft(t)
		})
	}
}

func TestStepsOutsideTheScriptPanic(t *testing.T) {
	sim := schedulertest.New(t, 10)
	action.Run(sim.Spawn(), action.Script(func(s *action.Steps) {
		s.Do(action.Call(func(*donburi.Entry) { s.Wait(sec) }))
	}))
	check.Panics(t, func() { sim.Step(1) }, "action.Steps.Wait", "outside")
	sim.Step(1)
	noScriptIsLeft(t)
}
