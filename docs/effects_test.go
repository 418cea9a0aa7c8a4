package docs_test

import (
	"errors"
	"fmt"
	"image"
	"slices"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/math"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
	"github.com/ecstimer/ecstimer/scheduler/rewind"
	"github.com/ecstimer/ecstimer/scheduler/savegame"
)

// These are the examples of effects.md.

type PoisonData struct{ Stacks int }

var Poison = donburi.NewComponentType[PoisonData]().SetName("Poison")

func poison(victim *donburi.Entry) {
	scheduler.Every(victim, time.Second, nil, scheduler.Handler("bite"), scheduler.Key("bite"), scheduler.IfAbsent(), scheduler.ParentTime())
	scheduler.AddFor(victim, Poison, 3*time.Second, scheduler.Handler("cure"), scheduler.ParentTime())
	Poison.Get(victim).Stacks = min(Poison.Get(victim).Stacks+1, 5)
}

// handlePoison is called once, as the game starts.
func handlePoison(s *scheduler.Scheduler, hurt func(victim *donburi.Entry, damage int)) {
	s.Handle("cure", func(t scheduler.Tick) { scheduler.Cancel(t.Entry, "bite") })
	s.Handle("bite", func(t scheduler.Tick) {
		if t.Entry.HasComponent(Poison) {
			hurt(t.Entry, Poison.Get(t.Entry).Stacks)
		} else { // an antidote has removed it
			t.Timer.Cancel()
		}
	})
}

func Example_effectsPoisonAndStacksOfIt() {
	newGame()
	handlePoison(s, func(_ *donburi.Entry, damage int) { fmt.Println(damage, "damage in frame", frame) })
	victim := spawn()
	scheduler.PauseFor(victim, 2*time.Second, "stun")
	for range 3 {
		poison(victim)
		play(42)
	}
	play(600)
	// Output:
	// 2 damage in frame 60
	// 3 damage in frame 120
	// 3 damage in frame 180
	// 3 damage in frame 240
}

func slow(e *donburi.Entry, scale float64, d time.Duration) {
	if key := fmt.Sprint("slow ", scale); scheduler.Find(e, key).Remaining() < d {
		scheduler.After(e, d, nil, scheduler.Key(key), scheduler.Handler("slow ends"), scheduler.ParentTime())
	}
	applyStrongestSlow(e)
}

func applyStrongestSlow(e *donburi.Entry) {
	strongest, longest := 1.0, time.Duration(0)
	for t := range scheduler.All(e) {
		var scale float64
		if _, err := fmt.Sscanf(t.Key(), "slow %g", &scale); err == nil {
			strongest, longest = min(strongest, scale), max(longest, t.Remaining())
		}
	}
	if longest > 0 {
		scheduler.ScaleFor(e, strongest, longest, "slow")
	}
}

// handleSlows is called once, as the game starts.
func handleSlows(s *scheduler.Scheduler) {
	s.Handle("slow ends", func(t scheduler.Tick) { applyStrongestSlow(t.Entry) })
}

func Example_effectsTheStrongestSlowWins() {
	newGame()
	handleSlows(s)
	enemy := spawn()
	slow(enemy, 0.5, 2*time.Second)
	slow(enemy, 0.1, 500*time.Millisecond)
	for _, frames := range []int{29, 1, 89, 1} {
		play(frames)
		fmt.Println("after frame", frame, "the scale is", scheduler.Scale(enemy))
	}
	// Output:
	// after frame 29 the scale is 0.1
	// after frame 30 the scale is 0.5
	// after frame 119 the scale is 0.5
	// after frame 120 the scale is 1
}

func flinch(e *donburi.Entry) {
	scheduler.After(e, 200*time.Millisecond, nil, scheduler.Key("flinch"), scheduler.ParentTime())
}

// look returns how white to draw e, how large, and how far to the side.
func look(e *donburi.Entry) (flash, size, shake float64) {
	t := scheduler.Find(e, "flinch")
	if !t.Active() {
		return 0, 1, 0
	}
	left := 1 - t.Progress()
	side := []float64{1, -1}[t.Elapsed()/(40*time.Millisecond)%2]
	return left, 1 + 0.4*action.InQuad(left), 4 * left * side
}

