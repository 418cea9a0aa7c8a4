package actions_test

import (
	"fmt"
	"math/bits"
	"reflect"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	dmath "github.com/yohamta/donburi/features/math"
	"github.com/yohamta/donburi/features/transform"
	"pgregory.net/rapid"

	"github.com/ecstimer/ecstimer/internal/engine/actions"
	"github.com/ecstimer/ecstimer/internal/state/anyvalue"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
	"github.com/ecstimer/ecstimer/scheduler/rewind"
	"github.com/ecstimer/ecstimer/scheduler/schedulertest"
)

const ms = time.Millisecond

var size = donburi.NewComponentType[float64]().SetName("Size")

// drawAction returns a random action that can be saved.
func drawAction(t *rapid.T, depth int, inYoyo bool) action.Action {
	d := time.Duration(rapid.IntRange(0, 12).Draw(t, "length")) * 23 * ms
	part := func() action.Action { return drawAction(t, depth-1, inYoyo) }
	kinds := []func() action.Action{
		func() action.Action { return action.MoveBy(dmath.Vec2{X: 3, Y: 0.1}, d, action.OutQuad) },
		func() action.Action { return action.To(size.Get, float64(d), d, nil) },
		func() action.Action { return action.By(size.Get, 0.3, d, action.OutBack) },
		func() action.Action {
			return action.Tween(d, nil, func(e *donburi.Entry, p float64) { *size.Get(e) += p })
		},
		func() action.Action {
			return action.Animate(func(e *donburi.Entry, i int) { *size.Get(e) -= float64(i) }, d, 30*ms)
		},
		func() action.Action { return action.Wait(d) },
		func() action.Action {
			return action.Lerp(size.Get, 7, d, nil, func(from, to, p float64) float64 { return from + (to-from)*p })
		},
	}
	if depth > 0 {
		kinds = append(kinds[:2],
			func() action.Action { return action.Sequence(part(), part(), part()) },
			func() action.Action { return action.Parallel(part(), part()) },
			func() action.Action { return action.Repeat(3, part()) },
			func() action.Action { return action.Yoyo(drawAction(t, depth-1, true)) })
	}
	if depth > 0 && !inYoyo {
		kinds = append(kinds,
			func() action.Action {
				rest := part()
				return action.With(size.GetValue, func(x float64) action.Action {
					return action.Sequence(action.MoveTo(dmath.Vec2{X: x}, d, nil), rest)
				})
			},
			func() action.Action { return action.Race(part(), action.Forever(part())) },
			func() action.Action {
				return action.Sequence(part(), action.Until(func(e *donburi.Entry) bool { return *size.Get(e) > 1 }))
			})
	}
	return kinds[check.Pick(t, "kind", len(kinds))]()
}

// player is one entity that runs an action under the key "k".
type player struct {
	*schedulertest.Sim
	e *donburi.Entry
}

func newPlayer(t *testing.T, a action.Action) player {
	sim := schedulertest.New(t, 60)
	p := player{sim, sim.Spawn(size, transform.Transform)}
	action.RunKeyed(p.e, "k", action.Register(sim.World, "a", a))
	return p
}

func (p player) run() *actions.Run { return (*actions.Run)(action.Find(p.e, "k")) }

// drawChange returns something that a game does to an action between two frames, or mostly nothing.
func drawChange(t *rapid.T) func(*donburi.Entry) {
	n := check.Pick(t, "change", 50)
	return func(e *donburi.Entry) {
		h := action.Find(e, "k")
		changes := []func(){
			h.Pause, h.Resume, h.Resume, h.Finish, h.UseParentTime, func() { h.Skip(40 * ms) }, func() { h.SetSpeed(0.7) }, func() { h.SetSpeed(1) },
			func() { scheduler.SetTimeScale(e, 1.3) }, func() { scheduler.PauseFor(e, 30*ms, "stun") },
		}
		if n < len(changes) {
			changes[n]()
		}
	}
}

