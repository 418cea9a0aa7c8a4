package scheduler_test

import (
	"testing"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/transform"
	"github.com/yohamta/donburi/filter"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
)

func TestCancelInTheFirstCallOfALongFrame(t *testing.T) {
	g := newGame(t)
	scheduler.Every(g.node(), 100*ms, func(tick scheduler.Tick) {
		g.Mark("call")
		tick.Timer.Cancel()
	})
	g.run(1, 500*ms)
	g.Expect("call", 1)
}

// victim is a timer that is due just after another, which does something to it.
type victim struct {
	*game
	parent, e *donburi.Entry
	timer     *components.Timer
}

func playVictim(t *testing.T, harm func(victim)) victim {
	v := victim{game: newGame(t)}
	v.parent = v.node()
	v.e = v.child(v.parent)
	bystander := v.Spawn(components.Independent)
	scheduler.After(bystander, 50*ms, v.say("first", func() { harm(v) }))
	v.timer = scheduler.After(v.e, 60*ms, v.say("victim"), scheduler.Key("k"))
	scheduler.After(bystander, 70*ms, v.say("last"))
	v.Step(3)
	v.said("first last")
	return v
}

func TestWhatIsEndedGetsNoCallInTheSameFrame(t *testing.T) {
	for name, end := range map[string]func(victim){
		"handle":    func(v victim) { v.timer.Cancel() },
		"key":       func(v victim) { scheduler.Cancel(v.e, "k") },
		"replaced":  func(v victim) { scheduler.After(v.e, 0, nil, scheduler.Key("k")) },
		"CancelAll": func(v victim) { scheduler.CancelAll(v.e) },
		"component": func(v victim) { v.e.RemoveComponent(components.Timers) },
		"entity":    func(v victim) { v.e.Remove(); v.Spawn() },
	} {
		t.Run(name, func(t *testing.T) { check.Equal(t, playVictim(t, end).timer.Active(), false) })
	}
}

func TestAPausedCallIsOwedOnResume(t *testing.T) {
	for name, pause := range map[string]func(victim){
		"handle": func(v victim) { v.timer.Pause() },
		"entity": func(v victim) { scheduler.Pause(v.e) },
		"parent": func(v victim) { v.parent.AddComponent(components.Paused) },
		"root":   func(v victim) { scheduler.Pause(v.root()) },
	} {
		t.Run(name, func(t *testing.T) {
			v := playVictim(t, pause)
			v.timer.Resume()
			for _, e := range []*donburi.Entry{v.e, v.parent, v.root()} {
				scheduler.Resume(e)
			}
			v.run(2, 0)
			v.Expect("victim", 4)
		})
	}
}

func TestATimerNeverReachesANewEntityOfItsId(t *testing.T) {
	for _, frames := range []int{0, 5} {
		g := newGame(t)
		e := g.node()
		old := e.Entity()
		timer := scheduler.After(e, sec, g.say("timer"))
		scheduler.OnUpdate(e, 0, g.say("hook"))
		g.Step(frames)
		scheduler.Pause(e)
		scheduler.SetTimeScale(e, 0)
		g.log = nil
		e.Remove()
		heir := g.node()
		timer.Restart()
		g.Step(20)
		g.said("")
		check.Equal(t, heir.Id(), old.Id())
		check.Equal(t, []bool{heir.Valid(), timer.Active(), scheduler.IsPaused(heir)}, []bool{true, false, false})
		check.Equal(t, scheduler.Delta(heir), 100*ms)
	}
}

func TestEveryCallIsSafeInsideAQuery(t *testing.T) {
	for name, call := range entryCalls {
		if name == "AddFor" {
			continue
		}
		t.Run(name, func(t *testing.T) {
			g := newGame(t)
			entities := g.World.CreateMany(4, transform.Transform, components.Paused, components.UpdateHook)
			entities = append(entities, g.World.CreateMany(4, transform.Transform)...)
			var visited []donburi.Entity
			donburi.NewQuery(filter.Contains(transform.Transform)).Each(g.World, func(e *donburi.Entry) {
				visited = append(visited, e.Entity())
				call(e)
			})
			check.Equal(t, visited, entities)
			g.Step(1)
		})
	}
}

func TestEveryCallIsSafeInsideOnCreate(t *testing.T) {
	g := newGame(t)
	g.World.OnCreate(func(w donburi.World, entity donburi.Entity) {
		for name, call := range entryCalls {
			if name != "AddFor" {
				call(w.Entry(entity))
			}
		}
		check.OK(t, scheduler.Load(w.Entry(entity), []byte(`{"version":1}`)))
		scheduler.After(w.Entry(entity), 200*ms, g.Record("call"))
	})
	g.World.CreateMany(2, transform.Transform)
	g.Step(3)
	g.Expect("call", 2, 2)
}

