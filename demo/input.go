package main

import (
	"cmp"
	"image"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/ecstimer/ecstimer/demo/internal/play"
	"github.com/ecstimer/ecstimer/demo/internal/view"
)

var keys = map[ebiten.Key]play.Key{
	ebiten.KeyDigit1: play.KeyGame, ebiten.KeyDigit2: play.KeyLab, ebiten.KeyDigit3: play.KeySwarm,
	ebiten.KeyTab: play.KeyInspector,

	ebiten.KeyW: play.KeyUp, ebiten.KeyArrowUp: play.KeyUp,
	ebiten.KeyS: play.KeyDown, ebiten.KeyArrowDown: play.KeyDown,
	ebiten.KeyA: play.KeyLeft, ebiten.KeyArrowLeft: play.KeyLeft,
	ebiten.KeyD: play.KeyRight, ebiten.KeyArrowRight: play.KeyRight,
	ebiten.KeySpace: play.KeyFire, ebiten.KeyE: play.KeyDash, ebiten.KeyShiftLeft: play.KeyDash, ebiten.KeyShiftRight: play.KeyDash,
	ebiten.KeyR: play.KeyRewind,

	ebiten.KeyP: play.KeyMenu, ebiten.KeyEscape: play.KeyMenu, ebiten.KeyN: play.KeyStep,
	ebiten.KeyZ: play.KeySlow, ebiten.KeyX: play.KeyFast, ebiten.KeyO: play.KeyAutopilot,
	ebiten.KeyL: play.KeyLag,
}

func readInput(screen image.Point, stage *play.Stage) play.Input {
	x, y := ebiten.CursorPosition()
	in := play.Input{Cursor: view.Point(screen, stage, x, y), Click: inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft)}
	for _, key := range inpututil.AppendJustPressedKeys(nil) {
		in.Pressed |= cmp.Or(keys[key], play.KeyOther)
	}
	if in.Click {
		tab := view.TabAt(screen, x, y)
		in.Pressed, in.Click = in.Pressed|tab, tab == 0
	}
	in.Held = in.Pressed // a tap may begin and end between two frames
	for _, key := range inpututil.AppendPressedKeys(nil) {
		in.Held |= keys[key]
	}
	return in
}
