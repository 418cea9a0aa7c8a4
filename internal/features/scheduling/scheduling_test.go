package scheduling_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/engine"
	"github.com/ecstimer/ecstimer/internal/engine/callback"
	"github.com/ecstimer/ecstimer/internal/engine/savefile"
	"github.com/ecstimer/ecstimer/internal/engine/timerlist"
	"github.com/ecstimer/ecstimer/internal/features/scheduling"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/internal/timing/timer"
	"github.com/ecstimer/ecstimer/systems"
)

var shield = donburi.NewTag("scheduling.Shield")

func newEntity() (*scheduling.State, *donburi.Entry) {
	w := donburi.NewWorld()
	return scheduling.Of(engine.Of(w)), w.Entry(w.Create(components.Timers))
}

// start starts a built-in timer of one second, with the callback f.
func start(s *scheduling.State, e *donburi.Entry, job timerlist.Job, f components.Func) {
	effect := s.Builtin(job, 0.5, callback.Callbacks{OnDone: scheduling.EffectOf(f)})
	engine.Of(e.World).Timers.Ensure(e).Add(timer.Spec{Delay: time.Second, Interval: time.Second}, "", effect)
}

var (
	buff     = timerlist.Job{Kind: timerlist.AddFor, Component: shield}
	lifetime = timerlist.Job{Kind: timerlist.RemoveAfter}
)

func TestAJobIsDoneAfterItsCallbackEvenIfThatPanics(t *testing.T) {
	s, e := newEntity()
	start(s, e, buff, func(components.Tick) { panic(fmt.Sprint("shielded: ", e.HasComponent(shield))) })
	check.Panics(t, func() { systems.Update(e.World, time.Second) }, "shielded: true")
	check.Is(t, "shielded afterwards", e.HasComponent(shield), false)
}

func TestAJobThatItsCallbackStartsAgainIsPutOff(t *testing.T) {
	s, e := newEntity()
	start(s, e, lifetime, func(components.Tick) {
		check.Is(t, "it is to be removed", slices.Contains(s.ToBeRemoved(), e.Entity()), true)
		start(s, e, lifetime, nil)
	})
	for _, valid := range []bool{true, false} {
		check.OK(t, systems.Update(e.World, time.Second))
		check.Is(t, "it is valid", e.Valid(), valid)
	}
}

func TestResetTakesBackAllThatTheTimersGave(t *testing.T) {
	s, e := newEntity()
	eng := engine.Of(e.World)
	for _, job := range []timerlist.Job{buff, lifetime, {Kind: timerlist.PauseFor, Reason: "stun"}, {Kind: timerlist.ScaleFor, Reason: "slow"}} {
		start(s, e, job, nil)
	}
	state := func() []any {
		eng.ApplyDeferred()
		return []any{e.HasComponent(shield), slices.Contains(s.ToBeRemoved(), e.Entity()), eng.Rates.Of(e).Paused, eng.Rates.Of(e).Scale}
	}
	check.Equal(t, state(), []any{true, true, true, 0.5})
	s.Reset(e)
	check.Equal(t, state(), []any{false, false, false, 1.0})
}

func TestABuiltInTimerOutlivesAHandlerThatAPatchHasDropped(t *testing.T) {
	s, e := newEntity()
	file, err := savefile.Decode([]byte(`{"version": 3, "timers": [
		{"handler": "gone", "key": "plain", "delay": "1s", "interval": "1s", "wait": "1s", "left": "1s", "order": 1},
		{"handler": "gone", "key": "life", "kind": "removeAfter", "delay": "1s", "interval": "1s", "wait": "1s", "left": "1s", "order": 2}]}`))
	check.OK(t, err)
	_, err = s.Prepare(file, scheduling.Patch{})
	check.Fails(t, err, `handler "gone" is unknown`)

	var dropped []string
	load, err := s.Prepare(file, scheduling.Patch{Drop: func(kind, name, key string, _ error) error {
		dropped = append(dropped, kind+" "+name+" "+key)
		return nil
	}})
	check.OK(t, err)
	check.Is(t, "it is to be removed before the load", slices.Contains(s.ToBeRemoved(), e.Entity()), false)
	load(e)
	check.Equal(t, dropped, []string{"handler gone plain", "handler gone life"})
	check.Equal(t, []any{len(slices.Collect(components.Timers.Get(e).All())), slices.Contains(s.ToBeRemoved(), e.Entity())}, []any{1, true})
}
