package compat

import (
	"errors"
	"image"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/colorm"
	"github.com/hajimehoshi/ebiten/v2/vector"
	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler/rewind"
)

func worldWith[T any](value T) donburi.World {
	w, c := donburi.NewWorld(), donburi.NewComponentType[T]()
	c.SetValue(w.Entry(w.Create(c)), value)
	return w
}

func addLine(path *vector.Path, to float32) {
	path.MoveTo(0, 0)
	path.LineTo(to, to)
}

func TestAPathAndAColorMatrixAreRestoredBehindAPointer(t *testing.T) {
	path, tint := new(vector.Path), new(colorm.ColorM)
	for range 3 { // which leaves room for a fourth
		addLine(path, 10)
	}
	tint.Scale(0.5, 1, 1, 1)
	w := worldWith([]any{path, tint})
	var checkpoint rewind.Checkpoint
	check.OK(t, checkpoint.Capture(w))
	before := describe(t, w)

	addLine(path, 90)
	tint.Scale(0.5, 1, 1, 1)
	check.Is(t, "the change counts", describe(t, w) != before, true)
	check.OK(t, checkpoint.Restore())
	check.Equal(t, []any{path.Bounds().Max, tint.Element(0, 0)}, []any{image.Pt(10, 10), 0.5})

	addLine(path, 20)
	check.Is(t, "the bounds with a new line in place of the undone one", path.Bounds().Max, image.Pt(20, 20))
}

func TestThePathsCachesCountInNoChecksum(t *testing.T) {
	path := new(vector.Path)
	addLine(path, 10)
	w := worldWith(path)
	before := describe(t, w)
	//lint:ignore SA1019 games still draw this way, and only this fills the cache
	path.AppendVerticesAndIndicesForStroke(nil, nil, &vector.StrokeOptions{Width: 1})
	path.AddStroke(new(vector.Path), &vector.AddStrokeOptions{StrokeOptions: vector.StrokeOptions{Width: 1}})
	check.SameLines(t, "the state after drawing", describe(t, w), before)
}

// sprite reuses its options for each draw, as one of ganim8 does.
type sprite struct {
	Public   *ebiten.DrawImageOptions
	op       *ebiten.DrawImageOptions
	shaderOp *ebiten.DrawRectShaderOptions
}

func TestPrivateDrawingOptionsAreRestoredAndCountInNoChecksum(t *testing.T) {
	s := &sprite{Public: new(ebiten.DrawImageOptions), op: new(ebiten.DrawImageOptions)}
	w := worldWith(s)
	var checkpoint rewind.Checkpoint
	before, err := rewind.Sum(w)
	check.OK(t, errors.Join(err, checkpoint.Capture(w)))
	isSame := func() bool {
		sum, err := rewind.Sum(w)
		check.OK(t, err)
		return sum == before
	}

	s.op.GeoM.Translate(3, 0)
	s.shaderOp = new(ebiten.DrawRectShaderOptions)
	check.Is(t, "the same after a draw", isSame(), true)
	s.Public.GeoM.Translate(3, 0)
	check.Is(t, "the same after a change to exported options", isSame(), false)
	check.OK(t, checkpoint.Restore())
	check.Equal(t, []any{s.op.GeoM, s.shaderOp == nil}, []any{ebiten.GeoM{}, true})
}
