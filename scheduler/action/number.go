package action

import (
	"fmt"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/math"

	"github.com/ecstimer/ecstimer/internal/engine"
	"github.com/ecstimer/ecstimer/internal/engine/actions"
	"github.com/ecstimer/ecstimer/internal/engine/savefile"
	"github.com/ecstimer/ecstimer/internal/state/digest"
	"github.com/ecstimer/ecstimer/internal/state/snapshot"
	"github.com/ecstimer/ecstimer/internal/storage/hierarchy"
	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// To changes a field over d, from its value when the step begins to exactly target.
// field returns the field's address, and is called in each frame. To panics if
// field is nil.
//
// While field returns nil, or the entity has lost the component that the field is in,
// the step writes nothing and still takes its time.
func To[T ~float32 | ~float64](field func(e *donburi.Entry) *T, target T, d time.Duration, ease func(float64) float64) Action {
	mustHave("To", field != nil)
	return newChange(d, ease, &numberChange[T]{motion{value: pair{x: float64(target)}}, field})
}

// By is like [To], but adds change to the field. Whatever else changes the field
// meanwhile also counts, such as a second By.
func By[T ~float32 | ~float64](field func(e *donburi.Entry) *T, change T, d time.Duration, ease func(float64) float64) Action {
	mustHave("By", field != nil)
	return newChange(d, ease, &numberChange[T]{motion{adds: true, value: pair{x: float64(change)}}, field})
}

func newChange(d time.Duration, ease func(float64) float64, change actions.Stateful) Action {
	return newAction(actions.Step{Kind: actions.Change, Duration: d, Ease: ease, Stateful: change})
}

// numberChange describes a To or a By.
type numberChange[T ~float32 | ~float64] struct {
	motion
	field func(*donburi.Entry) *T
}

func (c *numberChange[T]) NewState() actions.State {
	return &numberState[T]{motion: c.motion, field: field[T]{get: c.field}}
}

// numberState is one round of a To or a By.
type numberState[T ~float32 | ~float64] struct {
	motion
	field field[T]
}

func (s *numberState[T]) Begin(e *donburi.Entry) {
	s.field.begin()
	s.address(e)
}

func (s *numberState[T]) address(e *donburi.Entry) *T {
	p, first := s.field.address(e)
	if first {
		s.start(pair{x: float64(*p)})
	}
	return p
}

func (s *numberState[T]) Apply(e *donburi.Entry, progress float64) {
	if p := s.address(e); p != nil {
		*p = T(s.at(pair{x: float64(*p)}, progress).x)
		s.last.x = float64(*p) // as the field has rounded it
	}
}

func (s *numberState[T]) Capture(log *snapshot.Log) { snapshot.Value(log, s) }

func (s *numberState[T]) Describe(w *digest.Writer) {
	s.motion.Describe(w)
	w.Bool("Read", s.field.read)
}

func (s *numberState[T]) Save() (savefile.Round, error) {
	saved := s.field.save()
	saved.Values = s.values()
	return saved, nil
}

func (s *numberState[T]) Load(w donburi.World, saved savefile.Round) error {
	s.field.load(w, saved)
	return s.setValues(saved.Values)
}

// pair is the one or two numbers that a motion changes.
type pair struct{ x, y float64 }

// motion is the arithmetic of a To or a By.
type motion struct {
	value pair // the target of a To, or the change of a By
	from  pair // the field's value at progress 0
	last  pair // what was last written, to tell what others have added since
	adds  bool // it is a By
}

func (m *motion) Name() string {
	if m.adds {
		return "By"
	}
	return "To"
}

func (m *motion) CanSave() error { return nil }

func (m *motion) Describe(w *digest.Writer) { w.Any("motion", m) }

func (m *motion) start(now pair) { m.from, m.last = now, now }

// at returns the value for an eased progress, given the field's present one. It converts
// each product to forbid fused operations, so that all machines agree.
func (m *motion) at(now pair, progress float64) pair {
	switch {
	case m.adds:
		m.from.x += now.x - m.last.x
		m.from.y += now.y - m.last.y
		return pair{m.from.x + float64(m.value.x*progress), m.from.y + float64(m.value.y*progress)}
	case progress == 0:
		return m.from
	case progress == 1:
		return m.value
	}
	return pair{m.from.x + float64((m.value.x-m.from.x)*progress), m.from.y + float64((m.value.y-m.from.y)*progress)}
}

func (m *motion) values() []float64 { return []float64{m.from.x, m.from.y, m.last.x, m.last.y} }

func (m *motion) setValues(v []float64) error {
	if len(v) != 4 {
		return fmt.Errorf("a round has %d values, and needs 4", len(v))
	}
	m.from, m.last = pair{v[0], v[1]}, pair{v[2], v[3]}
	return nil
}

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
