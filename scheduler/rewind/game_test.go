package rewind_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	dmath "github.com/yohamta/donburi/features/math"
	"github.com/yohamta/donburi/features/transform"
	"github.com/yohamta/donburi/filter"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/ecs"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
	"github.com/ecstimer/ecstimer/scheduler/cocos"
)

const ms = time.Millisecond

// unitData is written the natural way: with fields that read clocks, and kept handles.
type unitData struct {
	Score  float64
	Reload components.Cooldown
	Dashes components.Charges
	Age    components.Stopwatch
	Sprite components.Animator
	Timer  *components.Timer
	Run    *action.Handle
	Friend *donburi.Entry
	events []string
	counts map[string]int
}

var (
	unit   = donburi.NewComponentType[unitData](unitData{Dashes: components.Charges{Max: 2, Recharge: 150 * ms}})
	shield = donburi.NewTag("Shield")
)

// game uses every feature but scripts and Lua. All its state is in its world.
type game struct {
	t     testing.TB
	world donburi.World
	s     *scheduler.Scheduler
	units *donburi.Query
	dance action.Action
}

func newGame(t testing.TB) *game {
	g := &game{t: t, world: donburi.NewWorld(), units: donburi.NewQuery(filter.Contains(unit))}
	g.s = scheduler.New(g.world)
	g.s.Handle("note", note("handler"))
	g.dance = action.Register(g.world, "dance", action.Forever(action.Yoyo(action.Repeat(2, action.MoveBy(dmath.Vec2{X: 1.1}, 70*ms, action.OutQuad)))))
	for range 3 {
		g.spawn()
	}
	return g
}

func (g *game) spawn(types ...donburi.IComponentType) *donburi.Entry {
	g.s.Flush() // so that Create does not trip over a layout that a plain move has made
	return g.world.Entry(g.world.Create(append(types, unit, transform.Transform)...))
}

func record(e *donburi.Entry, what string) {
	u := unit.Get(e)
	if u.counts == nil {
		u.counts = map[string]int{}
	}
	u.counts[what]++
	u.events = append(u.events[max(len(u.events)-3, 0):], what)
}

func note(what string) components.Func {
	return func(tick scheduler.Tick) {
		record(tick.Entry, what)
		unit.Get(tick.Entry).Score += tick.Delta.Seconds()
	}
}

// frame plays one frame, in which the players do what input stands for.
func (g *game) frame(input uint64) {
	random := rand.New(rand.NewPCG(input, 1))
	for range 3 {
		g.act(random, slices.Collect(g.units.Iter(g.world)))
	}
	check.OK(g.t, g.s.Update(time.Second/60))
	if input%4 == 0 { // leave some changes waiting between two frames
		g.act(random, slices.Collect(g.units.Iter(g.world)))
	}
}

