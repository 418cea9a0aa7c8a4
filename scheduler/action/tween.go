package action

import (
	"fmt"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/math"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/internal/actions"
)

// Tween calls f in each frame for d, with a progress from 0 to 1 that has gone
// through ease. The last call gets exactly 1. It panics if f is nil.
func Tween(d time.Duration, ease func(float64) float64, f func(e *donburi.Entry, progress float64)) Action {
	mustHave("Tween", f != nil)
	return newAction(actions.Step{Kind: actions.Tween, Duration: d, Ease: ease, Tween: f})
}

// To changes a field over d, from its value when the step begins to exactly target.
// field returns the field's address, and is called in each frame. To panics if
// field is nil.
func To[T ~float32 | ~float64](field func(e *donburi.Entry) *T, target T, d time.Duration, ease func(float64) float64) Action {
	mustHave("To", field != nil)
	return newAction(actions.Step{Kind: actions.To, Duration: d, Ease: ease, Property: number[T]{"To", field}, Value: actions.Value{float64(target)}})
}

// By is like [To], but adds change to the field. Whatever else changes the field
// meanwhile also counts, such as a second By.
func By[T ~float32 | ~float64](field func(e *donburi.Entry) *T, change T, d time.Duration, ease func(float64) float64) Action {
	mustHave("By", field != nil)
	return newAction(actions.Step{Kind: actions.By, Duration: d, Ease: ease, Property: number[T]{"By", field}, Value: actions.Value{float64(change)}})
}

// MoveTo is [To] for the LocalPosition of the entity's Transform. It panics in
// Update if the entity has no Transform.
func MoveTo(target math.Vec2, d time.Duration, ease func(float64) float64) Action {
	return newAction(actions.Step{Kind: actions.To, Duration: d, Ease: ease, Property: position("MoveTo"), Value: actions.Value{target.X, target.Y}})
}

// MoveBy is [By] for the LocalPosition of the entity's Transform. It panics in
// Update if the entity has no Transform.
func MoveBy(change math.Vec2, d time.Duration, ease func(float64) float64) Action {
	return newAction(actions.Step{Kind: actions.By, Duration: d, Ease: ease, Property: position("MoveBy"), Value: actions.Value{change.X, change.Y}})
}

// Animate plays the frames of a sprite. It calls show with 0, waits for the first
// duration, calls show with 1, and so on. It panics if show is nil.
func Animate(show func(e *donburi.Entry, index int), durations ...time.Duration) Action {
	mustHave("Animate", show != nil)
	frames := make([]time.Duration, len(durations))
	for i, d := range durations {
		frames[i] = max(d, 0)
	}
	return newAction(actions.Step{Kind: actions.Animate, Show: show, Frames: frames})
}

// number is the property of To and By.
type number[T ~float32 | ~float64] struct {
	call  string
	field func(*donburi.Entry) *T
}

func (n number[T]) address(e *donburi.Entry) *T {
	p := n.field(e)
	if p == nil {
		panic(fmt.Sprintf("action.%s: the field of %v is nil", n.call, e.Entity()))
	}
	return p
}

func (n number[T]) Get(e *donburi.Entry) actions.Value { return actions.Value{float64(*n.address(e))} }

func (n number[T]) Set(e *donburi.Entry, v actions.Value) actions.Value {
	*n.address(e) = T(v[0])
	return actions.Value{float64(T(v[0]))}
}

// position is the property of MoveTo and MoveBy. Its value is the name of the call.
type position string

func (p position) address(e *donburi.Entry) *math.Vec2 {
	if !e.HasComponent(transform.Transform) {
		panic(fmt.Sprintf("action.%s: %v has no Transform", string(p), e.Entity()))
	}
	return &transform.GetTransform(e).LocalPosition
}

func (p position) Get(e *donburi.Entry) actions.Value {
	at := p.address(e)
	return actions.Value{at.X, at.Y}
}

func (p position) Set(e *donburi.Entry, v actions.Value) actions.Value {
	*p.address(e) = math.Vec2{X: v[0], Y: v[1]}
	return v
}
