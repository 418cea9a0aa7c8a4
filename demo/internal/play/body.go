package play

import (
	"math"
	"time"

	"github.com/yohamta/donburi"
	dmath "github.com/yohamta/donburi/features/math"
	"github.com/yohamta/donburi/features/transform"
	"github.com/yohamta/donburi/filter"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/ecs"
	"github.com/ecstimer/ecstimer/scheduler"
)

// The arena's walls.
const FieldLeft, FieldTop, FieldRight, FieldBottom = 24, 104, Width - 24, Height - 68

// BodyData is a round thing in the arena.
type BodyData struct {
	Radius  float64
	Heading dmath.Vec2 // of length 1
	Health  int
	Alpha   float64
	Flash   float64 // from 1 as it is hit, down to 0
}

// The arena's components. The inspector shows the names of the tags.
var (
	Body   = donburi.NewComponentType[BodyData]()
	Sprite = donburi.NewComponentType[components.Animator]().SetName("Sprite")

	Player  = donburi.NewTag("player")
	Enemy   = donburi.NewTag("enemy")
	Orbiter = donburi.NewTag("orbiter")
	Turret  = donburi.NewTag("turret")
	Shot    = donburi.NewTag("shot")   // the player's
	Bullet  = donburi.NewTag("bullet") // a turret's
	Pickup  = donburi.NewTag("pickup")
	Slowing = donburi.NewTag("slowing") // a pickup that gives slow motion
	Blast   = donburi.NewTag("blast")

	Invulnerable = donburi.NewTag("invulnerable")
	RapidFire    = donburi.NewTag("rapid fire")
)

func (a *Arena) spawn(at dmath.Vec2, radius float64, types ...donburi.IComponentType) *donburi.Entry {
	e := a.create(append(types, Body, transform.Transform, components.Timers)...)
	Body.SetValue(e, BodyData{Radius: radius, Heading: dmath.Vec2{Y: -1}, Alpha: 1})
	transform.SetWorldPosition(e, at)
	return e
}

func (a *Arena) query(tag donburi.IComponentType) *donburi.Query {
	if a.queries[tag] == nil {
		a.queries[tag] = donburi.NewQuery(filter.Contains(tag))
	}
	return a.queries[tag]
}

// Each visits the entities that have tag.
func (a *Arena) Each(tag donburi.IComponentType, visit func(*donburi.Entry)) {
	ecs.Each(a.world, a.query(tag), visit)
}

// nearest returns the entity with tag whose edge is closest to at and within reach, or nil.
func (a *Arena) nearest(tag donburi.IComponentType, at dmath.Vec2, reach float64) (found *donburi.Entry) {
	a.Each(tag, func(e *donburi.Entry) {
		if d := at.Distance(position(e)) - Body.Get(e).Radius; d < reach {
			found, reach = e, d
		}
	})
	return found
}

// touching returns an entity with tag that overlaps e, or nil.
func (a *Arena) touching(e *donburi.Entry, tag donburi.IComponentType) *donburi.Entry {
	return a.nearest(tag, position(e), Body.Get(e).Radius)
}

// launch fires a projectile, which expires.
func (a *Arena) launch(tag donburi.IComponentType, from *donburi.Entry, speed float64, life time.Duration) {
	body := Body.Get(from)
	e := a.spawn(position(from).Add(body.Heading.MulScalar(body.Radius+8)), 5, tag)
	Body.Get(e).Heading = body.Heading
	scheduler.RemoveAfter(e, life, scheduler.Key("lifetime"), logged)
	scheduler.OnUpdate(e, 0, func(t scheduler.Tick) {
		move(e, Body.Get(e).Heading, speed, t.Delta)
		if at := position(e); inField(at, 0) != at {
			e.Remove()
		}
	})
}

func (a *Arena) blast(at dmath.Vec2, radius float64) {
	scheduler.RemoveAfter(a.spawn(at, radius, Blast), 400*ms, scheduler.Key("lifetime"), logged)
}

func position(e *donburi.Entry) dmath.Vec2 { return transform.WorldPosition(e) }

func move(e *donburi.Entry, direction dmath.Vec2, speed float64, d time.Duration) {
	transform.SetWorldPosition(e, position(e).Add(direction.MulScalar(speed*d.Seconds())))
}

func face(e, target *donburi.Entry) {
	if to := position(target).Sub(position(e)); !to.IsZero() {
		Body.Get(e).Heading = to.Normalized()
	}
}

func inField(at dmath.Vec2, margin float64) dmath.Vec2 {
	return dmath.Vec2{
		X: min(max(at.X, FieldLeft+margin), FieldRight-margin),
		Y: min(max(at.Y, FieldTop+margin), FieldBottom-margin),
	}
}

// Around returns the point at radius, that share of a turn from the right.
func Around(turn, radius float64) dmath.Vec2 {
	sin, cos := math.Sincos(turn * 2 * math.Pi)
	return dmath.Vec2{X: cos * radius, Y: sin * radius}
}
