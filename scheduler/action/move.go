package action

import (
	"fmt"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/math"

	"github.com/ecstimer/ecstimer/internal/engine"
	"github.com/ecstimer/ecstimer/internal/engine/actions"
	"github.com/ecstimer/ecstimer/internal/engine/savefile"
	"github.com/ecstimer/ecstimer/internal/state/snapshot"
	"github.com/ecstimer/ecstimer/internal/storage/hierarchy"
	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// MoveTo is [To] for the LocalPosition of the entity's Transform. It panics in
// Update if the entity has no Transform as the step begins.
func MoveTo(target math.Vec2, d time.Duration, ease func(float64) float64) Action {
	return newChange(d, ease, &move{motion: motion{value: pair{target.X, target.Y}}})
}

// MoveBy is [By] for the LocalPosition of the entity's Transform. It panics in
// Update if the entity has no Transform as the step begins.
func MoveBy(change math.Vec2, d time.Duration, ease func(float64) float64) Action {
	return newChange(d, ease, &move{motion: motion{adds: true, value: pair{change.X, change.Y}}})
}

// move describes a MoveTo or a MoveBy, and a copy of it is the state of one round.
type move struct {
	tree *hierarchy.Tree `state:"cache"` // of the entity's world; nil until it is needed
	read bool            // the round has its start value
	motion
}

func (m *move) NewState() actions.State {
	state := *m
	return &state
}

func (m *move) transform(e *donburi.Entry) *store.Transform {
	if m.tree == nil {
		m.tree = engine.Of(e.World).Tree
	}
	return m.tree.Transform(e)
}

func (m *move) Begin(e *donburi.Entry) {
	t := m.transform(e)
	m.read = t != nil
	if t == nil {
		panic(fmt.Sprintf("action.Move%s: %v has no Transform", m.Name(), e.Entity()))
	}
	m.start(pair{t.LocalPosition.X, t.LocalPosition.Y})
}

func (m *move) Apply(e *donburi.Entry, progress float64) {
	if !m.read {
		m.Begin(e)
	}
	if t := m.transform(e); t != nil {
		m.last = m.at(pair{t.LocalPosition.X, t.LocalPosition.Y}, progress)
		t.LocalPosition = math.Vec2{X: m.last.x, Y: m.last.y}
	}
}

func (m *move) Capture(log *snapshot.Log) { snapshot.Value(log, m) }

func (m *move) Save() (savefile.Round, error) {
	return savefile.Round{Values: m.values(), Unread: !m.read}, nil
}

func (m *move) Load(_ donburi.World, saved savefile.Round) error {
	m.read = !saved.Unread
	return m.setValues(saved.Values)
}
