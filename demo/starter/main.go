// Starter is a whole Ebitengine game in one file, to copy and change.
// The arrow keys move, Space fires, and P pauses.
package main

import (
	"fmt"
	"image/color"
	"log"
	"math/rand/v2"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"
	"github.com/hajimehoshi/ebiten/v2/inpututil"
	"github.com/hajimehoshi/ebiten/v2/vector"
	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/ecs"
	"github.com/yohamta/donburi/features/math"
	"github.com/yohamta/donburi/features/transform"
	"github.com/yohamta/donburi/filter"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
	"github.com/ecstimer/ecstimer/systems"
)

const width, height = 480, 360

const (
	layerActors ecs.LayerID = iota
	layerHUD
)

// All of the game's state is in components, so that it can be saved and rewound.
type (
	InputData struct{ Left, Right, Fire, Pause bool }
	ShipData  struct {
		Reload components.Cooldown
		Score  int
	}
	CircleData struct {
		Radius float64
		Color  color.RGBA
	}
)

var (
	Input      = donburi.NewComponentType[InputData]()
	Ship       = donburi.NewComponentType[ShipData]()
	Circle     = donburi.NewComponentType[CircleData]()
	Velocity   = donburi.NewComponentType[math.Vec2]().SetName("Velocity")
	Spawner    = donburi.NewComponentType[rand.PCG](*rand.NewPCG(1, 2))
	Rock, Shot = donburi.NewTag("Rock"), donburi.NewTag("Shot")

	movers = donburi.NewQuery(filter.Contains(Velocity))
)

type game struct{ ecs *ecs.ECS }

func newGame() game {
	g := ecs.NewECS(donburi.NewWorld())
	g.AddSystem(togglePause).AddSystem(scheduler.New(g.World).System(time.Second / 60))
	g.AddSystem(systems.Every(time.Second/2, dropRock)).AddSystem(splitRocks)
	g.AddSystem(steer).AddSystem(shoot).AddSystem(move).AddSystem(systems.Unpaused(collide))
	g.AddRenderer(layerActors, drawCircles).AddRenderer(layerHUD, drawHUD)

	g.World.Create(Input, Spawner)
	ship := spawn(g, Ship, math.Vec2{X: width / 2, Y: height - 20}, math.Vec2{}, CircleData{0, color.RGBA{0x4f, 0xd6, 0xbe, 0xff}})
	radius := func(e *donburi.Entry) *float64 { return &Circle.Get(e).Radius }
	action.Run(ship, action.Register(g.World, "appear", action.To(radius, 10, time.Second/2, action.OutBack)))
	return game{g}
}

func spawn(g *ecs.ECS, kind donburi.IComponentType, at, velocity math.Vec2, circle CircleData) *donburi.Entry {
	e := g.World.Entry(g.Create(layerActors, kind, Circle, Velocity, transform.Transform, components.Timers))
	transform.SetWorldPosition(e, at)
	Velocity.SetValue(e, velocity)
	Circle.SetValue(e, circle)
	return e
}

func dropRock(g *ecs.ECS) {
	x := 20 + rand.New(Spawner.Get(Spawner.MustFirst(g.World))).IntN(width-40)
	rock := spawn(g, Rock, math.Vec2{X: float64(x), Y: -20}, math.Vec2{Y: 80}, CircleData{14, color.RGBA{0xff, 0x75, 0x7f, 0xff}})
	components.Timers.Get(rock).Add(components.TimerSpec{Key: "split", Delay: 2 * time.Second})
}

// splitRocks turns each rock whose timer has fired into two small ones.
func splitRocks(g *ecs.ECS) {
	for rock := range systems.Fired(g.World, "split") {
		for _, side := range []float64{-40, 40} {
			half := spawn(g, Rock, transform.WorldPosition(rock), math.Vec2{X: side, Y: 120}, CircleData{8, Circle.Get(rock).Color})
			scheduler.RemoveAfter(half, 2*time.Second)
		}
		rock.Remove()
	}
}

