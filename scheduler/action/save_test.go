package action_test

import (
	"testing"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
	"github.com/ecstimer/ecstimer/scheduler/schedulertest"
)

func door(sim *schedulertest.Sim, rounds int, d time.Duration, target float64) action.Action {
	return action.Register(sim.World, "door", action.Sequence(
		mark(sim, "creak"), action.Repeat(rounds, action.To(size.Get, target, d, nil)), mark(sim, "open"),
	))
}

// savedDoor returns a save from the middle of the last of rounds tweens of 1 s.
func savedDoor(t *testing.T, rounds int) []byte {
	sim := schedulertest.New(t, 60)
	e := sim.Spawn(size)
	action.RunKeyed(e, "k", door(sim, rounds, sec, 1))
	action.Run(e, action.Sequence(door(sim, 1, 0, 0))) // inside another, it is not saved
	sim.Step(60*rounds - 30)
	data, err := scheduler.Save(e)
	check.OK(t, err)
	return data
}

func TestATweenSavedInItsMiddleEndsOnTime(t *testing.T) {
	sim := schedulertest.New(t, 60)
	e := sim.Spawn(size)
	old, other := action.Run(e, door(sim, 1, sec, 1)), action.Run(e, action.Wait(time.Hour))
	check.OK(t, scheduler.Load(e, savedDoor(t, 1)))
	check.Is(t, "the old registered run is active", old.Active(), false)
	check.Is(t, "the unregistered run is active", other.Active(), true)
	check.Is(t, "Progress", action.Find(e, "k").Progress(), 0.5)
	sim.Step(15)
	check.Is(t, "the value", size.GetValue(e), 0.75)
	sim.Step(60)
	sim.Expect("creak")
	sim.Expect("open", 30)
}

func TestABalancePatchClampsThePosition(t *testing.T) {
	for name, test := range map[string]struct {
		rounds int
		d      time.Duration
		end    int
	}{
		"longer": {3, 2 * sec, 90}, "shorter": {3, 100 * ms, 1}, "fewer rounds": {2, sec, 30}, "no rounds": {0, sec, 1},
		"shorter, with more rounds": {4, 100 * ms, 6},
	} {
		sim := schedulertest.New(t, 60)
		e := sim.Spawn(size)
		door(sim, test.rounds, test.d, 5)
		check.OK(t, scheduler.Load(e, savedDoor(t, 3)))
		sim.Step(100)
		check.Is(t, name+": the frames of its end", sim.Frames("open"), []int{test.end})
		check.Is(t, name+": the value", size.GetValue(e), 5*float64(min(test.rounds, 1)))
	}
}

func TestLoadRefusesAnActionThatHasChanged(t *testing.T) {
	sim := schedulertest.New(t, 60)
	e := sim.Spawn(size)
	kept := scheduler.After(e, sec, nil)
	check.Fails(t, scheduler.Load(e, savedDoor(t, 1)), `"door"`, "unknown", "action.Register")
	call := mark(sim, "call")
	action.Register(sim.World, "door", action.Sequence(call, action.Repeat(1, action.By(size.Get, 1, sec, nil)), call))
	check.Fails(t, scheduler.Load(e, savedDoor(t, 1)), `"door"`, "step 4 was a To", "now a By")
	action.Register(sim.World, "door", action.Sequence(call, action.Repeat(1, action.To(size.Get, 1, sec, nil))))
	check.Fails(t, scheduler.Load(e, savedDoor(t, 1)), `"door"`, "3 parts")
	check.Is(t, "the entity's timer is active", kept.Active(), true)
}

func TestBadRegistrations(t *testing.T) {
	w := schedulertest.New(t, 60).World
	lazy := action.Lazy(func(*donburi.Entry) action.Action { return action.Action{} })
	check.Panics(t, func() { action.Register(w, "a", action.Repeat(2, lazy)) }, "action.Register", "Lazy")
	check.Panics(t, func() { action.Register(w, "a", action.Script(func(*action.Steps) {})) }, "action.Register", "Script")
	check.Panics(t, func() { action.Register(w, "", action.Action{}) }, "action.Register", "empty")
	check.Panics(t, func() { action.Register(nil, "a", action.Action{}) }, "action.Register", "nil")
}
