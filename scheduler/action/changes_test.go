package action_test

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	dmath "github.com/yohamta/donburi/features/math"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/ecs"
	"github.com/ecstimer/ecstimer/internal/engine"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
	"github.com/ecstimer/ecstimer/scheduler/schedulertest"
)

// These tests are of changes to an action that could get lost on the way to the next Update.

func xOf(e *donburi.Entry) float64 { return transform.GetTransform(e).LocalPosition.X }

func walk(x float64, d time.Duration) action.Action { return action.MoveBy(dmath.Vec2{X: x}, d, nil) }

func TestAFadeOutlivesItsBuff(t *testing.T) {
	flash := donburi.NewComponentType[float64](1.0)
	sim := schedulertest.New(t, 60)
	e := sim.Spawn()
	var fade *action.Handle
	scheduler.OnUpdate(e, 0, func(scheduler.Tick) {
		scheduler.CancelUpdate(e)
		scheduler.AddFor(e, flash, 200*ms)
		fade = action.Run(e, action.Register(sim.World, "fade", action.To(flash.Get, 0, 200*ms, nil)))
	})
	sim.Step(12)
	check.Is(t, "the buff is there", e.HasComponent(flash), false)
	saved, err := scheduler.Save(e)
	check.OK(t, err)
	loaded := sim.Spawn()
	check.OK(t, scheduler.Load(loaded, saved))
	check.Is(t, "the fade is active in frame 12", fade.Active(), true)
	sim.Step(1)
	check.Is(t, "the fade is done in frame 13", fade.Done(), true)
}

func TestATweenGoesOnWhenItsComponentIsBack(t *testing.T) {
	sim := schedulertest.New(t, 10)
	e := sim.Spawn(size, transform.Transform)
	action.Run(e, action.Parallel(action.To(size.Get, 8, sec, nil), action.Yoyo(walk(5, 300*ms))))
	sim.Step(2)
	ecs.Remove(e, size)
	ecs.Remove(e, transform.Transform)
	sim.Step(5)
	ecs.Add(e, size)
	sim.Step(3)
	check.Is(t, "the size", size.GetValue(e), 8)
}

func TestAFieldThatIsNilTakesItsTime(t *testing.T) {
	sim := schedulertest.New(t, 10)
	var late *float64
	action.Run(sim.Spawn(), action.Sequence(action.By(func(*donburi.Entry) *float32 { return nil }, 1, 500*ms, nil), mark(sim, "end")))
	action.Run(sim.Spawn(), action.To(func(*donburi.Entry) *float64 { return late }, 10, sec, nil))
	sim.Step(4)
	late = new(float64)
	sim.Step(1)
	check.Is(t, "a field that came late", *late, 5)
	sim.Expect("end", 5)
}

func TestAFinishedActionFinishesThoughItIsReplaced(t *testing.T) {
	for _, paused := range []bool{false, true} {
		sim := schedulertest.New(t, 60)
		e := sim.Spawn(transform.Transform)
		old := action.RunKeyed(e, "bump", action.Sequence(action.Yoyo(walk(10, 100*ms)), mark(sim, "call")))
		sim.Step(3)
		if paused {
			old.Pause()
		}
		old.Finish()
		startsAt := -1.0
		next := action.RunKeyed(e, "bump", action.Sequence(action.Call(func(e *donburi.Entry) { startsAt = xOf(e) }), action.Wait(sec)))
		sim.Step(1)
		sim.Expect("call", 4)
		check.Is(t, "where the new action starts", startsAt, 0)
		check.Is(t, "done, and the key's owner", []bool{old.Done(), action.Find(e, "bump") == next}, []bool{true, true})
	}
}

func TestASkippedActionSkipsThoughItIsReplaced(t *testing.T) {
	for _, viaSave := range []bool{false, true} {
		sim := schedulertest.New(t, 10)
		e := sim.Spawn(transform.Transform)
		old := action.RunKeyed(e, "k", action.Register(sim.World, "a", action.Sequence(walk(4, 400*ms), mark(sim, "call"), walk(8, 800*ms), mark(sim, "never"))))
		sim.Step(1)
		old.Skip(500 * ms)
		action.RunKeyed(e, "k", action.Wait(sec))
		if viaSave {
			reload(t, e)
		}
		sim.Step(20)
		sim.Expect("call", 2)
		sim.Expect("never")
		check.Is(t, "x, after 600 ms", xOf(e), 6)
		check.Is(t, "active or done", old.Active() || old.Done(), false)
		check.Is(t, "runs left", len(engine.Of(sim.World).Actions.RunsOf(e.Entity())), 0)
	}
}

