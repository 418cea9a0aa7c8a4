package rewind

import (
	"cmp"
	"fmt"

	"github.com/yohamta/donburi"
)

// maxAhead is the most frames that Check plays before it takes them back.
const maxAhead = 8

// The likely causes of each kind of difference.
const (
	chanceCause = "rand.Intn or another call of a global random generator; or else the order of a map, the wall clock, a global variable, " +
		"or a pointer, slice or map in a component's default value, which all worlds share"
	restoreCause = "a Clone method that does not copy all, or a pointer to a global variable" + seeLimits
	replayCause  = "state that a checkpoint leaves out: a captured variable, a global variable, Post, " +
		`a type that was given to rewind.Share, or a field with the tag rewind:"nofollow"` + seeLimits
	seeLimits = `; or else something under "What a checkpoint cannot hold" in docs/rollback-reference.md`
)

// Check looks, in a test, for state that a rollback would miss. newGame returns a new world, and a
// function that plays one frame of it. That function gets the frame's number, from 0 to frames-1,
// and must take its input from that number alone.
//
// Check plays two new games side by side. Then it plays one while it captures, runs up to 8 frames
// ahead and restores. Its error gives the first frame, entity, component and field that differ,
// both values, and the likely cause. It also returns any error of play or of a checkpoint.
//
// It sees only what these frames do. Check replays the same inputs, so it cannot find a bug that needs
// a wrong prediction. So also test with two peers whose predictions go wrong.
//
// It panics if frames is negative or newGame is nil.
func Check(frames int, newGame func() (w donburi.World, play func(frame int) error)) error {
	if frames < 0 || newGame == nil {
		panic(fmt.Sprintf("rewind.Check: want a number of frames that is not negative, and a function that is not nil; got %d frames", frames))
	}
	c := checker{frames, newGame}
	err := c.playSideBySide()
	if err == nil {
		err = c.playWithRollbacks()
	}
	if err != nil {
		return fmt.Errorf("rewind.Check: %w", err)
	}
	return nil
}

type checker struct {
	frames  int
	newGame func() (donburi.World, func(int) error)
}

type checkedGame struct {
	world      donburi.World
	play       func(int) error
	checkpoint Checkpoint
}

func (c checker) start() *checkedGame {
	w, play := c.newGame()
	return &checkedGame{world: w, play: play}
}

func (c checker) playSideBySide() error {
	a, b, when := c.start(), c.start(), "before frame 0"
	found, err := compareWorlds(a.world, b.world)
	for frame := 0; frame < c.frames && found == nil && err == nil; frame++ {
		when = fmt.Sprint("frame ", frame)
		found, err = playBoth(a, b, frame)
	}
	if found != nil {
		return found.report(when, "two plain runs differ", "in one", "in the other", chanceCause)
	}
	return err
}

func playBoth(a, b *checkedGame, frame int) (*difference, error) {
	if err := cmp.Or(a.play(frame), b.play(frame)); err != nil {
		return nil, fmt.Errorf("frame %d: %w", frame, err)
	}
	return compareWorlds(a.world, b.world)
}

func (c checker) playWithRollbacks() (err error) {
	plain, rolled := c.start(), c.start()
	for frame := 0; frame < c.frames && err == nil; frame++ {
		when := fmt.Sprint("frame ", frame)
		if err := c.rollBack(rolled, frame); err != nil {
			return err
		}
		found, _ := compareWorlds(plain.world, rolled.world) // a Sum fails only where the rollback has
		if found != nil {
			return found.report(when, "Restore left a value changed", "before", "after", restoreCause)
		}
		found, err = playBoth(plain, rolled, frame)
		if found != nil {
			return found.report(when, "the same frame gave another result after Restore", "in a plain run", "after Restore", replayCause)
		}
	}
	return err
}

// rollBack plays g ahead from the given frame, and takes that back.
func (c checker) rollBack(g *checkedGame, from int) error {
	if err := g.checkpoint.Capture(g.world); err != nil {
		return fmt.Errorf("frame %d: %w", from, err)
	}
	for frame := from; frame < min(from+maxAhead-from%maxAhead, c.frames); frame++ {
		if err := g.play(frame); err != nil {
			return fmt.Errorf("frame %d, in a run ahead from frame %d: %w", frame, from, err)
		}
	}
	return g.checkpoint.Restore()
}
