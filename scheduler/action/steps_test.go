package action_test

import (
	"fmt"
	"image/color"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	dmath "github.com/yohamta/donburi/features/math"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
	"github.com/ecstimer/ecstimer/scheduler/schedulertest"
)

func mixInt(from, to int, p float64) int { return from + int(math.Round(float64(to-from)*p)) }

func TestLerpEndsOnItsTargetAndAYoyoOnItsStart(t *testing.T) {
	score := donburi.NewComponentType[int](10)
	sim := schedulertest.New(t, 10)
	e := sim.Spawn(score)
	var seen []int
	sim.AddSystem(func(donburi.World) { seen = append(seen, score.GetValue(e)) })
	action.Run(e, action.Yoyo(action.Lerp(score.Get, 50, 400*ms, nil, func(from, to int, p float64) int { return mixInt(from, to, p) + 1 })))
	sim.Step(8)
	check.Equal(t, seen, []int{21, 31, 41, 50, 41, 31, 21, 10})
}

func TestALoadBuildsAWithAgainAndDoesNotChoose(t *testing.T) {
	sim := schedulertest.New(t, 10)
	e := sim.Spawn()
	wait := 200 * ms
	var again action.Action
	again = action.With(func(*donburi.Entry) time.Duration {
		wait += 100 * ms
		return wait
	}, func(d time.Duration) action.Action { return action.Sequence(action.Wait(d), mark(sim, "round"), again) })
	action.Run(e, action.Register(sim.World, "again", again))
	for range 20 {
		sim.Step(1)
		reload(t, e)
	}
	sim.Expect("round", 3, 7, 12, 18)
	saved, err := scheduler.Save(e)
	check.OK(t, err)
	check.Is(t, "Withs in the save of one that returns itself", strings.Count(string(saved), `"With"`), 2)
}

func withOf[T any]() action.Action {
	return action.With(func(*donburi.Entry) (zero T) { return }, func(T) action.Action { return action.Action{} })
}

type (
	secretive struct{ Stats struct{ hidden int } }
	chase     struct{ Targets map[string]donburi.Entity }
	dated     struct {
		time.Time
		Note string
	}
)

func TestRegisterRefusesAValueThatJSONWouldLose(t *testing.T) {
	w := schedulertest.New(t, 10).World
	for words, a := range map[string]action.Action{
		"secretive.Stats.hidden is private":          action.Lerp(func(*donburi.Entry) *secretive { return nil }, secretive{struct{ hidden int }{1}}, sec, nil, func(a, _ secretive, _ float64) secretive { return a }),
		"chase.Targets holds a donburi.Entity":       withOf[chase](),
		"dated.Time is an embedded":                  withOf[dated](),
		"*donburi.Entry is a *donburi.Entry":         withOf[*donburi.Entry](),
		"[]func() is a function":                     withOf[[]func()](),
		"interface {} is an interface":               withOf[any](),
		"map[[2]int]bool is a map with keys":         withOf[map[[2]int]bool](),
		"components.Cooldown, which loses its clock": withOf[components.Cooldown](),
		"the step On cannot be saved":                action.On(donburi.Null, action.Wait(sec)),
	} {
		check.Panics(t, func() { action.Register(w, "a", action.Sequence(a)) }, "action.Register", words)
	}
	action.Register(w, "fine", action.Sequence(withOf[time.Time](), withOf[map[int][]dmath.Vec2](), withOf[color.RGBA](), withOf[*components.Clip]()))
	check.Panics(t, func() { action.Yoyo(withOf[int]()) }, "With cannot run backward")
	check.Panics(t, func() { action.With[int](nil, nil) }, "action.With", "nil")
	check.Panics(t, func() { action.Lerp(size.Get, 1, sec, nil, nil) }, "action.Lerp", "nil")
}

