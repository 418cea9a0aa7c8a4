package main

import (
	"image"
	"regexp"
	"strings"
	"testing"

	"github.com/ecstimer/ecstimer/demo/internal/play"
	"github.com/ecstimer/ecstimer/demo/internal/view"
	"github.com/ecstimer/ecstimer/internal/testing/check"
)

func demo(args string) (status int, stdout, stderr string) {
	var out, errs strings.Builder
	status = run(strings.Fields(args), &out, &errs)
	return status, out.String(), errs.String()
}

func TestHeadlessIsTheSameOnEveryRun(t *testing.T) {
	event := regexp.MustCompile(`^frame=\d+ time=\d+\.\d{3}s entity=\d+ key="[^"]+"\n$`)
	for _, scene := range play.SceneNames {
		args := "-headless -scene " + scene
		if scene == "swarm" {
			args += " -frames 3"
		}
		status, first, _ := demo(args)
		_, second, _ := demo(args)
		check.Equal(t, status, 0)
		check.Equal(t, first != "" && first == second, true)
		for line := range strings.Lines(first) {
			if !event.MatchString(line) {
				t.Fatalf("%s printed %q", scene, line)
			}
		}
	}
}

func TestFlagsReachTheGame(t *testing.T) {
	_, out, _ := demo("-headless -scene lab -tps 10 -frames 3")
	check.Equal(t, out, `frame=2 time=0.200s entity=2 key="ecstimer"
frame=3 time=0.300s entity=3 key="cocos2d-x"
`)
	_, one, _ := demo("-headless -seed 1")
	_, two, _ := demo("-headless -seed 2")
	check.Equal(t, one != two, true)
}

func TestBadFlags(t *testing.T) {
	for args, cause := range map[string]string{
		"-nope": "-nope", "-frames x": `"x"`, "-frames -1": "-frames -1", "-tps 0": "-tps 0", "-tps 1001": "-tps 1001",
		"-scene moon": `"moon"`, "-seed -1": "-seed", "extra": `"extra"`, "-headless -screenshot a.png": "needs a window",
	} {
		status, stdout, stderr := demo(args)
		check.Equal(t, status, 2)
		check.Equal(t, stdout, "")
		check.Contains(t, stderr, cause, "Usage")
	}
	status, _, stderr := demo("-h")
	check.Equal(t, status, 0)
	check.Contains(t, stderr, "-headless")
}

func TestNoMonitor(t *testing.T) { check.Equal(t, deviceScale(nil), 1) }

func TestAClickOnATabIsItsKey(t *testing.T) {
	half := image.Pt(play.Width/2, play.Height/2)
	check.Equal(t, []play.Key{view.TabAt(half, 390, 14), view.TabAt(half, 450, 14), view.TabAt(half, 600, 14), view.TabAt(half, 450, 40), view.TabAt(half, 100, 14)},
		[]play.Key{play.KeyGame, play.KeyLab, play.KeyInspector, 0, 0})
}