// A new field of a run, a cursor or a state must be saved, or have a tag save or state that says why it is not.
func TestLoadPutsBackEveryFieldOfARun(t *testing.T) {
	check.Property(t, func(rt *rapid.T) {
		p := newPlayer(t, drawAction(rt, 3, false))
		state := func() string {
			p.run().Tidy()
			return check.State(p.run(), "state", "save")
		}
		for range 6 {
			p.Step(rapid.IntRange(0, 9).Draw(rt, "frames"))
			drawChange(rt)(p.e)
			if p.run() == nil {
				return
			}
			saved, err := scheduler.Save(p.e)
			check.OK(t, err)
			before := state()
			check.OK(t, scheduler.Load(p.e, saved))
			check.SameLines(rt, "the run", state(), before)
			check.OK(t, scheduler.Load(p.e, saved))
		}
	})
}

// A step's Capture must record all of its state.
func TestRestorePutsBackEveryFieldOfARun(t *testing.T) {
	check.Property(t, func(rt *rapid.T) {
		p := newPlayer(t, action.Forever(drawAction(rt, 3, false)))
		p.Step(rapid.IntRange(0, 20).Draw(rt, "frames"))
		var checkpoint rewind.Checkpoint
		check.OK(t, checkpoint.Capture(p.World))
		before := check.State(p.run(), "state", "save")
		p.Step(20)
		check.OK(t, checkpoint.Restore())
		check.SameLines(rt, "the run", check.State(p.run(), "state", "save"), before)
	})
}

// A step's Describe must write each number of its state, unless that has the tag state.
func TestEachNumberInTheStateOfAStepCountsInTheSum(t *testing.T) {
	changed := 0
	check.Property(t, func(rt *rapid.T) {
		p := newPlayer(t, action.Forever(drawAction(rt, 3, false)))
		p.Step(rapid.IntRange(1, 20).Draw(rt, "frames"))
		p.run().Tidy()
		for _, state := range p.run().States() {
			eachNumber(anyvalue.ValueOf(state), fmt.Sprintf("%T", state), func(path string, bytes []byte) {
				before, err := rewind.Sum(p.World)
				bytes[0] ^= 1
				after, _ := rewind.Sum(p.World)
				if err != nil || after == before {
					rt.Fatalf("the sum is the same after a change of %s; the error is %v", path, err)
				}
				changed++
			})
		}
	})
	check.Is(t, "some number was changed", changed > 0, true)
}

func eachNumber(v anyvalue.Value, path string, visit func(path string, bytes []byte)) {
	if kind := v.Type.Kind; reflect.Int <= kind && kind <= reflect.Float64 {
		visit(path, v.Bytes(1))
	}
	for i, f := range v.Type.Fields {
		if v.Type.Go.Field(i).Tag.Get("state") == "" {
			eachNumber(v.Field(i), path+"."+f.Name, visit)
		}
	}
}

func TestTheSingleTweenShortcutAgreesWithThePlainPath(t *testing.T) {
	taken := 0
	check.Property(t, func(rt *rapid.T) {
		a := drawAction(rt, 2, false)
		quick, plain := newPlayer(t, a), newPlayer(t, a)
		for frame := range 40 {
			change := drawChange(rt)
			if r := quick.run(); r != nil && r.HasShortcut() {
				taken++
			}
			if r := plain.run(); r != nil {
				r.DropShortcut()
			}
			var states [2]string
			for i, p := range []player{quick, plain} {
				change(p.e)
				p.Step(1)
				states[i] = fmt.Sprint(*size.Get(p.e), "\n", transform.WorldPosition(p.e), "\n", p.run().Elapsed())
			}
			check.SameLines(rt, fmt.Sprint("frame ", frame), states[0], states[1])
		}
	})
	check.Is(t, "the shortcut was taken", taken > 0, true)
}

// When runs straddle cache lines, a scene of tweens costs about a third more.
func TestARunIsAWholeNumberOfCacheLines(t *testing.T) {
	if bits.UintSize != 64 {
		t.Skip("the layout is tuned for 64 bits")
	}
	const line = 64
	run := reflect.TypeFor[actions.Run]()
	single, _ := run.FieldByName("single")
	check.Is(t, "the bytes that the shortcut reads", single.Offset+single.Type.Size(), 2*line)
	check.Is(t, "the bytes beyond whole lines", run.Size()%line, 0)
}
