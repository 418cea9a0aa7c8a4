package play

import (
	"math/rand/v2"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/scheduler"
)

const ms = time.Millisecond

// scene is what all scenes have: a world of their own, and its scheduler.
type scene struct {
	stage  *Stage
	world  donburi.World
	s      *scheduler.Scheduler
	dt     time.Duration
	random *rand.Rand
}

func newScene(stage *Stage) *scene {
	world := donburi.NewWorld()
	s := scheduler.New(world)
	return &scene{
		stage: stage, world: world, s: s, dt: time.Second / time.Duration(stage.TPS),
		random: rand.New(rand.NewPCG(stage.Seed, 0)),
	}
}

// World returns the scene's world.
func (s *scene) World() donburi.World { return s.world }

// Now returns the scene's game time.
func (s *scene) Now() time.Duration { return s.s.Now() }

// close ends the goroutines of the scene's scripts.
func (s *scene) close() { s.s.Clear() }

// leave pauses the root. With a reason of its own, coming
// back does not also close the pause menu.
func (s *scene) leave() { scheduler.Pause(s.s.Root(), "offstage") }

func (s *scene) enter() { scheduler.Resume(s.s.Root(), "offstage") }

func (s *scene) create(types ...donburi.IComponentType) *donburi.Entry {
	return s.world.Entry(s.world.Create(types...))
}

// log reports a timer's call to the headless run.
func (s *scene) log(t scheduler.Tick) { s.report(t.Entry, t.Timer.Key()) }

func (s *scene) report(e *donburi.Entry, key string) {
	if s.stage.Log != nil {
		s.stage.Log(Event{s.stage.Frame, s.Now(), e.Entity(), key})
	}
}
