package action

import (
	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine/actions"
	"github.com/ecstimer/ecstimer/internal/engine/savefile"
	"github.com/ecstimer/ecstimer/internal/state/anyvalue"
	"github.com/ecstimer/ecstimer/internal/state/digest"
	"github.com/ecstimer/ecstimer/internal/state/snapshot"
)

// With is a [Lazy] that can be saved. Each time that the step begins, choose returns a plain value, and
// build makes the step to run from it. Use it to move at a speed, to wait for a random time, or for a
// position that is known only at run time.
//
// The value is saved through encoding/json: see [Register]. A load calls build again with
// it, and does not call choose. So build must depend on nothing but its value.
// With panics if choose or build is nil.
func With[T any](choose func(*donburi.Entry) T, build func(T) Action) Action {
	mustHave("With", choose != nil && build != nil)
	return newAction(actions.Step{Kind: actions.With, Stateful: &choice[T]{choose: choose, build: build}})
}

// choice describes a With, and a copy of it is the state of one round.
type choice[T any] struct {
	choose func(*donburi.Entry) T
	build  func(T) Action
	value  T
}

func (c *choice[T]) Name() string { return "With" }

func (c *choice[T]) CanSave() error { return canSave[T]("With") }

func (c *choice[T]) NewState() actions.State { return &choice[T]{choose: c.choose, build: c.build} }

func (c *choice[T]) Begin(e *donburi.Entry) { c.value = c.choose(e) }

func (c *choice[T]) Part() *actions.Step { return c.build(c.value).step() }

// Apply does nothing, as a With is not a tween.
func (c *choice[T]) Apply(*donburi.Entry, float64) {}

// Capture records nothing, as the value never changes once it is chosen.
func (c *choice[T]) Capture(*snapshot.Log) {}

func (c *choice[T]) Describe(w *digest.Writer) { w.Any("Value", &c.value) }

func (c *choice[T]) Save() (savefile.Round, error) {
	value, err := anyvalue.Marshal(anyvalue.ValueOf(&c.value))
	return savefile.Round{Value: value}, err
}

func (c *choice[T]) Load(_ donburi.World, saved savefile.Round) error {
	return loadValue(saved, &c.value)
}
