package rewind_test

import (
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	dmath "github.com/yohamta/donburi/features/math"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/ecs"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
	"github.com/ecstimer/ecstimer/scheduler/rewind"
)

func sum(t testing.TB, w donburi.World) uint64 {
	t.Helper()
	s, err := rewind.Sum(w)
	check.OK(t, err)
	return s
}

func describe(t testing.TB, w donburi.World) string {
	var text strings.Builder
	check.OK(t, rewind.Describe(&text, w))
	return text.String()
}

func TestEqualGamesHaveEqualSumsRolledBackOrNot(t *testing.T) {
	eachSeed(t, func(t *testing.T, random *rand.Rand) {
		untouched, straight, rolled := newGame(t), newGame(t), newGame(t)
		var checkpoint rewind.Checkpoint
		for frame := range 30 {
			check.OK(t, checkpoint.Capture(rolled.world))
			for range random.IntN(9) {
				rolled.frame(random.Uint64())
			}
			check.OK(t, checkpoint.Restore())
			input := random.Uint64()
			for _, g := range []*game{untouched, straight, rolled} {
				g.frame(input)
			}
			if sum(t, rolled.world) != sum(t, straight.world) {
				check.SameLines(t, fmt.Sprint("frame ", frame), describe(t, rolled.world), describe(t, straight.world))
				t.Fatalf("frame %d: the sums differ, and the texts do not", frame)
			}
		}
		check.SameLines(t, "a game whose sum was never taken", describe(t, untouched.world), describe(t, rolled.world))
		check.SameLines(t, "its state", untouched.state(), straight.state())
	})
}

// Each of these does one thing in two ways, for an n of 0 and of 1.
var variations = map[string]func(g *game, e *donburi.Entry, n int){
	"a component":    func(_ *game, e *donburi.Entry, n int) { unit.Get(e).Score = float64(n) },
	"a map's key":    func(_ *game, e *donburi.Entry, n int) { unit.Get(e).counts = map[string]int{fmt.Sprint(n): 0} },
	"a map's values": func(_ *game, e *donburi.Entry, n int) { unit.Get(e).counts = map[string]int{"a": n, "b": 1 - n} },
	"a timer's time": func(_ *game, e *donburi.Entry, n int) {
		scheduler.After(e, time.Second, nil).SetRemaining(ms + time.Duration(n))
	},
	"a timer's key":  func(_ *game, e *donburi.Entry, n int) { scheduler.After(e, ms, nil, scheduler.Key(fmt.Sprint(n))) },
	"a timer's data": func(_ *game, e *donburi.Entry, n int) { scheduler.After(e, ms, nil, scheduler.Data(fmt.Sprint(n))) },
	"a timer's clock": func(_ *game, e *donburi.Entry, n int) {
		scheduler.After(e, ms, nil, []scheduler.Option{{}, scheduler.ParentTime()}[n])
	},
	"the order of timers": func(g *game, e *donburi.Entry, n int) {
		timers := []*components.Timer{scheduler.After(e, ms, nil), scheduler.After(g.s.Root(), ms, nil)}
		timers[n].Restart()
	},
	"an ended timer's handle": func(_ *game, e *donburi.Entry, n int) {
		unit.Get(e).Timer = scheduler.After(e, time.Duration(n), nil)
		unit.Get(e).Timer.Cancel()
	},
	"an action's place": func(g *game, e *donburi.Entry, n int) {
		h := action.Run(e, action.Wait(time.Second))
		h.Skip(time.Duration(n))
		g.s.Update(0)
	},
	"an action's target": func(_ *game, e *donburi.Entry, n int) {
		action.Run(e, action.MoveTo(dmath.Vec2{X: float64(n)}, ms, nil))
	},
	"a With's value": func(g *game, e *donburi.Entry, n int) {
		action.Run(e, action.With(func(*donburi.Entry) int { return n }, func(int) action.Action { return action.Wait(time.Hour) }))
		g.s.Update(0)
	},
	"an OnEnd": func(_ *game, e *donburi.Entry, n int) {
		h := action.Run(e, action.Wait(ms))
		for range n {
			h.OnEnd(func(bool) {})
		}
	},
	"a hook's priority":      func(_ *game, e *donburi.Entry, n int) { scheduler.OnUpdate(e, n, note("")) },
	"a pending pause reason": func(_ *game, e *donburi.Entry, n int) { scheduler.Pause(e, fmt.Sprint(n)) },
	"a pause reason":         func(g *game, e *donburi.Entry, n int) { scheduler.Pause(e, fmt.Sprint(n)); g.s.Flush() },
	"a scale":                func(_ *game, e *donburi.Entry, n int) { scheduler.SetTimeScale(e, float64(n)) },
	"a timed scale":          func(_ *game, e *donburi.Entry, n int) { scheduler.ScaleFor(e, float64(n), ms, "") },
	"a cooldown":             func(_ *game, e *donburi.Entry, n int) { unit.Get(e).Reload.Start(e, ms+time.Duration(n)) },
	"a stopwatch's entity":   func(g *game, e *donburi.Entry, n int) { unit.Get(e).Age.Start([]*donburi.Entry{e, g.s.Root()}[n]) },
	"a queued event":         func(g *game, _ *donburi.Entry, n int) { scores.Publish(g.world, n) },
	"a RemoveLater":          func(g *game, e *donburi.Entry, n int) { scheduler.RemoveLater([]*donburi.Entry{e, g.spawn()}[n]) },
	"a parent": func(g *game, e *donburi.Entry, n int) {
		transform.AppendChild([]*donburi.Entry{g.spawn(), g.spawn()}[n], e, false)
	},
	"the time": func(g *game, _ *donburi.Entry, n int) { g.s.Update(time.Duration(n)) },
	"the ids that come next": func(g *game, _ *donburi.Entry, n int) {
		both := []*donburi.Entry{g.spawn(), g.spawn()}
		both[n].Remove()
		both[1-n].Remove()
	},
	"the order of a query": func(g *game, e *donburi.Entry, n int) {
		moved := []*donburi.Entry{e, g.spawn()}[n]
		ecs.Add(moved, shield)
		ecs.Remove(moved, shield)
	},
}

