package scheduler_test

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	dmath "github.com/yohamta/donburi/features/math"
	"github.com/yohamta/donburi/features/transform"
	"pgregory.net/rapid"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/ecs"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
)

// saga is a game whose callbacks and actions all have names, and which logs all that happens.
type saga struct {
	*game
	entities []*donburi.Entry // the root first
	actions  []action.Action
}

var sagaFrames = rapid.SampledFrom([]time.Duration{sec / 60, 100 * ms, sec / 144, 350 * ms, 0})

func newSaga(t *testing.T, n int) *saga {
	s := &saga{game: newGame(t)}
	ecs.Add(s.root(), transform.Transform)
	for s.entities = append(s.entities, s.root(), s.node()); len(s.entities) < n; {
		s.entities = append(s.entities, s.child(s.entities[len(s.entities)/2]))
	}
	log := func(tick scheduler.Tick) {
		s.log = append(s.log, fmt.Sprint(tick.Entry.Id(), tick.Timer.Key(), tick.Timer.Data(), tick.Delta, tick.Count, tick.Missed, tick.Timer.Progress()))
	}
	s.Scheduler.Handle("log", log)
	s.Scheduler.Handle("chain", func(tick scheduler.Tick) {
		log(tick)
		scheduler.After(tick.Entry, 100*ms, nil, scheduler.Handler("log"))
	})
	s.Scheduler.Handle("stun", func(tick scheduler.Tick) {
		log(tick)
		scheduler.PauseFor(tick.Entry, 50*ms, "stun")
	})

	show := func(e *donburi.Entry, i int) {
		s.log = append(s.log, fmt.Sprint("frame ", i, e.Id(), s.Scheduler.Now()))
	}
	arm := action.Call(func(e *donburi.Entry) {
		scheduler.After(e, 70*ms, nil, scheduler.Handler("log"))
		scheduler.PauseFor(e, 20*ms, "recoil")
	})
	step := action.MoveBy(dmath.Vec2{X: 0.1, Y: 3}, 130*ms, action.OutQuad)
	for i, a := range []action.Action{
		action.Forever(action.Sequence(step, arm, action.Wait(40*ms))),
		action.Yoyo(action.Repeat(2, action.Parallel(action.MoveTo(dmath.Vec2{X: 7}, 90*ms, nil), action.Animate(show, 30*ms, 120*ms)))),
		action.Sequence(action.Race(action.Until(func(e *donburi.Entry) bool { return e.HasComponent(shield) }), action.Repeat(5, step)), arm),
		action.Forever(action.With(func(e *donburi.Entry) dmath.Vec2 { return transform.GetTransform(e).LocalPosition }, func(at dmath.Vec2) action.Action {
			position := func(e *donburi.Entry) *dmath.Vec2 { return &transform.GetTransform(e).LocalPosition }
			mix := func(from, to dmath.Vec2, p float64) dmath.Vec2 { return from.Add(to.Sub(from).MulScalar(p)) }
			return action.Sequence(action.Yoyo(action.Lerp(position, at.MulScalar(0.5), 60*ms, nil, mix)), step)
		})),
	} {
		s.actions = append(s.actions, action.Register(s.World, fmt.Sprint("action ", i), a))
	}
	return s
}

func (s *saga) frame(dt time.Duration) {
	s.run(1, dt)
	for _, e := range s.entities {
		if s.log = append(s.log, fmt.Sprint(e.Valid(), s.Scheduler.Now())); e.Valid() {
			polled, run := scheduler.Find(e, "a"), action.Find(e, "a")
			s.log = append(s.log, fmt.Sprint(e.HasComponent(shield), e.HasComponent(haste), scheduler.IsPaused(e), scheduler.Scale(e), scheduler.Delta(e),
				polled.JustFired(), polled.Remaining(), run.Elapsed(), transform.GetTransform(e).LocalPosition))
		}
	}
}

// drawEdit returns something that a game does to an entity.
func drawEdit(t *rapid.T) func(*saga, *donburi.Entry) {
	spans := rapid.SampledFrom([]time.Duration{100 * ms, 300 * ms, 50 * ms, 0, 33 * ms, sec, math.MaxInt64})
	d, delay, key := spans.Draw(t, "d"), spans.Draw(t, "delay"), rapid.SampledFrom([]string{"a", "", "b"}).Draw(t, "key")
	scale, which := rapid.SampledFrom([]float64{0.3, 2, 0.7, 0}).Draw(t, "scale"), rapid.IntRange(0, 2).Draw(t, "which")
	options := []scheduler.Option{
		scheduler.Key(key), scheduler.Handler(rapid.SampledFrom([]string{"log", "", "chain", "stun"}).Draw(t, "handler")),
		scheduler.Data(key),
	}
	if rapid.Bool().Draw(t, "parent time") {
		options = append(options, scheduler.ParentTime())
	}
	repeating := append(slices.Clone(options), scheduler.OnMissed(components.MissedPolicy(which)))
	call := rapid.Uint32().Draw(t, "call") * 2654435761 >> 8 // rapid's own ranges favour their low end
	return func(s *saga, e *donburi.Entry) {
		calls := []func(){
			func() { scheduler.Every(e, d, nil, repeating...) },
			func() { scheduler.SetTimeScale(e, scale) },
			func() { scheduler.Every(e, d, nil, append(repeating, scheduler.Times(3), scheduler.Delay(70*ms))...) },
			func() { scheduler.During(e, d, nil, append(options, scheduler.Delay(delay))...) },
			func() { scheduler.After(e, d, nil, repeating...) },
			func() { scheduler.AddFor(e, shield, d, options[which:]...) },
			func() { scheduler.PauseFor(e, min(d, sec), key, options...) },
			func() { scheduler.ScaleFor(e, scale, d, key, options[which:]...) },
			func() { scheduler.RemoveAfter(e, max(d, sec), options...) },
			func() { scheduler.Find(e, key).SetRemaining(d) },
			func() { scheduler.Find(e, key).SetInterval(d) },
			func() { scheduler.Find(e, key).Pause() },
			func() { scheduler.Cancel(e, key) },
			func() { scheduler.Pause(e, key) },
			func() { scheduler.Resume(e, key) },
			func() { action.RunKeyed(e, key, s.actions[which]) },
			func() { action.RunKeyed(e, "a", s.actions[which]) },
			func() { action.Find(e, key).SetSpeed(scale) },
			func() { action.Find(e, key).Skip(min(d, sec)) },
			func() {
				[]func(){action.Find(e, key).Pause, action.Find(e, key).Resume, action.Find(e, key).Finish}[which]()
			},
			func() { ecs.Add(e, []donburi.IComponentType{shield, components.Paused, components.TimeScale}[which]) },
			func() {
				ecs.Remove(e, []donburi.IComponentType{shield, components.Paused, components.TimeScale}[which])
			},
			func() { ecs.Remove(e, []donburi.IComponentType{shield, shield, components.Timers}[which]) },
			func() { scheduler.Clear(e) },
			func() { action.RunKeyed(e, key, s.actions[3]) },
			func() { action.Find(e, key).UseParentTime() },
			func() {
				if which == 0 && e != s.entities[0] {
					scheduler.RemoveLater(e)
				}
			},
			func() {
				if which == 0 {
					check.Crowd(func(key string, wait time.Duration) {
						scheduler.After(e, wait, nil, scheduler.Key(key), scheduler.Handler("log"))
					})
				}
			},
		}
		calls[int(call)%len(calls)]()
	}
}
