package compat

import (
	"fmt"
	"testing"
	"time"

	"github.com/tanema/gween"
	"github.com/tanema/gween/ease"
	"github.com/yohamta/donburi"
	dmath "github.com/yohamta/donburi/features/math"
	"github.com/yohamta/donburi/features/transform"
	"github.com/yohamta/donburi/filter"

	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
)

const (
	dt        = time.Second / 60
	sceneSize = 10_000
	particles = 100 // in each frame
	lifetime  = 500 * time.Millisecond
)

func BenchmarkRatios(b *testing.B) {
	b.Run("scene-of-moves", func(b *testing.B) { check.Ratio(b, sceneOfMoves(1), movesByGween) })
	b.Run("scaled-scene-of-moves", func(b *testing.B) { check.Ratio(b, sceneOfMoves(0.9), movesByGween) })
	b.Run("particles", func(b *testing.B) { check.Ratio(b, newParticles, particlesByGween) })
}

func TestPennerTakesTheEasingsOfGween(t *testing.T) {
	for _, x := range []float64{0, 0.25, 0.5, 1} {
		check.Is(t, fmt.Sprint("OutQuad of ", x), action.Penner(ease.OutQuad)(x), action.OutQuad(x))
	}
}

func node(w donburi.World) *donburi.Entry { return w.Entry(w.Create(transform.Transform)) }

func sceneOfMoves(scale float64) check.Workload {
	return func(t testing.TB) func() {
		w := donburi.NewWorld()
		s, scene := scheduler.New(w), node(w)
		if scale != 1 {
			scheduler.SetTimeScale(scene, scale)
		}
		for i := range sceneSize {
			e := node(w)
			transform.AppendChild(scene, e, false)
			action.Run(e, action.MoveTo(dmath.Vec2{X: float64(i), Y: 9}, time.Hour, action.OutQuad))
		}
		return func() { check.OK(t, s.Update(dt)) }
	}
}

type moveData struct{ x, y *gween.Tween }

var moves = donburi.NewComponentType[moveData]()

func startMove(w donburi.World, x float32, d time.Duration) {
	seconds := float32(d.Seconds())
	moves.SetValue(w.Entry(w.Create(transform.Transform, moves)), moveData{gween.New(0, x, seconds, ease.OutQuad), gween.New(0, 9, seconds, ease.OutQuad)})
}

// moveSystem updates every move of w, and removes the entities whose moves have ended.
func moveSystem(w donburi.World) func() {
	query := donburi.NewQuery(filter.Contains(transform.Transform, moves))
	var ended []donburi.Entity
	return func() {
		ended = ended[:0]
		query.Each(w, func(e *donburi.Entry) {
			m := moves.Get(e)
			x, done := m.x.Update(1.0 / 60)
			y, _ := m.y.Update(1.0 / 60)
			transform.GetTransform(e).LocalPosition = dmath.Vec2{X: float64(x), Y: float64(y)}
			if done {
				ended = append(ended, e.Entity())
			}
		})
		for _, entity := range ended {
			w.Remove(entity)
		}
	}
}

func movesByGween(testing.TB) func() {
	w := donburi.NewWorld()
	for i := range sceneSize {
		startMove(w, float32(i), time.Hour)
	}
	return moveSystem(w)
}

func newParticles(t testing.TB) func() {
	w := donburi.NewWorld()
	s := scheduler.New(w)
	return func() {
		for i := range particles {
			e := node(w)
			action.Run(e, action.MoveBy(dmath.Vec2{X: float64(i), Y: 9}, lifetime, action.OutQuad))
			scheduler.RemoveAfter(e, lifetime)
		}
		check.OK(t, s.Update(dt))
	}
}

func particlesByGween(testing.TB) func() {
	w := donburi.NewWorld()
	update := moveSystem(w)
	return func() {
		for i := range particles {
			startMove(w, float32(i), lifetime)
		}
		update()
	}
}
