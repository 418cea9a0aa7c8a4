package play

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	dmath "github.com/yohamta/donburi/features/math"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/rewind"
)

func newArenaSession(t *testing.T) (*session, *Arena) {
	s := newSession(t, "game")
	return s, s.stage.Current().(*Arena)
}

// emptyArena has the player alone, with no waves and no autopilot.
func emptyArena(t *testing.T) (*session, *Arena) {
	s, a := newArenaSession(t)
	a.Each(Turret, (*donburi.Entry).Remove)
	scheduler.CancelAll(a.s.Root())
	scheduler.OnUpdate(a.s.Root(), 1, a.collide)
	a.setAutopilot(false)
	return s, a
}

func TestItPlaysItselfUntilAKeyIsPressed(t *testing.T) {
	s, a := newArenaSession(t)
	s.RunUntil(func() bool { return a.Wave == 4 }, 2*time.Minute)
	check.Equal(t, a.Score >= 24*100, true)

	s.press(KeyOther)
	at, shots := position(a.Player), len(s.Frames("gun"))
	s.Advance(time.Second)
	check.Equal(t, position(a.Player), at)
	check.Equal(t, len(s.Frames("gun")), shots)

	s.press(KeyAutopilot)
	s.Advance(time.Second)
	check.Equal(t, position(a.Player) != at, true)
}

func TestATurretAimsAndThenFiresThree(t *testing.T) {
	s, _ := newArenaSession(t)
	s.Step(130)
	s.Expect("aim", 60, 120)
	s.Expect("burst", 96, 105, 114)
}

func TestHeldKeysMoveAndFire(t *testing.T) {
	s, a := emptyArena(t)
	s.input.Held = KeyLeft | KeyFire
	s.Advance(time.Second)
	check.Equal(t, math.Round(centre.X-position(a.Player).X), 240)
	s.Expect("gun", 1, 27, 52)
	s.Expect("lifetime", 48)
}

func TestAClickStunsAnEnemyAndItsOrbiters(t *testing.T) {
	s, a := emptyArena(t)
	a.spawnEnemy(nil)
	enemy := a.nearest(Enemy, centre, math.Inf(1))
	orbiters, _ := transform.GetChildren(enemy)
	s.Step(10)
	at := position(orbiters[0])
	s.click(position(enemy))
	s.Step(119)
	s.Expect("stun", 130)
	check.Equal(t, position(orbiters[0]), at)
	s.Step(1)
	check.Equal(t, position(orbiters[0]) != at, true)
}

func TestAHitGivesAHitStopAndInvulnerability(t *testing.T) {
	s, a := emptyArena(t)
	a.spawn(centre, 5, Bullet)
	a.spawn(centre, 5, Bullet)
	s.RunUntil(func() bool { return a.Hits == 2 }, 5*time.Second)
	s.Expect("hit-stop", 9)
	s.Expect("invulnerable", 129)
	check.Equal(t, s.Frame(), 130)
}

func TestAPickupFadesOrIsTaken(t *testing.T) {
	s, a := emptyArena(t)
	a.dropPickup(centre)
	a.dropPickup(dmath.Vec2{X: 100, Y: 200})
	s.Step(150)
	s.Expect("rapid fire", 150)
	check.Equal(t, Body.Get(a.nearest(Pickup, centre, math.Inf(1))).Alpha, 0.5)
	s.Step(150)
	s.Expect("fade", 300)
	check.Equal(t, a.query(Pickup).Count(a.world), 0)
}

func TestSpeedKeysToggle(t *testing.T) {
	s, a := newArenaSession(t)
	for _, k := range []Key{KeySlow, KeyFast, KeyFast} {
		s.press(k)
		s.Step(11)
	}
	check.Equal(t, a.Now(), (50+600+200)*ms)
}

func TestTheMenuMovesWhileTheWorldStands(t *testing.T) {
	s, a := newArenaSession(t)
	s.press(KeyMenu)
	s.Step(44)
	check.Equal(t, a.Menu, Menu{Open: true, Slide: 1, Spin: 0.5})
	check.Equal(t, a.Now(), 0)

	for range 3 {
		s.press(KeyStep)
		s.Step(5)
	}
	s.press(KeyLab)
	s.press(KeyGame)
	check.Equal(t, a.Now(), 50*ms)
	s.press(KeyMenu)
	s.Step(2)
	check.Equal(t, a.Now(), 100*ms)
}

