package scheduler_test

import (
	"testing"
	"time"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
)

// These tests are about time scales, and about ScaleFor.

func TestSlowMotionFromAHookLastsItsWholeLength(t *testing.T) {
	g := newGame(t)
	e := g.node()
	scheduler.OnUpdate(e, 0, func(tick scheduler.Tick) {
		if g.Frame() == 1 {
			scheduler.ScaleFor(g.root(), 0.5, 300*ms, "slow")
		} else if tick.Delta == 50*ms {
			g.Mark("slow")
		}
	})
	g.Step(6)
	g.Expect("slow", 2, 3, 4)
}

func TestTimedScalesMultiply(t *testing.T) {
	g := newGame(t)
	e := g.node()
	child := g.child(e)
	scheduler.ScaleFor(e, 0.5, sec, "slow")
	quick := scheduler.ScaleFor(e, 3, time.Hour, "haste")
	scheduler.Pause(child)
	scheduler.CancelAll(e)
	check.Is(t, "the scale with both", scheduler.Scale(child), 1.5)
	g.Step(10)
	check.Is(t, "with the haste", scheduler.Scale(child), 3)
	quick.Cancel()
	check.Is(t, "with neither", scheduler.Scale(child), 1)
	g.Step(1)
	check.Is(t, "it has a TimeScale", e.HasComponent(components.TimeScale), false)
}

func TestAHeldTriggerKeepsItsRateAtAHighTimeScale(t *testing.T) {
	g := newGame60(t)
	gun, shots := g.node(), 0
	scheduler.SetTimeScale(gun, 10)
	var reload components.Cooldown
	for range 61 {
		for reload.Try(gun, 40*ms) {
			shots++
		}
		g.Step(1)
	}
	check.Is(t, "shots from 0 to 10 s", shots, 251)
}
