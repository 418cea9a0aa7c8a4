package view

import (
	"fmt"
	"image/color"
	"strconv"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/demo/internal/play"
	"github.com/ecstimer/ecstimer/scheduler"
)

const fieldWidth, fieldHeight = right - left, play.FieldBottom - play.FieldTop

var fieldCorner, fieldCentre = at(left, play.FieldTop), at(play.Width/2, play.FieldTop+fieldHeight/2)

func drawArena(c canvas, a *play.Arena) {
	c.rect(fieldCorner, fieldWidth, fieldHeight, panel)
	for x := 44.0; x < fieldWidth; x += 44 {
		for y := 32.0; y < fieldHeight; y += 44 {
			c.rect(fieldCorner.Add(at(x-1, y-1)), 2, 2, raised)
		}
	}
	c.frame(fieldCorner, fieldWidth, fieldHeight, edge)

	for _, layer := range []struct {
		tag  donburi.IComponentType
		draw func(canvas, *donburi.Entry, point, *play.BodyData)
	}{
		{play.Pickup, drawPickup}, {play.Turret, drawTurret}, {play.Blast, drawBlast}, {play.Enemy, drawEnemy},
		{play.Orbiter, drawOrbiter}, {play.Bullet, drawProjectile}, {play.Shot, drawProjectile}, {play.Player, drawPlayer},
	} {
		a.Each(layer.tag, func(e *donburi.Entry) { layer.draw(c, e, transform.WorldPosition(e), play.Body.Get(e)) })
	}

	if a.Banner > 0 {
		c.text(fieldCentre.Add(at(0, -150-20*a.Banner)), fmt.Sprint("Wave ", a.Wave), strong(44, faded(white, a.Banner)).centred())
	}
	if stop := a.HitStop(); stop.Active() {
		c.rect(fieldCorner, fieldWidth, fieldHeight, faded(coral, 0.16*(1-stop.Progress())))
		c.text(transform.WorldPosition(a.Player).Add(at(0, 56)), "hit-stop", strong(14, coral).centred())
	}
	if slow := a.SlowMotion(); slow.Active() {
		c.rect(fieldCorner, fieldWidth, fieldHeight, faded(blue, 0.07))
		c.rect(fieldCorner, fieldWidth*(1-slow.Progress()), 3, blue)
	}
	if a.History.Rewinding {
		c.rect(fieldCorner, fieldWidth, fieldHeight, faded(violet, 0.08))
	}
}

// drawControls draws the pause menu at the top of the field and the timeline at its bottom. Beside
// the inspector they move to the left, and keep their size.
func drawControls(c canvas, a *play.Arena, besideInspector bool) {
	if besideInspector {
		c.origin.X -= c.scale * inspectorWidth / 2
	}
	if a.Menu.Open && !a.History.Rewinding {
		drawMenu(c, a.Menu)
	}
	drawTimeline(c, a)
}

// drawTimeline draws the seconds that can be rewound, with the present at the right end.
func drawTimeline(c canvas, a *play.Arena) {
	h := &a.History
	const width = 420
	left, undone := h.Shares()
	corner, ink, label := at(play.Width/2-width/2, play.FieldBottom-22), faded(muted, 0.6), "hold R to rewind"
	if h.Rewinding {
		ink, label = violet, fmt.Sprintf("rewinding: %.1f s back", a.Rewound().Seconds())
	}
	now := corner.Add(at(width*(1-undone), 0))
	c.rect(corner, width, 6, edge)
	c.rect(now.Sub(at(width*left, 0)), width*left, 6, ink)
	for second := range int(play.RewindLimit.Seconds()) + 1 {
		c.rect(corner.Add(at(width*float64(second)/play.RewindLimit.Seconds(), -3)), 1, 12, muted)
	}
	c.rect(now.Add(at(-1.5, -6)), 3, 18, white)
	c.text(corner.Add(at(-12, 3)), label, plain(14, faded(ink, 2)).right())
}

func drawScore(c canvas, a *play.Arena) {
	p := at(left, 81)
	p = drawFigure(c, p, "wave", strconv.Itoa(a.Wave), strong(17, white))
	p = drawFigure(c, p, "score", strconv.Itoa(a.Score), strong(17, white))
	p = drawFigure(c, p, "hits taken", strconv.Itoa(a.Hits), strong(17, white))
	speed := white
	if a.Scale() != 1 {
		speed = amber
	}
	p = drawFigure(c, p, "time scale", fmt.Sprintf("×%.3g", a.Scale()), strong(17, speed))
	drawFigure(c, p, "game time", fmt.Sprintf("%.3f s", a.Now().Seconds()), strong(17, white))
	if a.Autopilot {
		c.text(at(right, p.Y), "Playing itself. Press any key to take over.", plain(15, teal).right())
	}
}

func drawPlayer(c canvas, e *donburi.Entry, p point, body *play.BodyData) {
	ahead := body.Heading.MulScalar(body.Radius)
	side := at(-ahead.Y, ahead.X).MulScalar(0.75)
	back := p.Sub(ahead.MulScalar(0.7))
	c.disc(p, 24, faded(teal, 0.1))
	c.polygon(teal, p.Add(ahead), back.Add(side), p.Sub(ahead.MulScalar(0.25)), back.Sub(side))

	gun := teal
	if e.HasComponent(play.RapidFire) {
		gun = amber
	}
	c.ring(p, 24, 2.5, 1, edge)
	c.ring(p, 24, 2.5, play.Gun.Get(e).Reload.Progress(), gun)
	dashes := play.Dashes.Get(e)
	for i := range dashes.Max {
		pip := p.Add(at(float64(i-1)*12, 36))
		c.ring(pip, 3.5, 1.5, 1, edge)
		if i < dashes.Count() {
			c.disc(pip, 4, teal)
		} else if i == dashes.Count() {
			c.ring(pip, 3.5, 1.5, dashes.Progress(), teal)
		}
	}
	drawCountdown(c, e, "invulnerable", p, 32, white)
}

