// Package overlay draws a timer inspector over any Ebitengine game, with one call:
//
//	func (g *Game) Draw(screen *ebiten.Image) {
//		g.drawWorld(screen)
//		if g.debug {
//			overlay.Draw(screen, g.world)
//		}
//	}
//
// scheduler.Dump gives the same listing as text, with no Ebitengine import.
package overlay

import (
	"bytes"
	"image/color"
	"math"
	"sync"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"github.com/hajimehoshi/ebiten/v2/vector"
	"github.com/yohamta/donburi"
	"golang.org/x/image/font/gofont/gomono"

	"github.com/ecstimer/ecstimer/internal/storage/store"
)

const (
	smallestText = 8   // pixels, if the screen is wide enough
	textsPerSide = 44  // the screen's height over the text's size
	lineHeight   = 1.3 // over the text's size
)

var (
	background = color.NRGBA{0x0b, 0x0e, 0x16, 0xf0}
	track      = color.NRGBA{0x2a, 0x32, 0x48, 0xff}
	moving     = color.NRGBA{0x4f, 0xd6, 0xbe, 0xff}
	bright     = color.NRGBA{0xe6, 0xea, 0xf5, 0xff}
	dim        = color.NRGBA{0x8d, 0x98, 0xb5, 0xff}
	warning    = color.NRGBA{0xff, 0xc7, 0x77, 0xff}
)

var font = sync.OnceValue(func() *text.GoTextFaceSource {
	source, err := text.NewGoTextFaceSource(bytes.NewReader(gomono.TTF))
	if err != nil {
		panic("overlay: " + err.Error())
	}
	return source
})

// Draw lists, at the top right of screen, the running timers and actions of w, and the cooldowns,
// charges, stopwatches and animators that lie in its components. It shows the key or field,
// progress, time left, interval, count and time scale of each. An entity's own line has its hook, its
// actions that have no known end, and the reasons for a pause or a time scale. Entities that have only that
// line, and whose lines differ only in the id, get one line with a count.
//
// It shows as many entities as fit, and keeps some room for those that are stopped. They keep their
// order from one call to the next. Call it from the game's Draw. It changes nothing in w.
//
// In a large world it reuses the list for some calls, one for each 2,000 rows. That
// keeps it cheap, and the list readable.
func Draw(screen *ebiten.Image, w donburi.World) { DrawOnly(screen, w, nil) }

// DrawOnly is [Draw] for the entities of which keep is true, such as those near the cursor.
// keep must not change w. It is asked afresh in each call, and nil keeps all.
func DrawOnly(screen *ebiten.Image, w donburi.World, keep func(*donburi.Entry) bool) {
	bounds := screen.Bounds()
	width, height := float64(bounds.Dx()), float64(bounds.Dy())
	face := &text.GoTextFace{Source: font(), Size: max(math.Round(height/textsPerSide), smallestText)}
	for face.Size > 1 && (columns+2)*text.AdvanceAt("0", 1, face) > width {
		face.Size--
	}
	char, step := text.AdvanceAt("0", 1, face), math.Round(face.Size*lineHeight)
	lines := store.Attach(store.Of(w), newPanel).lines(int(height/step)-1, keep)

	x, y := float64(bounds.Max.X)-float64((columns+1)*char), float64(bounds.Min.Y)+float64(step/2)
	fill(screen, x-char, y-float64(step/2), (columns+2)*char, float64(len(lines)+1)*step, background)
	for i, l := range lines {
		if l.hasBar {
			ink := moving
			if l.ink != bright {
				ink = warning
			}
			left, top := x+float64(barColumn*char), y+float64((float64(i)+0.25)*step)
			fill(screen, left, top, barWidth*char, step/2, track)
			fill(screen, left, top, barWidth*char*l.progress, step/2, ink)
		}
	}
	for i, l := range lines {
		var options text.DrawOptions
		options.GeoM.Translate(x, y+float64(float64(i)*step))
		options.ColorScale.ScaleWithColor(l.ink)
		text.Draw(screen, l.text, face, &options)
	}
}

func fill(screen *ebiten.Image, x, y, width, height float64, ink color.Color) {
	vector.FillRect(screen, float32(x), float32(y), float32(width), float32(height), ink, false)
}
