// Package play is the demo's game logic. It neither draws nor reads a device, so
// it runs the same in a window, headless and in a test. It uses only ecstimer's
// public API, and counts no time by hand.
package play

import (
	"fmt"
	"slices"
	"time"

	"github.com/yohamta/donburi"
	dmath "github.com/yohamta/donburi/features/math"
)

// The size of the picture, in the units of every position.
const Width, Height = 1280, 720

// SceneNames lists the scenes, in the order of their keys.
var SceneNames = []string{"game", "lab", "swarm"}

// Key is a set of the demo's commands.
type Key uint

// The commands. Each scene ignores those that are not its own.
const (
	KeyGame Key = 1 << iota
	KeyLab
	KeySwarm
	KeyInspector
	KeyMenu
	KeyStep
	KeySlow
	KeyFast
	KeyAutopilot
	KeyLag
	KeyUp
	KeyDown
	KeyLeft
	KeyRight
	KeyFire
	KeyDash
	KeyRewind
	KeyOther
)

// Input is what the player does in one frame.
type Input struct {
	Pressed, Held Key
	Cursor        dmath.Vec2
	Click         bool
}

// Event is one call of a timer.
type Event struct {
	Frame  int
	Time   time.Duration // on the scene's clock
	Entity donburi.Entity
	Key    string
}

// Config sets a Stage up.
type Config struct {
	Scene string
	Seed  uint64
	TPS   int
	Log   func(Event) // may be nil
}

// Scene is an [*Arena], a [*Lab] or a [*Swarm].
type Scene interface {
	World() donburi.World
	update(Input) error
	leave()
	enter()
	close()
}

// Stage holds the scenes, each of which is made when it is first shown.
type Stage struct {
	Config    // its Scene is the current one
	Frame     int
	Inspector bool

	scenes [3]Scene
}

// NewStage returns a stage that shows config.Scene.
func NewStage(config Config) (*Stage, error) {
	if !slices.Contains(SceneNames, config.Scene) {
		return nil, fmt.Errorf("there is no scene %q; want one of %q", config.Scene, SceneNames)
	}
	s := &Stage{Config: config}
	s.Current()
	return s, nil
}

// Current returns the scene that is showing.
func (s *Stage) Current() Scene {
	i := slices.Index(SceneNames, s.Scene)
	if s.scenes[i] == nil {
		switch base := newScene(s); s.Scene {
		case "game":
			s.scenes[i] = newArena(base)
		case "lab":
			s.scenes[i] = newLab(base)
		case "swarm":
			s.scenes[i] = newSwarm(base)
		}
	}
	return s.scenes[i]
}

// Close ends all that the scenes run.
func (s *Stage) Close() {
	for _, scene := range s.scenes {
		if scene != nil {
			scene.close()
		}
	}
}

// Update runs one frame.
func (s *Stage) Update(in Input) error {
	s.Frame++
	for i, name := range SceneNames {
		if in.Pressed&(KeyGame<<i) != 0 && name != s.Scene {
			s.Current().leave()
			s.Scene = name
			s.Current().enter()
		}
	}
	if in.Pressed&KeyInspector != 0 {
		s.Inspector = !s.Inspector
	}
	const ours = KeyGame | KeyLab | KeySwarm | KeyInspector
	in.Pressed, in.Held = in.Pressed&^ours, in.Held&^ours

	// Every scene is updated. The pauses of their roots hold the others still.
	for _, scene := range s.scenes {
		if scene == nil {
			continue
		}
		given := Input{}
		if scene == s.Current() {
			given = in
		}
		if err := scene.update(given); err != nil {
			return err
		}
	}
	return nil
}
