package action_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	dmath "github.com/yohamta/donburi/features/math"
	"github.com/yohamta/donburi/features/transform"
	"pgregory.net/rapid"

	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler/action"
	"github.com/ecstimer/ecstimer/scheduler/schedulertest"
)

const sec = time.Second

var (
	size  = donburi.NewComponentType[float64]()
	alpha = donburi.NewComponentType[float32]()
)

func TestOneToRunsFromEachEntitysOwnValue(t *testing.T) {
	sim := schedulertest.New(t, 60)
	grow := action.To(size.Get, 100, sec, nil)
	small, large := sim.Spawn(size), sim.Spawn(size)
	action.Run(small, grow)
	action.Run(large, grow)
	size.SetValue(large, 200) // it is read when the step begins
	sim.Step(30)
	check.Equal(t, []float64{size.GetValue(small), size.GetValue(large)}, []float64{50, 150})
}

func TestTweensEndExactlyOnTarget(t *testing.T) {
	sim := schedulertest.New(t, 144)
	e := sim.Spawn(size, alpha, transform.Transform)
	size.SetValue(e, 0.7)
	alpha.SetValue(e, 0.25)
	action.Run(e, action.Parallel(
		action.To(size.Get, 0.1, 700*ms, action.OutBack),
		action.By(alpha.Get, 0.5, 900*ms, action.InOutQuad),
		action.Sequence(action.MoveTo(dmath.Vec2{X: 3, Y: 0.3}, 300*ms, nil), action.MoveBy(dmath.Vec2{X: 100}, 300*ms, action.InQuad)),
	))
	sim.Advance(sec)
	check.Is(t, "To", size.GetValue(e), 0.1)
	check.Is(t, "By", alpha.GetValue(e), 0.75)
	check.Is(t, "MoveTo and MoveBy", transform.WorldPosition(e), dmath.Vec2{X: 103, Y: 0.3})
}

func TestTwoBysAndTheGameAllCount(t *testing.T) {
	sim := schedulertest.New(t, 8)
	e := sim.Spawn(size)
	action.Run(e, action.By(size.Get, 8, sec, nil))
	action.Run(e, action.By(size.Get, 80, 500*ms, nil))
	sim.AddSystem(func(donburi.World) { *size.Get(e) += 100 })
	sim.Step(8)
	check.Equal(t, size.GetValue(e), 888)
}

func TestAnimate(t *testing.T) {
	sim := schedulertest.New(t, 10)
	var shown []string
	show := func(_ *donburi.Entry, i int) { shown = append(shown, fmt.Sprint(i, " in ", sim.Frame())) }
	action.Run(sim.Spawn(), action.Sequence(action.Animate(show), action.Yoyo(action.Animate(show, 250*ms, 0, 150*ms)), mark(sim, "end")))
	sim.Step(10)
	check.Equal(t, shown, []string{"0 in 1", "1 in 3", "2 in 3", "2 in 4", "1 in 6", "0 in 6"})
	sim.Expect("end", 8)
}

func TestYoyoMirrorsEachFrame(t *testing.T) {
	sim := schedulertest.New(t, 8)
	e := sim.Spawn(size, alpha)
	size.SetValue(e, 5)
	action.Run(e, action.Yoyo(action.Parallel(
		action.Repeat(2, action.Sequence(action.To(size.Get, 16, 250*ms, action.InQuad), mark(sim, "call"), action.By(size.Get, 8, 250*ms, nil))),
		action.By(alpha.Get, 1, 500*ms, nil),
	)))
	var path [][2]float64
	for range 17 {
		path = append(path, [2]float64{size.GetValue(e), float64(alpha.GetValue(e))})
		sim.Step(1)
	}
	check.Is(t, "the turning point", path[8], [2]float64{24, 1})
	back := slices.Clone(path)
	slices.Reverse(back)
	check.Is(t, "the way back", back, path)
	sim.Expect("call", 2, 6)
}

func TestARaceAgainstAKeyThatNeverComes(t *testing.T) {
	sim := schedulertest.New(t, 60)
	key := action.Until(func(*donburi.Entry) bool { return false })
	action.Run(sim.Spawn(), action.Sequence(action.Wait(sec), action.Race(key, action.Wait(2*sec)), mark(sim, "on")))
	sim.Step(200)
	sim.Expect("on", 180)
}

