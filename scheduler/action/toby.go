package action

import (
	"fmt"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/math"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/internal/actions"
	"github.com/ecstimer/ecstimer/internal/savefile"
	"github.com/ecstimer/ecstimer/internal/snapshot"
)

// To changes a field over d, from its value when the step begins to exactly target.
// field returns the field's address, and is called in each frame. To panics if
// field is nil.
//
// While field returns nil, or the entity has lost the component that the field is in,
// the step writes nothing and still takes its time.
func To[T ~float32 | ~float64](field func(e *donburi.Entry) *T, target T, d time.Duration, ease func(float64) float64) Action {
	mustHave("To", field != nil)
	return newChange(d, ease, &numberChange[T]{value: pair{x: float64(target)}, field: field, get: getNumber[T], set: setNumber[T]})
}

// By is like [To], but adds change to the field. Whatever else changes the field
// meanwhile also counts, such as a second By.
func By[T ~float32 | ~float64](field func(e *donburi.Entry) *T, change T, d time.Duration, ease func(float64) float64) Action {
	mustHave("By", field != nil)
	return newChange(d, ease, &numberChange[T]{adds: true, value: pair{x: float64(change)}, field: field, get: getNumber[T], set: setNumber[T]})
}

// MoveTo is [To] for the LocalPosition of the entity's Transform. It panics in
// Update if the entity has no Transform as the step begins.
func MoveTo(target math.Vec2, d time.Duration, ease func(float64) float64) Action {
	return newChange(d, ease, &numberChange[math.Vec2]{value: pair{target.X, target.Y}, field: position("MoveTo"), get: getVector, set: setVector})
}

// MoveBy is [By] for the LocalPosition of the entity's Transform. It panics in
// Update if the entity has no Transform as the step begins.
func MoveBy(change math.Vec2, d time.Duration, ease func(float64) float64) Action {
	return newChange(d, ease, &numberChange[math.Vec2]{adds: true, value: pair{change.X, change.Y}, field: position("MoveBy"), get: getVector, set: setVector})
}

func newChange(d time.Duration, ease func(float64) float64, change actions.Stateful) Action {
	return newAction(actions.Step{Kind: actions.Change, Duration: d, Ease: ease, Stateful: change})
}

// pair is the one or two numbers that a To or a By changes.
type pair struct{ x, y float64 }

func getNumber[T ~float32 | ~float64](p *T) pair    { return pair{x: float64(*p)} }
func setNumber[T ~float32 | ~float64](p *T, v pair) { *p = T(v.x) }
func getVector(p *math.Vec2) pair                   { return pair{p.X, p.Y} }
func setVector(p *math.Vec2, v pair)                { *p = math.Vec2{X: v.x, Y: v.y} }

func position(call string) func(*donburi.Entry) *math.Vec2 {
	return func(e *donburi.Entry) *math.Vec2 {
		if !e.HasComponent(transform.Transform) {
			panic(fmt.Sprintf("action.%s: %v has no Transform", call, e.Entity()))
		}
		return &transform.GetTransform(e).LocalPosition
	}
}

// numberChange describes a To or a By.
type numberChange[T any] struct {
	adds  bool // it is a By
	value pair // the target of a To, or the change of a By
	field func(*donburi.Entry) *T
	get   func(*T) pair
	set   func(*T, pair)
}

func (c *numberChange[T]) Name() string {
	if c.adds {
		return "By"
	}
	return "To"
}

func (c *numberChange[T]) NewState() actions.State {
	return &numberState[T]{change: c, field: field[T]{get: c.field}}
}

// numberState is one round of a To or a By.
type numberState[T any] struct {
	change *numberChange[T]
	field  field[T]
	from   pair // the field's value at progress 0
	last   pair // what a By last wrote, to tell what others have added since
}

func (s *numberState[T]) Begin(e *donburi.Entry) {
	s.field.begin()
	s.address(e)
}

func (s *numberState[T]) address(e *donburi.Entry) *T {
	p, first := s.field.address(e)
	if first {
		s.from = s.change.get(p)
		s.last = s.from
	}
	return p
}

// Apply converts each product to forbid fused operations, so that all machines agree.
func (s *numberState[T]) Apply(e *donburi.Entry, progress float64) {
	c := s.change
	switch p := s.address(e); {
	case p == nil:
	case c.adds:
		now := c.get(p)
		s.from.x += now.x - s.last.x
		s.from.y += now.y - s.last.y
		c.set(p, pair{s.from.x + float64(c.value.x*progress), s.from.y + float64(c.value.y*progress)})
		s.last = c.get(p) // as the field has rounded it
	case progress == 0:
		c.set(p, s.from)
	case progress == 1:
		c.set(p, c.value)
	default:
		c.set(p, pair{s.from.x + float64((c.value.x-s.from.x)*progress), s.from.y + float64((c.value.y-s.from.y)*progress)})
	}
}

func (s *numberState[T]) Capture(log *snapshot.Log) { snapshot.Value(log, s) }

func (s *numberState[T]) Save() (savefile.Round, error) {
	saved := s.field.save()
	saved.Values = []float64{s.from.x, s.from.y, s.last.x, s.last.y}
	return saved, nil
}

func (s *numberState[T]) Load(saved savefile.Round) error {
	v := saved.Values
	if len(v) != 4 {
		return fmt.Errorf("a round has %d values, and needs 4", len(v))
	}
	s.field.load(saved)
	s.from, s.last = pair{v[0], v[1]}, pair{v[2], v[3]}
	return nil
}
