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
	"github.com/yohamta/donburi/features/math"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
)

const width, height = 480, 360

var ship, rock, shot = donburi.NewTag("ship"), donburi.NewTag("rock"), donburi.NewTag("shot")

type game struct {
	world     donburi.World
	scheduler *scheduler.Scheduler
	player    *donburi.Entry
	reload    components.Cooldown
	score     int
}

func newGame() *game {
	g := &game{world: donburi.NewWorld()}
	g.scheduler = scheduler.New(g.world)
	g.player = g.spawn(ship, math.Vec2{X: width / 2, Y: height - 20})

	// A spawner: twice a second, a rock falls by a tween, and goes when its lifetime ends.
	scheduler.Every(g.scheduler.Root(), 500*time.Millisecond, func(scheduler.Tick) {
		e := g.spawn(rock, math.Vec2{X: 20 + rand.Float64()*(width-40), Y: -20})
		action.Run(e, action.MoveBy(math.Vec2{Y: height + 40}, 4*time.Second, action.InQuad))
		scheduler.RemoveAfter(e, 4*time.Second)
	})
	return g
}

func (g *game) spawn(tag donburi.IComponentType, at math.Vec2) *donburi.Entry {
	e := g.world.Entry(g.world.Create(tag, transform.Transform, components.Timers))
	transform.SetWorldPosition(e, at)
	return e
}

func (g *game) Update() error {
	return g.step(ebiten.IsKeyPressed, inpututil.IsKeyJustPressed(ebiten.KeyP))
}

// step plays one frame. It reads no device, so a test can call it.
func (g *game) step(held func(ebiten.Key) bool, togglePause bool) error {
	if root := g.scheduler.Root(); togglePause && scheduler.PausedBy(root, "menu") {
		scheduler.Resume(root, "menu")
	} else if togglePause {
		scheduler.Pause(root, "menu") // this stops every timer, tween and cooldown
	}
	if err := g.scheduler.Update(time.Second / 60); err != nil || scheduler.Delta(g.player) == 0 {
		return err // no time has passed in a pause or a hit-stop, so the game's own systems wait too
	}

	at, distance := &transform.GetTransform(g.player).LocalPosition, 240*scheduler.Delta(g.player).Seconds()
	if held(ebiten.KeyLeft) {
		at.X = max(at.X-distance, 0)
	}
	if held(ebiten.KeyRight) {
		at.X = min(at.X+distance, width)
	}
	if held(ebiten.KeySpace) && g.reload.Try(g.player, 300*time.Millisecond) {
		e := g.spawn(shot, *at)
		action.Run(e, action.MoveBy(math.Vec2{Y: -height}, time.Second, nil))
		scheduler.RemoveAfter(e, time.Second)
	}
	for s := range shot.Iter(g.world) {
		for r := range rock.Iter(g.world) {
			if transform.WorldPosition(s).Distance(transform.WorldPosition(r)) < 18 {
				scheduler.RemoveLater(s) // unlike Remove, this is safe inside a query
				scheduler.RemoveLater(r)
				g.score++
			}
		}
	}
	return nil
}

func (g *game) Draw(screen *ebiten.Image) {
	draw := func(tag *donburi.ComponentType[donburi.Tag], radius float32, ink color.RGBA) {
		for e := range tag.Iter(g.world) {
			at := transform.WorldPosition(e)
			vector.FillCircle(screen, float32(at.X), float32(at.Y), radius, ink, true)
		}
	}
	draw(rock, 14, color.RGBA{0xff, 0x75, 0x7f, 0xff})
	draw(shot, 4, color.RGBA{0xff, 0xc7, 0x77, 0xff})
	draw(ship, 10, color.RGBA{0x4f, 0xd6, 0xbe, 0xff})
	ebitenutil.DebugPrint(screen, fmt.Sprintf("Arrows move, Space fires, P pauses\nScore %d, time %.1f s", g.score, g.scheduler.Now().Seconds()))
}

func (g *game) Layout(int, int) (int, int) { return width, height }

func main() {
	ebiten.SetWindowSize(2*width, 2*height)
	if err := ebiten.RunGame(newGame()); err != nil {
		log.Fatal(err)
	}
}
