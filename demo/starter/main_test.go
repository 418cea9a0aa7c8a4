package main

import (
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/math"

	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/schedulertest"
)

// play steps g at a fixed 60 frames a second with Space held. It marks the frames
// in which rocks and shots appear, and presses P in the frames of pauseIn.
func play(t *testing.T, g *game, pauseIn map[int]bool) (sim *schedulertest.Sim) {
	sim = schedulertest.Wrap(t, g.world, 60, func() error {
		return g.step(func(key ebiten.Key) bool { return key == ebiten.KeySpace }, pauseIn[sim.Frame()])
	})
	g.world.OnCreate(func(w donburi.World, entity donburi.Entity) {
		for _, tag := range []donburi.IComponentType{rock, shot} {
			if w.Entry(entity).HasComponent(tag) {
				sim.Mark(tag.Name())
			}
		}
	})
	return sim
}

func TestAPauseStopsTheSpawnerAndTheGun(t *testing.T) {
	sim := play(t, newGame(), map[int]bool{41: true, 141: true})
	sim.Step(160)
	sim.Expect("rock", 30, 160)
	sim.Expect("shot", 1, 19, 37, 155)
}

func TestAShotRemovesARock(t *testing.T) {
	g := newGame()
	scheduler.CancelAll(g.scheduler.Root()) // no other rocks
	target := g.spawn(rock, math.Vec2{X: width / 2, Y: 100}).Entity()
	scheduler.PauseFor(g.world.Entry(target), time.Minute, "stun") // which must not put off its removal
	play(t, g, nil).RunUntil(func() bool { return !g.world.Valid(target) }, time.Second)
	if g.score != 1 {
		t.Errorf("the score is %d, want 1", g.score)
	}
}
