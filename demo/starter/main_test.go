package main

import (
	"cmp"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/math"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/rewind"
	"github.com/ecstimer/ecstimer/scheduler/savegame"
	"github.com/ecstimer/ecstimer/scheduler/schedulertest"
)

// step plays one frame with no window.
func (g game) step(keys InputData) error {
	*input(g.ecs) = keys
	g.ecs.Update()
	return nil
}

// play steps g at a fixed 60 frames a second. It marks the frames in which rocks and shots appear.
func play(t *testing.T, g game, keysIn func(frame int) InputData) (sim *schedulertest.Sim) {
	sim = schedulertest.Wrap(t, g.ecs.World, 60, func() error { return g.step(keysIn(sim.Frame())) })
	sim.World.OnCreate(func(w donburi.World, entity donburi.Entity) {
		for _, tag := range []donburi.IComponentType{Rock, Shot} {
			if w.Entry(entity).HasComponent(tag) {
				sim.Mark(tag.Name())
			}
		}
	})
	return sim
}

func TestAPauseStopsTheSpawnerAndTheGun(t *testing.T) {
	sim := play(t, newGame(), func(frame int) InputData { return InputData{Fire: true, Pause: frame == 41 || frame == 141} })
	sim.Step(160)
	sim.Expect("Rock", 30, 160)
	sim.Expect("Shot", 1, 19, 37, 155)
}

func TestARockSplitsAfterTwoSeconds(t *testing.T) {
	sim := play(t, newGame(), func(int) InputData { return InputData{} })
	sim.Step(150)
	sim.Expect("Rock", 30, 60, 90, 120, 150, 150, 150)
}

func TestAShotRemovesARock(t *testing.T) {
	g := newGame()
	w := g.ecs.World
	target := spawn(g.ecs, Rock, math.Vec2{X: width / 2, Y: 200}, math.Vec2{}, CircleData{Radius: 14}).Entity()
	scheduler.PauseFor(w.Entry(target), time.Minute, "stun") // which must not put off its removal
	play(t, g, func(int) InputData { return InputData{Fire: true} }).RunUntil(func() bool { return !w.Valid(target) }, time.Second)
	if score := Ship.Get(Ship.MustFirst(w)).Score; score != 1 {
		t.Errorf("the score is %d, want 1", score)
	}
}

func TestAShotThatTouchesTwoRocksDestroysOne(t *testing.T) {
	g := newGame()
	for _, kind := range []donburi.IComponentType{Rock, Rock, Shot} {
		spawn(g.ecs, kind, math.Vec2{X: 100, Y: 100}, math.Vec2{}, CircleData{Radius: 8})
	}
	play(t, g, func(int) InputData { return InputData{} }).Step(3)
	w := g.ecs.World
	if score, rocks := Ship.Get(Ship.MustFirst(w)).Score, len(slices.Collect(Rock.Iter(w))); score != 1 || rocks != 1 {
		t.Errorf("the score is %d and %d rocks are left, want 1 and 1", score, rocks)
	}
}

func TestTheShipStaysOnTheScreen(t *testing.T) {
	for keys, want := range map[InputData]float64{{Left: true}: 10, {Right: true}: width - 10} {
		sim := play(t, newGame(), func(int) InputData { return keys })
		sim.Advance(2 * time.Second)
		if x := transform.WorldPosition(Ship.MustFirst(sim.World)).X; x != want {
			t.Errorf("with %+v the ship is at %v, want %v", keys, x, want)
		}
	}
}

// keysIn weaves, fires, and pauses for 20 frames.
func keysIn(frame int) InputData {
	return InputData{Left: frame%90 < 40, Right: frame%90 >= 50, Fire: true, Pause: frame == 100 || frame == 120}
}

func TestTheGameCanBeRewound(t *testing.T) {
	err := rewind.Check(400, func() (donburi.World, func(int) error) {
		g := newGame()
		return g.ecs.World, func(frame int) error { return g.step(keysIn(frame)) }
	})
	if err != nil {
		t.Error(err)
	}
}

// picture lists all that g would draw.
func (g game) picture() (lines []string) {
	for e := range Circle.Iter(g.ecs.World) {
		lines = append(lines, fmt.Sprint(transform.WorldPosition(e), Circle.GetValue(e)))
	}
	slices.Sort(lines)
	return append(lines, fmt.Sprint(Ship.Get(Ship.MustFirst(g.ecs.World)).Score, scheduler.New(g.ecs.World).Now()))
}

func TestASaveInMidPlayGoesOnAlike(t *testing.T) {
	for _, savedIn := range []int{10, 110, 200} { // in the tween, in the pause, and as rocks split
		first, second := newGame(), newGame()
		for frame := range savedIn {
			first.step(keysIn(frame))
		}
		data, err := savegame.Save(first.ecs.World)
		if err := cmp.Or(err, savegame.Load(second.ecs.World, data)); err != nil {
			t.Fatal(err)
		}
		for frame := savedIn; frame < 600; frame++ {
			first.step(keysIn(frame))
			second.step(keysIn(frame))
			if got, want := second.picture(), first.picture(); !slices.Equal(got, want) {
				t.Fatalf("saved in frame %d, frame %d shows\n%v, want\n%v", savedIn, frame, got, want)
			}
		}
	}
}
