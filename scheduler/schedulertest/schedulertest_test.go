package schedulertest_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/schedulertest"
)

// spy turns a failure into a panic.
type spy struct{}

func (spy) Helper()                           {}
func (spy) Errorf(format string, args ...any) { panic(fmt.Sprintf(format, args...)) }
func (spy) Fatalf(format string, args ...any) { panic(fmt.Sprintf(format, args...)) }

func TestAdvanceRunsTheFewestFrames(t *testing.T) {
	for d, want := range map[time.Duration]int{-time.Second: 0, 0: 0, 1: 1, time.Second / 60: 1, time.Second: 60, time.Second + 1: 61, time.Hour: 216_000} {
		t.Run(d.String(), func(t *testing.T) {
			t.Parallel()
			sim := schedulertest.New(t, 60)
			sim.Advance(d)
			check.Equal(t, sim.Frame(), want)
		})
	}
}

func TestSystemsSeeTheirFrame(t *testing.T) {
	sim := schedulertest.New(t, 10)
	timer := scheduler.Every(sim.Spawn(), 200*time.Millisecond, nil)
	sim.AddSystem(func(donburi.World) {
		if timer.JustFired() {
			sim.Mark("polled")
		}
	})
	check.Equal(t, sim.RunUntil(func() bool { return timer.Count() == 2 }, 400*time.Millisecond), 4)
	check.Equal(t, sim.RunUntil(timer.JustFired, 0), 0)
	check.Equal(t, sim.Frames("polled"), []int{2, 4})
}

func TestWrapCallsTheGamesUpdateAlone(t *testing.T) {
	w := donburi.NewWorld()
	s := scheduler.New(w)
	sim := schedulertest.Wrap(t, w, 30, func() error { return s.Update(time.Second / 30) })
	scheduler.After(s.Root(), time.Second, sim.Record("call"))
	sim.Advance(2 * time.Second)
	sim.Expect("call", 30)
}

func TestFailuresShowFramesAndPendingTimers(t *testing.T) {
	sim := schedulertest.New(spy{}, 10)
	e := sim.Spawn()
	scheduler.Every(e, 200*time.Millisecond, sim.Record("shot"), scheduler.Key("gun"))
	sim.Step(5)
	scheduler.Pause(e, "menu")
	sim.Expect("shot", 2, 4)
	check.Panics(t, func() { sim.Expect("shot", 2, 5) }, `"shot"`, "expected frames [2 5]", "actual frames [2 4]", "gun", "0.100s", "menu")
	check.Panics(t, func() { sim.Expect("shot") }, "expected frames []")
	check.Panics(t, func() { sim.RunUntil(func() bool { return false }, time.Second) }, "1s", "10 frames", "gun")
	check.Panics(t, func() { sim.Step(-1) }, "Step(-1)")
	check.Panics(t, func() { schedulertest.New(spy{}, 0) }, "0 frames a second")

	failing := schedulertest.Wrap(spy{}, sim.World, 10, func() error { return errors.New("game over") })
	check.Panics(t, func() { failing.Step(3) }, "frame 1", "game over")
}

func BenchmarkAnHour(b *testing.B) {
	sim := schedulertest.New(b, 60)
	for i := range 10 {
		scheduler.Every(sim.Spawn(), time.Duration(i+1)*100*time.Millisecond, func(scheduler.Tick) {})
	}
	for b.Loop() {
		sim.Advance(time.Hour)
	}
}
