package main

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"os"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/ecstimer/ecstimer/demo/internal/play"
	"github.com/ecstimer/ecstimer/demo/internal/view"
)

// window is the Ebitengine game.
type window struct {
	stage  *play.Stage
	view   view.View
	size   image.Point // of the screen, in pixels
	input  play.Input
	frames int // to run, or 0

	ending bool
	last   *image.RGBA // drawn after the last Update
}

func runWindow(stage *play.Stage, frames int, screenshot string) error {
	ebiten.SetWindowTitle("ecstimer")
	ebiten.SetWindowSize(play.Width, play.Height)
	ebiten.SetWindowSizeLimits(play.Width/4, play.Height/4, -1, -1)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	ebiten.SetWindowClosingHandled(screenshot != "")
	ebiten.SetTPS(stage.TPS)

	w := &window{stage: stage, frames: frames}
	switch err := ebiten.RunGame(w); {
	case err != nil && stage.Frame == 0:
		return fmt.Errorf("cannot open a window; with no display, run with -headless (%w)", err)
	case err != nil || screenshot == "":
		return err
	}
	var data bytes.Buffer
	if err := png.Encode(&data, w.last); err != nil {
		return err
	}
	return os.WriteFile(screenshot, data.Bytes(), 0o666)
}

func (w *window) Update() error {
	if w.last != nil {
		return ebiten.Termination
	}
	if w.ending {
		return nil
	}
	w.input = readInput(w.size, w.stage)
	err := w.stage.Update(w.input)
	w.ending = w.stage.Frame == w.frames || ebiten.IsWindowBeingClosed()
	return err
}

func (w *window) Draw(screen *ebiten.Image) {
	w.view.Draw(screen, w.stage, w.input.Cursor)
	if w.ending && w.last == nil {
		w.last = image.NewRGBA(screen.Bounds())
		screen.ReadPixels(w.last.Pix)
	}
}

// Layout uses every pixel of the window, so that shapes and text stay sharp.
func (w *window) Layout(width, height int) (int, int) {
	scale := deviceScale(ebiten.Monitor())
	w.size = image.Pt(max(int(float64(width)*scale), 1), max(int(float64(height)*scale), 1))
	return w.size.X, w.size.Y
}

// deviceScale allows for there being no monitor, as when the last has been unplugged.
func deviceScale(monitor *ebiten.MonitorType) float64 {
	if monitor == nil {
		return 1
	}
	return monitor.DeviceScaleFactor()
}
