package rewind

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/features/worldcopy"
	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// maxAhead is the most frames that Check plays before it takes them back.
const maxAhead = 8

// Check looks, in a test, for state that a rollback would miss. newGame returns a new world, and a
// function that plays one frame of it. That is given the frame's number, from 0 to frames-1,
// and must take its input from that number alone.
//
// Check plays two new games side by side. Then it plays one while it captures, runs up to 8 frames
// ahead and restores. It also looks at the plain fields just behind each pointer that is not
// followed and has no tag. Its error gives the first frame, entity, component and field that differ,
// both values, and the likely cause. It also returns any error of play or of a checkpoint.
//
// It sees only what these frames do. It never mispredicts, as a frame always has the same
// input. So also test with two peers whose predictions go wrong.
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
	const cause = "rand.Intn or another call of a global random generator; or else the order of a map, the wall clock or a global variable"
	a, b, when := c.start(), c.start(), "before frame 0"
	found, err := compareGames(a, b)
	for frame := 0; frame < c.frames && found == nil && err == nil; frame++ {
		when = fmt.Sprint("frame ", frame)
		found, err = playBoth(a, b, frame)
	}
	if found != nil {
		return found.report(when, "two plain runs differ", "in one", "in the other", cause)
	}
	return err
}

func playBoth(a, b *checkedGame, frame int) (*difference, error) {
	if err := cmp.Or(a.play(frame), b.play(frame)); err != nil {
		return nil, fmt.Errorf("frame %d: %w", frame, err)
	}
	return compareGames(a, b)
}

