package savegame_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	dmath "github.com/yohamta/donburi/features/math"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/ecs"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
	"github.com/ecstimer/ecstimer/scheduler/rewind"
	"github.com/ecstimer/ecstimer/scheduler/savegame"
)

const ms = time.Millisecond

type (
	levelData struct {
		Serial int
		Random rand.PCG
	}
	unitData struct {
		Serial int
		Health float64
		Target donburi.Entity
		Hate   map[donburi.Entity]*components.Cooldown
		Guns   []components.Cooldown
		Dashes components.Charges
		Age    components.Stopwatch
		Sprite components.Animator
	}
	poisonData struct{ Damage float64 }
)

var (
	level  = donburi.NewComponentType[levelData]().SetName("Level")
	unit   = donburi.NewComponentType[unitData](unitData{Health: 100, Dashes: components.Charges{Max: 2, Recharge: 130 * ms}}).SetName("Unit")
	poison = donburi.NewComponentType[poisonData](poisonData{1}).SetName("Poison")
	shield = donburi.NewTag("Shield")

	saved = []savegame.Option{savegame.Only(level, unit, poison)}
)

// game depends neither on ids nor on the order between archetypes, as it sorts by serial numbers of its own.
type game struct {
	t      testing.TB
	world  donburi.World
	s      *scheduler.Scheduler
	patrol action.Action
}

func newGame(t testing.TB) *game {
	g := &game{t: t, world: donburi.NewWorld()}
	g.s = scheduler.New(g.world)
	g.s.Handle("bite", func(tick scheduler.Tick) {
		if tick.Entry.HasComponent(poison) {
			unit.Get(tick.Entry).Health -= poison.Get(tick.Entry).Damage
		}
	})
	health := func(e *donburi.Entry) *float64 { return &unit.Get(e).Health }
	g.patrol = action.Register(g.world, "patrol", action.Forever(action.With(
		func(*donburi.Entry) int { return g.random().IntN(9) },
		func(x int) action.Action {
			return action.Sequence(action.MoveTo(dmath.Vec2{X: float64(x)}, 70*ms, action.OutQuad), action.Yoyo(action.By(health, 3, 45*ms, nil)))
		})))
	return g
}

func (g *game) start(seed uint64) *game {
	ecs.Add(g.s.Root(), level)
	level.Get(g.s.Root()).Random.Seed(seed, 1)
	return g
}

func (g *game) random() *rand.Rand { return rand.New(&level.Get(g.s.Root()).Random) }

func (g *game) spawn() *donburi.Entry {
	g.s.Flush()
	e := g.world.Entry(g.world.Create(unit, transform.Transform))
	level.Get(g.s.Root()).Serial++
	u := unit.Get(e)
	u.Serial, u.Guns = level.Get(g.s.Root()).Serial, make([]components.Cooldown, 2)
	return e
}

func (g *game) units() []*donburi.Entry {
	return slices.SortedFunc(unit.Iter(g.world), func(a, b *donburi.Entry) int { return unit.Get(a).Serial - unit.Get(b).Serial })
}

// frame runs the game's systems before Update, where they see the most of a load.
func (g *game) frame() {
	g.s.Flush()
	for _, e := range g.units() {
		if u := unit.Get(e); u.Guns[0].Try(e, 40*ms) {
			u.Health++
		}
	}
	g.act()
	check.OK(g.t, g.s.Update(time.Second/60))
	g.act()
}

