package compat

import (
	"bytes"
	"errors"
	"image/color"
	"strings"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/audio"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"github.com/yohamta/donburi"
	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"

	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler/rewind"
)

type look struct {
	Image   *ebiten.Image
	Frames  []*ebiten.Image
	Face    text.Face
	Sized   *text.GoTextFace
	OldFace font.Face
	Player  *audio.Player
	Others  []any
	Options *ebiten.DrawImageOptions
}

func TestAssetsNeedNoDeclarationAndAreNotCopied(t *testing.T) {
	source, sourceErr := text.NewGoTextFaceSource(bytes.NewReader(goregular.TTF))
	parsed, parseErr := opentype.Parse(goregular.TTF)
	oldFace, faceErr := opentype.NewFace(parsed, nil)
	check.OK(t, errors.Join(sourceErr, parseErr, faceErr))
	image, face, bitmap := ebiten.NewImage(512, 512), &text.GoTextFace{Source: source, Size: 12}, *basicfont.Face7x13
	player := audio.NewContext(48000).NewPlayerFromBytes(make([]byte, 1<<20))
	assets := look{
		image, []*ebiten.Image{image}, face, face, oldFace, player,
		[]any{image, text.NewGoXFace(oldFace), oldFace, &bitmap, player}, new(ebiten.DrawImageOptions),
	}
	w := donburi.NewWorld()
	w.Create(donburi.NewComponentType[look](assets), donburi.NewComponentType[[]*look]([]*look{&assets}))

	var first, checkpoint rewind.Checkpoint
	check.OK(t, first.Capture(w)) // it also reads the types, once for the program
	if size := check.Allocated(func() { check.OK(t, checkpoint.Capture(w)) }); size > uint64(len(goregular.TTF)) {
		t.Errorf("a checkpoint takes %d bytes, which is more than the font's file", size)
	}
	before := describe(t, w)
	face.Size, bitmap.Advance = 20, 9
	player.SetVolume(0.5)
	text.Measure("fills the caches", face, 0)
	font.MeasureString(oldFace, "fills the caches")
	image.Fill(color.White)
	check.SameLines(t, "the state after the assets have changed", describe(t, w), before)
	check.Contains(t, before, "look.Image = set\n", "look.Face = set\n", "look.OldFace = set\n", "look.Player = set\n")

	assets.Options.GeoM.Translate(3, 0)
	check.OK(t, checkpoint.Restore())
	check.Is(t, "the assets", []any{face.Size, bitmap.Advance, player.Volume()}, []any{20.0, 9, 0.5})
	check.Is(t, "the options, which are plain data", assets.Options.GeoM, ebiten.GeoM{})
}

func describe(t *testing.T, w donburi.World) string {
	var text strings.Builder
	check.OK(t, rewind.Describe(&text, w))
	return text.String()
}