func TestSaveRefusesWhatAWithCannotBringBack(t *testing.T) {
	for words, a := range map[string]action.Action{
		"Lazy cannot be saved": action.With(func(*donburi.Entry) int { return 0 }, func(int) action.Action {
			return action.Sequence(action.Wait(sec), action.Lazy(func(*donburi.Entry) action.Action { return action.Action{} }))
		}),
		"NaN":       action.With(func(*donburi.Entry) float64 { return math.NaN() }, func(float64) action.Action { return action.Wait(sec) }),
		"not UTF-8": action.With(func(*donburi.Entry) string { return "\xff" }, func(string) action.Action { return action.Wait(sec) }),
	} {
		sim := schedulertest.New(t, 10)
		e := sim.Spawn()
		action.Run(e, action.Register(sim.World, "a", a))
		sim.Step(1)
		_, err := scheduler.Save(e)
		check.Fails(t, err, `"a"`, words)
	}
}

func TestOnMovesItsActorByTheTimeOfTheDirector(t *testing.T) {
	sim := schedulertest.New(t, 10)
	director, hero, guard := sim.Spawn(transform.Transform), sim.Spawn(transform.Transform), sim.Spawn(transform.Transform)
	scheduler.Pause(hero)
	scheduler.SetTimeScale(director, 2)
	h := action.Run(director, action.On(hero.Entity(), action.Sequence(
		walk(10, sec), action.On(guard.Entity(), action.Yoyo(walk(4, sec))),
		action.Script(func(s *action.Steps) { s.Do(walk(xOf(s.Entry()), sec)) }),
	)))
	sim.Step(3)
	check.Is(t, "after 600 ms", []float64{xOf(director), xOf(hero), xOf(guard)}, []float64{0, 6, 0})
	sim.Step(7)
	check.Is(t, "after 2 s", []float64{xOf(director), xOf(hero), xOf(guard)}, []float64{0, 10, 4})
	h.Finish()
	sim.Step(1)
	check.Is(t, "at the end", []float64{xOf(director), xOf(hero), xOf(guard)}, []float64{0, 20, 0})
}

func TestOnceItsActorIsGoneAnOnOnlyTakesItsTime(t *testing.T) {
	sim := schedulertest.New(t, 10)
	actor := sim.Spawn(transform.Transform)
	wrong := func(*donburi.Entry) bool { sim.Mark("wrong"); return false }
	action.Run(sim.Spawn(), action.Sequence(action.On(actor.Entity(), action.Sequence(
		action.Script(func(s *action.Steps) {
			defer func() { sim.Mark(fmt.Sprint("unwound, valid ", s.Entry().Valid())) }()
			s.Do(walk(5, 500*ms))
			sim.Mark("wrong")
		}),
		mark(sim, "wrong"), action.Until(wrong), action.Yoyo(walk(5, 100*ms)),
		action.With(wrong, func(bool) action.Action { return action.Wait(sec) }),
		action.Lazy(func(*donburi.Entry) action.Action { return mark(sim, "wrong") }),
		action.Script(func(*action.Steps) { sim.Mark("wrong") }),
	)), mark(sim, "end")))
	sim.Step(2)
	actor.Remove()
	heir := sim.Spawn(transform.Transform)
	sim.Step(10)
	sim.Expect("wrong")
	sim.Expect("unwound, valid false", 5)
	sim.Expect("end", 7)
	check.Is(t, "the entity that has the actor's id", xOf(heir), 0)
}

func TestAFieldThatWasNeverReadIsReadAfterALoad(t *testing.T) {
	sim := schedulertest.New(t, 10)
	e := sim.Spawn()
	var late *float64
	action.Run(e, action.Register(sim.World, "a", action.To(func(*donburi.Entry) *float64 { return late }, 10, sec, nil)))
	sim.Step(4)
	reload(t, e)
	late = new(float64)
	*late = 8
	sim.Step(1)
	check.Is(t, "halfway from 8", *late, 9)
}
