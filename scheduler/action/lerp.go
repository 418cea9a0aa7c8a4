package action

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine/actions"
	"github.com/ecstimer/ecstimer/internal/engine/savefile"
	"github.com/ecstimer/ecstimer/internal/state/anyvalue"
	"github.com/ecstimer/ecstimer/internal/state/digest"
	"github.com/ecstimer/ecstimer/internal/state/snapshot"
	"github.com/ecstimer/ecstimer/internal/state/typeinfo"
)

// Lerp is [To] for a field of any type, such as a colour, an integer or the game's own
// vector. mix returns the value at an eased progress. That can lie outside 0 to 1 if the
// easing overshoots. The step ends exactly on target. It panics if field or mix is nil.
//
// Its start value is saved through encoding/json: see [Register].
func Lerp[T any](field func(*donburi.Entry) *T, target T, d time.Duration, ease func(float64) float64, mix func(from, to T, progress float64) T) Action {
	mustHave("Lerp", field != nil && mix != nil)
	return newChange(d, ease, newLerp(field, target, mix))
}

// lerp describes a Lerp, and a copy of it is the state of one round.
type lerp[T any] struct {
	property     property[T]
	from, target T
	mix          func(from, to T, progress float64) T
}

func newLerp[T any](get func(*donburi.Entry) *T, target T, mix func(from, to T, progress float64) T) *lerp[T] {
	return &lerp[T]{property: property[T]{get: get}, target: target, mix: mix}
}

func (l *lerp[T]) Name() string { return "Lerp" }

func (l *lerp[T]) CanSave() error { return canSave[T]("Lerp") }

func (l *lerp[T]) NewState() actions.State { return newLerp(l.property.get, l.target, l.mix) }

func (l *lerp[T]) Begin(e *donburi.Entry) {
	l.property.begin()
	l.address(e)
}

func (l *lerp[T]) address(e *donburi.Entry) *T {
	p, first := l.property.address(e)
	if first {
		l.from = *p
	}
	return p
}

func (l *lerp[T]) Apply(e *donburi.Entry, progress float64) {
	switch p := l.address(e); {
	case p == nil:
	case progress == 0:
		*p = l.from
	case progress == 1:
		*p = l.target
	default:
		*p = l.mix(l.from, l.target, progress)
	}
}

func (l *lerp[T]) Capture(log *snapshot.Log) { snapshot.Value(log, l) }

func (l *lerp[T]) Describe(w *digest.Writer) {
	w.Any("From", &l.from)
	w.Any("Target", &l.target)
	w.Bool("Read", l.property.read)
}

func (l *lerp[T]) Save() (saved savefile.Round, err error) {
	saved = l.property.save()
	saved.Value, err = anyvalue.Marshal(anyvalue.ValueOf(&l.from))
	return saved, err
}

func (l *lerp[T]) Load(w donburi.World, saved savefile.Round) error {
	l.property.load(w, saved)
	return loadValue(saved, &l.from)
}

// canSave returns an error if a T, the value of the step of that name, would not come back whole from JSON.
func canSave[T any](step string) error {
	t := reflect.TypeFor[T]()
	if losses := typeinfo.Of(t).JSONLosses(true); len(losses) > 0 {
		return fmt.Errorf("a %s of %v cannot be saved: %v%s %s", step, t, t, losses[0].Path, losses[0].What)
	}
	return nil
}

func loadValue[T any](saved savefile.Round, value *T) error {
	if saved.Value == nil {
		return errors.New("its value is missing")
	}
	if err := json.Unmarshal(saved.Value, value); err != nil {
		return savefile.NotDamage(err) // a patch may have changed T
	}
	return nil
}