func TestThreeDashesAndThenAWait(t *testing.T) {
	s, a := emptyArena(t)
	s.press(KeyDash)
	s.Step(19)
	check.Is(t, "the length of a dash", centre.Y-position(a.Player).Y, 160)
	for range 6 {
		s.press(KeyDash)
		s.Step(19)
	}
	s.Expect("dash", 1, 21, 41, 121)
}

func TestAPickupGivesSlowMotion(t *testing.T) {
	s, a := emptyArena(t)
	a.dropPickup(centre, Slowing)
	s.Step(121)
	s.Expect("slow motion", 121)
	check.Is(t, "game time", a.Now().Round(ms), 817*ms) // one frame, and 2 s at 0.4
}

func TestRewindingReplaysTheSameGame(t *testing.T) {
	s, a := newArenaSession(t)
	s.press(KeyOther)
	state := func() (text string) {
		a.Each(Body, func(e *donburi.Entry) { text += fmt.Sprintln(e.Entity(), position(e), *Body.Get(e)) })
		return fmt.Sprint(text, *a.Match, a.Now())
	}
	hold := func(key Key, frames int) {
		s.input.Held = key
		s.Step(frames)
	}
	hold(KeyFire, 200)
	before := state()
	hold(KeyFire, 300)
	after := state()
	hold(KeyRewind, 400)
	check.Is(t, "after rewinding as far as it goes", state(), before)
	hold(KeyFire, 300)
	check.Is(t, "after playing that again", state(), after)

	s.press(KeyMenu)
	hold(KeyRewind, 10)
	s.input.Held = 0
	s.press(KeyMenu)
	hold(KeyRewind, 5)
	check.Is(t, "paused after rewinding past the menu", scheduler.IsPaused(a.Player) && !a.HitStop().Active(), false)
}

func TestTheArenaCanBeRolledBack(t *testing.T) {
	check.OK(t, rewind.Check(400, func() (donburi.World, func(int) error) {
		_, a := newArenaSession(t)
		return a.World(), func(frame int) error {
			if frame%90 == 89 {
				a.dash(dmath.Vec2{})
			}
			return a.s.Update(a.dt)
		}
	}))
}

func TestRewindingInThePauseMenuLeavesTheGamePaused(t *testing.T) {
	s, a := newArenaSession(t)
	s.press(KeyOther)
	s.Step(58)
	s.press(KeyMenu)
	s.press(KeyStep)
	s.input.Held = KeyRewind
	s.Step(32)
	s.input.Held = 0
	s.Step(20)
	check.Is(t, "the time, and the menu", []any{a.Now().Round(ms), a.Menu.Open}, []any{483 * ms, true}) // 29 frames
	s.press(KeyMenu)
	check.Is(t, "the time after the menu", a.Now().Round(ms), 500*ms)
}

func TestAStunnedEnemysFlashPlaysOnWhileItsSpriteStands(t *testing.T) {
	s, a := emptyArena(t)
	a.spawnEnemy(nil)
	enemy := a.nearest(Enemy, centre, math.Inf(1))
	a.stun(enemy)
	a.damage(enemy, 1)
	s.Step(12)
	check.Is(t, "the flash, halfway", Body.Get(enemy).Flash, 0.5)
	s.Step(12)
	check.Is(t, "the flash, and the sprite's time", []any{Body.Get(enemy).Flash, Sprite.Get(enemy).Elapsed()}, []any{0.0, time.Duration(0)})
}

func TestPausingInMidRewindPausesThere(t *testing.T) {
	s, a := newArenaSession(t)
	s.Step(60)
	s.input.Held = KeyRewind
	s.Step(30)
	s.press(KeyMenu)
	s.Step(10)
	s.input.Held = 0
	s.Step(10)
	check.Equal(t, []any{a.Now().Round(ms), a.Menu.Open}, []any{500 * ms, true})
	s.input.Held = KeyRewind
	s.Step(5)
	check.Is(t, "a new press rewinds again", a.Now() < 500*ms, true)
}

func TestPausingLeavesTheAutopilotOn(t *testing.T) {
	s, a := newArenaSession(t)
	for _, key := range []Key{KeyMenu, KeyStep, KeyMenu} {
		s.press(key)
	}
	check.Equal(t, []bool{a.Autopilot, a.Menu.Open}, []bool{true, false})
}

func TestTheRewindCountsGameTime(t *testing.T) {
	s, a := emptyArena(t)
	s.press(KeyFast)
	s.Step(60)
	s.input.Held = KeyRewind
	s.Step(24)
	check.Equal(t, a.Rewound().Round(ms), 1200*ms)
}
