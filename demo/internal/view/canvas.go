package view

import (
	"bytes"
	"image/color"
	"math"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"github.com/hajimehoshi/ebiten/v2/vector"
	dmath "github.com/yohamta/donburi/features/math"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"

	"github.com/ecstimer/ecstimer/demo/internal/play"
)

// The palette.
var (
	night  = color.NRGBA{0x0e, 0x11, 0x1b, 0xff}
	panel  = color.NRGBA{0x16, 0x1b, 0x2a, 0xff}
	raised = color.NRGBA{0x20, 0x27, 0x3b, 0xff}
	edge   = color.NRGBA{0x33, 0x3d, 0x59, 0xff}
	muted  = color.NRGBA{0x8d, 0x98, 0xb5, 0xff}
	white  = color.NRGBA{0xe6, 0xea, 0xf5, 0xff}
	teal   = color.NRGBA{0x4f, 0xd6, 0xbe, 0xff}
	blue   = color.NRGBA{0x82, 0xaa, 0xff, 0xff}
	amber  = color.NRGBA{0xff, 0xc7, 0x77, 0xff}
	coral  = color.NRGBA{0xff, 0x75, 0x7f, 0xff}
	violet = color.NRGBA{0xc0, 0x99, 0xff, 0xff}
)

func faded(ink color.NRGBA, alpha float64) color.NRGBA {
	ink.A = uint8(float64(ink.A) * min(max(alpha, 0), 1))
	return ink
}

var regular, bold, mono = load(goregular.TTF), load(gobold.TTF), load(gomono.TTF)

func load(ttf []byte) *text.GoTextFaceSource {
	source, err := text.NewGoTextFaceSource(bytes.NewReader(ttf))
	if err != nil {
		panic(err)
	}
	return source
}

type point = dmath.Vec2

func at(x, y float64) point { return point{X: x, Y: y} }

// canvas draws in the game's units, at the window's own resolution, centred.
type canvas struct {
	screen *ebiten.Image
	origin point
	scale  float64
}

func fit(width, height int) canvas {
	w, h := float64(width), float64(height)
	scale := min(w/play.Width, h/play.Height)
	return canvas{origin: at(w-scale*play.Width, h-scale*play.Height).DivScalar(2), scale: scale}
}

func (c canvas) pixel(p point) (x, y float32) {
	p = c.origin.Add(p.MulScalar(c.scale))
	return float32(p.X), float32(p.Y)
}

// position is the inverse of pixel.
func (c canvas) position(x, y int) point {
	return at(float64(x), float64(y)).Sub(c.origin).DivScalar(c.scale)
}

func (c canvas) length(l float64) float32 { return float32(l * c.scale) }

func (c canvas) rect(corner point, width, height float64, ink color.Color) {
	x, y := c.pixel(corner)
	vector.FillRect(c.screen, x, y, max(c.length(width), 1), max(c.length(height), 1), ink, false)
}

func (c canvas) frame(corner point, width, height float64, ink color.Color) {
	x, y := c.pixel(corner)
	vector.StrokeRect(c.screen, x, y, c.length(width), c.length(height), max(c.length(1), 1), ink, false)
}

func (c canvas) disc(centre point, radius float64, ink color.Color) {
	var path vector.Path
	x, y := c.pixel(centre)
	path.Arc(x, y, c.length(radius), 0, 2*math.Pi, vector.Clockwise)
	vector.FillPath(c.screen, &path, nil, paint(ink))
}

// ring draws a share of a circle, clockwise from the top.
func (c canvas) ring(centre point, radius, width, share float64, ink color.Color) {
	if share <= 0 {
		return
	}
	var path vector.Path
	x, y := c.pixel(centre)
	path.Arc(x, y, c.length(radius), -math.Pi/2, float32((share-0.25)*2*math.Pi), vector.Clockwise)
	c.stroke(&path, width, ink)
}

func (c canvas) line(from, to point, width float64, ink color.Color) {
	c.stroke(c.path(from, to), width, ink)
}

func (c canvas) polygon(ink color.Color, corners ...point) {
	vector.FillPath(c.screen, c.path(corners...), nil, paint(ink))
}

func (c canvas) path(points ...point) *vector.Path {
	var path vector.Path
	path.MoveTo(c.pixel(points[0]))
	for _, p := range points[1:] {
		path.LineTo(c.pixel(p))
	}
	return &path
}

func (c canvas) stroke(path *vector.Path, width float64, ink color.Color) {
	vector.StrokePath(c.screen, path, &vector.StrokeOptions{Width: c.length(width), LineCap: vector.LineCapRound}, paint(ink))
}

func paint(ink color.Color) *vector.DrawPathOptions {
	options := &vector.DrawPathOptions{AntiAlias: true}
	options.ColorScale.ScaleWithColor(ink)
	return options
}

// style is a way to write text. It is centred on its line.
type style struct {
	font  *text.GoTextFaceSource
	size  float64
	ink   color.NRGBA
	align text.Align
}

func plain(size float64, ink color.NRGBA) style  { return style{font: regular, size: size, ink: ink} }
func strong(size float64, ink color.NRGBA) style { return style{font: bold, size: size, ink: ink} }
func code(size float64, ink color.NRGBA) style   { return style{font: mono, size: size, ink: ink} }

func (s style) centred() style { s.align = text.AlignCenter; return s }
func (s style) right() style   { s.align = text.AlignEnd; return s }

func (c canvas) face(s style) text.Face {
	return &text.GoTextFace{Source: s.font, Size: s.size * c.scale}
}

func (c canvas) width(words string, s style) float64 {
	return text.AdvanceAt(words, len(words), c.face(s)) / c.scale
}

// text writes words, and returns their width.
func (c canvas) text(p point, words string, s style) float64 {
	options := text.DrawOptions{LayoutOptions: text.LayoutOptions{PrimaryAlign: s.align, SecondaryAlign: text.AlignCenter}}
	x, y := c.pixel(p)
	options.GeoM.Translate(float64(x), float64(y))
	options.ColorScale.ScaleWithColor(s.ink)
	text.Draw(c.screen, words, c.face(s), &options)
	return c.width(words, s)
}
