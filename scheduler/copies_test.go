package scheduler_test

import (
	"testing"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
)

// These tests are about a game that copies or overwrites the value of Timers.

func TestAddOnAFreshCloneGoesToTheClone(t *testing.T) {
	for _, frames := range []int{0, 1} {
		g := newGame(t)
		var got []donburi.Entity
		spec := components.TimerSpec{Delay: 500 * ms, Func: func(tick scheduler.Tick) { got = append(got, tick.Entry.Entity()) }}
		clone, original := g.Spawn(), g.Spawn()
		components.Timers.Get(original).Add(spec)
		g.Step(frames)
		local := components.Timers.GetValue(original)
		components.Timers.SetValue(clone, local)
		components.Timers.Get(clone).Add(spec)
		local.Add(spec)
		g.Step(10)
		check.Is(t, "who gets the calls", got, []donburi.Entity{original.Entity(), clone.Entity(), original.Entity()})
	}
}

func TestTwoEntitiesThatShareOnePointerPartAtTheNextCall(t *testing.T) {
	for _, waiting := range []bool{false, true} {
		g := newGame(t)
		original, clone := g.Spawn(), g.node()
		scheduler.After(original, 300*ms, g.say("original"))
		if waiting {
			scheduler.After(clone, 0, nil)
		}
		donburi.Add(clone, components.Timers, components.Timers.Get(original))
		scheduler.After(clone, 200*ms, g.say("clone"))
		g.Step(5)
		g.said("clone original")
	}
}

func TestAnOverwrittenListThatIsPutBack(t *testing.T) {
	for away, want := range map[int][]int{20: nil, 0: {3, 4}} {
		g := newGame(t)
		e := g.Spawn()
		scheduler.Every(e, 100*ms, g.Record("call"), scheduler.Delay(300*ms))
		g.Step(1)
		old := components.Timers.GetValue(e)
		components.Timers.SetValue(e, components.TimersData{})
		g.Step(1 + away)
		components.Timers.SetValue(e, old)
		scheduler.After(e, 0, g.Record("new"))
		g.Step(2)
		g.Expect("call", want...)
		g.Expect("new", 3+away)
	}
}
