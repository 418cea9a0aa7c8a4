package bench

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	dmath "github.com/yohamta/donburi/features/math"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
	"github.com/ecstimer/ecstimer/scheduler/savegame"
)

type monsterData struct {
	Name   string
	Health int
	Speed  float64
	Target donburi.Entity
	Reload components.Cooldown
}

var monster = donburi.NewComponentType[monsterData]().SetName("Monster")

// dungeon has 1,000 monsters in ten rooms. Each has a named timer, and a fifth run a registered action.
type dungeon struct {
	world  donburi.World
	patrol action.Action
}

func emptyDungeon() dungeon {
	w := donburi.NewWorld()
	scheduler.New(w).Handle("heal", nothing)
	return dungeon{w, action.Register(w, "patrol", action.Forever(action.Yoyo(action.MoveBy(dmath.Vec2{X: 40}, time.Second, nil))))}
}

// plainMonster is what a game that saves by hand would write of a monster.
type plainMonster struct {
	ID, Room, Target donburi.Entity
	Transform        transform.TransformData
	Name             string
	Health           int
	Speed            float64
	Reload           time.Duration
	Handler          string
	Left, Interval   time.Duration
	Action           string        `json:",omitempty"`
	ActionTime       time.Duration `json:",omitempty"`
}

func (d dungeon) create(monsters []plainMonster) {
	rooms, created := map[donburi.Entity]*donburi.Entry{}, map[donburi.Entity]donburi.Entity{}
	for _, m := range monsters {
		if rooms[m.Room] == nil {
			rooms[m.Room] = node(d.world)
		}
		e := d.world.Entry(d.world.Create(monster, transform.Transform, components.Timers))
		created[m.ID] = e.Entity()
		transform.Transform.SetValue(e, m.Transform)
		transform.AppendChild(rooms[m.Room], e, false)
		monster.SetValue(e, monsterData{Name: m.Name, Health: m.Health, Speed: m.Speed, Target: created[m.Target]})
		monster.Get(e).Reload.Start(e, m.Reload)
		scheduler.Every(e, m.Interval, nil, scheduler.Handler(m.Handler), scheduler.Key("heal"), scheduler.Delay(m.Left))
		if m.Action != "" {
			action.RunKeyed(e, m.Action, d.patrol).Skip(m.ActionTime)
		}
	}
	scheduler.New(d.world).Flush()
}

func newDungeon(t testing.TB) dungeon {
	d, monsters := emptyDungeon(), make([]plainMonster, 1000)
	for i, wait := range newWork(len(monsters), false).intervals {
		monsters[i] = plainMonster{
			ID: donburi.Entity(i), Room: donburi.Entity(i % 10), Target: donburi.Entity(i / 2), Name: "goblin", Health: i, Speed: 1.5,
			Transform: transform.TransformData{LocalPosition: dmath.Vec2{X: float64(i), Y: 7}, LocalScale: dmath.Vec2{X: 1, Y: 1}},
			Reload:    wait + time.Second, Handler: "heal", Left: wait, Interval: wait,
		}
		if i%5 == 0 {
			monsters[i].Action = "patrol"
		}
	}
	d.create(monsters)
	for range 10 {
		frameOf(t, scheduler.New(d.world))()
	}
	return d
}

func (d dungeon) save(t testing.TB, options []savegame.Option) []byte {
	data, err := savegame.Save(d.world, options...)
	check.OK(t, err)
	return data
}

func (d dungeon) saveByHand(t testing.TB) []byte {
	var monsters []plainMonster
	for e := range monster.Iter(d.world) {
		m, heal := monster.Get(e), scheduler.Find(e, "heal")
		room, _ := transform.GetParent(e)
		plain := plainMonster{
			e.Entity(), room.Entity(), m.Target, transform.Transform.GetValue(e), m.Name, m.Health, m.Speed, m.Reload.Remaining(),
			"heal", heal.Remaining(), heal.Interval(), "", 0,
		}
		if run := action.Find(e, "patrol"); run != nil {
			plain.Action, plain.ActionTime = "patrol", run.Elapsed()
		}
		monsters = append(monsters, plain)
	}
	data, err := json.Marshal(monsters)
	check.OK(t, err)
	return data
}

// saveWorkloads compare savegame with saving by hand, in processor time and in bytes allocated.
var saveWorkloads = []struct {
	name           string
	ours, baseline check.Workload
}{
	{"save", saving(savegame.Only(monster)), savingByHand},
	{"save-whole", saving(), savingByHand},
	{"load", loading(savegame.Only(monster)), loadingByHand},
	{"load-whole", loading(), loadingByHand},
}

func saving(options ...savegame.Option) check.Workload {
	return func(t testing.TB) func() {
		d := newDungeon(t)
		return func() { d.save(t, options) }
	}
}

func savingByHand(t testing.TB) func() {
	d := newDungeon(t)
	return func() { d.saveByHand(t) }
}

func loading(options ...savegame.Option) check.Workload {
	return func(t testing.TB) func() {
		data := newDungeon(t).save(t, options)
		return func() { check.OK(t, savegame.Load(emptyDungeon().world, data, options...)) }
	}
}

func loadingByHand(t testing.TB) func() {
	data := newDungeon(t).saveByHand(t)
	return func() {
		var monsters []plainMonster
		check.OK(t, json.Unmarshal(data, &monsters))
		emptyDungeon().create(monsters)
	}
}

// allocatedPerCall takes the mean of many calls, as package json keeps its buffers until a collection.
func allocatedPerCall(t testing.TB, w check.Workload) float64 {
	const calls = 20
	return float64(check.Allocated(check.Repeated(calls, w)(t))) / calls
}

func BenchmarkSavegame(b *testing.B) {
	for _, w := range saveWorkloads {
		b.Run(w.name, func(b *testing.B) {
			check.Turns{Frames: 5, WarmUp: 2, CPU: true}.Ratio(b, w.ours, w.baseline)
			bytes := allocatedPerCall(b, w.ours)
			b.ReportMetric(bytes, "B/op")
			b.ReportMetric(bytes/allocatedPerCall(b, w.baseline), "bytes-ratio")
		})
	}
}