func (g *game) act() {
	g.s.Flush()
	units, random := g.units(), g.random()
	if len(units) < 5 {
		g.spawn()
		return
	}
	e, other := units[random.IntN(len(units))], units[random.IntN(len(units))]
	u, d := unit.Get(e), time.Duration(1+random.IntN(300))*ms
	acts := []func(){
		func() { transform.AppendChild(e, g.spawn(), false) },
		func() {
			scene := g.world.Entry(g.world.Create(transform.Transform))
			transform.AppendChild(scene, g.spawn(), false)
			scheduler.ScaleFor(scene, 0.5, 3*d, "swamp")
		},
		func() { scheduler.RemoveAfter(e, d).Reset(d) },
		func() { scheduler.RemoveLater(e) },
		func() { u.Target = other.Entity() },
		func() {
			u.Hate = map[donburi.Entity]*components.Cooldown{other.Entity(): new(components.Cooldown)}
			u.Hate[other.Entity()].Start(e, 2*d)
		},
		func() { u.Guns[1].Start(other, d) },
		func() { u.Dashes.Try(e) },
		func() { u.Age.Start(other) },
		func() { []func(){u.Age.Stop, u.Age.Resume, u.Sprite.Stop, u.Sprite.Resume}[random.IntN(4)]() },
		func() {
			u.Sprite.Play(e, components.Clip{Name: fmt.Sprint(d % (2 * ms)), Frames: []time.Duration{50 * ms, d}})
		},
		func() {
			scheduler.AddFor(e, poison, 2*d, scheduler.ParentTime())
			poison.Get(e).Damage++
			scheduler.Every(e, 30*ms, nil, scheduler.Handler("bite"), scheduler.Key("bite"), scheduler.IfAbsent(), scheduler.ParentTime())
		},
		func() { scheduler.AddFor(e, shield, d) },
		func() { scheduler.PauseFor(e, d/2, "stun") },
		func() { scheduler.PauseFor(g.s.Root(), d/8, "hit") },
		func() { scheduler.SetTimeScale(e, 0.3+random.Float64()) },
		func() { ecs.Add(e, components.Independent) },
		func() { action.RunKeyed(e, "patrol", g.patrol) },
		func() { scheduler.Clear(e) },
		func() {
			check.Crowd(func(key string, wait time.Duration) {
				scheduler.After(e, wait/9, nil, scheduler.Key(key), scheduler.Handler("bite"))
			})
		},
	}
	acts[random.IntN(len(acts))]()
}

// state describes all that the game can see.
func (g *game) state() string {
	g.s.Flush()
	var text strings.Builder
	serial := func(entity donburi.Entity) int {
		if !g.world.Valid(entity) || !g.world.Entry(entity).HasComponent(unit) {
			return 0
		}
		return unit.Get(g.world.Entry(entity)).Serial
	}
	fmt.Fprintln(&text, g.s.Now(), *level.Get(g.s.Root()))
	for _, e := range g.units() {
		u := unit.Get(e)
		fmt.Fprint(&text, u.Serial, u.Health, serial(u.Target), transform.WorldPosition(e), scheduler.Scale(e), scheduler.IsPaused(e), e.HasComponent(shield), e.HasComponent(poison),
			u.Guns[0].Remaining(), u.Guns[1].Progress(), u.Dashes.Count(), u.Dashes.Remaining(), u.Age.Elapsed(), u.Age.Running(), u.Sprite.Frame(), u.Sprite.Elapsed(), " children")
		children, _ := transform.GetChildren(e)
		for _, child := range children {
			fmt.Fprint(&text, " ", serial(child.Entity()))
		}
		for entity, cooldown := range u.Hate {
			if serial(entity) != 0 {
				fmt.Fprint(&text, " hates ", serial(entity), cooldown.Remaining())
			}
		}
		fmt.Fprintln(&text)
	}
	return text.String()
}

func (g *game) play(frames int) (states string) {
	for range frames {
		g.frame()
		states += g.state()
	}
	return states
}

func (g *game) save() []byte {
	g.t.Helper()
	return mustSave(g.t, g.world, saved...)
}

func (g *game) load(data []byte) *game {
	g.t.Helper()
	check.OK(g.t, savegame.Load(g.world, data, saved...))
	return g
}

// describe returns everything about the world, to show that a call has changed nothing.
func (g *game) describe() string {
	var text strings.Builder
	check.OK(g.t, rewind.Describe(&text, g.world))
	return text.String()
}
