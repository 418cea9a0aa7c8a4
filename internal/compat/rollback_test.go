package compat

import (
	"errors"
	"fmt"
	"maps"
	oldrand "math/rand"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/jakecoffman/cp/v2"
	"github.com/solarlune/resolv"
	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/rewind"
)

// A game gives w its entities, and returns its system.
type game func(w donburi.World) (system func(frame int))

var (
	spaces  = donburi.NewComponentType[*resolv.Space]().SetName("Space")
	walkers = donburi.NewComponentType[walker]()
)

type walker struct {
	Object *resolv.Object
	Speed  float64
}

// platformer has walkers that turn round at walls and at each other, and that come and go.
func platformer(w donburi.World) func(int) {
	space := resolv.NewSpace(160, 64, 16, 16)
	spaces.SetValue(w.Entry(w.Create(spaces)), space)
	space.Add(resolv.NewObject(0, 0, 16, 64, "solid"), resolv.NewObject(144, 0, 16, 64, "solid"))
	return func(frame int) {
		if frame%20 == 0 {
			e, object := w.Entry(w.Create(walkers)), resolv.NewObject(70, float64(frame%48), 8, 8, "solid")
			object.SetShape(resolv.NewRectangle(0, 0, 8, 8))
			object.Data = e
			space.Add(object)
			walkers.SetValue(e, walker{object, float64(frame%7) - 3.5})
			scheduler.RemoveAfter(e, time.Second, scheduler.OnDone(func(scheduler.Tick) { space.Remove(object) }))
		}
		for e := range walkers.Iter(w) {
			if walker := walkers.Get(e); walker.Object.Check(walker.Speed, 0, "solid") != nil {
				walker.Speed = -walker.Speed
			} else {
				walker.Object.X += walker.Speed
				walker.Object.Update()
			}
		}
	}
}

type (
	physics struct {
		Space *cp.Space `rewind:"nosum"`
	}
	ball struct {
		Body     *cp.Body `rewind:"nosum"`
		Position cp.Vector
	}
)

var (
	worlds = donburi.NewComponentType[physics]()
	balls  = donburi.NewComponentType[ball]()
)

// ballPit has 24 balls that bounce in a box.
func ballPit(w donburi.World) func(int) {
	space := cp.NewSpace()
	space.SetGravity(cp.Vector{Y: 400})
	worlds.SetValue(w.Entry(w.Create(worlds)), physics{space})
	corners := []cp.Vector{{}, {X: 160}, {X: 160, Y: 120}, {Y: 120}}
	for i, corner := range corners {
		space.AddShape(cp.NewSegment(space.StaticBody, corner, corners[(i+1)%4], 2)).SetElasticity(0.9)
	}
	for i := range 24 {
		body := space.AddBody(cp.NewBody(1, cp.MomentForCircle(1, 0, 8, cp.Vector{})))
		body.SetPosition(cp.Vector{X: float64(20 + i%6*23), Y: float64(15 + i/6*22)})
		body.SetVelocity(float64(i*37%90-45), 0)
		space.AddShape(cp.NewCircle(body, 8, cp.Vector{})).SetElasticity(0.9)
		balls.SetValue(w.Entry(w.Create(balls)), ball{Body: body})
	}
	return func(int) {
		space.Step(1.0 / 60)
		for e := range balls.Iter(w) {
			balls.Get(e).Position = balls.Get(e).Body.Position()
		}
	}
}

type dice[R any] struct {
	Random *R
	Total  int
}

// diceGame rolls a generator from a timer.
func diceGame[R any](seed func() *R, roll func(*R, int) int) game {
	players := donburi.NewComponentType[dice[R]]().SetName("Dice")
	return func(w donburi.World) func(int) {
		e := w.Entry(w.Create(players))
		players.Get(e).Random = seed()
		scheduler.Every(e, 40*time.Millisecond, func(t scheduler.Tick) {
			player := players.Get(t.Entry)
			player.Total += roll(player.Random, 1000)
		})
		return func(int) {}
	}
}

func TestEachLibraryRollsBackWithNoDeclaration(t *testing.T) {
	for name, test := range map[string]struct {
		game   game
		follow func(donburi.World)
	}{
		"resolv":       {platformer, rewind.Follow[resolv.Space]},
		"Chipmunk":     {ballPit, rewind.Follow[cp.Space]},
		"math/rand":    {diceGame(func() *oldrand.Rand { return oldrand.New(oldrand.NewSource(1)) }, (*oldrand.Rand).Intn), rewind.Follow[oldrand.Rand]},
		"math/rand/v2": {diceGame(func() *rand.Rand { return rand.New(rand.NewChaCha8([32]byte{})) }, (*rand.Rand).IntN), rewind.Follow[rand.Rand]},
	} {
		checkWith := func(declare func(donburi.World)) error {
			return rewind.Check(300, func() (donburi.World, func(int) error) {
				w := donburi.NewWorld()
				declare(w)
				s, system := scheduler.New(w), test.game(w)
				return w, func(frame int) error {
					err := s.Update(dt)
					system(frame)
					return err
				}
			})
		}
		t.Run(name, func(t *testing.T) {
			check.OK(t, checkWith(func(donburi.World) {}))
			check.OK(t, checkWith(test.follow)) // which is needless, and does no harm
		})
	}
}

func TestMovingAnObjectChangesTheSum(t *testing.T) {
	l := newLevel(1)
	before, err := rewind.Sum(l.world)
	l.objects[0].X += 80
	after, afterErr := rewind.Sum(l.world)
	check.OK(t, errors.Join(err, afterErr))
	check.Is(t, "the sum is the same", after == before, false)
}

func TestABodyThatLeavesChangesOnlyItsOwnLinesAndThoseOfItsCells(t *testing.T) {
	for _, spaceAt := range []int{0, 100} {
		for _, leaving := range []int{0, 1, 50, 100} {
			w, space := donburi.NewWorld(), resolv.NewSpace(101*16, 16, 16, 16)
			var bodies []*donburi.Entry
			for i := range 101 {
				if i == spaceAt {
					spaces.SetValue(w.Entry(w.Create(spaces)), space)
				}
				bodies = append(bodies, w.Entry(w.Create(walkers)))
				walkers.Get(bodies[i]).Object = resolv.NewObject(float64(16*i), 0, 8, 8)
				space.Add(walkers.Get(bodies[i]).Object)
			}
			lines := map[string]int{}
			for _, sign := range []int{1, -1} {
				var text strings.Builder
				check.OK(t, rewind.Describe(&text, w))
				for line := range strings.Lines(text.String()) {
					lines[line] += sign
				}
				space.Remove(walkers.Get(bodies[leaving]).Object)
			}
			maps.DeleteFunc(lines, func(_ string, count int) bool { return count == 0 })
			check.Is(t, "some lines differ", len(lines) > 0, true)
			for line := range lines {
				if !strings.HasPrefix(line, fmt.Sprintf("#%d ", bodies[leaving].Id())) && !strings.Contains(line, fmt.Sprintf(".Cells[0][%d]", leaving)) {
					t.Errorf("body %d has left, and this line differs: %s", leaving, line)
				}
			}
		}
	}
}
