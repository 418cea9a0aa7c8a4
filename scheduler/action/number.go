package action

import (
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine/actions"
	"github.com/ecstimer/ecstimer/internal/engine/savefile"
	"github.com/ecstimer/ecstimer/internal/state/digest"
	"github.com/ecstimer/ecstimer/internal/state/snapshot"
)

// To changes a field over d, from its value when the step begins to exactly target.
// field returns the field's address, and is called in each frame. To panics if
// field is nil.
//
// While field returns nil, or the entity has lost the component that the field is in,
// the step writes nothing and still takes its time.
//
// If field returns nil at first, the start value is read when it no longer does. A step that begins
// without its component panics, because field does.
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

// numberChange describes a To or a By.
type numberChange[T ~float32 | ~float64] struct {
	motion
	field func(*donburi.Entry) *T
}

func (c *numberChange[T]) NewState() actions.State {
	return &numberState[T]{motion: c.motion, property: property[T]{get: c.field}}
}

// numberState is one round of a To or a By.
type numberState[T ~float32 | ~float64] struct {
	motion
	property property[T]
}

func (s *numberState[T]) Begin(e *donburi.Entry) {
	s.property.begin()
	s.address(e)
}

func (s *numberState[T]) address(e *donburi.Entry) *T {
	p, first := s.property.address(e)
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
	w.Bool("Read", s.property.read)
}

func (s *numberState[T]) Save() (savefile.Round, error) {
	saved := s.property.save()
	saved.Values = s.values()
	return saved, nil
}

func (s *numberState[T]) Load(w donburi.World, saved savefile.Round) error {
	s.property.load(w, saved)
	return s.setValues(saved.Values)
}