func (g *game) act(random *rand.Rand, units []*donburi.Entry) {
	if len(units) < 4 {
		g.spawn()
		return
	}
	e, other := units[random.IntN(len(units))], units[random.IntN(len(units))]
	u, d, key := unit.Get(e), time.Duration(random.IntN(200))*ms, scheduler.Key([]string{"", "a", "b"}[random.IntN(3)])
	score := func(e *donburi.Entry) *float64 { return &unit.Get(e).Score }
	acts := []func(){
		func() { u.Friend = g.spawn(); scheduler.RemoveAfter(u.Friend, 10*d, scheduler.OnDone(note("done"))) },
		func() { scheduler.RemoveAfter(g.spawn(check.Layout(random.IntN(16))...), 5*d) },
		func() {
			components.Timers.Get(g.spawn(components.Timers)).Add(components.TimerSpec{Delay: d, Func: func(t scheduler.Tick) { t.Entry.Remove() }})
		},
		func() { scheduler.RemoveAfter(e, 3*d) },
		func() { u.Timer = scheduler.After(e, d, note("after"), key) },
		func() {
			u.Timer = scheduler.Every(e, d, nil, key, scheduler.Times(4), scheduler.Handler("note"), scheduler.Data("x"))
		},
		func() { scheduler.During(e, d, note("during"), key) },
		func() { cocos.Schedule(e, "c", func(time.Duration) { record(e, "cocos") }, d, 2, 0) },
		func() { u.Timer.Restart() },
		func() {
			[]func(){u.Timer.Pause, u.Timer.Resume, u.Timer.Cancel, func() { u.Timer.Reset(d) }}[random.IntN(4)]()
		},
		func() { scheduler.OnUpdate(e, random.IntN(3), note("hook")) },
		func() { scheduler.AddFor(e, shield, d, key) },
		func() { scheduler.PauseFor(e, d, "stun") },
		func() { scheduler.PauseFor(g.s.Root(), d/4, "hit") },
		func() { scheduler.ScaleFor(g.s.Root(), 0.3, d, "slow") },
		func() { scheduler.ScaleFor(e, 2, d, "haste") },
		func() { scheduler.SetTimeScale(e, random.Float64()*2) },
		func() { scheduler.Pause(e, "menu") },
		func() { scheduler.Resume(e, "menu"); scheduler.Resume(other, "menu") },
		func() { ecs.Add(e, components.Independent) },
		func() { transform.ChangeParent(e, other, false) },
		func() { u.Reload.Try(e, d); u.Dashes.Try(e) },
		func() { u.Age.Start(other) },
		func() { u.Run = action.RunKeyed(e, "dance", g.dance) },
		func() {
			u.Run = action.Run(e, action.Race(action.Wait(2*d), action.Lazy(func(*donburi.Entry) action.Action {
				return action.Sequence(action.To(score, 5, d, nil), action.Call(func(e *donburi.Entry) { scheduler.After(e, d, note("armed")) }))
			})))
			entity := e.Entity()
			u.Run.OnEnd(func(done bool) {
				if g.world.Valid(entity) {
					record(g.world.Entry(entity), fmt.Sprint("end ", done))
				}
			})
		},
		func() {
			[]func(){u.Run.Pause, u.Run.Resume, u.Run.Finish, u.Run.Cancel, func() { u.Run.SetSpeed(0.7) }}[random.IntN(5)]()
		},
		func() { scheduler.Clear(e) },
		func() { scheduler.RemoveLater(e) },
		func() {
			u.Timer = scheduler.Every(e, d, note("poison"), key, scheduler.Times(5), scheduler.ParentTime())
		},
		func() { scheduler.AddFor(e, shield, d, scheduler.ParentTime()) },
		func() { u.Run.UseParentTime() },
		func() {
			u.Sprite.Play(e, components.Clip{Name: fmt.Sprint(d % (2 * ms)), Frames: []time.Duration{30 * ms, d}})
		},
		func() {
			u.Run = action.Run(e, action.On(other.Entity(), action.Repeat(2, action.With(func(e *donburi.Entry) float64 { return *score(e) }, func(x float64) action.Action {
				return action.Yoyo(action.Lerp(score, x+1, d, nil, func(from, to, p float64) float64 { return from + float64((to-from)*p) }))
			}))))
		},
		func() {
			if data, err := scheduler.Save(g.s.Root()); err == nil {
				check.OK(g.t, scheduler.Load(g.s.Root(), bytes.Replace(data, []byte(`"now": "`), []byte(`"now": "1h`), 1)))
			}
		},
		func() {
			if random.IntN(3) == 0 {
				check.Crowd(func(key string, wait time.Duration) {
					scheduler.After(e, wait/8, nil, scheduler.Key(key), scheduler.Handler("note"))
				})
			}
		},
		func() {
			if data, err := scheduler.Save(other); err == nil {
				check.OK(g.t, scheduler.Load(e, data))
			}
		},
		func() { check.OK(g.t, g.s.FastForward(d, 0)) },
	}
	acts[random.IntN(len(acts))]()
}

// state describes all that the game can see, in the order of its query.
func (g *game) state() string {
	var text strings.Builder
	root, err := scheduler.Save(g.s.Root())
	fmt.Fprintln(&text, g.s.Now(), g.world.Len(), string(root), err)
	g.units.Each(g.world, func(e *donburi.Entry) {
		u := unit.Get(e)
		children, _ := transform.GetChildren(e)
		fmt.Fprintln(&text, e.Entity(), e.Archetype().ComponentTypes(), *transform.GetTransform(e), len(children), scheduler.Delta(e), u.Score, u.events, u.counts,
			u.Reload.Remaining(), u.Dashes.Count(), u.Dashes.Remaining(), u.Age.Elapsed(), u.Age.Running(), u.Sprite.Frame(), u.Sprite.Elapsed(), donburi.Valid(u.Friend),
			u.Timer.Active(), u.Timer.Done(), u.Timer.JustFired(), u.Timer.Count(), u.Timer.Elapsed(), u.Timer.Interval(), u.Run.Active(), u.Run.Done(), u.Run.Elapsed())
	})
	check.OK(g.t, scheduler.Dump(&text, g.world))
	return text.String()
}
