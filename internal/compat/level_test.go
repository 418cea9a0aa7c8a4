package compat

import (
	"errors"
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/solarlune/resolv"
	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/rewind"
)

var (
	tiles   = donburi.NewComponentType[*resolv.Object]().SetName("Tile")
	terrain = donburi.NewComponentType[[]uint8]().SetName("Terrain")
)

// level has a space of 128 by 128 cells, 2,000 tiles, 250,000 bytes of terrain, and 50 movers with timers.
type level struct {
	world   donburi.World
	space   *resolv.Space
	objects []*resolv.Object
	bytes   []uint8
}

// newLevel returns a level that is size times as wide, with that many times the tiles, terrain and movers.
func newLevel(size int) *level {
	l := &level{world: donburi.NewWorld(), space: resolv.NewSpace(size*128*16, 128*16, 16, 16), bytes: make([]uint8, size*250_000)}
	e := l.world.Entry(l.world.Create(spaces, terrain))
	spaces.SetValue(e, l.space)
	terrain.SetValue(e, l.bytes)
	for i := range size * 2000 {
		tiles.SetValue(l.world.Entry(l.world.Create(tiles)), l.add(i%(size*125)*16, i/(size*125)*128))
	}
	for i := range size * 50 {
		e := l.world.Entry(l.world.Create(walkers))
		walkers.SetValue(e, walker{l.add(200+i*30, 32+i%15*128), 1})
		scheduler.Every(e, time.Duration(300+10*i)*time.Millisecond, func(t scheduler.Tick) { walkers.Get(t.Entry).Speed *= -1 })
	}
	return l
}

func (l *level) add(x, y int) *resolv.Object {
	object := resolv.NewObject(float64(x), float64(y), 16, 16, "solid")
	object.SetShape(resolv.NewRectangle(0, 0, 16, 16))
	l.space.Add(object)
	l.objects = append(l.objects, object)
	return object
}

func (l *level) play(int) error {
	err := scheduler.New(l.world).Update(dt)
	for e := range walkers.Iter(l.world) {
		mover := walkers.Get(e)
		mover.Object.X += mover.Speed
		mover.Object.Update()
		l.bytes[int(mover.Object.X)]++
	}
	return err
}

func (l *level) sum() error {
	_, err := rewind.Sum(l.world)
	return err
}

// onLevel makes a workload of what prepare returns for a new level.
func onLevel(size int, prepare func(*level) func() error) check.Workload {
	return func(t testing.TB) func() {
		work := prepare(newLevel(size))
		return func() { check.OK(t, work()) }
	}
}

func copyingByHand(l *level) func() error {
	var cells []resolv.Cell
	var objects []resolv.Object
	var shapes []resolv.ConvexPolygon
	var bytes []uint8
	return func() error {
		cells, objects, shapes, bytes = cells[:0], objects[:0], shapes[:0], append(bytes[:0], l.bytes...)
		for _, row := range l.space.Cells {
			for _, cell := range row {
				cells = append(cells, *cell)
			}
		}
		for _, object := range l.objects {
			objects, shapes = append(objects, *object), append(shapes, *object.Shape.(*resolv.ConvexPolygon))
		}
		return nil
	}
}

func summing(l *level) func() error { return l.sum }

func capturing(l *level) func() error {
	var checkpoint rewind.Checkpoint
	return func() error { return checkpoint.Capture(l.world) }
}

func restoring(l *level) func() error {
	var checkpoint rewind.Checkpoint
	err := checkpoint.Capture(l.world)
	return func() error { return errors.Join(err, checkpoint.Restore()) }
}

// rollingBack is a tick of docs/rollback.md whose prediction has failed, with one frame confirmed and eight predicted.
func rollingBack(l *level) func() error {
	var checkpoint rewind.Checkpoint
	confirmed, err := 0, checkpoint.Capture(l.world)
	return func() error {
		confirmed++
		err = errors.Join(err, checkpoint.Restore(), l.play(0), checkpoint.Capture(l.world))
		if confirmed%30 == 0 {
			err = errors.Join(err, l.sum())
		}
		for range 8 {
			err = errors.Join(err, l.play(0))
		}
		return err
	}
}

// rollingBackACrowd is rollingBack with 10,000 more objects.
func rollingBackACrowd(l *level) func() error {
	for i := range 10_000 {
		tiles.SetValue(l.world.Entry(l.world.Create(tiles)), l.add(i%125*16, i/125*16))
	}
	return rollingBack(l)
}