func TestTheLosersOfARaceStayWhereItEnded(t *testing.T) {
	sim := schedulertest.New(t, 1)
	var before, after []float64
	action.Run(sim.Spawn(), action.Race(trace(2*sec, nil, &before), action.Wait(500*ms), trace(sec, nil, &after), action.Sequence(action.Wait(500*ms), mark(sim, "tie"))))
	sim.Step(3)
	check.Is(t, "the tween listed before the winner", before, []float64{0.25})
	check.Is(t, "the tween listed after it", after, []float64{0.5})
	sim.Expect("tie")
}

func TestLazyChoosesEachTime(t *testing.T) {
	sim := schedulertest.New(t, 10)
	var wait time.Duration
	action.Run(sim.Spawn(), action.Repeat(3, action.Lazy(func(*donburi.Entry) action.Action {
		wait += 150 * ms
		return action.Sequence(action.Wait(wait), mark(sim, "call"))
	})))
	sim.Step(20)
	sim.Expect("call", 2, 5, 9)
}

func TestALazyThatReturnsItself(t *testing.T) {
	for wait, want := range map[time.Duration]int{100 * ms: 20, 0: 20_000} {
		sim, calls := schedulertest.New(t, 10), 0
		var again action.Action
		again = action.Sequence(action.Wait(wait), action.Call(func(*donburi.Entry) { calls++ }), action.Lazy(func(*donburi.Entry) action.Action { return again }))
		action.Run(sim.Spawn(), again)
		sim.Step(20)
		if calls < want || calls > want+1 {
			t.Errorf("with a wait of %v it made %d calls, want %d or one more", wait, calls, want)
		}
	}
}

func TestALoopThatIsCatchingUpKeepsTheOrder(t *testing.T) {
	sim, rounds, seen := schedulertest.New(t, 10), 0, 0
	action.Run(sim.Spawn(), action.Race(
		action.Forever(action.Sequence(action.Wait(sec), action.Call(func(*donburi.Entry) { rounds++ }))),
		action.Sequence(action.Wait(time.Hour), action.Call(func(*donburi.Entry) { seen = rounds })),
	))
	check.OK(t, sim.Scheduler.Update(2*time.Hour))
	sim.Step(5)
	check.Is(t, "rounds before the call", seen, 3600)

	action.Run(sim.Spawn(), action.Parallel(action.Forever(action.Wait(1)), action.Sequence(action.Wait(sec), mark(sim, "beside a loop that never catches up"))))
	sim.Step(20)
	sim.Expect("beside a loop that never catches up", 15)
}

func TestARaceThatEndsBeforeATweenHasTurnedBack(t *testing.T) {
	for _, dt := range []time.Duration{ms, 60 * ms, time.Hour} {
		sim, shown := schedulertest.New(t, 60), 0.0
		tween := action.Tween(50*ms, action.OutBack, func(_ *donburi.Entry, p float64) { shown = p })
		there := action.Yoyo(action.Parallel(tween, action.Wait(110*ms))) // the tween turns back at 170 ms
		h := action.Run(sim.Spawn(), action.Race(there, action.Sequence(action.Wait(140*ms), action.Wait(10*ms))))
		for h.Active() {
			check.OK(t, sim.Scheduler.Update(dt))
		}
		check.Is(t, fmt.Sprint("the last progress in frames of ", dt), shown, 1.0)
	}
}

func TestPenner(t *testing.T) {
	inQuad := func(t, b, c, d float32) float32 { return c*(t/d)*(t/d) + b }
	check.Equal(t, action.Penner(inQuad)(0.5), 0.25)
}

func TestBadSteps(t *testing.T) {
	never := action.Until(func(*donburi.Entry) bool { return false })
	for kind, a := range map[string]action.Action{
		"Until": never, "Forever": action.Forever(action.Wait(sec)), "Race": action.Race(),
		"Lazy": action.Lazy(func(*donburi.Entry) action.Action { return never }), "Script": action.Script(func(*action.Steps) {}),
	} {
		check.Panics(t, func() { action.Yoyo(action.Sequence(action.Wait(sec), a)) }, "action.Yoyo", kind)
	}
	check.Panics(t, func() { action.To[float64](nil, 1, sec, nil) }, "action.To", "nil")
	check.Panics(t, func() { action.By[float32](nil, 1, sec, nil) }, "action.By", "nil")
	check.Panics(t, func() { action.Animate(nil) }, "action.Animate", "nil")
	check.Panics(t, func() { action.Lazy(nil) }, "action.Lazy", "nil")
	check.Panics(t, func() { action.Script(nil) }, "action.Script", "nil")
	check.Panics(t, func() { action.Penner(nil) }, "action.Penner", "nil")

	sim := schedulertest.New(t, 10)
	action.Run(sim.Spawn(), action.MoveBy(dmath.Vec2{}, sec, nil))
	check.Panics(t, func() { sim.Step(1) }, "action.MoveBy", "Transform")
}

