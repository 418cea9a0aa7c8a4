package compat

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/solarlune/resolv"
	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/rewind"
)

// This is the recipe "A large level" of docs/rollback.md.

// Body is the component of a mover. The tiles are only in the space, and in no component.
var Body = donburi.NewComponentType[*resolv.Object]().SetName("Body")

// shareGrid is called once, as the world is made.
func shareGrid(w donburi.World) {
	rewind.Share[resolv.Space](w)
	rewind.Share[resolv.Cell](w)
	w.OnRemove(func(w donburi.World, entity donburi.Entity) {
		if e := w.Entry(entity); e.HasComponent(Body) {
			body := Body.GetValue(e)
			body.Space.Remove(body)
		}
	})
}

// enterGrid begins each frame.
func enterGrid(w donburi.World) {
	for e := range Body.Iter(w) {
		Body.GetValue(e).Update()
	}
}

// leaveGrid ends each frame, and the set-up.
func leaveGrid(w donburi.World) {
	for e := range Body.Iter(w) {
		body := Body.GetValue(e)
		space := body.Space
		space.Remove(body)
		body.Space = space // so that Update puts it back
	}
}

// gridUse says how much of the recipe a level follows.
type gridUse int

const (
	wholeGrid gridUse = iota
	sharedOnly
	wholeRecipe
)

var speeds = donburi.NewComponentType[float64]().SetName("Speed")

// largeLevel has 10,000 tiles in 254 by 128 cells, times its size, and 50 movers that turn round at whatever they meet.
type largeLevel struct {
	world donburi.World
	space *resolv.Space
	use   gridUse
}

func newLargeLevel(size int, use gridUse) *largeLevel {
	l := &largeLevel{donburi.NewWorld(), resolv.NewSpace(254*16, size*128*16, 16, 16), use}
	if use != wholeGrid {
		shareGrid(l.world)
	}
	for i := range size * 10_000 {
		x, y := i%250, i/250*3+2
		if x%25 == 0 {
			y-- // a wall on the floor
		}
		tile := resolv.NewObject(float64(16*x), float64(16*y), 16, 16, "solid")
		tile.SetShape(resolv.NewRectangle(0, 0, 16, 16))
		l.space.Add(tile)
	}
	for i := range 50 {
		l.addMover(float64(40+i%10*34), float64(16+i/10*48), float64(2+i%5))
	}
	if use == wholeRecipe {
		leaveGrid(l.world)
	}
	return l
}

func (l *largeLevel) addMover(x, y, speed float64) *donburi.Entry {
	e, body := l.world.Entry(l.world.Create(Body, speeds)), resolv.NewObject(x, y, 8, 8, "solid")
	l.space.Add(body)
	Body.SetValue(e, body)
	speeds.SetValue(e, speed)
	return e
}

// play runs a frame. An input above 0 adds a short-lived mover to one of the corridors.
func (l *largeLevel) play(input int) error {
	if l.use == wholeRecipe {
		enterGrid(l.world)
		defer leaveGrid(l.world)
	}
	err := scheduler.New(l.world).Update(dt)
	if input > 0 && l.use == wholeRecipe {
		scheduler.RemoveAfter(l.addMover(float64(50*input), float64(16+input%5*48), -3), 200*time.Millisecond)
	}
	for e := range Body.Iter(l.world) {
		if body, speed := Body.GetValue(e), speeds.Get(e); body.Check(*speed, 0, "solid") != nil {
			*speed = -*speed
		} else {
			body.X += *speed
			body.Update()
		}
	}
	return err
}

func TestALargeLevelIsExactUnderMispredictions(t *testing.T) {
	plain, rolled, random := newLargeLevel(1, wholeRecipe), newLargeLevel(1, wholeRecipe), rand.New(rand.NewPCG(1, 2))
	var checkpoint rewind.Checkpoint
	for frame := range 200 {
		check.OK(t, checkpoint.Capture(rolled.world))
		for range random.IntN(16) {
			check.OK(t, rolled.play(random.IntN(8)))
		}
		input := random.IntN(8) * random.IntN(2)
		check.OK(t, errors.Join(checkpoint.Restore(), rolled.play(input), plain.play(input)))
		check.SameLines(t, fmt.Sprint("frame ", frame), describe(t, rolled.world), describe(t, plain.world))
	}
	check.Is(t, "the objects in the grid between frames", len(rolled.space.Objects()), 10_000)
}

func TestCheckNoticesASharedGridThatKeepsItsMovers(t *testing.T) {
	checkWith := func(use gridUse) error {
		return rewind.Check(60, func() (donburi.World, func(int) error) {
			l := newLargeLevel(1, use)
			return l.world, func(frame int) error { return l.play(frame % 8) }
		})
	}
	check.OK(t, checkWith(wholeRecipe))
	check.Fails(t, checkWith(sharedOnly), "another result after Restore", "rewind.Share")
}

// allThreeCalls is a Capture, a Restore and a Sum.
func allThreeCalls(size int, use gridUse) check.Workload {
	return func(t testing.TB) func() {
		l := newLargeLevel(size, use)
		check.OK(t, l.play(0))
		var checkpoint rewind.Checkpoint
		return func() {
			_, err := rewind.Sum(l.world)
			check.OK(t, errors.Join(err, checkpoint.Capture(l.world), checkpoint.Restore()))
		}
	}
}

func BenchmarkLargeLevel(b *testing.B) {
	turns := check.Turns{Frames: 10, WarmUp: 3}
	b.Run("whole-grid-against-recipe", func(b *testing.B) { turns.Ratio(b, allThreeCalls(1, wholeGrid), allThreeCalls(1, wholeRecipe)) })
	b.Run("four-times-the-map", func(b *testing.B) { turns.Ratio(b, allThreeCalls(4, wholeRecipe), allThreeCalls(1, wholeRecipe)) })
}
