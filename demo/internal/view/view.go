// Package view draws the demo. It reads package play, and changes nothing there.
package view

import (
	"image"
	"strconv"

	"github.com/hajimehoshi/ebiten/v2"
	dmath "github.com/yohamta/donburi/features/math"

	"github.com/ecstimer/ecstimer/demo/internal/play"
	"github.com/ecstimer/ecstimer/scheduler/overlay"
)

const (
	left, right  = play.FieldLeft, play.FieldRight
	headerHeight = 56
	footerTop    = play.Height - 52

	labelGap, labelSize = 9, 15 // of the label beside a key cap

	inspectorWidth = 490 // with the gap beside it
)

// View draws a stage. The zero value is ready.
type View struct{ swarm swarmImage }

// Point returns the scene's position of a pixel on a screen of that size.
func Point(size image.Point, stage *play.Stage, x, y int) dmath.Vec2 {
	return sceneCanvas(fit(size.X, size.Y), stage).position(x, y)
}

// sceneCanvas returns c, or a smaller canvas whose field lies beside the inspector.
func sceneCanvas(c canvas, stage *play.Stage) canvas {
	if stage.Inspector {
		const share = float64(fieldWidth-inspectorWidth) / fieldWidth
		fixed := at(left, fieldCentre.Y) // the point that stays where it is
		c.origin = c.origin.Add(fixed.MulScalar(c.scale * (1 - share)))
		c.scale *= share
	}
	return c
}

// Draw draws the stage to fit screen.
func (v *View) Draw(screen *ebiten.Image, stage *play.Stage, cursor dmath.Vec2) {
	c := fit(screen.Bounds().Dx(), screen.Bounds().Dy())
	c.screen = screen
	screen.Fill(night)

	field := sceneCanvas(c, stage)
	switch scene := stage.Current().(type) {
	case *play.Arena:
		drawArena(field, scene)
		drawScore(c, scene)
		drawControls(c, scene, stage.Inspector)
		drawKeys(c, "WASD", "move", "Space", "fire", "Shift", "dash", "R", "rewind", "Click", "stun", "Z", "slow", "X", "fast", "P", "pause", "O", "autopilot")
	case *play.Lab:
		drawLab(field, scene, cursor)
		drawKeys(c, "L", "lag spike", "Click", "one of the last four lanes")
	case *play.Swarm:
		v.swarm.draw(field, scene)
		drawKeys(c, "Up", "more timers", "Down", "fewer timers")
	}
	drawHeader(c, stage)

	if stage.Inspector {
		x0, y0 := c.pixel(at(right-inspectorWidth+10, play.FieldTop))
		x1, y1 := c.pixel(at(right, play.FieldBottom))
		overlay.Draw(screen.SubImage(image.Rect(int(x0), int(y0), int(x1), int(y1))).(*ebiten.Image), stage.Current().World())
	}
}

func drawHeader(c canvas, stage *play.Stage) {
	const y = headerHeight / 2
	c.ring(at(left+11, y), 9, 3, 1, edge)
	c.ring(at(left+11, y), 9, 3, 0.7, teal)
	x := left + 32 + c.text(at(left+32, y), "ecstimer", strong(22, white))
	c.text(at(x+14, y+2), "timers for Donburi and Ebitengine", plain(14, muted))
	c.rect(at(left, headerHeight), right-left, 1, edge)

	for _, t := range tabs(c) {
		isScene := t.label == stage.Scene
		drawKey(c, at(t.x, y), t.cap, t.label, isScene || t.key == play.KeyInspector && stage.Inspector)
		if isScene {
			c.rect(at(t.x, headerHeight-1), t.width, 2, teal)
		}
	}
}

// tab is a key cap and its label in the header. A click on it presses the key.
type tab struct {
	key        play.Key
	cap, label string
	x, width   float64
}

func tabs(c canvas) (all []tab) {
	add := func(t tab) (end float64) {
		t.width = capWidth(c, t.cap) + labelGap + c.width(t.label, plain(labelSize, muted))
		all = append(all, t)
		return t.x + t.width
	}
	x := 770.0
	for i, name := range play.SceneNames {
		x = add(tab{key: play.KeyGame << i, cap: strconv.Itoa(i + 1), label: name, x: x}) + 30
	}
	add(tab{key: play.KeyInspector, cap: "Tab", label: "inspector", x: right - 116})
	return all
}

// TabAt returns the key of the tab at a pixel of a screen of that size, or 0.
func TabAt(size image.Point, x, y int) play.Key {
	c := fit(size.X, size.Y)
	p := c.position(x, y)
	for _, t := range tabs(c) {
		if p.Y >= 0 && p.Y < headerHeight && p.X >= t.x && p.X < t.x+t.width {
			return t.key
		}
	}
	return 0
}

// drawKeys takes pairs of a key and what it does.
func drawKeys(c canvas, pairs ...string) {
	p := at(left, footerTop+20)
	for i := 0; i < len(pairs); i += 2 {
		p.X += drawKey(c, p, pairs[i], pairs[i+1], false) + 26
	}
}

// drawKey draws a key cap and its label, and returns their width.
func drawKey(c canvas, p point, key, label string, lit bool) float64 {
	capInk, labelInk := white, muted
	if lit {
		capInk, labelInk = teal, white
	}
	width := capWidth(c, key)
	c.rect(p.Add(at(0, -12)), width, 24, raised)
	c.frame(p.Add(at(0, -12)), width, 24, edge)
	c.text(p.Add(at(width/2, 0)), key, strong(13, capInk).centred())
	return width + labelGap + c.text(p.Add(at(width+labelGap, 0)), label, plain(labelSize, labelInk))
}

func capWidth(c canvas, key string) float64 { return c.width(key, strong(13, white)) + 16 }

// drawFigure draws a value after its name, and returns where the next may go.
func drawFigure(c canvas, p point, name, value string, s style) point {
	p.X += c.text(p, name, plain(14, muted)) + 8
	p.X += c.text(p, value, s) + 28
	return p
}
