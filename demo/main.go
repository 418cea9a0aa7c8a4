// Demo shows ecstimer at work in three scenes: a small game, a lab of timelines,
// and a swarm of 100,000 timers. The keys are on the screen.
//
//	go run ./demo
//	go run ./demo -headless -frames 300
//
// Run it with -h for the flags. Its game logic is in internal/play. For a game that
// is small enough to copy, see the folder starter.
package main

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/ecstimer/ecstimer/demo/internal/play"
)

// headlessSeconds is how long a headless run lasts without -frames.
const headlessSeconds = 10

type options struct {
	play.Config
	frames     int
	headless   bool
	screenshot string
}

func main() { os.Exit(run(os.Args[1:], os.Stdout, os.Stderr)) }

// run returns the exit status.
func run(args []string, stdout, stderr io.Writer) int {
	var o options
	flags := flag.NewFlagSet("demo", flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.StringVar(&o.Scene, "scene", "game", "the first `scene`: "+strings.Join(play.SceneNames, ", "))
	flags.Uint64Var(&o.Seed, "seed", 1, "the seed of the random numbers")
	flags.IntVar(&o.TPS, "tps", 60, "frames a second, from 1 to 1000")
	flags.IntVar(&o.frames, "frames", 0, fmt.Sprintf("exit after `N` frames; 0 is never, or %d seconds' worth when headless", headlessSeconds))
	flags.BoolVar(&o.headless, "headless", false, "open no window, and print a line for each timer event")
	flags.StringVar(&o.screenshot, "screenshot", "", "write the last frame to this PNG `file`")
	if err := flags.Parse(args); errors.Is(err, flag.ErrHelp) {
		return 0
	} else if err != nil {
		return 2
	}

	stage, err := o.stage(flags.Args())
	if err != nil {
		fmt.Fprintln(stderr, "demo:", err)
		flags.Usage()
		return 2
	}
	defer stage.Close()
	if o.headless {
		err = runHeadless(stage, o.frames, stdout)
	} else {
		err = runWindow(stage, o.frames, o.screenshot)
	}
	if err != nil {
		fmt.Fprintln(stderr, "demo:", err)
		return 1
	}
	return 0
}

// stage checks the options, and returns the stage that they describe.
func (o options) stage(arguments []string) (*play.Stage, error) {
	switch {
	case len(arguments) > 0:
		return nil, fmt.Errorf("unexpected argument %q", arguments[0])
	case o.TPS < 1 || o.TPS > 1000:
		return nil, fmt.Errorf("-tps %d is not from 1 to 1000", o.TPS)
	case o.frames < 0:
		return nil, fmt.Errorf("-frames %d is negative", o.frames)
	case o.headless && o.screenshot != "":
		return nil, errors.New("-screenshot needs a window, so it cannot go with -headless")
	}
	return play.NewStage(o.Config)
}

func runHeadless(stage *play.Stage, frames int, stdout io.Writer) error {
	if frames == 0 {
		frames = headlessSeconds * stage.TPS
	}
	out := bufio.NewWriter(stdout)
	stage.Log = func(e play.Event) {
		fmt.Fprintf(out, "frame=%d time=%.3fs entity=%d key=%q\n", e.Frame, e.Time.Seconds(), e.Entity.Id(), e.Key)
	}
	for range frames {
		if err := errors.Join(stage.Update(play.Input{}), out.Flush()); err != nil {
			return err
		}
	}
	return nil
}
