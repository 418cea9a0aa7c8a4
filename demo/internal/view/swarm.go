package view

import (
	"fmt"
	"image"
	"image/color"
	"slices"
	"strconv"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/ecstimer/ecstimer/demo/internal/play"
)

// swarmImage has a pixel for each timer.
type swarmImage struct {
	image  *ebiten.Image
	pixels []byte
}

// embers holds the colours of a timer, from just fired to nearly due.
var embers = func() (ramp [256][4]byte) {
	stops := []color.NRGBA{white, teal, {0x3f, 0x6f, 0xc4, 0xff}, {0x39, 0x34, 0x78, 0xff}, raised, panel}
	for i := range ramp {
		place := float64(i) / float64(len(ramp)) * float64(len(stops)-1)
		from, to, share := stops[int(place)], stops[int(place)+1], place-float64(int(place))
		mix := func(a, b uint8) uint8 { return uint8(float64(a) + (float64(b)-float64(a))*share) }
		ramp[i] = [4]byte{mix(from.R, to.R), mix(from.G, to.G), mix(from.B, to.B), 0xff}
	}
	return ramp
}()

func (s *swarmImage) draw(c canvas, swarm *play.Swarm) {
	if s.image == nil || s.image.Bounds().Size() != image.Pt(swarm.Columns, swarm.Rows) {
		s.image, s.pixels = ebiten.NewImage(swarm.Columns, swarm.Rows), make([]byte, 4*len(swarm.Timers))
	}
	for i, timer := range swarm.Timers {
		shade := 255
		if timer.Count() > 0 {
			shade = int(255 * timer.Progress())
		}
		*(*[4]byte)(s.pixels[4*i:]) = embers[shade]
	}
	s.image.WritePixels(s.pixels)

	cell := fieldWidth / float64(swarm.Columns)
	x, y := c.pixel(fieldCorner)
	var options ebiten.DrawImageOptions
	options.GeoM.Scale(cell*c.scale, cell*c.scale)
	options.GeoM.Translate(float64(x), float64(y))
	options.Filter = ebiten.FilterPixelated
	c.screen.DrawImage(s.image, &options)

	p := drawFigure(c, at(left, 81), "timers", thousands(len(swarm.Timers)), strong(17, white))
	p = drawFigure(c, p, "calls a second", thousands(swarm.CallsPerSecond), strong(17, white))
	drawFigure(c, p, "Update takes", milliseconds(swarm.Median)+" a frame", strong(17, teal))
	c.text(at(right, p.Y), "Each dot is an entity, which flashes when its timer fires.", plain(15, muted).right())
	drawCosts(c, swarm.Costs, play.FieldTop+cell*float64(swarm.Rows)+10)
}

// drawCosts draws a bar for each recent frame.
func drawCosts(c canvas, costs []time.Duration, top float64) {
	const labelWidth = 200
	height, width := play.FieldBottom-top, float64(fieldWidth-labelWidth)/play.CostSamples
	c.rect(at(left, top), fieldWidth, height, panel)
	if len(costs) == 0 {
		return
	}
	worst := max(slices.Max(costs), 1)
	c.text(at(left+12, top+height/2-9), "Update, frame by frame", plain(13, muted))
	c.text(at(left+12, top+height/2+9), "worst "+milliseconds(worst), plain(13, white))
	for i, cost := range costs {
		bar := (height - 8) * float64(cost) / float64(worst)
		c.rect(at(left+labelWidth+float64(i)*width, top+height-4-bar), width-2, bar, teal)
	}
}

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.2f ms", d.Seconds()*1000) }

func thousands(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", thousands(n/1000), n%1000)
}
