package play

import (
	"math"
	"time"

	"github.com/yohamta/donburi"
	dmath "github.com/yohamta/donburi/features/math"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
)

// GunData is the player's gun. Nothing updates the cooldown: it runs on the player's clock.
type GunData struct{ Reload components.Cooldown }

// Gun is the player's gun.
var Gun = donburi.NewComponentType[GunData]().SetName("Gun")

// Dashes is the player's dashes.
var Dashes = donburi.NewComponentType[components.Charges](components.Charges{Max: 3, Recharge: 2 * time.Second}).SetName("Dashes")

var centre = dmath.Vec2{X: (FieldLeft + FieldRight) / 2, Y: (FieldTop + FieldBottom) / 2}

func (a *Arena) spawnPlayer() {
	a.Player = a.spawn(centre, 14, Player, Gun, Dashes, match)
	scheduler.OnUpdate(a.Player, -1, a.control)  // before all else moves
	scheduler.OnUpdate(a.s.Root(), 1, a.collide) // and this after it
}

func (a *Arena) control(t scheduler.Tick) {
	direction, firing := a.steering(), a.input.Held&KeyFire != 0
	target := a.nearest(Enemy, position(a.Player), math.Inf(1))
	if a.Autopilot {
		direction, firing = a.course(target), target != nil
		if target != nil && position(target).Distance(position(a.Player)) < 60 && action.Find(a.Player, "dash") == nil {
			a.dash(position(a.Player).Sub(position(target)))
		}
	}
	if !direction.IsZero() {
		Body.Get(a.Player).Heading = direction.Normalized()
		move(a.Player, direction.Normalized(), 240*min(direction.Magnitude(), 1), t.Delta)
	}
	transform.SetWorldPosition(a.Player, inField(position(a.Player), 24))
	if target != nil {
		face(a.Player, target)
	}

	reload := 420 * ms
	if a.Player.HasComponent(RapidFire) {
		reload = 150 * ms
	}
	if firing && Gun.Get(a.Player).Reload.Try(a.Player, reload) {
		a.report(a.Player, "gun")
		a.launch(Shot, a.Player, 560, 800*ms)
	}
}

// dash goes in the direction, or with none the way that the player faces.
func (a *Arena) dash(direction dmath.Vec2) {
	if direction.IsZero() {
		direction = Body.Get(a.Player).Heading
	}
	if Dashes.Get(a.Player).Try(a.Player) {
		a.report(a.Player, "dash")
		action.RunKeyed(a.Player, "dash", action.MoveBy(direction.Normalized().MulScalar(160), 200*ms, action.OutQuad))
		a.blast(position(a.Player), 30)
	}
}

func (a *Arena) steering() (direction dmath.Vec2) {
	held := func(k Key) float64 { return float64(min(a.input.Held&k, 1)) }
	return dmath.Vec2{X: held(KeyRight) - held(KeyLeft), Y: held(KeyDown) - held(KeyUp)}
}

// course has the autopilot fetch pickups, or else fly a loop, and shy from the enemy.
func (a *Arena) course(enemy *donburi.Entry) dmath.Vec2 {
	at := position(a.Player)
	loop := Around(scheduler.Find(a.Player, "patrol").Progress(), 150)
	goal := centre.Add(dmath.Vec2{X: 2 * loop.X, Y: loop.Y})
	if pickup := a.nearest(Pickup, at, 220); pickup != nil {
		goal = position(pickup)
	}
	direction := goal.Sub(at).DivScalar(max(goal.Distance(at), 40))
	if enemy != nil {
		direction = direction.Add(at.Sub(position(enemy)).Normalized().MulScalar(max(0, 2-at.Distance(position(enemy))/70)))
	}
	return direction
}

func (a *Arena) setAutopilot(on bool) {
	a.Autopilot = on
	if !on {
		scheduler.Cancel(a.Player, "patrol")
		scheduler.Cancel(a.Player, "auto-stun")
		return
	}
	scheduler.Every(a.Player, 9*time.Second, a.log, scheduler.Key("patrol"))
	scheduler.Every(a.Player, 2500*ms, func(t scheduler.Tick) {
		a.log(t)
		if enemy := a.nearest(Enemy, position(a.Player), math.Inf(1)); enemy != nil {
			a.stun(enemy)
		}
	}, scheduler.Key("auto-stun"))
}

func (a *Arena) collide(scheduler.Tick) {
	a.Each(Shot, func(shot *donburi.Entry) {
		if enemy := a.touching(shot, Enemy); enemy != nil {
			shot.Remove()
			a.damage(enemy, 1)
		}
	})
	if pickup := a.touching(a.Player, Pickup); pickup != nil {
		a.Score += 50
		if pickup.HasComponent(Slowing) {
			scheduler.ScaleFor(a.s.Root(), 0.4, 2*time.Second, "pickup", scheduler.Key("slow motion"), logged)
		} else {
			scheduler.AddFor(a.Player, RapidFire, 2500*ms, scheduler.Key("rapid fire"), logged)
		}
		pickup.Remove()
	}
	if a.Player.HasComponent(Invulnerable) {
		return
	}
	if bullet := a.touching(a.Player, Bullet); bullet != nil {
		bullet.Remove()
		a.hit()
	} else if enemy := a.touching(a.Player, Enemy); enemy != nil {
		a.damage(enemy, Body.Get(enemy).Health)
		a.hit()
	}
}

func (a *Arena) hit() {
	a.Hits++
	a.blast(position(a.Player), 70)
	scheduler.AddFor(a.Player, Invulnerable, 2*time.Second, scheduler.Key("invulnerable"), logged)
	scheduler.PauseFor(a.s.Root(), 150*ms, "hit-stop", scheduler.Key("hit-stop"), logged)
}