// rollingBackWithARing captures and sums each of the eight frames.
func rollingBackWithARing(l *level) func() error {
	var ring [8]rewind.Checkpoint
	err := ring[0].Capture(l.world)
	return func() error {
		err = errors.Join(err, ring[0].Restore())
		for i := range ring {
			err = errors.Join(err, ring[i].Capture(l.world), l.play(0), l.sum())
		}
		return err
	}
}

// steppingBack is the longest step of the long rewind in docs/rollback.md.
func steppingBack(l *level) func() error {
	restore := restoring(l)
	return func() error {
		err := restore()
		for range 29 {
			err = errors.Join(err, l.play(0))
		}
		return err
	}
}

func BenchmarkLevel(b *testing.B) {
	for _, w := range []struct {
		name           string
		ours, baseline func(*level) func() error
	}{
		{"sum", summing, copyingByHand},
		{"capture", capturing, copyingByHand},
		{"restore", restoring, copyingByHand},
		{"rollback", rollingBack, rollingBackWithARing},
		{"crowd", rollingBackACrowd, rollingBack},
		{"step-back", steppingBack, restoring},
	} {
		b.Run(w.name, func(b *testing.B) {
			check.Turns{Frames: 30, WarmUp: 3}.Ratio(b, onLevel(1, w.ours), onLevel(1, w.baseline))
		})
	}
}

// The baseline does the same ten times on the level itself.
func BenchmarkTenTimesTheLevel(b *testing.B) {
	for name, prepare := range map[string]func(*level) func() error{"sum": summing, "capture": capturing, "restore": restoring} {
		b.Run(name, func(b *testing.B) {
			check.Turns{Frames: 10, WarmUp: 2}.Ratio(b, onLevel(10, prepare), check.Repeated(10, onLevel(1, prepare)))
		})
	}
}

func BenchmarkCollectingGarbage(b *testing.B) {
	for _, count := range []int{0, 21} {
		b.Run(fmt.Sprint(count, "-checkpoints"), func(b *testing.B) {
			l, ring := newLevel(1), make([]rewind.Checkpoint, count)
			for i := range ring {
				check.OK(b, ring[i].Capture(l.world))
			}
			for b.Loop() {
				runtime.GC()
			}
			runtime.KeepAlive(l)
			runtime.KeepAlive(ring)
		})
	}
}

func BenchmarkCheckALevel(b *testing.B) {
	const frames = 32
	check.Turns{Frames: 1}.Ratio(b, func(t testing.TB) func() {
		return func() {
			check.OK(t, rewind.Check(frames, func() (donburi.World, func(int) error) {
				l := newLevel(1)
				return l.world, l.play
			}))
		}
	}, check.Repeated(frames, onLevel(1, summing)))
}

// Ten seconds of rewind are 21 checkpoints, at one for every 30 frames.
func TestEachFurtherCheckpointWeighsLittleMoreThanTheLevel(t *testing.T) {
	weighCheckpoints(t, 1, 21)
	weighCheckpoints(t, 10, 3)
}

func weighCheckpoints(t *testing.T, size, count int) {
	empty := check.LiveHeap()
	l := newLevel(size)
	check.OK(t, l.play(0))
	checkpoints := make([]rewind.Checkpoint, count)
	alone := check.LiveHeap()
	check.OK(t, checkpoints[0].Capture(l.world))
	first := check.LiveHeap()
	for i := 1; i < len(checkpoints); i++ {
		check.OK(t, checkpoints[i].Capture(l.world))
	}
	all := check.LiveHeap()
	runtime.KeepAlive(checkpoints)

	further := float64(all-first) / float64(len(checkpoints)-1)
	t.Logf("the level: %d bytes; the first checkpoint: %d; each further one: %.0f; all %d: %d", alone-empty, first-alone, further, count, all-alone)
	if ratio := further / float64(alone-empty); ratio > 1.6 {
		t.Errorf("a further checkpoint weighs %.2f times as much as the level; want at most 1.6", ratio)
	}
}

func TestCapturingALevelAgainAllocatesNothing(t *testing.T) {
	check.Is(t, "allocations", check.Allocations(onLevel(1, capturing)(t)), 0)
}