// tree builds random actions, whose tweens each change a field of their own.
type tree struct {
	t      *rapid.T
	calls  []int
	ids    int
	fields []*float64
}

func (tr *tree) draw(depth int, reversible bool) action.Action {
	tr.ids++
	id, field := tr.ids, new(float64)
	tr.fields = append(tr.fields, field)
	at, d := func(*donburi.Entry) *float64 { return field }, time.Duration(rapid.IntRange(0, 9).Draw(tr.t, "length"))*17*ms
	parts := func(most int) (all []action.Action) {
		for range rapid.IntRange(0, most).Draw(tr.t, "parts") {
			all = append(all, tr.draw(depth-1, reversible))
		}
		return all
	}
	call := action.Call(func(*donburi.Entry) { tr.calls = append(tr.calls, id) })
	kinds := []func() action.Action{
		func() action.Action { return action.Sequence(action.Wait(d), call) },
		func() action.Action { return action.To(at, float64(id), d, action.OutBack) },
		func() action.Action { return action.By(at, 0.1, d, action.InQuad) },
		func() action.Action { return action.Tween(d, nil, func(_ *donburi.Entry, p float64) { *field = p }) },
		func() action.Action {
			return action.Animate(func(_ *donburi.Entry, i int) { tr.calls = append(tr.calls, -10*id-i) }, d, 20*ms)
		},
	}
	if depth > 0 {
		kinds = slices.Insert(kinds, 0,
			func() action.Action { return action.Parallel(parts(3 + 8/depth/depth)...) },
			func() action.Action { return action.Sequence(parts(3)...) },
			func() action.Action { return action.Repeat(id%4, tr.draw(depth-1, reversible)) },
			func() action.Action { return action.Yoyo(tr.draw(depth-1, true)) },
		)
	}
	if depth > 0 && !reversible {
		kinds = slices.Insert(kinds, 2,
			func() action.Action { return action.Race(parts(3)...) },
			func() action.Action {
				chosen := tr.draw(depth-1, false)
				return action.Lazy(func(*donburi.Entry) action.Action { return chosen })
			},
			func() action.Action {
				steps := parts(2)
				return action.Script(func(s *action.Steps) {
					for _, step := range steps {
						s.Do(step)
						s.Wait(d + ms)
					}
				})
			},
		)
	}
	return rapid.SampledFrom(kinds).Draw(tr.t, "kind")()
}

func TestTheLengthOfFramesChangesNoCallAndNoValue(t *testing.T) {
	check.Property(t, func(rt *rapid.T) {
		tr := &tree{t: rt}
		a := tr.draw(3, false)
		play := func(start func(*action.Handle), dts ...time.Duration) string {
			sim := schedulertest.New(t, 60)
			h := action.Run(sim.Spawn(), a)
			start(h)
			for i := 0; h.Active(); i++ {
				check.OK(t, sim.Scheduler.Update(dts[i%len(dts)]))
			}
			result := fmt.Sprint(h.Done(), h.Elapsed(), tr.calls)
			for _, field := range tr.fields {
				result, *field = fmt.Sprint(result, " ", *field), 0
			}
			tr.calls = nil
			return result
		}
		plain := func(*action.Handle) {}
		want := play(plain, sec/60, 7*ms, 0, 17*ms)
		for name, got := range map[string]string{
			"one long frame": play(plain, time.Hour),
			"Finish":         play((*action.Handle).Finish, 0),
			"Skip":           play(func(h *action.Handle) { h.Skip(130 * ms) }, sec/144),
			"another speed":  play(func(h *action.Handle) { h.SetSpeed(0.3) }, sec/7),
		} {
			check.SameList(rt, name, strings.Split(got, " "), strings.Split(want, " "))
		}
	})
}