func TestGettersSeeAChangeBeforeItsComponentComes(t *testing.T) {
	g := newGame(t)
	e := g.node()
	has := func() []bool {
		return []bool{e.HasComponent(components.Timers), e.HasComponent(components.UpdateHook), e.HasComponent(components.Paused), e.HasComponent(components.TimeScale)}
	}
	timer := scheduler.After(e, sec, nil, scheduler.Key("k"))
	scheduler.OnUpdate(e, 0, nothing)
	scheduler.Pause(e)
	scheduler.SetTimeScale(e, 2)
	check.Equal(t, []bool{scheduler.Find(e, "k") == timer, timer.Active(), scheduler.IsPaused(e)}, []bool{true, true, true})
	check.Equal(t, has(), []bool{false, false, false, false})
	g.Step(1)
	check.Equal(t, has(), []bool{true, true, true, true})

	scheduler.CancelUpdate(e)
	scheduler.Resume(e)
	check.Equal(t, scheduler.IsPaused(e), false)
	g.Step(1)
	check.Equal(t, has(), []bool{true, false, false, true})
	g.World.Create(transform.Transform, components.Timers, components.TimeScale) // no later Create panics
}

func TestNothingIsLostIfTheGameAddsTheComponentMeanwhile(t *testing.T) {
	g := newGame(t)
	e := g.node()
	scheduler.After(e, 400*ms, g.say("ours"))
	scheduler.After(e, 400*ms, g.say("replaced"), scheduler.Key("k"))
	scheduler.OnUpdate(e, 0, g.Record("hook"))
	scheduler.SetTimeScale(e, 2)
	scheduler.Pause(e, "menu")
	for _, c := range []donburi.IComponentType{components.Timers, components.UpdateHook, components.TimeScale, components.Paused} {
		e.AddComponent(c)
	}
	components.Timers.Get(e).Add(components.TimerSpec{Key: "k", Delay: 400 * ms, Func: g.say("theirs")})

	scheduler.Resume(e)
	g.Step(1)
	scheduler.Resume(e, "menu")
	g.Step(2)
	g.said("ours theirs")
	g.Expect("hook", 2, 3)
}

func TestWhatTheGameWritesMeanwhileIsTheLaterValue(t *testing.T) {
	g := newGame(t)
	e, scale := g.node(), 0.5
	scheduler.OnUpdate(e, 0, g.say("ours"))
	scheduler.SetTimeScale(e, 2)
	scheduler.Pause(e, "menu")
	donburi.Add(e, components.UpdateHook, &components.UpdateHookData{Func: g.say("theirs")})
	donburi.Add(e, components.TimeScale, &scale)
	e.AddComponent(components.Paused)
	scheduler.Resume(e, "menu")
	check.Equal(t, scheduler.IsPaused(e), true)
	scheduler.Resume(e)
	g.Step(1)
	g.said("theirs")
	check.Equal(t, scheduler.Delta(e), 50*ms)
}

func TestAnEntityMayLoseItsLastComponent(t *testing.T) {
	g := newGame(t)
	e := g.Spawn(components.Paused)
	scheduler.Resume(e)
	g.Step(1)
	check.Equal(t, []bool{e.Valid(), e.HasComponent(components.Paused)}, []bool{true, false})
}

func TestFirstUseBeyond512Archetypes(t *testing.T) {
	g := newGame(t)
	e := g.node()
	check.Archetypes(g.World, 700)
	scheduler.PauseFor(e, 100*ms, "stun")
	scheduler.After(e, 100*ms, g.Record("call"))
	g.Step(3)
	g.Expect("call", 2)
}

func TestBothStylesShareOneListBeforeAFlush(t *testing.T) {
	g := newGame(t)
	e := g.node()
	scheduler.After(e, sec, nil, scheduler.Key("a"))
	e.AddComponent(components.Timers)
	keys := func() (keys string) {
		for timer := range components.Timers.Get(e).All() {
			keys += timer.Key()
		}
		return keys
	}
	check.Equal(t, keys(), "a")
	components.Timers.Get(e).Add(components.TimerSpec{Key: "b", Delay: sec})
	scheduler.After(e, sec, nil, scheduler.Key("c"))
	components.Timers.Get(e).Add(components.TimerSpec{Key: "a", Delay: sec})
	g.Step(1)
	check.Equal(t, keys(), "bca")
}

func TestATimerThatIsResumedInTheFrameOfItsOwnPauseCatchesUp(t *testing.T) {
	for resumeAt, want := range map[time.Duration]int{150 * ms: 3, 250 * ms: 1} { // its second call is due at 200 ms
		g := newGame60(t)
		timer := scheduler.Every(g.node(), 100*ms, func(tick scheduler.Tick) {
			if tick.Count == 1 {
				tick.Timer.Pause()
			}
		})
		scheduler.After(g.node(), resumeAt, func(scheduler.Tick) { timer.Resume() })
		g.dt = 350 * ms
		g.Step(1)
		check.Is(t, "calls in the long frame", timer.Count(), want)
		g.dt = ms
		g.Step(1)
		check.Is(t, "calls by the next frame", timer.Count(), 3)
	}
}
