package actions

import (
	"time"

	"github.com/ecstimer/ecstimer/internal/timing/clock"
)

// This file moves cursors from one state to the next. It calls none of the game's code.

// never is the time of no event.
var never = clock.Wait(clock.Never)

// stage says what a cursor's next event is.
type stage uint8

const (
	idle      stage = iota // none: it has not begun
	starting               // at start, it calls the game's code or reads its field
	running                // its own end, or else the next event of a part
	nextFrame              // none until the next frame
	closing                // at start, a Race that has been won drops its other parts
	stopped                // none: under Finish, a Forever leaves its Race to another part
	done
)

// needs says why a run cannot sleep until its next event.
type needs uint8

const (
	needsUpdate needs = 1 << iota // a tween is running
	needsWaking                   // a cursor is in the stage nextFrame
)

// cursor is the progress of one Step in one run. Its times are on the run's clock,
// so a step that is interrupted loses nothing: it catches up when it goes on.
type cursor struct {
	step  *Step
	start clock.Time // of the step, or of its current round or frame
	next  clock.Time // of the earliest event here or below
	stage stage
	needs needs // here or below

	backward bool // inside the second half of a Yoyo
	silent   bool // its Calls are left out, as it is on the way back
	inYoyo   bool
	onActor  bool // inside an On

	rounds   int16  `save:"cache"` // of a loop, up to maxRounds
	roundsIn uint32 `save:"cache"` // the play of the run that rounds counts for

	updatedIn uint32  `save:"cache"` // the latest of the run's plays that updated the tweens here or below
	shown     float64 `save:"cache"` // the fraction that a tween was last updated to

	parent *cursor
	parts  []cursor
	index  int // the current part, round, frame or half; 1 for an Until that has had to wait

	state     State       // of a Stateful step that has begun
	yoyo      *yoyoMemory // may be nil
	coroutine *Coroutine  // of a Script that has started
}

// build makes c an idle cursor for s.
func (c *cursor) build(s *Step, parent *cursor) {
	*c = cursor{step: s, parent: parent, next: never}
	c.inYoyo = parent != nil && (parent.inYoyo || parent.step.Kind == Yoyo)
	c.onActor = parent != nil && (parent.onActor || parent.step.Kind == On)
	if s.is(buildsPart) {
		c.parts = make([]cursor, 1)
		c.parts[0].build(Nothing, c)
	} else if len(s.Parts) > 0 {
		c.parts = make([]cursor, len(s.Parts))
	}
	for i, part := range s.Parts {
		c.parts[i].build(part, c)
	}
}

// walk calls visit for c and all the cursors below it, parts first.
func (c *cursor) walk(visit func(*cursor)) {
	for i := range c.parts {
		c.parts[i].walk(visit)
	}
	visit(c)
}

// isLeaf reports whether the running cursor c ends by itself, and not with a part.
func (c *cursor) isLeaf() bool { return len(c.parts) == 0 || c.isEmpty() }

// isEmpty reports whether c has no part or frame to run.
func (c *cursor) isEmpty() bool { return c.step.empty && c.times() == 0 }

// inOrder returns which of n parts or frames is the current one.
func (c *cursor) inOrder(n int) int {
	if c.backward {
		return n - 1 - c.index
	}
	return c.index
}

// activeParts returns the parts that the running cursor c is waiting for.
func (c *cursor) activeParts() []cursor {
	switch {
	case c.isLeaf():
		return nil
	case c.step.Kind == Sequence:
		i := c.inOrder(len(c.parts))
		return c.parts[i : i+1]
	}
	return c.parts
}

// length returns the length of a leaf, or of its current frame.
func (c *cursor) length() time.Duration {
	if c.step.Kind == Animate && !c.step.empty {
		return c.step.Frames[c.inOrder(len(c.step.Frames))]
	}
	return c.step.Duration
}

// inherit gives c the direction that its parent's implies.
func (c *cursor) inherit() {
	if p := c.parent; p != nil {
		c.backward = p.backward
		if p.step.Kind == Yoyo {
			c.backward = p.index == 1
		}
		c.silent = p.silent || c.backward
	}
}

func (r *Run) begin(c *cursor, at clock.Time) {
	c.inherit()
	c.start = at
	c.index = 0
	c.stage = running
	switch s := c.step; {
	case c.isEmpty() || s.Kind == Wait || s.Kind == Tween:
	case len(c.parts) == 0 || s.is(buildsPart):
		c.stage = starting
	default:
		if s.Kind == Yoyo && !c.inYoyo {
			c.walk((*cursor).dropLoadedCount)
		}
		parts := c.activeParts()
		for i := range parts {
			from := at
			if s.Kind == Parallel && c.backward { // what ended first begins last
				from = at.Add(clock.Join(s.length-parts[i].step.length, 0))
			}
			r.begin(&parts[i], from)
		}
	}
	r.refresh(c)
}

