package actions

import (
	"errors"
	"fmt"
	"slices"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine/savefile"
	"github.com/ecstimer/ecstimer/internal/state/digest"
	"github.com/ecstimer/ecstimer/internal/state/snapshot"
)

// Stateful describes a step that keeps a state of its own in each run.
type Stateful interface {
	// Name returns the name by which the step is saved.
	Name() string
	// NewState returns a state that has not begun.
	NewState() State
	// CanSave returns an error if a state would not come back whole from a file.
	CanSave() error
	// Describe writes the step's arguments for a checksum.
	Describe(w *digest.Writer)
}

// State is what a step keeps through one round of one run. A Yoyo keeps the state of
// each round until it has taken that round back.
type State interface {
	// Begin starts a round on e. An earlier round may have come before it.
	Begin(e *donburi.Entry)
	// Apply shows the round at an eased progress.
	Apply(e *donburi.Entry, progress float64)
	// Capture records the state in log.
	Capture(log *snapshot.Log)
	// Describe writes the state for a checksum.
	Describe(w *digest.Writer)
	// Save returns the state for a file.
	Save() (savefile.Round, error)
	// Load reads what Save wrote into a new state, which is for the world w.
	Load(w donburi.World, saved savefile.Round) error
}

// Choice is the State of a With.
type Choice interface {
	State
	// Part builds the step to run, once the state has begun or been loaded.
	Part() *Step
}

// yoyoMemory is what a step inside a Yoyo needs to find its way back.
type yoyoMemory struct {
	states []State // of its rounds; those from kept on are under way or spare
	kept   int     // how many rounds are yet to be taken back
	times  int     // if it is not 0, the count that a Repeat had before a load changed it
}

func (c *cursor) memory() *yoyoMemory {
	if c.yoyo == nil {
		c.yoyo = new(yoyoMemory)
	}
	return c.yoyo
}

// kept returns the states of the rounds that a Yoyo has yet to take back.
func (c *cursor) kept() []State {
	if c.yoyo == nil {
		return nil
	}
	return c.yoyo.states[:c.yoyo.kept]
}

// nextState gives c the state for a new round, and reports whether that has to begin.
// On the way back it is that of the latest round, or nil if no round is left.
func (c *cursor) nextState() (fresh bool) {
	if !c.inYoyo {
		if c.state == nil {
			c.state = c.step.Stateful.NewState()
		}
		return true
	}
	switch m := c.memory(); {
	case !c.backward:
		if m.kept == len(m.states) {
			m.states = append(m.states, c.step.Stateful.NewState())
		}
		c.state = m.states[m.kept]
	case m.kept > 0:
		m.kept--
		c.state = m.states[m.kept]
	default:
		c.state = nil
	}
	return !c.backward
}

// times returns how many rounds the Repeat c makes. Inside a Yoyo that is under way, that is the count
// from before a load changed it, so that the way back is as long as the way out.
func (c *cursor) times() int {
	if c.yoyo != nil && c.yoyo.times > 0 {
		return c.yoyo.times
	}
	return c.step.Times
}

// dropLoadedCount has a Repeat use the count of its step again.
func (c *cursor) dropLoadedCount() {
	if c.yoyo != nil {
		c.yoyo.times = 0
	}
}

// saveStates returns the rounds that a Yoyo has yet to take back, and then any that is under way.
func (c *cursor) saveStates(underWay bool) (rounds []*savefile.Round, err error) {
	states := c.kept()
	if underWay && c.state != nil {
		states = append(slices.Clip(states), c.state)
	}
	for _, state := range states {
		round, err := state.Save()
		if err != nil {
			return nil, fmt.Errorf("a %s: %w", c.step.KindName(), err)
		}
		rounds = append(rounds, &round)
	}
	return rounds, nil
}

// loadStates reads what saveStates wrote, for a cursor that has been given its stage.
func (c *cursor) loadStates(w donburi.World, rounds []*savefile.Round) error {
	underWay := c.stage == running && c.step.Stateful != nil
	switch {
	case len(rounds) == 0 && underWay && !c.backward:
		return errors.New("its start values are missing")
	case len(rounds) == 0:
		return nil
	case c.step.Stateful == nil:
		return errors.New("it has values, which a step of its kind does not keep")
	}
	states := make([]State, len(rounds))
	for i, round := range rounds {
		states[i] = c.step.Stateful.NewState()
		if err := states[i].Load(w, *round); err != nil {
			return err
		}
	}
	kept := len(states)
	if underWay {
		kept--
		c.state = states[kept]
	}
	if c.inYoyo {
		c.yoyo = &yoyoMemory{states: states, kept: kept}
	}
	return nil
}