func TestChangingAnyOneThingChangesTheSum(t *testing.T) {
	eachSeed(t, func(t *testing.T, random *rand.Rand) {
		g := newGame(t)
		for range 15 {
			g.frame(random.Uint64())
		}
		scheduler.Clear(g.s.Root())
		e := g.spawn()
		for name, vary := range variations {
			var sums [3]uint64
			var texts [3]string
			for i := range sums {
				rollBack(t, g.world, func() {
					vary(g, e, i%2)
					sums[i], texts[i] = sum(t, g.world), describe(t, g.world)
				})
			}
			check.Is(t, name+": equal sums and texts", []bool{sums[0] == sums[1], texts[0] == texts[1], sums[0] == sums[2], texts[0] == texts[2]}, []bool{false, false, true, true})
		}
	})
}

type sample struct {
	Number  float64
	Func    func()
	Pointer *int
	Any     any
	Keys    map[*int]string
	Lists   [2][]int
	Type    donburi.IComponentType
	Local   int `rewind:"nosum"`
	Self    []sample
}

func TestWhatCountsInASum(t *testing.T) {
	one, two, shared := 1, 2, make([]int, 100)
	cycle := func(number float64) sample {
		s := sample{Self: []sample{{Number: number}}}
		s.Self[0].Self = s.Self
		return s
	}
	for name, test := range map[string]struct {
		a, b  sample
		equal bool
	}{
		"two NaNs":             {sample{Number: math.NaN()}, sample{Number: -math.Float64frombits(0x7ff8000000000123)}, true},
		"two functions":        {sample{Func: func() {}}, sample{Func: runtime.GC}, true},
		"a nil function":       {sample{Func: func() {}}, sample{}, false},
		"two pointers":         {sample{Pointer: &one}, sample{Pointer: &two}, false},
		"two addresses":        {sample{Pointer: new(int)}, sample{Pointer: new(int)}, true},
		"a nil pointer":        {sample{Pointer: &one}, sample{}, false},
		"an interface's type":  {sample{Any: 1}, sample{Any: uint(1)}, false},
		"an interface's value": {sample{Any: [2]string{"a", "b"}}, sample{Any: [2]string{"ab", ""}}, false},
		"a map in one":         {sample{Any: map[int]int{1: 1}}, sample{Any: map[int]int{1: 2}}, false},
		"pointer keys":         {sample{Keys: map[*int]string{&one: "a"}}, sample{Keys: map[*int]string{&two: "b"}}, true},
		"their number":         {sample{Keys: map[*int]string{&one: "a"}}, sample{}, false},
		"shared or copied":     {sample{Lists: [2][]int{shared, shared}}, sample{Lists: [2][]int{shared, slices.Clone(shared)}}, true},
		"namesake types":       {sample{Type: shield}, sample{Type: donburi.NewTag("Shield")}, true},
		"other types":          {sample{Type: shield}, sample{Type: components.Independent}, false},
		"nosum":                {sample{Local: 1}, sample{}, true},
		"cycles":               {cycle(1), cycle(2), false},
	} {
		a, _ := worldWith(test.a)
		b, _ := worldWith(test.b)
		check.Is(t, name, []bool{sum(t, a) == sum(t, b), describe(t, a) == describe(t, b)}, []bool{test.equal, test.equal})
	}
	w, s := worldWith(sample{})
	rollBack(t, w, func() { s.Local = 1 })
	check.Is(t, "a field with nosum, after a restore", s.Local, 0)
}