// refresh works out c's next event and its needs, from its stage and its parts.
func (r *Run) refresh(c *cursor) {
	c.next = never
	c.needs = 0
	c.updatedIn = 0
	switch {
	case c.stage == starting || c.stage == closing:
		c.next = c.start
	case c.stage == nextFrame:
		c.needs = needsWaking
	case c.stage != running:
	case c.isLeaf():
		if d := c.length(); d != clock.Never || r.finishing {
			c.next = c.start.Add(clock.Join(d, 0))
		}
		if c.step.is(tweens) {
			c.needs = needsUpdate
		}
	default:
		parts := c.activeParts()
		for i := range parts {
			c.next, c.needs = clock.Earlier(c.next, parts[i].next), c.needs|parts[i].needs
		}
	}
}

// enter puts c into another stage, and works out afresh the next event of c and of each cursor above it.
func (r *Run) enter(c *cursor, p stage) {
	c.stage = p
	for ; c != nil; c = c.parent {
		r.refresh(c)
	}
}

// wake begins a frame for the cursors that waited for it. With all, it also works
// out every other event afresh.
func (r *Run) wake(c *cursor, frameEnd clock.Time, all bool) {
	if c.needs&needsWaking == 0 && !all {
		return
	}
	if c.stage == nextFrame {
		c.stage = running
		switch c.step.Kind {
		case Until:
			c.stage = starting
			c.start = frameEnd
			c.index = 1
		case Script:
			c.stage = starting
		}
	}
	if c.stage == running {
		parts := c.activeParts()
		for i := range parts {
			r.wake(&parts[i], frameEnd, all)
		}
	}
	r.refresh(c)
}

// endsWith reports whether the end of the given part is also the end of c.
func (r *Run) endsWith(c, part *cursor) bool {
	switch c.step.Kind {
	case Sequence:
		return c.index == len(c.parts)-1
	case Parallel:
		for i := range c.parts {
			if other := &c.parts[i]; other != part && other.stage != done {
				return false
			}
		}
	case Repeat:
		return c.index >= c.times()-1
	case Forever:
		return r.finishing && !c.racesAWinner()
	case Yoyo:
		return c.index == 1
	case Script:
		return false
	}
	return true
}

// complete ends c at the time at, and begins whatever comes after it.
func (r *Run) complete(c *cursor, at clock.Time) {
	for {
		c.stage = done
		c.next = never
		c.needs = 0
		p := c.parent
		if p == nil {
			return
		}
		switch p.step.Kind {
		case Repeat, Forever, Script:
			r.countRound(p)
		case Parallel: // a part that is catching up can end at an earlier time than another has
			p.start = clock.Later(p.start, at)
			at = p.start
		}
		if p.step.Kind == Race || !r.endsWith(p, c) {
			r.enter(p, r.afterPart(p, at))
			return
		}
		c = p
	}
}

// afterPart takes c past a part that has ended at the time at, and returns c's new stage.
func (r *Run) afterPart(c *cursor, at clock.Time) stage {
	next := running
	switch c.step.Kind {
	case Parallel:
		return running
	case Race:
		c.start = at
		return closing
	case Script:
		c.start = at
		return starting
	case Forever:
		if r.finishing {
			return stopped
		}
		if at == c.start { // a round that takes no time would never let the frame end
			at, next = r.runner.playing.frameEnd, nextFrame
			r.runner.streaks.note(r)
		}
	default:
		c.index++
	}
	c.start = at
	r.begin(&c.activeParts()[0], at)
	return next
}

func (r *Run) countRound(c *cursor) {
	if c.roundsIn != r.plays {
		c.roundsIn, c.rounds = r.plays, 0
	}
	c.rounds = min(c.rounds+1, maxRounds)
}

// hasRoundsLeft is false for a loop that has made all its rounds for this frame.
func (r *Run) hasRoundsLeft(c *cursor) bool { return c.rounds < maxRounds || c.roundsIn != r.plays }

// racesAWinner reports whether c is in a Race against a part that may end without Finish.
func (c *cursor) racesAWinner() bool {
	for ; c.parent != nil; c = c.parent {
		if race := c.parent; race.step.Kind == Race {
			for i := range race.parts {
				if rival := &race.parts[i]; rival != c && !rival.heldByForever() {
					return true
				}
			}
		}
	}
	return false
}

// heldByForever reports whether c cannot end until a Forever that is under way does.
func (c *cursor) heldByForever() bool {
	if c.stage == done || c.stage == closing {
		return false
	}
	if c.step.Kind == Forever {
		return true
	}
	parts, held := c.activeParts(), 0
	for i := range parts {
		if parts[i].heldByForever() {
			held++
		}
	}
	return held > 0 && (c.step.Kind != Race || held == len(parts))
}

// hasEnded reports whether c has nothing left to do, or only to drop the losers of a Race.
func (r *Run) hasEnded(c *cursor) bool {
	if c.stage != running {
		return c.stage == done || c.stage == closing
	}
	parts := c.activeParts()
	for i := range parts {
		if part := &parts[i]; part.stage != done && r.endsWith(c, part) && r.hasEnded(part) {
			return true
		}
	}
	return false
}
