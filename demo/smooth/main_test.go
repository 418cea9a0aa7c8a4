package main

import (
	"testing"

	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/internal/testing/check"
)

func TestWhatIsDrawnHalfwayBetweenTwoTicks(t *testing.T) {
	const perTick = speed / tps
	g := newGame()
	mover := Mover.MustFirst(g.world)
	children, _ := transform.GetChildren(mover)
	drawnAt := func(what string, x float64) {
		t.Helper()
		check.Is(t, what, []float64{g.drawnPosition(mover, 0.5).X, g.drawnPosition(children[0], 0.5).X}, []float64{x, x})
	}

	drawnAt("a new entity", 0)
	check.OK(t, g.tick(false, false))
	drawnAt("after a tick", 0.5*perTick)
	check.OK(t, g.tick(true, false))
	drawnAt("paused", perTick)
	check.OK(t, g.tick(false, true))
	drawnAt("after one step", 1.5*perTick)
	check.OK(t, g.tick(false, false))
	drawnAt("paused again", 2*perTick)

	transform.GetTransform(mover).LocalPosition.X = width - 1
	check.OK(t, g.tick(true, false))
	drawnAt("teleported", perTick-1)
}