func TestDescribeWritesOneValueALine(t *testing.T) {
	type fighter struct {
		Combo struct{ Hits int8 }
		Said  map[string]string
	}
	w, f := worldWith(fighter{Said: map[string]string{"a\nb": "c\n#1 Data.Fake = 1"}})
	f.Combo.Hits = -3
	scheduler.After(scheduler.New(w).Root(), time.Second, nil, scheduler.Key("x\ny"))
	check.Contains(t, describe(t, w), "#1 Data.Combo.Hits = -3\n", `#1 Data.Said["a\nb"] = "c\n#1 Data.Fake = 1"`+"\n", `#2 timer["x\ny"].Wait = 1s`+"\n")

	_, closed := io.Pipe()
	closed.Close()
	check.Fails(t, rewind.Describe(closed, w), "closed pipe")
	scheduler.New(w).Post(func() {
		_, err := rewind.Sum(w)
		check.Fails(t, err, "rewind.Sum", "inside Update")
		check.Fails(t, rewind.Describe(io.Discard, w), "rewind.Describe", "inside Update")
	})
	check.OK(t, scheduler.New(w).Update(0))
}

func TestASteadySumAllocatesNothing(t *testing.T) {
	g := newGame(t)
	for input := range uint64(60) {
		g.frame(input)
	}
	g.units.Each(g.world, func(e *donburi.Entry) { unit.Get(e).counts = nil })
	g.world.Create(donburi.NewComponentType[holder](holder{Direct: new(link), InAny: [3]any{new(link), boxed{}, link{}}}))
	var checkpoint rewind.Checkpoint
	check.Is(t, "allocations", check.Allocations(func() {
		rewind.Sum(g.world)
		checkpoint.Capture(g.world)
	}), 0)
}

// CI also runs this with GOAMD64=v3, on 386 and under js/wasm. The sums were recorded on plain amd64.
func TestARecordedGameGivesTheSameSumsEverywhere(t *testing.T) {
	g := newGame(t)
	var all uint64
	var got []string
	for frame := range uint64(600) {
		g.frame(frame)
		all = all*31 + sum(t, g.world)
		if frame%200 == 199 {
			got = append(got, fmt.Sprintf("%016x", all))
		}
	}
	check.Equal(t, got, []string{"d2d0a94f3537388a", "c42ee03acb4688c1", "6744f95b0df63e55"})
}

func TestEntriesAsKeysCountAsTheirEntities(t *testing.T) {
	sumOf := func(damage map[int]int) uint64 {
		w, hit := worldWith(map[*donburi.Entry]int{})
		entities := w.CreateMany(3, transform.Transform)
		for i, amount := range damage {
			(*hit)[w.Entry(entities[i])] = amount
		}
		if damage[0] == 5 {
			check.Contains(t, describe(t, w), fmt.Sprintf("[#%d] = 5", entities[0].Id()))
		}
		return sum(t, w)
	}
	want := sumOf(map[int]int{0: 5, 1: 7})
	check.Is(t, "the sum of an equal map", sumOf(map[int]int{1: 7, 0: 5}), want)
	for _, other := range []map[int]int{{0: 5, 2: 7}, {0: 5, 1: 8}, {0: 7, 1: 5}} {
		check.Is(t, fmt.Sprint("the sum is the same with ", other), sumOf(other) == want, false)
	}
}

func TestEachByteAndEachNestedFieldCounts(t *testing.T) {
	type point struct {
		X     int64
		Y     int16
		Cache int `rewind:"nosum"`
	}
	type tiles struct {
		Bytes  []uint8
		Solid  [11]bool
		Corner struct{ A, B point }
	}
	w, data := worldWith(tiles{Bytes: make([]uint8, 19)})
	changes := []func(){func() { data.Corner.A.X++ }, func() { data.Corner.A.Y-- }, func() { data.Corner.B.X++ }, func() { data.Bytes = append(data.Bytes, 0) }}
	for i := range data.Bytes {
		changes = append(changes, func() { data.Bytes[i]++ })
	}
	for i := range data.Solid {
		changes = append(changes, func() { data.Solid[i] = true })
	}
	for i, change := range changes {
		before := sum(t, w)
		data.Corner.B.Cache++
		check.Is(t, "the sum after a change of the cache", sum(t, w), before)
		change()
		check.Is(t, fmt.Sprint("the sum is the same after change ", i), sum(t, w) == before, false)
	}
}

func TestSpacesInTheTagDoNotMatter(t *testing.T) {
	type tagged struct {
		A *stats `rewind:"nofollow, nosum"`
		B *stats `rewind:" nosum ,nofollow "`
	}
	w, data := worldWith(tagged{new(stats), new(stats)})
	rollBack(t, w, func() { data.A.Hits, data.B.Hits = 1, 2 })
	check.Is(t, "the hits, which are not followed", [2]int{data.A.Hits, data.B.Hits}, [2]int{1, 2})
	before := sum(t, w)
	*data = tagged{}
	check.Is(t, "the sum", sum(t, w), before)
}
