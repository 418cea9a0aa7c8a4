package play

import (
	"math/rand/v2"
	"time"

	"github.com/yohamta/donburi"
	dmath "github.com/yohamta/donburi/features/math"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
)

// Arena is the scene "game". All of it moves in hooks, timers and actions, so
// pause, slow motion, hit-stop and rewind need no code in what they affect.
type Arena struct {
	*scene
	*Match    // a component keeps its address, even through a rewind
	Player    *donburi.Entry
	Autopilot bool
	Menu      Menu
	History   History

	input    Input
	menu     *donburi.Entry
	offstage bool

	rewindPaused bool          // the menu's key has stopped the rewind, and the rewind's key is still held
	rewoundFrom  time.Duration // the game time as the latest rewind began

	queries map[donburi.IComponentType]*donburi.Query
}

// Match is the state of a game that belongs to no one entity. It is a component all
// the same, because a checkpoint rewinds only those.
type Match struct {
	Wave, Score, Hits, Kills int
	Banner                   float64 // how far the wave's title has faded in, from 0 to 1
	Speed                    float64
	source                   rand.PCG
}

var match = donburi.NewComponentType[Match]()

// Menu is the state of the pause menu.
type Menu struct {
	Open  bool
	Slide float64 // from 0 to 1 as it opens
	Spin  float64 // from 0 to 1, over and over
}

var menuTag = donburi.NewTag("menu")

// logged lets the library's own timers report to the headless run too.
var logged = scheduler.Handler("log")

func newArena(base *scene) *Arena {
	a := &Arena{scene: base, History: newHistory(base.stage.TPS), queries: map[donburi.IComponentType]*donburi.Query{}}
	a.s.Handle("log", a.log)
	a.spawnPlayer()
	a.Match = match.Get(a.Player)
	a.Speed = 1
	a.source = *rand.NewPCG(base.stage.Seed, 0)
	a.random = rand.New(&a.source)
	for i, at := range []dmath.Vec2{{X: 170, Y: 190}, {X: 1110, Y: 560}, {X: 1110, Y: 190}, {X: 170, Y: 560}} {
		a.spawnTurret(at, time.Duration(i+1)*time.Second)
	}
	a.startWaves()
	a.setAutopilot(true)

	// Independent keeps the menu moving while the root is paused.
	a.menu = a.create(menuTag, components.Independent)
	action.RunKeyed(a.menu, "spin", action.Forever(action.Tween(1500*ms, nil, func(_ *donburi.Entry, p float64) { a.Menu.Spin = p })))
	return a
}

func (a *Arena) startWaves() {
	banner := func(to float64) action.Action {
		return action.To(func(*donburi.Entry) *float64 { return &a.Banner }, to, 400*ms, action.InOutQuad)
	}
	action.RunKeyed(a.s.Root(), "waves", action.Forever(action.Sequence(
		action.Call(func(e *donburi.Entry) { a.Wave++; a.report(e, "wave") }),
		action.Parallel(
			action.Sequence(banner(1), action.Wait(800*ms), banner(0)),
			action.Repeat(8, action.Sequence(action.Wait(450*ms), action.Call(a.spawnEnemy))),
		),
		action.Until(func(*donburi.Entry) bool { return a.query(Enemy).Count(a.world) == 0 }),
		action.Wait(500*ms),
	)))
}

func (a *Arena) update(in Input) error {
	a.input = in
	a.rewindPaused = in.Held&KeyRewind != 0 && (a.rewindPaused || in.Pressed&KeyMenu != 0)
	if in.Held&KeyRewind != 0 && !a.rewindPaused {
		return a.rewind()
	}
	a.History.Rewinding = false
	if stepping := in.Pressed&KeyStep != 0; !a.offstage && (!a.Menu.Open || stepping) {
		if err := a.History.record(a.world); err != nil {
			return err
		}
	}
	switch {
	case in.Pressed&KeyAutopilot != 0:
		a.setAutopilot(!a.Autopilot)
	case in.Pressed&^(KeyMenu|KeyStep) != 0: // a player may pause just to watch
		a.setAutopilot(false)
	}
	switch {
	case in.Pressed&KeyMenu != 0:
		a.toggleMenu()
	case in.Pressed&KeyStep != 0 && a.Menu.Open:
		// A posted function runs at the end of the frame, so this lets exactly one through.
		scheduler.Resume(a.s.Root(), "menu")
		a.s.Post(func() { scheduler.Pause(a.s.Root(), "menu") })
	case in.Pressed&KeySlow != 0:
		a.toggleSpeed(0.25)
	case in.Pressed&KeyFast != 0:
		a.toggleSpeed(3)
	}
	if in.Pressed&KeyDash != 0 {
		a.dash(a.steering())
	}
	if in.Click && !a.Menu.Open {
		if enemy := a.nearest(Enemy, in.Cursor, 60); enemy != nil {
			a.stun(enemy)
		}
	}
	return a.s.Update(a.dt)
}

// rewind undoes one frame. The menu's pause is in the world, and so is rewound too: this puts it right.
func (a *Arena) rewind() error {
	if !a.History.Rewinding {
		a.rewoundFrom = a.Now()
	}
	err := a.History.stepBack()
	a.setAutopilot(false) // the restored frame may be one that it played
	if a.Menu.Open {
		a.Menu.Slide = 1
		scheduler.Pause(a.s.Root(), "menu")
	} else {
		scheduler.Resume(a.s.Root(), "menu")
	}
	return err
}

// Rewound returns how much game time the running rewind has undone.
func (a *Arena) Rewound() time.Duration { return a.rewoundFrom - a.Now() }

func (a *Arena) toggleMenu() {
	a.Menu.Open = !a.Menu.Open
	if !a.Menu.Open {
		scheduler.Resume(a.s.Root(), "menu")
		return
	}
	scheduler.Pause(a.s.Root(), "menu")
	action.RunKeyed(a.menu, "slide", action.Tween(350*ms, action.OutBack, func(_ *donburi.Entry, p float64) { a.Menu.Slide = p }))
}

func (a *Arena) toggleSpeed(speed float64) {
	if a.Speed == speed {
		speed = 1
	}
	a.Speed = speed
	scheduler.SetTimeScale(a.s.Root(), speed)
}

// HitStop returns the running hit-stop, or nil.
func (a *Arena) HitStop() *components.Timer { return scheduler.Find(a.s.Root(), "hit-stop") }

// SlowMotion returns the running slow motion of a pickup, or nil.
func (a *Arena) SlowMotion() *components.Timer { return scheduler.Find(a.s.Root(), "slow motion") }

// Scale returns the game's time scale, with that slow motion.
func (a *Arena) Scale() float64 { return scheduler.Scale(a.s.Root()) }

// The menu ignores the root, so it is left and entered on its own.
func (a *Arena) leave() { a.scene.leave(); scheduler.Pause(a.menu); a.offstage = true }

func (a *Arena) enter() { a.scene.enter(); scheduler.Resume(a.menu); a.offstage = false }
