// Package schedulertest runs a game's timers and systems in a test, with a fixed
// dt and no window:
//
//	func TestFuse(t *testing.T) {
//		sim := schedulertest.New(t, 60)
//		scheduler.After(sim.Spawn(), time.Second, sim.Record("boom"))
//		sim.Advance(2 * time.Second)
//		sim.Expect("boom", 60)
//	}
//
// A failure shows the expected and the actual frames, and the timers still pending.
package schedulertest

import (
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/engine"
	"github.com/ecstimer/ecstimer/internal/features/listing"
	"github.com/ecstimer/ecstimer/scheduler"
)

// TB is the part of testing.TB that a [Sim] uses.
type TB interface {
	Helper()
	Errorf(format string, args ...any)
	Fatalf(format string, args ...any)
}

// Sim steps a world through frames, which it counts from 1.
type Sim struct {
	World     donburi.World
	Scheduler *scheduler.Scheduler

	t       TB
	tps     int
	update  func() error
	systems []func(donburi.World)
	frame   int
	calls   map[string][]int
}

// newWorld guards donburi.NewWorld, which races with itself.
var newWorld sync.Mutex

// New returns a Sim of a new world at tps frames a second, from 1 to 1,000.
// Parallel tests may call it.
func New(t TB, tps int) *Sim {
	t.Helper()
	newWorld.Lock()
	w := donburi.NewWorld()
	newWorld.Unlock()
	return Wrap(t, w, tps, nil)
}

// Wrap returns a Sim of the game's own world. Each frame calls update, which is
// the game's Update and runs at tps. If that is nil, it updates the world's scheduler.
func Wrap(t TB, w donburi.World, tps int, update func() error) *Sim {
	t.Helper()
	if tps < 1 || tps > 1000 {
		t.Fatalf("schedulertest: %d frames a second is not from 1 to 1000", tps)
	}
	s := scheduler.New(w)
	if update == nil {
		update = func() error { return s.Update(time.Second / time.Duration(tps)) }
	}
	return &Sim{World: w, Scheduler: s, t: t, tps: tps, update: update, calls: map[string][]int{}}
}

// AddSystem has each frame call system after the update and the earlier systems.
// It therefore sees that frame's JustFired and Delta.
func (s *Sim) AddSystem(system func(donburi.World)) { s.systems = append(s.systems, system) }

// Spawn creates an entity with the given components, or else with just Timers.
func (s *Sim) Spawn(types ...donburi.IComponentType) *donburi.Entry {
	if len(types) == 0 {
		types = []donburi.IComponentType{components.Timers}
	}
	return s.World.Entry(engine.Of(s.World).Store.Create(types...))
}

// Frame returns the number of this or the latest frame, or 0 before the first.
func (s *Sim) Frame() int { return s.frame }

// Step runs n frames. An error from the update ends the test, as a negative n does.
func (s *Sim) Step(n int) {
	s.t.Helper()
	if n < 0 {
		s.t.Fatalf("schedulertest: Step(%d): the count is negative", n)
	}
	s.run(n, func() bool { return false })
}

// Advance runs the fewest frames that make up d.
func (s *Sim) Advance(d time.Duration) {
	s.t.Helper()
	s.Step(scheduler.InFrames(d, s.tps))
}

// RunUntil runs frames until done returns true, and returns how many it ran. It
// asks before each frame, and ends the test if limit is not enough. The limit is unscaled
// time: at 60 TPS a second is 60 frames, whatever the game's pause or scale.
func (s *Sim) RunUntil(done func() bool, limit time.Duration) int {
	s.t.Helper()
	first := s.frame
	if !s.run(scheduler.InFrames(limit, s.tps), done) {
		s.t.Fatalf("schedulertest: the condition is still false after %v (%d frames)\n%s", limit, s.frame-first, s.pending())
	}
	return s.frame - first
}

// run runs at most n frames, and reports whether done stopped it.
func (s *Sim) run(n int, done func() bool) bool {
	s.t.Helper()
	for ; !done(); n-- {
		if n <= 0 {
			return false
		}
		s.frame++
		if err := s.update(); err != nil {
			s.t.Fatalf("schedulertest: frame %d: %v\n%s", s.frame, err, s.pending())
			return false
		}
		for _, system := range s.systems {
			system(s.World)
		}
	}
	return true
}

// Record returns a callback that notes the frame of each of its calls under name.
func (s *Sim) Record(name string) components.Func { return func(components.Tick) { s.Mark(name) } }

// Mark notes the current frame under name, from the game's own callback or system.
func (s *Sim) Mark(name string) { s.calls[name] = append(s.calls[name], s.frame) }

// Frames returns the frames noted under name, once for each call.
func (s *Sim) Frames(name string) []int { return slices.Clone(s.calls[name]) }

// Expect fails the test unless exactly these frames are noted under name.
// With no frames, it expects no call.
func (s *Sim) Expect(name string, frames ...int) {
	s.t.Helper()
	if got := s.calls[name]; !slices.Equal(got, frames) {
		s.t.Errorf("schedulertest: calls of %q after %d frames\nexpected frames %v\n  actual frames %v\n%s", name, s.frame, frames, got, s.pending())
	}
}

func (s *Sim) pending() string {
	var text strings.Builder
	text.WriteString("pending: ")
	listing.Build(engine.Of(s.World), listing.Options{Entities: 20, PerEntity: 20}).Print(&text)
	return text.String()
}
