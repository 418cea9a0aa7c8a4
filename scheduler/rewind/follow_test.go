package rewind_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"log/slog"
	"net"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	decs "github.com/yohamta/donburi/ecs"
	dmath "github.com/yohamta/donburi/features/math"
	"github.com/yohamta/donburi/features/transform"
	"github.com/yohamta/donburi/filter"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/rewind"
)

type (
	link struct {
		Value int
		Next  *link
	}
	boxed  struct{ Node *link }
	holder struct {
		Direct  *link
		InSlice []*link
		InMap   map[*link]*link
		InAny   [3]any
		Back    *link   `rewind:"nofollow"`
		Backs   []*link `rewind:"nofollow"`
		Other   *strings.Builder
	}
	pooled struct {
		Flag  uint32
		Mutex sync.Mutex
		Count uint32
		Pool  sync.Pool
	}
	cloned struct{ Node *link }
)

func (c cloned) Clone() cloned { return c }

// worldWith returns a world with one entity, whose one component holds value.
func worldWith[T any](value T) (donburi.World, *T) {
	w, c := donburi.NewWorld(), donburi.NewComponentType[T]().SetName("Data")
	e := w.Entry(w.Create(c))
	c.SetValue(e, value)
	return w, c.Get(e)
}

func rollBack(t *testing.T, w donburi.World, change func()) {
	t.Helper()
	var checkpoint rewind.Checkpoint
	check.OK(t, checkpoint.Capture(w))
	change()
	check.OK(t, checkpoint.Restore())
}

func TestEveryPointerIsFollowedButThoseThatAreTagged(t *testing.T) {
	var n [11]link
	n[0].Next, n[1].Next = &n[1], &n[0]
	w, h := worldWith(holder{
		Direct: &n[0], InSlice: []*link{&n[2]}, InMap: map[*link]*link{&n[3]: &n[4]},
		InAny: [3]any{&n[5], boxed{&n[6]}, link{Next: &n[7]}}, Back: &n[8], Backs: []*link{&n[9]}, Other: new(strings.Builder),
	})
	w.Create(donburi.NewComponentType[cloned](cloned{&n[10]}))
	rollBack(t, w, func() {
		for i := range n {
			n[i].Value = 1
		}
		h.Other.WriteString("undone")
		h.Direct.Next, h.Backs[0] = nil, nil
	})
	var values string
	for i := range n {
		values += fmt.Sprint(n[i].Value)
	}
	check.Equal(t, []any{values, h.Other.String(), h.Direct.Next == &n[1], h.Backs[0] == &n[9]}, []any{"00000000111", "", true, true})
}

// isFollowed reports whether a change behind value is undone. It fails unless the sum agrees.
func isFollowed[T any](t *testing.T, value T, change func(), read func() any, declare ...func(donburi.World)) bool {
	t.Helper()
	w, _ := worldWith(struct{ Value T }{value})
	for _, d := range declare {
		d(w)
	}
	before, sumBefore, counts := fmt.Sprint(read()), sum(t, w), false
	rollBack(t, w, func() {
		change()
		check.Is(t, "the change did nothing", fmt.Sprint(read()) == before, false)
		counts = sum(t, w) != sumBefore
	})
	undone := fmt.Sprint(read()) == before
	check.Is(t, fmt.Sprintf("%T: it counts in the sum", value), counts, undone)
	check.Is(t, "the sum after the restore", sum(t, w), sumBefore)
	return undone
}

func TestPlainDataOfTheModulesIsFollowed(t *testing.T) {
	at, data, when, clip := new(dmath.Vec2), new(transform.TransformData), new(time.Time), new(components.Clip)
	check.Equal(t, []bool{
		isFollowed(t, at, func() { at.X++ }, func() any { return *at }),
		isFollowed(t, data, func() { data.LocalRotation++ }, func() any { return *data }),
		isFollowed(t, when, func() { *when = when.Add(1) }, func() any { return *when }),
		isFollowed(t, clip, func() { clip.Mode++ }, func() any { return *clip }),
	}, []bool{true, true, true, true})

	w, reload := worldWith(new(components.Cooldown))
	rollBack(t, w, func() { (*reload).Start(scheduler.New(w).Root(), time.Second) })
	check.Is(t, "the cooldown is ready", (*reload).Ready(), true)
}

func TestWhatBelongsToTheSystemIsLeftAlone(t *testing.T) {
	logger, level, address := log.New(io.Discard, "", 0), new(slog.LevelVar), new(net.TCPAddr)
	ctx, cancel := context.WithCancel(context.Background())
	pattern, writer := regexp.MustCompile("a+?"), bufio.NewWriter(io.Discard)
	check.Equal(t, []bool{
		isFollowed(t, logger, func() { logger.SetPrefix("x") }, func() any { return logger.Prefix() }),
		isFollowed(t, level, func() { level.Set(4) }, func() any { return level }),
		isFollowed(t, address, func() { address.Port++ }, func() any { return address }),
		isFollowed(t, ctx, cancel, func() any { return ctx.Err() }),
		isFollowed[any](t, pattern, pattern.Longest, func() any { return pattern.FindString("aa") }),
		isFollowed(t, writer, func() { writer.WriteByte(1) }, func() any { return writer.Buffered() }),
	}, make([]bool, 6))

	other := donburi.NewWorld()
	type outside struct {
		World     donburi.World
		ECS       *decs.ECS
		Scheduler *scheduler.Scheduler
		Query     *donburi.Query
		Others    []any
	}
	all := outside{other, decs.NewECS(other), scheduler.New(other), donburi.NewQuery(filter.Contains(shield)), nil}
	all.Others = []any{all.World, all.ECS, all.Scheduler, os.Stdout, time.Local, time.Now(), reflect.TypeFor[int](), reflect.ValueOf(logger), slog.Default(), new(rewind.Checkpoint)}
	check.Is(t, "another world is followed", isFollowed(t, all, func() { other.Create(shield) }, func() any { return other.Len() }), false)
}

