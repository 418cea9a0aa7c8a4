package rewind_test

import (
	"errors"
	"io"
	oldrand "math/rand"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
	"github.com/ecstimer/ecstimer/scheduler/rewind"
)

type (
	stats   struct{ Hits int }
	fighter struct {
		Combo  stats
		Stats  *stats
		Asset  *stats `rewind:"nofollow"`
		Random *rand.Rand
		Shared *int
		Boxed  any
	}
)

var fighters = donburi.NewComponentType[fighter]().SetName("Fighter")

// checkFighter checks a game of one fighter, whose system is what start returns.
func checkFighter(start func(w donburi.World, f *fighter) (system func(frame int))) error {
	return rewind.Check(30, func() (donburi.World, func(int) error) {
		w := donburi.NewWorld()
		s, f := scheduler.New(w), fighters.Get(w.Entry(w.Create(fighters)))
		*f = fighter{Stats: new(stats), Asset: new(stats), Random: rand.New(rand.NewPCG(1, 2)), Shared: new(int), Boxed: []int{0}}
		system := start(w, f)
		return w, func(frame int) error {
			err := s.Update(time.Second / 60)
			system(frame)
			return err
		}
	})
}

func TestCheckNamesTheFieldAndTheCause(t *testing.T) {
	global := 0
	for name, test := range map[string]struct {
		start func(donburi.World, *fighter) func(int)
		words []string
	}{
		"a captured variable": {func(_ donburi.World, f *fighter) func(int) {
			hits := 0
			return func(int) { hits++; f.Combo.Hits = hits }
		}, []string{"frame 0", "#2 Fighter.Combo.Hits is 1 in a plain run and 9 after Restore", "a captured variable"}},
		"a wrong Share": {func(w donburi.World, f *fighter) func(int) {
			rewind.Share[rand.Rand](w)
			return func(int) { f.Combo.Hits = f.Random.IntN(1000) }
		}, []string{"frame 0", "#2 Fighter.Combo.Hits", "rewind.Share"}},
		"a wrong tag": {func(_ donburi.World, f *fighter) func(int) {
			return func(int) { f.Asset.Hits++; f.Combo = *f.Asset }
		}, []string{"frame 0", "#2 Fighter.Combo.Hits is 1 in a plain run and 9 after Restore", `rewind:"nofollow"`}},
		"a shallow Clone": {func(w donburi.World, _ *fighter) func(int) {
			node := new(link)
			w.Create(donburi.NewComponentType[cloned](cloned{node}))
			return func(int) { node.Value++ }
		}, []string{"frame 0", "cloned.Node.Value is 0 before and 8 after", "Clone"}},
		"the order of a map": {func(_ donburi.World, f *fighter) func(int) {
			damage := map[int]bool{}
			for i := range 50 {
				damage[i] = true
			}
			return func(int) {
				for first := range damage {
					f.Combo.Hits = first
					break
				}
			}
		}, []string{"two plain runs differ", "#2 Fighter.Combo.Hits", "the order of a map"}},
		"a global": {func(_ donburi.World, f *fighter) func(int) {
			return func(frame int) {
				if frame == 5 {
					global++
					f.Combo.Hits = global
				}
			}
		}, []string{"frame 5", "#2 Fighter.Combo.Hits is 1 in one and 2 in the other", "a global"}},
		"Post": {func(w donburi.World, f *fighter) func(int) {
			return func(frame int) {
				if frame == 7 {
					scheduler.New(w).Post(func() { f.Combo.Hits++ })
				}
			}
		}, []string{"#2 Fighter.Combo.Hits is 0 in a plain run and 1 after Restore", "Post"}},
		"a script": {func(w donburi.World, _ *fighter) func(int) {
			return func(frame int) {
				if frame == 0 {
					action.Run(scheduler.New(w).Root(), action.Script(func(s *action.Steps) { s.Wait(100 * ms) }))
				}
			}
		}, []string{"frame 1", "Script"}},
	} {
		t.Run(name, func(t *testing.T) { check.Fails(t, checkFighter(test.start), test.words...) })
	}
}

func TestCheckPassesAGameThatCanBeRolledBack(t *testing.T) {
	check.OK(t, checkFighter(func(_ donburi.World, f *fighter) func(int) {
		return func(int) {
			f.Stats.Hits += f.Random.IntN(9)
			*f.Shared++
			f.Boxed.([]int)[0]++
			f.Asset.Hits++
		}
	}))
	check.OK(t, rewind.Check(60, func() (donburi.World, func(int) error) {
		g := newGame(t)
		return g.world, func(frame int) error {
			g.frame(uint64(frame))
			return nil
		}
	}))
}

func TestCheckReturnsTheGamesError(t *testing.T) {
	err := rewind.Check(9, func() (donburi.World, func(int) error) { return donburi.NewWorld(), func(int) error { return io.EOF } })
	check.Is(t, "it wraps the error", errors.Is(err, io.EOF), true)
	check.Panics(t, func() { rewind.Check(-1, nil) }, "rewind.Check", "-1")
}

func TestCheckNamesAGlobalGenerator(t *testing.T) {
	check.Fails(t, checkFighter(func(_ donburi.World, f *fighter) func(int) {
		return func(int) { f.Combo.Hits = oldrand.Int() }
	}), "two plain runs differ", "the likely cause is rand.Intn")
}

func TestCheckPointsToWhatACheckpointCannotHold(t *testing.T) {
	type awkward struct {
		Stack []int
		Queue chan int `rewind:"nofollow"`
		Once  sync.Once
		Total int
	}
	const heading = "What a checkpoint cannot hold"
	check.Contains(t, check.ReadFile(t, "../../docs/rollback-reference.md"), "# "+heading)
	component := donburi.NewComponentType[awkward]()
	for _, system := range []func(*awkward){
		func(a *awkward) { a.Stack[:1][0]++; a.Total = a.Stack[:1][0] },
		func(a *awkward) { a.Queue <- 1; a.Total = len(a.Queue) },
		func(a *awkward) { a.Once.Do(func() { a.Total++ }) },
	} {
		check.Fails(t, rewind.Check(3, func() (donburi.World, func(int) error) {
			w := donburi.NewWorld()
			a := component.Get(w.Entry(w.Create(component)))
			a.Stack, a.Queue = make([]int, 0, 1), make(chan int, 100)
			return w, func(int) error { system(a); return nil }
		}), heading, "docs/rollback-reference.md")
	}
}

func TestCheckNamesAPointerInAComponentsDefault(t *testing.T) {
	counters := donburi.NewComponentType[holds[*int]](holds[*int]{Field: new(int)})
	check.Fails(t, rewind.Check(2, func() (donburi.World, func(int) error) {
		w := donburi.NewWorld()
		data := counters.Get(w.Entry(w.Create(counters)))
		return w, func(int) error {
			*data.Field++
			data.Score = *data.Field
			return nil
		}
	}), "two plain runs differ", "a component's default")
}