func Example_effectsHitFlashPopAndShake() {
	newGame()
	enemy := spawn()
	scheduler.PauseFor(enemy, time.Second, "stun")
	flinch(enemy)
	play(9)
	flinch(enemy)
	play(6)
	fmt.Println(look(enemy))
	play(6)
	fmt.Println(look(enemy))
	// Output:
	// 0.5 1.1 2
	// 0 1 0
}

func Example_effectsSpriteByState() {
	newGame()
	image := scheduler.Frames(2, 60)
	idle := components.Clip{Name: "idle", Frames: []time.Duration{image, image}}
	attack := components.Clip{Name: "attack", Frames: []time.Duration{image, image, image}, Mode: components.Once}

	var sprite components.Animator // a field of your component
	hero, attacking := spawn(), false
	play(14, func() {
		attacking = frame == 5 || attacking && !sprite.Done()
		if attacking {
			sprite.Play(hero, attack)
		} else {
			sprite.Play(hero, idle)
		}
		fmt.Print(sprite.Clip().Name[:1], sprite.Frame(), " ")
	})
	// Output: i0 i0 i1 i1 a0 a0 a1 a1 a2 a2 i0 i0 i1 i1
}

var (
	Level, Knight, Guard = donburi.NewTag("Level"), donburi.NewTag("Knight"), donburi.NewTag("Guard")
	Cutscene             = donburi.NewTag("Cutscene")
)

// direct is a system. To start the scene, create a Cutscene.
func direct(w donburi.World) {
	director, playing := Cutscene.First(w)
	if !playing {
		scheduler.Resume(Level.MustFirst(w), "cutscene")
	} else if action.Find(director, "scene") == nil { // it is new, or has been loaded
		scheduler.Pause(Level.MustFirst(w), "cutscene")
		action.RunKeyed(director, "scene", action.Sequence(
			action.On(Knight.MustFirst(w).Entity(), action.MoveTo(math.Vec2{X: 100}, time.Second, nil)),
			action.On(Guard.MustFirst(w).Entity(), action.MoveTo(math.Vec2{X: 130}, time.Second, nil)),
			action.Call(scheduler.RemoveLater),
		))
	}
}

func TestACutsceneEndsWhateverHappensInIt(t *testing.T) {
	types := []savegame.Option{savegame.DropActions()}
	system := func() { direct(world) }
	reload := func(between func()) {
		data, err := savegame.Save(world, types...)
		between()
		check.OK(t, errors.Join(err, savegame.Load(world, data, types...)))
	}
	for name, c := range map[string]struct {
		event  func()
		frames int // from the event to the scene's end
	}{
		"nothing":         {func() {}, 90},
		"a load in place": {func() { reload(func() { play(200, system) }) }, 1 + 120},
		"a new world":     {func() { reload(newGame) }, 1 + 120},
		"the skip key":    {func() { action.Find(Cutscene.MustFirst(world), "scene").Finish() }, 1},
		"the pause menu":  {func() { scheduler.PauseFor(s.Root(), time.Second, "menu") }, 60 + 90},
		"Clear":           {func() { s.Clear() }, 1 + 120},
		"FastForward":     {func() { check.OK(t, s.FastForward(time.Second, 0)) }, 30},
		"a rewind": {func() {
			var checkpoint rewind.Checkpoint
			check.OK(t, checkpoint.Capture(world))
			play(200, system)
			check.OK(t, checkpoint.Restore())
		}, 90},
	} {
		newGame()
		level := world.Entry(world.Create(Level, transform.Transform))
		for _, actor := range []donburi.IComponentType{Knight, Guard} {
			transform.AppendChild(level, world.Entry(world.Create(actor, transform.Transform)), false)
		}
		world.Create(Cutscene)
		play(1+30, system)
		check.Is(t, "the knight's place", transform.WorldPosition(Knight.MustFirst(world)).X, 50)
		c.event()
		play(c.frames-1, system)
		check.Is(t, name+": paused before the last frame", scheduler.IsPaused(Guard.MustFirst(world)), true)
		play(1, system)
		check.Is(t, name+": paused at the end", scheduler.IsPaused(Guard.MustFirst(world)), false)
		check.Is(t, name+": the guard's place", transform.WorldPosition(Guard.MustFirst(world)).X, 130)
	}
}

