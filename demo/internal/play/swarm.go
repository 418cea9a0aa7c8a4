package play

import (
	"math"
	"slices"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/scheduler"
)

// CostSamples is how many frames the swarm keeps the cost of.
const CostSamples = 180

// swarmSizes are the grids that the keys choose between, as columns and rows.
var swarmSizes = [][2]int{{50, 20}, {160, 64}, {250, 100}, {500, 200}, {800, 320}, {1120, 448}}

// Swarm is the scene "swarm": a grid of entities, each with a repeating timer.
type Swarm struct {
	*scene
	Columns, Rows int
	Timers        []*components.Timer // row by row

	Costs          []time.Duration // wall-clock time of each recent Update
	Median         time.Duration   // of Costs
	CallsPerSecond int

	size     int
	calls    int
	entities []donburi.Entity
}

func newSwarm(base *scene) *Swarm {
	s := &Swarm{scene: base}
	s.resize(3)
	scheduler.Every(s.s.Root(), 500*ms, func(t scheduler.Tick) {
		s.log(t)
		if costs := slices.Sorted(slices.Values(s.Costs)); len(costs) > 0 {
			s.Median = costs[len(costs)/2]
		}
		s.CallsPerSecond, s.calls = int(float64(s.calls)/t.Delta.Seconds()), 0
	}, scheduler.Key("figures"), scheduler.OnMissed(components.Skip))
	return s
}

// resize fills a new grid. Intervals grow outwards and delays go round, so the
// flashes wind up into a spiral.
func (s *Swarm) resize(size int) {
	for _, entity := range s.entities {
		s.world.Remove(entity)
	}
	s.size = size
	s.Columns = swarmSizes[size][0]
	s.Rows = swarmSizes[size][1]
	s.entities = s.world.CreateMany(s.Columns*s.Rows, components.Timers)
	s.Timers, s.Costs = make([]*components.Timer, len(s.entities)), nil

	pulse := s.pulse
	for i, entity := range s.entities {
		x, y := float64(i%s.Columns-s.Columns/2), float64(i/s.Columns-s.Rows/2)
		seconds := 1.2 + 2*math.Hypot(x, y)/float64(s.Columns)
		_, phase := math.Modf(3*(math.Atan2(y, x)/(2*math.Pi)+1) + 0.08*s.random.Float64())
		interval := time.Duration(seconds * float64(time.Second))
		s.Timers[i] = scheduler.Every(s.world.Entry(entity), interval, pulse,
			scheduler.Delay(time.Duration(phase*float64(interval))), scheduler.Key("pulse"))
	}
}

func (s *Swarm) pulse(t scheduler.Tick) {
	s.calls++
	s.log(t)
}

func (s *Swarm) update(in Input) error {
	switch {
	case in.Pressed&KeyUp != 0 && s.size < len(swarmSizes)-1:
		s.resize(s.size + 1)
	case in.Pressed&KeyDown != 0 && s.size > 0:
		s.resize(s.size - 1)
	}
	began := time.Now()
	err := s.s.Update(s.dt)
	if cost := time.Since(began); !scheduler.IsPaused(s.s.Root()) {
		s.Costs = append(s.Costs[max(0, len(s.Costs)+1-CostSamples):], cost)
	}
	return err
}