type (
	tileMap [][]int
	atlas   map[string]*link
	counter interface{ add() }
)

func (l *link) add() { l.Value++ }

func TestShareStopsAtItsType(t *testing.T) {
	node, tiles := new(link), tileMap{{0}}
	value, tile := func() any { return node.Value }, func() any { return tiles }
	for _, shared := range []bool{false, true} {
		share := func(w donburi.World) {
			if shared {
				rewind.Share[tileMap](w)
				rewind.Share[atlas](w)
				rewind.Share[counter](w)
				rewind.Share[[]*link](w)
				rewind.Share[boxed](w)
			}
		}
		check.Is(t, fmt.Sprint("followed, if shared is ", shared), []bool{
			isFollowed(t, tiles, func() { tiles[0][0]++ }, tile, share),
			isFollowed[any](t, tiles, func() { tiles[0][0]++ }, tile, share),
			isFollowed(t, &tiles, func() { tiles[0][0]++ }, tile, share),
			isFollowed(t, atlas{"a": node}, node.add, value, share),
			isFollowed[counter](t, node, node.add, value, share),
			isFollowed(t, []*link{node}, node.add, value, share),
			isFollowed(t, &boxed{node}, node.add, value, share),
			isFollowed[any](t, &boxed{node}, node.add, value, share),
		}, slices.Repeat([]bool{!shared}, 8))
		check.Is(t, "a struct that is held by value is followed", isFollowed(t, boxed{node}, node.add, value, share), true)
	}
	check.Is(t, "followed after Share and Follow", isFollowed(t, node, node.add, value, rewind.Share[link], rewind.Follow[link]), true)
	check.Is(t, "followed after Follow and Share", isFollowed(t, node, node.add, value, rewind.Follow[link], rewind.Share[link]), false)
	check.Panics(t, func() { rewind.Share[*link](donburi.NewWorld()) }, "rewind.Share", "is a pointer")
	check.Panics(t, func() { rewind.Share[link](nil) }, "rewind.Share", "nil")
}

type tagged[T any] struct {
	Field T `rewind:"nofollow"`
}

func TestWhatTheTagShares(t *testing.T) {
	tiles, names, items, boxes := tileMap{{0}}, map[int]string{}, []*link{nil}, []any{1}
	check.Equal(t, []bool{
		isFollowed(t, tagged[tileMap]{tiles}, func() { tiles[0][0]++ }, func() any { return tiles }),
		isFollowed(t, tagged[any]{tiles}, func() { tiles[0][0]++ }, func() any { return tiles }),
		isFollowed(t, tagged[map[int]string]{names}, func() { names[1] = "a" }, func() any { return names }),
		isFollowed(t, tagged[[]*link]{items}, func() { items[0] = new(link) }, func() any { return items }),
		isFollowed(t, tagged[[]any]{boxes}, func() { boxes[0] = 2 }, func() any { return boxes }),
	}, []bool{false, false, false, true, true})
}

func TestALateShareTakesNothingFromAnEarlierCheckpoint(t *testing.T) {
	node := new(link)
	w, _ := worldWith(node)
	var early, late rewind.Checkpoint
	check.OK(t, errors.Join(early.Capture(w), late.Capture(w)))
	rewind.Share[link](w)
	check.OK(t, late.Capture(w))
	node.Value = 1
	check.OK(t, late.Restore())
	check.Is(t, "after the late one", node.Value, 1)
	check.OK(t, early.Restore())
	check.Is(t, "after the early one", node.Value, 0)
}

func TestRestoreEmptiesAPoolAndLeavesAMutexAlone(t *testing.T) {
	p := &pooled{Pool: sync.Pool{New: func() any { return "new" }}}
	w, _ := worldWith(p)
	rewind.Follow[pooled](w)
	before := sum(t, w)
	rollBack(t, w, func() {
		p.Flag, p.Count = 1, 1
		p.Pool.Put(new(int))
		p.Mutex.Lock()
	})
	check.Equal(t, []any{p.Flag, p.Count, p.Pool.Get(), p.Mutex.TryLock(), sum(t, w)}, []any{uint32(0), uint32(0), "new", false, before})
}

func TestWhatFollowRefuses(t *testing.T) {
	w := donburi.NewWorld()
	for words, follow := range map[string]func(donburi.World){
		"is a pointer": rewind.Follow[*link], "not a named type": rewind.Follow[[]link], "of any package": rewind.Follow[int],
		"Donburi's": rewind.Follow[donburi.Entry], "math.Vec2": rewind.Follow[dmath.Vec2], "ecstimer's": rewind.Follow[components.Timer],
	} {
		check.Panics(t, func() { follow(w) }, "rewind.Follow", words)
	}
	check.Panics(t, func() { rewind.Follow[link](nil) }, "nil")
}
