// Package actions runs the trees of steps that package action builds.
//
// A [Step] is a description, which never changes. A [Run] plays one on an entity,
// and keeps its progress in a tree of cursors. Each cursor knows the time of the
// next event below it, so a frame takes the events in the order of their times.
// The [Runner] plays the runs of a world, and leaves alone those that only wait.
package actions

import (
	"fmt"
	"slices"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/timing/clock"
)

// Step describes a step. Each kind uses the fields that it needs. Get one from [New].
type Step struct {
	Kind     Kind
	empty    bool   // it has no part or frame to run
	traits   Traits // of its kind
	contains Traits // of all the steps in the tree

	Duration time.Duration
	Call     func(*donburi.Entry)
	Ease     func(float64) float64
	Tween    func(*donburi.Entry, float64)
	Stateful Stateful       // of a Change or a With
	Actor    donburi.Entity // of an On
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
	s.traits = kinds[s.Kind].traits
	for s.is(sideBySide) && len(s.Parts) > maxParts {
		var groups []*Step
		for parts := range slices.Chunk(s.Parts, maxParts) {
			groups = append(groups, New(Step{Kind: s.Kind, Parts: parts}))
		}
		s.Parts = groups
	}
	s.Duration = max(s.Duration, 0)
	s.contains = s.traits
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

// is reports whether s itself has any of traits.
func (s *Step) is(traits Traits) bool { return s.traits&traits != 0 }

// has reports whether s or any step inside it has any of traits.
func (s *Step) has(traits Traits) bool { return s.contains&traits != 0 }

// KindName returns the name of the function of package action that makes such a step.
func (s *Step) KindName() string {
	if s.Stateful != nil {
		return s.Stateful.Name()
	}
	return kinds[s.Kind].name
}

// First returns the first step, of s and those inside it, that has any of traits, or nil.
func (s *Step) First(traits Traits) *Step {
	if s.is(traits) {
		return s
	}
	for _, part := range s.Parts {
		if part.has(traits) {
			return part.First(traits)
		}
	}
	return nil
}

// CanSave returns an error that says why s cannot be saved, or nil.
func (s *Step) CanSave() error {
	if s.is(Unsaved) {
		return fmt.Errorf("the step %s cannot be saved", s.KindName())
	}
	if s.Stateful != nil {
		return s.Stateful.CanSave()
	}
	for _, part := range s.Parts {
		if err := part.CanSave(); err != nil {
			return err
		}
	}
	return nil
}

func (s *Step) measure() (length time.Duration) {
	switch {
	case s.empty:
		return 0
	case s.has(openEnded):
		return unknownLength
	}
	switch s.Kind {
	case Animate:
		for _, d := range s.Frames {
			length = clock.Sum(length, d)
		}
	case Sequence, On:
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
		length = clock.Never
		if s.Parts[0].length <= clock.Never/time.Duration(s.Times) {
			length = s.Parts[0].length * time.Duration(s.Times)
		}
	case Yoyo:
		length = clock.Sum(s.Parts[0].length, s.Parts[0].length)
	default:
		length = s.Duration
	}
	return length
}
