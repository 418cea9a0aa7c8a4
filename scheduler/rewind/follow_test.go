package rewind_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/yohamta/donburi"
	dmath "github.com/yohamta/donburi/features/math"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/testing/check"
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

func TestFollowReachesThePointersOfOnePackage(t *testing.T) {
	var n [11]link
	n[0].Next, n[1].Next = &n[1], &n[0]
	w, h := worldWith(holder{
		Direct: &n[0], InSlice: []*link{&n[2]}, InMap: map[*link]*link{&n[3]: &n[4]},
		InAny: [3]any{&n[5], boxed{&n[6]}, link{Next: &n[7]}}, Back: &n[8], Backs: []*link{&n[9]}, Other: new(strings.Builder),
	})
	clones := donburi.NewComponentType[cloned](cloned{&n[10]})
	w.Create(clones)
	var checkpoint rewind.Checkpoint
	check.OK(t, checkpoint.Capture(w))
	rewind.Follow[holder](w)
	check.OK(t, checkpoint.Capture(w))
	for i := range n {
		n[i].Value = 1
	}
	h.Other.WriteString("stays")
	h.Direct.Next, h.Backs[0] = nil, nil
	check.OK(t, checkpoint.Restore())
	var values string
	for i := range n {
		values += fmt.Sprint(n[i].Value)
	}
	check.Equal(t, []any{values, h.Other.String(), h.Direct.Next == &n[1], h.Backs[0] == &n[9]}, []any{"00000000111", "stays", true, true})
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

func TestALongChainOfPointers(t *testing.T) {
	length := 20_000
	if check.Long() {
		length = 1_000_000
	}
	last := new(link)
	first := last
	for range length {
		first = &link{Next: first}
	}
	w, _ := worldWith(first)
	rewind.Follow[link](w)
	before := sum(t, w)
	rollBack(t, w, func() {
		last.Value = 1
		check.Is(t, "the sum is the same", sum(t, w) == before, false)
	})
	check.Is(t, "the last value", last.Value, 0)
	if size := len(describe(t, w)); size > 500*length {
		t.Errorf("the description has %d bytes", size)
	}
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