func Example_effectsDialogueThatWaitsForKey() {
	newGame()
	pressed := false // set it from your input before each Update
	nextKey := action.Until(func(*donburi.Entry) bool {
		was := pressed
		pressed = false
		return was
	})
	var steps []action.Action
	for _, line := range []string{"Halt!", "Who goes there?", "Pass, friend."} {
		steps = append(steps, action.Call(func(*donburi.Entry) { fmt.Println(frame, line) }), nextKey)
	}
	action.Run(spawn(), action.Sequence(steps...))
	play(60, func() { pressed = frame == 19 || frame == 39 })
	// Output:
	// 1 Halt!
	// 20 Who goes there?
	// 40 Pass, friend.
}

func Example_spriteAnimation() {
	newGame()
	sprite := donburi.NewComponentType[int]()
	walk := action.Forever(action.Animate(sprite.SetValue, 50*time.Millisecond, 25*time.Millisecond, 25*time.Millisecond))
	hero := world.Entry(world.Create(sprite))
	action.RunKeyed(hero, "animation", walk)
	play(8, func() { fmt.Print(sprite.GetValue(hero)) })
	// Output: 00112000
}

func Example_typedText() {
	newGame()
	line, shown := []rune("Halt! Who goes there?"), ""
	typing := action.Run(spawn(), action.Sequence(
		action.Tween(2*time.Second, nil, func(_ *donburi.Entry, p float64) { shown = string(line[:int(p*float64(len(line)))]) }),
		action.Call(func(*donburi.Entry) { fmt.Println(shown, "[next]") }),
	))
	play(30)
	fmt.Println(shown)
	typing.Finish() // a key is pressed
	play(1)
	// Output:
	// Halt!
	// Halt! Who goes there? [next]
}

func Example_invulnerability() {
	newGame()
	invulnerable, player := donburi.NewTag("Invulnerable"), spawn()
	scheduler.PauseFor(player, time.Minute, "freeze")
	play(200, func() { // the player stands in lava
		if !player.HasComponent(invulnerable) {
			fmt.Println("hurt in frame", frame)
			scheduler.AddFor(player, invulnerable, 1500*time.Millisecond, scheduler.ParentTime())
		}
	})
	// Output:
	// hurt in frame 1
	// hurt in frame 91
	// hurt in frame 181
}

// imageOf returns the current image of a sheet that has a row of square images for each clip.
func imageOf(sheet *image.RGBA, row, size int, sprite components.Animator) image.Image {
	corner := image.Pt(sprite.Frame()*size, row*size)
	return sheet.SubImage(image.Rectangle{corner, corner.Add(image.Pt(size, size))})
}

func Example_effectsHitOnOneImage() {
	newGame()
	const image = 30 * time.Millisecond
	saw := components.Clip{Name: "saw", Frames: []time.Duration{image, image, image}}
	var sprite components.Animator
	hero, next := spawn(), 2*image // set next again as the clip starts
	scheduler.SetTimeScale(hero, 3)
	play(4, func() {
		sprite.Play(hero, saw)
		for ; sprite.Elapsed() >= next; next += 3 * image {
			fmt.Println("a hit in frame", frame, "on image", sprite.Frame())
		}
	})
	// Output:
	// a hit in frame 3 on image 0
	// a hit in frame 4 on image 2
}

// turn plays another clip from the same share of the way.
func turn(sprite *components.Animator, e *donburi.Entry, clip components.Clip) {
	length := func(c components.Clip) (total time.Duration) {
		for _, d := range c.Frames {
			total += d
		}
		return max(total, 1)
	}
	old := length(sprite.Clip())
	share := float64(sprite.Elapsed()%old) / float64(old)
	sprite.Play(e, clip)
	sprite.Seek(time.Duration(share * float64(length(clip))))
}

func TestATurnKeepsTheStrideAndTheSheetGivesItsImage(t *testing.T) {
	newGame()
	var sprite components.Animator
	hero := spawn()
	turn(&sprite, hero, components.Clip{Name: "left", Frames: slices.Repeat([]time.Duration{100 * time.Millisecond}, 4)})
	play(39) // one round, and then 250 of 400 ms
	turn(&sprite, hero, components.Clip{Name: "up", Frames: slices.Repeat([]time.Duration{30 * time.Millisecond}, 8)})
	check.Is(t, "Elapsed", sprite.Elapsed(), 150*time.Millisecond)
	check.Is(t, "the image", imageOf(image.NewRGBA(image.Rect(0, 0, 128, 32)), 1, 16, sprite).Bounds(), image.Rect(80, 16, 96, 32))
}