func (c checker) playWithRollbacks() (err error) {
	plain, rolled := c.start(), c.start()
	for frame := 0; frame < c.frames && err == nil; frame++ {
		when := fmt.Sprint("frame ", frame)
		before := rolled.sumBehindPointers()
		if err := c.rollBack(rolled, frame); err != nil {
			return err
		}
		found, _ := compareGames(plain, rolled) // a Sum fails only where the rollback has
		if found != nil {
			return found.report(when, "Restore left a value changed", "before", "after", "a slice or a map inside an interface, or a Clone method that does not copy all"+seeLimits)
		}
		if rolled.sumBehindPointers() != before {
			return c.explainPointer(frame)
		}
		found, err = playBoth(plain, rolled, frame)
		if found != nil {
			return found.report(when, "the same frame gave another result after Restore", "in a plain run", "after Restore", c.replayCause(frame, rolled.unfollowed()))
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

// explainPointer plays the game again, to find the value behind a pointer that the Restore
// of a frame leaves changed. To keep the text of every frame would take far longer.
func (c checker) explainPointer(frame int) error {
	const saw = "Restore left a value behind a pointer changed"
	g := c.start()
	for earlier := range frame {
		if err := cmp.Or(c.rollBack(g, earlier), g.play(earlier)); err != nil {
			return err
		}
	}
	before := g.behindPointers()
	err := c.rollBack(g, frame)
	if found := firstDifference(before, g.behindPointers()); found != nil {
		return found.report(fmt.Sprint("frame ", frame), saw, "before", "after", pointerCause(found.target))
	}
	return cmp.Or(err, fmt.Errorf("frame %d: %s, and not in a second run; the likely cause is a pointer to a global variable", frame, saw))
}

// replayCause says why a frame may have given another result. State can lie further behind a
// pointer than its plain fields, as in a rand.Rand. So for each type of unfollowed, it plays the
// game again, and looks whether a Restore changes anything that following that type would reach.
func (c checker) replayCause(lastFrame int, unfollowed []reflect.Type) string {
	for _, t := range unfollowed {
		if whyNotFollow(t) != "" {
			continue
		}
		g := c.start()
		view := worldcopy.View{NoSumToo: true, Followed: append(slices.Clone(store.Of(g.world).Followed), t.PkgPath())}
		for frame := 0; frame <= lastFrame; frame++ {
			before, _ := write("", g.world, view)
			err := c.rollBack(g, frame)
			if after, _ := write("", g.world, view); err == nil && after != before {
				return pointerCause(t)
			}
			if cmp.Or(err, g.play(frame)) != nil {
				break
			}
		}
	}
	return "state outside the world: a captured variable, a global variable or Post" + seeLimits
}

const seeLimits = `; or else something under "What a checkpoint cannot hold" in docs/rollback-reference.md`

func pointerCause(target reflect.Type) string {
	if whyNotFollow(target) != "" {
		return fmt.Sprintf("a pointer to a %v, which cannot be followed; hold the value itself", target)
	}
	return fmt.Sprintf(`a pointer that is not followed; call rewind.Follow[%v](world) with the package %q, or give the field the tag rewind:"nofollow" if what it `+
		`points to has no effect on play. Follow takes in the whole package, so pointers to assets and to the game's own struct need that tag`, target, target.PkgPath())
}

// line is one value of a world, as Describe writes it.
type line struct {
	path, value string
	target      reflect.Type // of the pointer that it lies behind, if that is not followed
}

// difference is the first value in which two descriptions differ.
type difference struct {
	line
	other string // the value in the second
}

func (d *difference) report(when, saw, first, second, cause string) error {
	return fmt.Errorf("%s: %s: %s is %.200s %s and %.200s %s; the likely cause is %s", when, saw, d.path, d.value, first, d.other, second, cause)
}

// compareGames returns nil if the two worlds are equal.
func compareGames(a, b *checkedGame) (*difference, error) {
	sumA, errA := Sum(a.world)
	sumB, errB := Sum(b.world)
	if err := cmp.Or(errA, errB); err != nil || sumA == sumB {
		return nil, err
	}
	sums := &difference{line{path: "the sum", value: fmt.Sprint(sumA)}, fmt.Sprint(sumB)}
	return cmp.Or(firstDifference(a.lines(), b.lines()), sums), nil
}

// lines describes a world whose Sum has succeeded.
func (g *checkedGame) lines() (lines []line) {
	write("", g.world, worldcopy.View{Line: func(path, value string) { lines = append(lines, line{path: path, value: value}) }})
	return lines
}

// sumBehindPointers returns a checksum of the plain values just behind the pointers that are not
// followed and have no tag.
func (g *checkedGame) sumBehindPointers() uint64 {
	sum, _ := write("", g.world, worldcopy.View{Behind: true})
	return sum
}

// behindPointers describes the values that sumBehindPointers counts.
func (g *checkedGame) behindPointers() (lines []line) {
	var target reflect.Type
	write("", g.world, worldcopy.View{
		Behind:     true,
		Unfollowed: func(t reflect.Type) { target = t },
		Line:       func(path, value string) { lines = append(lines, line{path, value, target}) },
	})
	return lines
}

// unfollowed returns the types behind the pointers that are not followed, even where a field has the tag nosum.
func (g *checkedGame) unfollowed() (targets []reflect.Type) {
	write("", g.world, worldcopy.View{NoSumToo: true, Unfollowed: func(target reflect.Type) {
		if !slices.Contains(targets, target) {
			targets = append(targets, target)
		}
	}})
	return targets
}

// firstDifference returns nil if the two lists are equal.
func firstDifference(a, b []line) *difference {
	i := 0
	for i < len(a) && i < len(b) && a[i] == b[i] {
		i++
	}
	a, b = a[i:], b[i:]
	switch {
	case len(a)+len(b) == 0:
		return nil
	case len(a) > 0 && len(b) > 0 && a[0].path == b[0].path:
		return &difference{a[0], b[0].value}
	case len(a) == 0 || slices.ContainsFunc(b, func(l line) bool { return l.path == a[0].path }):
		return &difference{line{b[0].path, "missing", b[0].target}, b[0].value}
	}
	return &difference{a[0], "missing"}
}
