package docs_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/rewind"
	"github.com/ecstimer/ecstimer/scheduler/savegame"
)

// buffedEnemy is one enemy, to which the recipes of effects.md are applied.
type buffedEnemy struct {
	world donburi.World
	s     *scheduler.Scheduler
}

var damageTaken = donburi.NewComponentType[int]().SetName("DamageTaken")

func newBuffedEnemy() buffedEnemy {
	b := buffedEnemy{world: donburi.NewWorld()}
	b.s = scheduler.New(b.world)
	b.world.Create(damageTaken)
	handleSlows(b.s)
	handlePoison(b.s, func(victim *donburi.Entry, damage int) { *damageTaken.Get(victim) += damage })
	return b
}

func (b buffedEnemy) entry() *donburi.Entry { return damageTaken.MustFirst(b.world) }

// counters is the same enemy, in frames that are counted by hand.
type counters struct {
	poison, bite, stacks, damage, flinch, stun int
	slows                                      map[float64]int
	menu                                       bool
}

func (c *counters) frame() {
	if c.menu {
		return
	}
	if c.poison > 0 {
		c.bite--
		if c.bite == 0 {
			c.damage += c.stacks
			c.bite = 60
		}
		c.poison--
	}
	c.flinch, c.stun = max(c.flinch-1, 0), max(c.stun-1, 0)
	for scale := range c.slows {
		c.slows[scale]--
	}
}

func (c *counters) state() string {
	scale := 1.0
	for each, left := range c.slows {
		if left > 0 {
			scale = min(scale, each)
		}
	}
	return fmt.Sprintf("damage %d\npoisoned %v\nscale %v\nflash %.4f\npaused %v", c.damage, c.poison > 0, scale, float64(c.flinch)/12, c.menu || c.stun > 0)
}

func (b buffedEnemy) state() string {
	e := b.entry()
	flash, _, _ := look(e)
	return fmt.Sprintf("damage %d\npoisoned %v\nscale %v\nflash %.4f\npaused %v", *damageTaken.Get(e), e.HasComponent(Poison), scheduler.Scale(e), flash, scheduler.IsPaused(e))
}

func TestTheBuffRecipesTogetherOnOneEnemy(t *testing.T) {
	for seed := range uint64(40) {
		random, b, c := rand.New(rand.NewPCG(seed, 0)), newBuffedEnemy(), &counters{slows: map[float64]int{}}
		for frame := range 900 {
			// A length is a whole number of nanoseconds, and so of three frames.
			e, n := b.entry(), 3*(1+random.IntN(40))
			switch random.IntN(150) {
			case 0, 1:
				poison(e)
				if c.poison == 0 {
					c.bite, c.stacks = 60, 0
				}
				c.poison, c.stacks = 180, min(c.stacks+1, 5)
			case 2, 3, 4:
				scale := []float64{0.1, 0.5, 0.8}[random.IntN(3)]
				slow(e, scale, scheduler.Frames(n, 60))
				c.slows[scale] = max(c.slows[scale], n)
			case 5, 6, 7, 8:
				flinch(e)
				c.flinch = 12
			case 9, 10:
				scheduler.PauseFor(e, scheduler.Frames(n, 60), "stun")
				c.stun = max(c.stun, n)
			case 11:
				scheduler.Pause(b.s.Root(), "menu")
				c.menu = true
			case 12, 13, 14, 15:
				scheduler.Resume(b.s.Root(), "menu")
				c.menu = false
			case 16:
				data, err := savegame.Save(b.world)
				b = newBuffedEnemy()
				check.OK(t, errors.Join(err, savegame.Load(b.world, data)))
			case 17:
				var checkpoint rewind.Checkpoint
				check.OK(t, checkpoint.Capture(b.world))
				poison(e)
				slow(e, 0, time.Second)
				check.OK(t, errors.Join(b.s.Update(2*time.Second), checkpoint.Restore()))
			case 18:
				check.OK(t, b.s.FastForward(scheduler.Frames(n, 60), 0))
				for range n {
					c.frame()
				}
			case 19:
				if n < 40 {
					scheduler.Clear(e)
					c = &counters{damage: c.damage, menu: c.menu, slows: map[float64]int{}}
				}
			}
			check.OK(t, b.s.Update(time.Second/60))
			c.frame()
			check.SameLines(t, fmt.Sprint("seed ", seed, ", frame ", frame), b.state(), c.state())
		}
	}
}
