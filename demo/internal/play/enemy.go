package play

import (
	"time"

	"github.com/yohamta/donburi"
	dmath "github.com/yohamta/donburi/features/math"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
)

// EnemyHealth is how many shots an enemy takes.
const EnemyHealth = 4

// OrbitRadius is how far an orbiter stands from its enemy.
const OrbitRadius = 32

// EnemyFrames is the number of frames in an enemy's animation.
const EnemyFrames = 4

// One action value serves every enemy.
var (
	appear = action.Parallel(
		action.To(func(e *donburi.Entry) *float64 { return &Body.Get(e).Alpha }, 1, 400*ms, action.OutQuad),
		action.To(func(e *donburi.Entry) *float64 { return &Body.Get(e).Radius }, 16, 600*ms, action.OutBack),
	)
	flash = action.Tween(400*ms, nil, func(e *donburi.Entry, p float64) { Body.Get(e).Flash = 1 - p })
)

// An enemy's clips have the same images. It flaps faster once it is hurt.
var (
	glide = components.Clip{Name: "glide", Frames: []time.Duration{240 * ms, 80 * ms, 160 * ms, 80 * ms}}
	flap  = components.Clip{Name: "flap", Frames: []time.Duration{80 * ms, 40 * ms, 80 * ms, 40 * ms}}
)

func (a *Arena) spawnEnemy(*donburi.Entry) {
	at := inField(centre.Add(Around(a.random.Float64(), Width/2)), 44)
	enemy := a.spawn(at, 2, Enemy, Sprite)
	Body.Get(enemy).Health, Body.Get(enemy).Alpha = EnemyHealth, 0
	// MoveBy adds to what the hook below does, so the two need not know of each other.
	swoop := action.MoveBy(centre.Sub(at).Normalized().MulScalar(70), 600*ms, action.OutQuad)
	action.Run(enemy, action.Parallel(appear, swoop))
	Sprite.Get(enemy).Play(enemy, glide)
	speed := 40 + 25*a.random.Float64() + 4*float64(min(a.Wave, 10))
	scheduler.OnUpdate(enemy, 0, func(t scheduler.Tick) {
		face(enemy, a.Player)
		move(enemy, Body.Get(enemy).Heading, speed, t.Delta)
		a.Each(Enemy, func(other *donburi.Entry) {
			if away := position(enemy).Sub(position(other)); other != enemy && away.Magnitude() < 2.4*OrbitRadius {
				move(enemy, away.Normalized(), 1.5*speed, t.Delta)
			}
		})
	})

	for i := range 3 {
		phase := float64(i) / 3
		orbiter := a.spawn(Around(phase, OrbitRadius), 4.5, Orbiter)
		transform.AppendChild(enemy, orbiter, false)
		action.RunKeyed(orbiter, "orbit", action.Forever(action.Tween(1600*ms, nil, func(e *donburi.Entry, p float64) {
			transform.GetTransform(e).LocalPosition = Around(phase+p, OrbitRadius)
		})))
	}
}

// stun stops the enemy, and with it the orbiters that are its children.
func (a *Arena) stun(enemy *donburi.Entry) {
	scheduler.PauseFor(enemy, 2*time.Second, "stun", scheduler.Key("stun"), logged)
}

func (a *Arena) damage(enemy *donburi.Entry, damage int) {
	at, body := position(enemy), Body.Get(enemy)
	body.Health -= damage
	if body.Health > 0 {
		Sprite.Get(enemy).Play(enemy, flap)
		action.RunKeyed(enemy, "flash", flash).UseParentTime() // so that it plays on through a stun
		a.blast(at, 26)
		return
	}
	a.Score += 100
	transform.RemoveRecursive(enemy)
	a.blast(at, 56)
	a.Kills++
	if a.Kills%3 == 0 {
		a.dropPickup(at, Slowing)
	} else {
		a.dropPickup(at)
	}
}

func (a *Arena) dropPickup(at dmath.Vec2, tags ...donburi.IComponentType) {
	scheduler.During(a.spawn(at, 10, append(tags, Pickup)...), 5*time.Second, func(t scheduler.Tick) {
		Body.Get(t.Entry).Alpha = 1 - t.Timer.Progress()
	}, scheduler.Key("fade"), scheduler.OnDone(func(t scheduler.Tick) {
		a.log(t)
		t.Entry.Remove()
	}))
}

// spawnTurret makes a turret that, every four seconds, takes aim and then fires three times.
func (a *Arena) spawnTurret(at dmath.Vec2, first time.Duration) {
	turret := a.spawn(at, 17, Turret)
	face(turret, a.Player)
	shoot := func(t scheduler.Tick) {
		a.log(t)
		a.launch(Bullet, turret, 260, 2600*ms)
	}
	scheduler.Every(turret, 4*time.Second, func(t scheduler.Tick) {
		a.log(t)
		face(turret, a.Player)
		scheduler.Every(turret, 150*ms, shoot, scheduler.Delay(600*ms), scheduler.Times(3), scheduler.Key("burst"))
	}, scheduler.Delay(first), scheduler.Key("aim"))
}
