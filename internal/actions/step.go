// Package actions runs the trees of steps that package action builds.
//
// A [Step] is a description, which never changes. A [Run] plays one on an entity,
// and keeps its progress in a tree of cursors. Each cursor knows the time of the
// next event below it, so a frame takes the events in the order of their times.
// The [Runner] steps the runs of a world, and leaves alone those that only wait.
package actions

import (
	"slices"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/clock"
)

// Kind says what a step does. Each is named for its function in package action.
type Kind uint8

// The kinds.
const (
	Wait Kind = iota
	Call
	Tween
	To
	By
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
)

var kindNames = [...]string{"Wait", "Call", "Tween", "To", "By", "Animate", "Until", "Sequence", "Parallel", "Race", "Repeat", "Forever", "Yoyo", "Lazy", "Script"}

func (k Kind) String() string { return kindNames[k] }

// Value is the one or two numbers that a To or a By changes.
type Value [2]float64

// Property is the field that a To or a By changes.
type Property interface {
	Get(e *donburi.Entry) Value
	// Set returns v as the field has rounded it.
	Set(e *donburi.Entry, v Value) Value
}

// Step describes a step. Each kind uses the fields that it needs. Get one from [New].
type Step struct {
	Kind     Kind
	empty    bool   // it has no part or frame to run
	contains uint16 // a bit for the kind of each step in the tree
	Duration time.Duration
	Ease     func(float64) float64
	Tween    func(*donburi.Entry, float64)
	Property Property
	Value    Value // the target of a To, or the change of a By
	Call     func(*donburi.Entry)
	Show     func(*donburi.Entry, int)
	Frames   []time.Duration
	Until    func(*donburi.Entry) bool
	Lazy     func(*donburi.Entry) *Step
	Script   func(*Coroutine)
	Parts    []*Step
	Times    int
	Name     string // given by Register

	length time.Duration // or unknownLength
}

const unknownLength = -1

// maxParts is the most parts of a Parallel or a Race. A wider one becomes a tree of
// them, so that finding its next event takes logarithmic time.
const maxParts = 8

// Nothing is a step that does nothing, and takes no time.
var Nothing = New(Step{})

// New completes s.
func New(s Step) *Step {
	for s.isGroup() && len(s.Parts) > maxParts {
		var groups []*Step
		for parts := range slices.Chunk(s.Parts, maxParts) {
			groups = append(groups, New(Step{Kind: s.Kind, Parts: parts}))
		}
		s.Parts = groups
	}
	s.Duration, s.contains = max(s.Duration, 0), 1<<s.Kind
	for _, part := range s.Parts {
		s.contains |= part.contains
	}
	switch s.Kind {
	case Sequence, Parallel, Race:
		s.empty = len(s.Parts) == 0
	case Animate:
		s.empty = len(s.Frames) == 0
	case Repeat:
		s.empty = s.Times == 0
	}
	s.length = s.measure()
	return &s
}

func (s *Step) isGroup() bool { return s.Kind == Parallel || s.Kind == Race }

func (s *Step) isTween() bool { return s.Kind == Tween || s.Kind == To || s.Kind == By }

// First returns the first of kinds that s or any step inside it has.
func (s *Step) First(kinds ...Kind) (kind Kind, found bool) {
	for _, kind := range kinds {
		if s.contains&(1<<kind) != 0 {
			return kind, true
		}
	}
	return 0, false
}

// callsGame reports whether s runs code of the game's that is not a tween.
func (s *Step) callsGame() bool {
	return s.contains&(1<<Call|1<<Animate|1<<Until|1<<Lazy|1<<Script) != 0
}

func (s *Step) measure() (length time.Duration) {
	switch {
	case s.empty:
		return 0
	case s.contains&(1<<Until|1<<Forever|1<<Lazy|1<<Script) != 0:
		return unknownLength
	}
	switch s.Kind {
	case Animate:
		for _, d := range s.Frames {
			length = clock.Sum(length, d)
		}
	case Sequence:
		for _, part := range s.Parts {
			length = clock.Sum(length, part.length)
		}
	case Parallel:
		for _, part := range s.Parts {
			length = max(length, part.length)
		}
	case Race:
		length = clock.Never
		for _, part := range s.Parts {
			length = min(length, part.length)
		}
	case Repeat:
		if length = clock.Never; s.Parts[0].length <= clock.Never/time.Duration(s.Times) {
			length = s.Parts[0].length * time.Duration(s.Times)
		}
	case Yoyo:
		length = clock.Sum(s.Parts[0].length, s.Parts[0].length)
	default:
		length = s.Duration
	}
	return length
}
