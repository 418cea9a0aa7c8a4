// Smooth shows interpolation between ticks. The game runs at 10 TPS, and its two movers are alike,
// but only the upper one is drawn with a scheduler.Interpolator. P pauses, and N then steps once.
package main

import (
	"image/color"
	"log"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"
	"github.com/hajimehoshi/ebiten/v2/inpututil"
	"github.com/hajimehoshi/ebiten/v2/vector"
	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/math"
	"github.com/yohamta/donburi/features/transform"
	"github.com/yohamta/donburi/filter"

	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
	"github.com/ecstimer/ecstimer/systems"
)

const (
	width, height = 640, 240
	tps           = 10
	speed         = 160 // pixels a second
)

var (
	Mover, Smooth = donburi.NewTag("Mover"), donburi.NewTag("Smooth")

	movers = donburi.NewQuery(filter.Contains(Mover))
)

type game struct {
	world        donburi.World
	scheduler    *scheduler.Scheduler
	interpolator scheduler.Interpolator
	previous     map[donburi.Entity]math.Vec2 // each local position, as the latest tick began
}

func newGame() *game {
	w := donburi.NewWorld()
	g := &game{world: w, scheduler: scheduler.New(w), previous: map[donburi.Entity]math.Vec2{}}
	g.addMover(90, Smooth)
	g.addMover(190)
	return g
}

// addMover creates a mover, and a child that bobs above it.
func (g *game) addMover(y float64, tags ...donburi.IComponentType) {
	mover := g.world.Entry(g.world.Create(append(tags, transform.Transform, Mover)...))
	child := g.world.Entry(g.world.Create(append(tags, transform.Transform)...))
	transform.AppendChild(mover, child, false)
	transform.GetTransform(mover).LocalPosition.Y = y
	transform.GetTransform(child).LocalPosition.Y = -24
	action.Run(child, action.Forever(action.Yoyo(action.MoveBy(math.Vec2{Y: -24}, time.Second/2, action.InOutQuad))))
}

func (g *game) Update() error {
	return g.tick(inpututil.IsKeyJustPressed(ebiten.KeyP), inpututil.IsKeyJustPressed(ebiten.KeyN))
}

func (g *game) tick(togglePause, step bool) error {
	g.rememberPositions()

	root := g.scheduler.Root()
	paused := scheduler.IsPaused(root) != togglePause
	if !paused || step {
		scheduler.Resume(root)
	} else {
		scheduler.Pause(root)
	}
	err := g.scheduler.Update(time.Second / tps)
	g.move()
	if paused {
		scheduler.Pause(root) // only now, as a pause makes each Delta 0 at once
	}
	return err
}

func (g *game) move() {
	for e, dt := range systems.Running(g.world, movers) {
		at := &transform.GetTransform(e).LocalPosition
		at.X += speed * dt.Seconds()
		if at.X >= width {
			at.X -= width
			delete(g.previous, e.Entity()) // a teleport must not be drawn as a slide
		}
	}
}

// rememberPositions comes first in each tick, paused or not.
func (g *game) rememberPositions() {
	clear(g.previous)
	for e := range transform.Transform.Iter(g.world) {
		g.previous[e.Entity()] = transform.GetTransform(e).LocalPosition
	}
}

// drawnPosition is transform.WorldPosition, with each level of the hierarchy interpolated.
func (g *game) drawnPosition(e *donburi.Entry, alpha float64) math.Vec2 {
	at := transform.GetTransform(e).LocalPosition
	if was, ok := g.previous[e.Entity()]; ok { // a new entity has no previous position
		at = was.Add(at.Sub(was).MulScalar(alpha))
	}
	if parent, ok := transform.GetParent(e); ok {
		at = at.Add(g.drawnPosition(parent, alpha))
	}
	return at
}

func (g *game) Draw(screen *ebiten.Image) {
	alpha := g.interpolator.Alpha(ebiten.Tick(), ebiten.TPS(), time.Now())
	for e := range transform.Transform.Iter(g.world) {
		at, radius, fill := transform.WorldPosition(e), float32(5), color.RGBA{0xff, 0x75, 0x7f, 0xff}
		if e.HasComponent(Smooth) {
			at, fill = g.drawnPosition(e, alpha), color.RGBA{0x4f, 0xd6, 0xbe, 0xff}
		}
		if e.HasComponent(Mover) {
			radius = 12
		}
		vector.FillCircle(screen, float32(at.X), float32(at.Y), radius, fill, true)
	}
	ebitenutil.DebugPrint(screen, "10 ticks a second. P pauses, and N then steps once.")
	ebitenutil.DebugPrintAt(screen, "with Interpolator", 0, 106)
	ebitenutil.DebugPrintAt(screen, "without", 0, 206)
	if scheduler.IsPaused(g.scheduler.Root()) {
		ebitenutil.DebugPrintAt(screen, "PAUSED", width-40, 0)
	}
}

func (*game) Layout(int, int) (int, int) { return width, height }

func main() {
	ebiten.SetWindowTitle("ecstimer: smooth drawing")
	ebiten.SetWindowSize(width, height)
	ebiten.SetTPS(tps)
	if err := ebiten.RunGame(newGame()); err != nil {
		log.Fatal(err)
	}
}
