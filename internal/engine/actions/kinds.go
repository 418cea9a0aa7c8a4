package actions

// Kind says how a step takes its time and runs its parts.
type Kind uint8

// The kinds. Each but Change is named for its function in package action.
const (
	Wait Kind = iota
	Call
	Tween
	Change // a tween that has a [State], such as To and By
	Animate
	Until
	Sequence
	Parallel
	Race
	Repeat
	Forever
	Yoyo
	Lazy
	Script
	With // its [State] is a [Choice]
	On
)

// Traits is a set of facts about a kind of step.
type Traits uint16

const (
	// ForwardOnly is for a step that a Yoyo cannot take back.
	ForwardOnly Traits = 1 << iota
	// Unsaved is for a step that cannot be saved.
	Unsaved

	callsGame  // it runs code of the game's that is not a tween
	openEnded  // its length is not known beforehand
	tweens     // it is updated in each frame
	sideBySide // it runs all its parts at once
	buildsPart // it gets its one part as it runs, and that may be any step

	dynamic = callsGame | openEnded | buildsPart | ForwardOnly
)

var kinds = [...]struct {
	name   string
	traits Traits
	stages []stage // those in which it can be saved while it is under way
}{
	Wait:     {"Wait", 0, []stage{running}},
	Call:     {"Call", callsGame, []stage{starting}},
	Tween:    {"Tween", tweens, []stage{running}},
	Change:   {"", tweens, []stage{starting, running}},
	Animate:  {"Animate", callsGame, []stage{starting, running}},
	Until:    {"Until", callsGame | openEnded | ForwardOnly, []stage{starting, nextFrame}},
	Sequence: {"Sequence", 0, []stage{running}},
	Parallel: {"Parallel", sideBySide, []stage{running}},
	Race:     {"Race", sideBySide | ForwardOnly, []stage{running, closing}},
	Repeat:   {"Repeat", 0, []stage{running, nextFrame}},
	Forever:  {"Forever", openEnded | ForwardOnly, []stage{running, nextFrame, stopped}},
	Yoyo:     {"Yoyo", 0, []stage{running}},
	Lazy:     {"Lazy", dynamic | Unsaved, nil},
	Script:   {"Script", dynamic | Unsaved, nil},
	With:     {"With", dynamic, []stage{starting, running}},
	On:       {"On", Unsaved, nil},
}