func reload(t *testing.T, e *donburi.Entry) {
	t.Helper()
	saved, err := scheduler.Save(e)
	check.OK(t, err)
	check.OK(t, scheduler.Load(e, saved))
}

func TestUnderFinishAForeverWinsNoRaceThatAnotherCanWin(t *testing.T) {
	pace := action.Forever(walk(20, 100*ms))
	for name, race := range map[string]func(rival action.Action) action.Action{
		"first":  func(rival action.Action) action.Action { return action.Race(pace, rival) },
		"second": func(rival action.Action) action.Action { return action.Race(rival, pace) },
		"nested": func(rival action.Action) action.Action {
			return action.Race(action.Sequence(action.Race(pace, pace), walk(1, 0)), rival)
		},
		"behind a long loop": func(rival action.Action) action.Action {
			return action.Race(pace, action.Sequence(action.Repeat(2500, action.Wait(ms)), rival))
		},
	} {
		sim := schedulertest.New(t, 60)
		e := sim.Spawn(transform.Transform)
		a := race(action.Sequence(action.MoveTo(dmath.Vec2{X: 300}, sec, nil), mark(sim, "call")))
		action.RunKeyed(e, "k", action.Register(sim.World, "race", a)).Finish()
		for range 3 {
			sim.Step(1)
			reload(t, e)
		}
		check.Is(t, name+": x, calls, and an action left", []any{xOf(e), len(sim.Frames("call")), action.Find(e, "k") != nil}, []any{300.0, 1, false})
	}
	sim := schedulertest.New(t, 60)
	h := action.Run(sim.Spawn(transform.Transform), action.Race(pace, action.Sequence(action.Wait(sec), action.Lazy(func(*donburi.Entry) action.Action { return pace }))))
	h.Finish()
	sim.Step(1)
	check.Is(t, "a race that only a Forever can win is done", h.Done(), true)
}

func TestFinishCancelsALazyThatReturnsItself(t *testing.T) {
	sim := schedulertest.New(t, 60)
	rounds := 0
	var again action.Action
	again = action.Lazy(func(*donburi.Entry) action.Action {
		rounds++
		return action.Sequence(action.Wait(sec), again)
	})
	h := action.Run(sim.Spawn(), again)
	h.Finish()
	sim.Step(110)
	check.Is(t, "rounds", rounds, 100_000)
	check.Is(t, "active or done", h.Active() || h.Done(), false)
}

func TestALoopCountsOnePressOnce(t *testing.T) {
	sim := schedulertest.New(t, 60)
	press := action.Until(func(*donburi.Entry) bool { return sim.Frame() == 5 || sim.Frame() == 6 || sim.Frame() == 9 })
	var lazy action.Action
	lazy = action.Lazy(func(*donburi.Entry) action.Action { return action.Sequence(press, mark(sim, "Lazy"), lazy) })
	for _, a := range []action.Action{
		action.Forever(action.Sequence(press, mark(sim, "Forever"))),
		action.Repeat(3, action.Sequence(press, mark(sim, "Repeat"))),
		lazy,
		action.Script(func(s *action.Steps) {
			for range 3 {
				s.Do(press)
				sim.Mark("Script")
			}
		}),
		action.Sequence(press, action.Repeat(3, action.Sequence(action.Until(func(*donburi.Entry) bool { return true }), mark(sim, "true at once")))),
	} {
		action.Run(sim.Spawn(), a)
	}
	sim.Step(12)
	for _, loop := range []string{"Forever", "Repeat", "Lazy", "Script"} {
		sim.Expect(loop, 5, 6, 9)
	}
	sim.Expect("true at once", 5, 5, 5)
}

func TestAnActionThatHandsOnItsKeyInItsLastCallIsDone(t *testing.T) {
	next := action.Call(func(e *donburi.Entry) { action.RunKeyed(e, "k", action.Wait(sec)) })
	last := action.Sequence(action.Wait(50*ms), next)
	for i, test := range []struct {
		a    action.Action
		done bool
	}{
		{last, true}, {action.Race(action.Wait(sec), last), true}, {action.Parallel(action.Wait(0), action.Race(last)), true},
		{action.Repeat(2, last), false}, {action.Parallel(last, action.Wait(sec)), false},
	} {
		sim := schedulertest.New(t, 10)
		var got []bool
		action.RunKeyed(sim.Spawn(), "k", test.a).OnEnd(func(done bool) { got = append(got, done) })
		sim.Step(2)
		check.Is(t, fmt.Sprint("action ", i), got, []bool{test.done})
	}
}

