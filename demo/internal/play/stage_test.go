package play

import (
	"testing"
	"time"

	dmath "github.com/yohamta/donburi/features/math"

	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/schedulertest"
)

// session plays a stage at 60 TPS, and marks each timer event by its key.
type session struct {
	*schedulertest.Sim
	stage *Stage
	input Input
}

func newSession(t *testing.T, scene string) *session {
	stage, err := NewStage(Config{Scene: scene, Seed: 1, TPS: 60})
	check.OK(t, err)
	t.Cleanup(stage.Close)
	s := &session{stage: stage}
	s.Sim = schedulertest.Wrap(t, stage.Current().World(), 60, func() error {
		in := s.input
		s.input.Pressed, s.input.Click = 0, false
		return stage.Update(in)
	})
	stage.Log = func(e Event) { s.Mark(e.Key) }
	return s
}

func (s *session) press(k Key) {
	s.input.Pressed = k
	s.Step(1)
}

func (s *session) click(at dmath.Vec2) {
	s.input.Cursor, s.input.Click = at, true
	s.Step(1)
}

func TestASceneIsResumedWhereItWas(t *testing.T) {
	s, a := newArenaSession(t)
	s.Advance(time.Second)
	at, spin := position(a.Player), a.Menu.Spin
	s.press(KeyLab)
	s.Advance(time.Second)
	check.Equal(t, scheduler.IsPaused(s.Scheduler.Root()), true)
	check.Equal(t, position(a.Player), at)
	check.Equal(t, a.Menu.Spin, spin)

	s.press(KeyGame | KeyInspector)
	s.Step(59)
	check.Equal(t, a.Now(), 2*time.Second)
	check.Equal(t, []bool{a.Autopilot, s.stage.Inspector}, []bool{true, true})
}

func TestLabShowsDriftAndPolicies(t *testing.T) {
	s := newSession(t, "lab")
	lab := s.stage.Current().(*Lab)
	s.Step(30)
	s.press(KeyLag) // from 0.5 s to 1.8 s
	s.Step(24)
	s.Expect("CatchUp", 24, 31, 31, 31, 43)
	s.Expect("Skip", 24, 31, 43)
	s.Expect("Drop", 24, 31, 55)
	check.Equal(t, lab.Spikes, []time.Duration{1800 * ms})

	lost := func() int { return lab.Lanes[0].Calls - lab.Lanes[1].Calls }
	before := lost()
	s.Advance(time.Minute)
	check.Equal(t, lost()-before, 26)
	check.Equal(t, len(lab.Lanes[0].Marks), 59)
}

func TestLabLanesTakeClicks(t *testing.T) {
	s := newSession(t, "lab")
	lanes := s.stage.Current().(*Lab).Lanes
	click := func(lane int) { s.click(dmath.Vec2{X: Width / 2, Y: lanes[lane].Top + 1}) }
	s.Step(40)
	click(5) // frame 41
	click(6)
	click(7)
	click(0)
	s.Step(56)
	click(6) // frame 101
	click(7)
	s.Step(78)
	s.Expect("Delay and repeat", 160, 178)
	s.Expect("Cancel", 36, 136, 172)
	s.Expect("Pause", 119, 179)
}

func TestTheScriptLaneFiresGrowingVolleys(t *testing.T) {
	s := newSession(t, "lab")
	s.Step(199)
	s.click(dmath.Vec2{X: Width / 2, Y: s.stage.Current().(*Lab).Lanes[8].Top + 1})
	s.Step(100)
	s.Expect("Script", 72, 153, 162, 271)
}

func TestSwarmChangesSize(t *testing.T) {
	s := newSession(t, "swarm")
	swarm := s.stage.Current().(*Swarm)
	check.Equal(t, len(swarm.Timers), 100_000)
	for range 5 {
		s.press(KeyDown)
	}
	check.Equal(t, s.World.Len(), 1001)
	s.Advance(4 * time.Second)
	for _, timer := range swarm.Timers {
		check.Equal(t, timer.Count() > 0, true)
	}
	check.Equal(t, len(swarm.Costs), CostSamples)
	s.press(KeyUp)
	check.Equal(t, len(swarm.Timers), 10_240)
}