// drawCountdown draws what is left of e's timer of that key, if it has one.
func drawCountdown(c canvas, e *donburi.Entry, key string, p point, radius float64, ink color.NRGBA) {
	if t := scheduler.Find(e, key); t.Active() {
		c.ring(p, radius, 2, 1-t.Progress(), ink)
		c.text(p.Add(at(0, -radius-13)), fmt.Sprintf("%s %.1f s", key, t.Remaining().Seconds()), plain(13, ink).centred())
	}
}

// enemyInk shows a stun, on the orbiters too.
func enemyInk(enemy *donburi.Entry) color.NRGBA {
	ink := coral
	if scheduler.Find(enemy, "stun").Active() {
		ink = blue
	}
	return faded(ink, play.Body.Get(enemy).Alpha)
}

func drawEnemy(c canvas, e *donburi.Entry, p point, body *play.BodyData) {
	ink := enemyInk(e)
	c.ring(p, play.OrbitRadius, 1, 1, faded(ink, 0.2))
	sweep := [play.EnemyFrames]float64{0.5, 0, -0.6, 0}[play.Sprite.Get(e).Frame()] // of the wings
	for _, side := range []float64{-1, 1} {
		out := at(-body.Heading.Y, body.Heading.X).MulScalar(side * body.Radius)
		root, along := p.Add(out), body.Heading.MulScalar(body.Radius)
		c.polygon(faded(ink, 0.7), root.Add(along.MulScalar(0.4)), root.Add(out.MulScalar(0.75)).Add(along.MulScalar(sweep)), root.Sub(along.MulScalar(0.4)))
	}
	c.disc(p, body.Radius, faded(ink, 0.25))
	c.disc(p.Add(body.Heading.MulScalar(4)), 6, ink)
	c.disc(p, body.Radius, faded(white, 0.9*body.Flash))
	c.ring(p, body.Radius, 3, float64(body.Health)/play.EnemyHealth, ink)
	drawCountdown(c, e, "stun", p, 42, blue)
}

func drawOrbiter(c canvas, e *donburi.Entry, p point, body *play.BodyData) {
	if enemy, ok := transform.GetParent(e); ok {
		c.disc(p, body.Radius, enemyInk(enemy))
	}
}

func drawTurret(c canvas, e *donburi.Entry, p point, body *play.BodyData) {
	label := "reloading"
	switch burst := scheduler.Find(e, "burst"); {
	case burst.Active() && burst.Count() == 0:
		label = "delay"
		c.line(p, p.Add(body.Heading.MulScalar(30+130*burst.Progress())), 1.5, faded(violet, 0.45))
	case burst.Active():
		label = fmt.Sprintf("burst %d of 3", burst.Count())
	}
	c.disc(p, body.Radius, raised)
	c.line(p, p.Add(body.Heading.MulScalar(body.Radius+10)), 6, violet)
	c.disc(p, 8, violet)
	c.ring(p, body.Radius, 2.5, scheduler.Find(e, "aim").Progress(), violet)
	c.text(p.Add(at(0, 42)), label, plain(13, muted).centred())
}

func drawProjectile(c canvas, e *donburi.Entry, p point, body *play.BodyData) {
	ink := violet
	if e.HasComponent(play.Shot) {
		ink = teal
	}
	ink = faded(ink, 3*(1-scheduler.Find(e, "lifetime").Progress()))
	c.line(p, p.Sub(body.Heading.MulScalar(16)), body.Radius, faded(ink, 0.3))
	c.disc(p, body.Radius-1, ink)
}

func drawPickup(c canvas, e *donburi.Entry, p point, body *play.BodyData) {
	r, ink := body.Radius, amber
	if e.HasComponent(play.Slowing) {
		ink = blue
	}
	c.ring(p, r+7, 1.5, body.Alpha, faded(ink, 0.6*body.Alpha))
	c.polygon(faded(ink, body.Alpha), p.Add(at(0, -r)), p.Add(at(r*0.7, 0)), p.Add(at(0, r)), p.Add(at(-r*0.7, 0)))
}

func drawBlast(c canvas, e *donburi.Entry, p point, body *play.BodyData) {
	progress := scheduler.Find(e, "lifetime").Progress()
	c.ring(p, body.Radius*(0.4+0.6*progress), 3, 1, faded(white, 0.6*(1-progress)))
}

// drawMenu leaves the middle clear, so that the game can be watched while N steps it.
func drawMenu(c canvas, menu play.Menu) {
	const width, height = 660, 64
	corner := at(fieldCentre.X-width/2, play.FieldTop+8-24*(1-menu.Slide))
	c.rect(corner, width, height, faded(night, 0.92))
	c.frame(corner, width, height, edge)
	for i := range 8 {
		c.disc(corner.Add(at(34, height/2)).Add(play.Around(menu.Spin+float64(i)/10, 15)), 1.5+float64(i)/4, faded(teal, float64(i+1)/8))
	}
	c.text(corner.Add(at(66, 22)), "Paused", strong(22, white))
	c.text(corner.Add(at(66, 46)), "The root is paused. This menu is Independent.", plain(13, muted))
	drawKey(c, corner.Add(at(360, height/2)), "P", "resume", false)
	drawKey(c, corner.Add(at(464, height/2)), "N", "step", false)
	drawKey(c, corner.Add(at(550, height/2)), "R", "rewind", false)
}