func input(g *ecs.ECS) *InputData { return Input.Get(Input.MustFirst(g.World)) }

// togglePause pauses the root, which stops every timer, tween, cooldown and mover.
func togglePause(g *ecs.ECS) {
	if root := scheduler.New(g.World).Root(); input(g).Pause && scheduler.PausedBy(root, "menu") {
		scheduler.Resume(root, "menu")
	} else if input(g).Pause {
		scheduler.Pause(root, "menu")
	}
}

func steer(g *ecs.ECS) {
	velocity := Velocity.Get(Ship.MustFirst(g.World))
	velocity.X = 0
	if input(g).Left {
		velocity.X -= 240
	}
	if input(g).Right {
		velocity.X += 240
	}
}

func shoot(g *ecs.ECS) {
	ship := Ship.MustFirst(g.World)
	if input(g).Fire && Ship.Get(ship).Reload.Try(ship, 300*time.Millisecond) {
		shot := spawn(g, Shot, transform.WorldPosition(ship), math.Vec2{Y: -height}, CircleData{4, color.RGBA{0xff, 0xc7, 0x77, 0xff}})
		scheduler.RemoveAfter(shot, time.Second)
	}
}

// move skips whatever is paused, and keeps the rest between the side walls.
func move(g *ecs.ECS) {
	for e, dt := range systems.Running(g.World, movers) {
		at, radius := &transform.GetTransform(e).LocalPosition, Circle.Get(e).Radius
		*at = at.Add(Velocity.Get(e).MulScalar(dt.Seconds()))
		at.X = min(max(at.X, radius), width-radius)
	}
}

func collide(g *ecs.ECS) {
	ship := Ship.Get(Ship.MustFirst(g.World))
	spent := map[donburi.Entity]bool{} // a shot destroys only one rock
	for rock := range Rock.Iter(g.World) {
		for shot := range Shot.Iter(g.World) {
			if !spent[shot.Entity()] && transform.WorldPosition(shot).Distance(transform.WorldPosition(rock)) < Circle.Get(shot).Radius+Circle.Get(rock).Radius {
				scheduler.RemoveLater(shot) // unlike Remove, this is safe inside a query
				scheduler.RemoveLater(rock)
				spent[shot.Entity()] = true
				ship.Score++
				break
			}
		}
	}
}

func drawCircles(g *ecs.ECS, screen *ebiten.Image) {
	for e := range Circle.Iter(g.World) {
		at, circle := transform.WorldPosition(e), Circle.Get(e)
		vector.FillCircle(screen, float32(at.X), float32(at.Y), float32(circle.Radius), circle.Color, true)
	}
}

func drawHUD(g *ecs.ECS, screen *ebiten.Image) {
	s, score := scheduler.New(g.World), Ship.Get(Ship.MustFirst(g.World)).Score
	ebitenutil.DebugPrint(screen, fmt.Sprintf("Arrows move, Space fires, P pauses\nScore %d, time %.1f s", score, s.Now().Seconds()))
	if scheduler.IsPaused(s.Root()) {
		ebitenutil.DebugPrintAt(screen, "PAUSED", width/2-18, height/2-8)
	}
}

func (g game) Update() error {
	*input(g.ecs) = InputData{
		Left: ebiten.IsKeyPressed(ebiten.KeyLeft), Right: ebiten.IsKeyPressed(ebiten.KeyRight),
		Fire: ebiten.IsKeyPressed(ebiten.KeySpace), Pause: inpututil.IsKeyJustPressed(ebiten.KeyP),
	}
	g.ecs.Update()
	return nil
}

func (g game) Draw(screen *ebiten.Image) {
	g.ecs.DrawLayer(layerActors, screen)
	g.ecs.DrawLayer(layerHUD, screen)
}

func (game) Layout(int, int) (int, int) { return width, height }

func main() {
	ebiten.SetWindowTitle("ecstimer starter")
	ebiten.SetWindowSize(2*width, 2*height)
	if err := ebiten.RunGame(newGame()); err != nil {
		log.Fatal(err)
	}
}
