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

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
)

const width, height = 480, 360

const (
	layerActors ecs.LayerID = iota
	layerHUD
)

// All of the game's state is in components, so that it can be rewound.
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
	Spawner    = donburi.NewComponentType[rand.PCG](*rand.NewPCG(1, 2))
	Rock, Shot = donburi.NewTag("Rock"), donburi.NewTag("Shot")
)

type game struct{ ecs *ecs.ECS }

func newGame() game {
	g := ecs.NewECS(donburi.NewWorld())
	g.AddSystem(togglePause).AddSystem(scheduler.New(g.World).System(time.Second / 60))
	g.AddSystem(steer).AddSystem(shoot).AddSystem(collide)
	g.AddRenderer(layerActors, drawCircles).AddRenderer(layerHUD, drawHUD)

	g.World.Create(Input)
	spawn(g, Ship, math.Vec2{X: width / 2, Y: height - 20}, CircleData{10, color.RGBA{0x4f, 0xd6, 0xbe, 0xff}})
	spawner := g.World.Entry(g.World.Create(Spawner, components.Timers))
	components.Timers.Get(spawner).Add(components.TimerSpec{
		Delay: 500 * time.Millisecond, Interval: 500 * time.Millisecond, Repeat: components.Forever,
		Func: func(t components.Tick) { dropRock(g, rand.New(Spawner.Get(t.Entry))) },
	})
	return game{g}
}

func spawn(g *ecs.ECS, kind donburi.IComponentType, at math.Vec2, circle CircleData) *donburi.Entry {
	e := g.World.Entry(g.Create(layerActors, kind, Circle, transform.Transform, components.Timers))
	transform.SetWorldPosition(e, at)
	Circle.SetValue(e, circle)
	return e
}

// dropRock makes a rock that falls by a tween, and goes when its lifetime ends.
func dropRock(g *ecs.ECS, random *rand.Rand) {
	e := spawn(g, Rock, math.Vec2{X: float64(20 + random.IntN(width-40)), Y: -20}, CircleData{14, color.RGBA{0xff, 0x75, 0x7f, 0xff}})
	action.Run(e, action.MoveBy(math.Vec2{Y: height + 40}, 4*time.Second, action.InQuad))
	scheduler.RemoveAfter(e, 4*time.Second)
}

func input(g *ecs.ECS) *InputData { return Input.Get(Input.MustFirst(g.World)) }

// togglePause pauses the root, which stops every timer, tween and cooldown.
func togglePause(g *ecs.ECS) {
	if root := scheduler.New(g.World).Root(); input(g).Pause && scheduler.PausedBy(root, "menu") {
		scheduler.Resume(root, "menu")
	} else if input(g).Pause {
		scheduler.Pause(root, "menu")
	}
}

func steer(g *ecs.ECS) {
	ship := Ship.MustFirst(g.World)
	at, radius := &transform.GetTransform(ship).LocalPosition, Circle.Get(ship).Radius
	distance := 240 * scheduler.Delta(ship).Seconds() // which is 0 in a pause
	if input(g).Left {
		at.X = max(at.X-distance, radius)
	}
	if input(g).Right {
		at.X = min(at.X+distance, width-radius)
	}
}

func shoot(g *ecs.ECS) {
	ship := Ship.MustFirst(g.World)
	if input(g).Fire && Ship.Get(ship).Reload.Try(ship, 300*time.Millisecond) {
		e := spawn(g, Shot, transform.WorldPosition(ship), CircleData{4, color.RGBA{0xff, 0xc7, 0x77, 0xff}})
		action.Run(e, action.MoveBy(math.Vec2{Y: -height}, time.Second, nil))
		scheduler.RemoveAfter(e, time.Second)
	}
}

func collide(g *ecs.ECS) {
	ship := Ship.Get(Ship.MustFirst(g.World))
	for rock := range Rock.Iter(g.World) {
		for shot := range Shot.Iter(g.World) {
			if transform.WorldPosition(shot).Distance(transform.WorldPosition(rock)) < Circle.Get(shot).Radius+Circle.Get(rock).Radius {
				scheduler.RemoveLater(shot) // unlike Remove, this is safe inside a query
				scheduler.RemoveLater(rock)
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
