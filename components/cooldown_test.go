package components_test

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler/schedulertest"
)

func TestCooldownThroughALife(t *testing.T) {
	r := newRig(t)
	var c components.Cooldown
	check.Equal(t, []float64{c.Progress(), float64(c.Remaining())}, []float64{1, 0})
	check.Equal(t, []bool{c.Ready(), c.Try(r.e, 400*ms), c.Ready(), c.Try(r.e, ms)}, []bool{true, true, false, false})
	r.step(1)
	check.Equal(t, c.Remaining(), 300*ms)
	check.Equal(t, c.Progress(), 0.25)
	r.step(3)
	check.Equal(t, c.Ready(), true)
	c.Start(r.e, time.Hour)
	c.Start(r.e, time.Second)
	check.Equal(t, c.Remaining(), time.Second)
	c.Clear()
	check.Equal(t, c.Ready(), true)
}

func TestAHeldTriggerKeepsTheTrueRate(t *testing.T) {
	r := newRig(t)
	var c components.Cooldown
	shots := 0
	for range 600 {
		if c.Try(r.e, 40*ms) {
			shots++
		}
		r.run(1, time.Second/60)
	}
	check.Equal(t, shots, 250)
}

func TestACooldownShorterThanAFrame(t *testing.T) {
	r := newRig(t)
	var c components.Cooldown
	shots := 0
	for range 60 {
		r.run(1, time.Second/60)
		for c.Try(r.e, 5*ms) {
			shots++
		}
	}
	check.Equal(t, shots, 197) // 5 ms apart, from frame 1 to frame 60
}

func TestALagSpikeGivesNoBurst(t *testing.T) {
	r := newRig(t)
	var c components.Cooldown
	c.Start(r.e, 300*ms)
	r.run(1, 5*time.Second)
	check.Equal(t, []bool{c.Try(r.e, 300*ms), c.Try(r.e, 300*ms)}, []bool{true, false})
}

func TestAnIdleCooldownBanksNoTime(t *testing.T) {
	for _, idle := range []int{4, 50} {
		r := newRig(t)
		var c components.Cooldown
		c.Start(r.e, 300*ms)
		r.step(idle)
		c.Try(r.e, 300*ms)
		check.Equal(t, c.Remaining(), 300*ms)
	}
}

func TestCooldownFollowsItsEntity(t *testing.T) {
	r := newRig(t)
	e := r.w.Entry(r.w.Create(components.TimeScale))
	components.TimeScale.SetValue(e, 0.5)
	var c, idle components.Cooldown
	c.Start(e, time.Second)
	r.step(2)
	e.AddComponent(components.Paused)
	r.step(2)
	check.Equal(t, c.Remaining(), 900*ms)
	check.Equal(t, idle.Try(e, ms), false)

	e.Remove()
	check.Equal(t, idle.Try(e, ms), false)
	r.w.Create(components.Timers)
	check.Equal(t, c.Ready(), true)
	check.Panics(t, func() { c.Try(nil, ms) }, "Cooldown.Try", "nil")
}

func TestACooldownCopiedIntoTheNextLevel(t *testing.T) {
	old, next := newRig(t), newRig(t)
	var c components.Cooldown
	old.step(70)
	c.Start(old.e, time.Second)
	old.step(6)

	copied := c
	for !copied.Try(next.e, time.Second) {
		next.step(1)
	}
	check.Equal(t, next.frame, 4)
}

func TestCooldownJSON(t *testing.T) {
	type gun struct{ Reload components.Cooldown }
	for saved := range 6 {
		old, next := newRig(t), newRig(t)
		var before, after gun
		before.Reload.Start(old.e, time.Second)
		old.run(saved, time.Second/60)
		data, err := json.Marshal(before)
		check.OK(t, err)
		if saved == 3 {
			check.Equal(t, string(data), `{"Reload":950000000}`)
		}

		check.OK(t, json.Unmarshal(data, &after))
		for !after.Reload.Try(next.e, time.Second) {
			next.run(1, time.Second/60)
		}
		check.Equal(t, saved+next.frame, 60)
	}

	var g gun
	check.OK(t, json.Unmarshal([]byte(`{"Reload":500}`), &g))
	check.OK(t, json.Unmarshal([]byte(`{"Reload":null}`), &g))
	check.Fails(t, json.Unmarshal([]byte(`{"Reload":"soon"}`), &g), "Cooldown", "nanoseconds")
	check.Equal(t, g.Reload.Remaining(), 500)
}

func TestReducingACooldown(t *testing.T) {
	r := newRig(t)
	var c components.Cooldown
	c.Start(r.e, 10*time.Second)
	r.step(50)
	c.Reduce(2 * time.Second)
	check.Is(t, "Remaining", c.Remaining(), 3*time.Second)
	check.Is(t, "Progress", c.Progress(), 0.7)
	c.Reduce(3*time.Second + 50*ms)
	c.Try(r.e, time.Second)
	check.Is(t, "the next wait", c.Remaining(), time.Second)
	check.Panics(t, func() { c.Reduce(-ms) }, "Cooldown.Reduce", "-1ms")
}

func TestAttachingALoadedCooldown(t *testing.T) {
	old, next := newRig(t), newRig(t)
	var c components.Cooldown
	c.Start(old.e, 10*time.Second)
	old.step(50)
	loaded := viaJSON(t, c)
	loaded.Attach(next.e, 10*time.Second)
	check.Is(t, "Progress", loaded.Progress(), 0.5)
	for !loaded.Ready() && next.frame < 100 {
		next.step(1)
	}
	check.Is(t, "the frame in which it is ready", next.frame, 50)
	check.Panics(t, func() { c.Attach(next.e, -ms) }, "Cooldown.Attach", "-1ms")
	check.Panics(t, func() { c.Attach(nil, ms) }, "Cooldown.Attach", "nil")
}

func TestARunningCooldownIsReadyForTheEntityThatTakesItsEntry(t *testing.T) {
	sim := schedulertest.New(t, 60)
	e := sim.Spawn(transform.Transform)
	var c components.Cooldown
	c.Start(e, time.Second)
	e.Remove()
	check.Is(t, "Try", c.Try(sim.Spawn(transform.Transform), time.Second), true)
}

func TestCooldownsAndChargesRunOnWhenTheEntityLosesItsTimers(t *testing.T) {
	sim := schedulertest.New(t, 60)
	e := sim.Spawn(components.Timers, transform.Transform)
	var c components.Cooldown
	dashes := components.Charges{Max: 1, Recharge: time.Second}
	c.Start(e, time.Second)
	dashes.Try(e)
	e.RemoveComponent(components.Timers)
	sim.Step(15)
	check.Is(t, "Try", []bool{c.Try(e, time.Second), dashes.Try(e)}, []bool{false, false})
	check.Is(t, "Remaining", []time.Duration{c.Remaining(), dashes.Remaining()}, []time.Duration{750 * ms, 750 * ms})
}