func TestOnEndHasTheMomentOfTheEnd(t *testing.T) {
	sim := schedulertest.New(t, 60)
	e := sim.Spawn()
	action.Run(e, action.Wait(sec)).OnEnd(func(bool) { scheduler.After(e, sec, sim.Record("after")) })
	cancelled := action.Run(e, action.Wait(time.Hour))
	cancelled.OnEnd(func(bool) { scheduler.After(e, sec, sim.Record("cancelled")) })
	action.Run(e, action.Sequence(action.Wait(sec), action.Call(func(*donburi.Entry) { cancelled.Cancel() })))
	sim.Step(130)
	sim.Expect("after", 120)
	sim.Expect("cancelled", 120)

	var firedAt time.Duration
	began := sim.Scheduler.Now()
	action.Run(e, action.Wait(time.Hour)).OnEnd(func(bool) {
		scheduler.SetTimeScale(e, 2)
		scheduler.After(e, 2*time.Hour, func(scheduler.Tick) { firedAt = sim.Scheduler.Now() - began })
	})
	check.OK(t, sim.Scheduler.FastForward(8*time.Hour, 0))
	check.Is(t, "in FastForward", firedAt.Round(time.Microsecond), 2*time.Hour)
}

func TestAYoyoEndsWhereItBeganThoughALoadChangesItsCount(t *testing.T) {
	for _, counts := range [][2]int{{2, 4}, {4, 2}, {3, 0}} {
		for frames := 1; frames < 2*counts[0]*6; frames++ {
			sim := schedulertest.New(t, 60)
			e := sim.Spawn(transform.Transform)
			register := func(n int) action.Action {
				return action.Register(sim.World, "bob", action.Yoyo(action.Repeat(n, walk(10, 100*ms))))
			}
			action.Run(e, register(counts[0]))
			sim.Step(frames)
			register(counts[1])
			reload(t, e)
			sim.Step(60)
			if math.Abs(xOf(e)) > 1e-9 {
				t.Errorf("counts %v, saved in frame %d: it ends at %v", counts, frames, xOf(e))
			}
		}
	}
}

func TestAScriptsCrashShowsItsStack(t *testing.T) {
	var missing *int
	crash := func() {
		sim := schedulertest.New(t, 60)
		action.Run(sim.Spawn(), action.Script(func(*action.Steps) { dereference(missing) }))
		sim.Step(1)
	}
	if os.Getenv("ECSTIMER_CRASH") != "" {
		crash()
	}
	func() {
		defer func() {
			_, ok := recover().(runtime.Error)
			check.Is(t, "recover gives the runtime's error", ok, true)
		}()
		crash()
	}()
	if runtime.GOOS == "js" {
		return
	}
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), "ECSTIMER_CRASH=1")
	report, _ := child.CombinedOutput()
	check.Contains(t, string(report), "action_test.dereference", "nil pointer")
}

//go:noinline
func dereference(p *int) int { return *p }

func TestGoexitInAnUnwindingScriptReachesTheCaller(t *testing.T) {
	for _, exits := range []bool{true, false} {
		sim := schedulertest.New(t, 60)
		action.Run(sim.Spawn(), action.Race(action.Wait(ms), action.Script(func(s *action.Steps) {
			defer s.Wait(sec)
			defer func() {
				if exits {
					runtime.Goexit()
				}
			}()
			s.Wait(sec)
		})))
		returned := false
		var wg sync.WaitGroup
		wg.Go(func() {
			sim.Step(1)
			returned = true
		})
		wg.Wait()
		check.Is(t, "Update returned", returned, !exits)
	}
}

func TestEasingsRoundEachProduct(t *testing.T) {
	for i := range 1000 {
		x := float64(i) / 999
		u := x - 1
		check.Is(t, "OutQuad", action.OutQuad(x), 1-float64(u*u))
		check.Is(t, "OutBack", action.OutBack(x), 1+float64(float64(u*u)*(u+float64(1.70158*(u+1)))))
	}
}

func TestALoopThatCannotCatchUpLetsOthersGoOnAfterALoad(t *testing.T) {
	for _, viaSave := range []bool{false, true} {
		sim := schedulertest.New(t, 10)
		e := sim.Spawn()
		action.Run(e, action.Register(sim.World, "a", action.Parallel(action.Forever(action.Wait(1)), action.Sequence(action.Wait(50*ms), mark(sim, "call")))))
		for range 3 {
			sim.Step(1)
			if viaSave {
				reload(t, e)
			}
		}
		sim.Expect("call", 2)
	}
}
