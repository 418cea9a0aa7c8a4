package actions

import (
	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/clock"
	"github.com/ecstimer/ecstimer/internal/rate"
	"github.com/ecstimer/ecstimer/internal/store"
)

// maxRounds is the most rounds that a loop makes in a frame, and the most steps of a script.
const maxRounds = 1000

// endOfTime is how far a run plays under Finish. It is after every event, and before never.
var endOfTime = clock.Wait(clock.Never).Sub(clock.Units(1))

// playing describes the run that is being stepped. Its times are on the run's clock.
type playing struct {
	run      *Run
	scale    float64    // of its entity
	step     clock.Time // the frame's length at that scale
	frameEnd clock.Time
	limit    clock.Time // how far it plays: frameEnd, or endOfTime
	at       clock.Time // of the callback that is being made
	called   bool       // a callback has run since the latest check
	halted   bool
}

// step plays r through the running frame, in which its entity runs at scale.
func (r *Run) step(scale float64) {
	p := &r.runner.playing
	p.run, p.scale, p.step, p.called, p.halted = r, scale, r.runner.frame.Step(scale), false, false
	r.steps, r.single.cursor = max(r.steps+1, 1), nil
	if r.skip > 0 {
		r.base, r.skip = r.base.Add(clock.Join(r.skip, 0)), 0
	}
	r.setLimit()
	if r.finishing {
		r.wake(&r.root, r.played, true)
	} else if r.root.needs&needsWaking != 0 {
		r.wake(&r.root, p.frameEnd, false)
	}

	from, wasBehind := r.played, r.behind
	r.behind = false
	for !p.limit.Before(r.root.next) && r.mayGoOn() {
		c := r.nextEvent()
		if r.hasRoundsLeft(c) {
			r.handle(c)
		} else if wasBehind && !r.finishing && !from.Add(p.step).Before(c.next) {
			r.enter(c, nextFrame) // this loop can never catch up, so the other steps do not wait for it
		} else {
			r.behind, p.limit = true, clock.Later(c.next, r.played)
			break
		}
	}
	if r.root.phase == done {
		r.end(finished)
		return
	}
	if r.root.needs&needsUpdate != 0 {
		r.updateTweens(&r.root, &p.limit, false)
	}
	if !p.halted && r.status == active && p.limit != endOfTime {
		r.played = p.limit
	}
}

func (r *Run) setLimit() {
	p := &r.runner.playing
	p.frameEnd = clock.Later(r.timeAt(r.reader.Now().Add(p.step)), r.played)
	if p.limit = p.frameEnd; r.finishing {
		p.limit = endOfTime
	}
}

// mayGoOn reports that no callback has ended or paused r, or its entity.
func (r *Run) mayGoOn() bool {
	p := &r.runner.playing
	if p.called {
		p.called = false
		p.halted = p.halted || !r.Active() || r.paused || r.runner.rates.ForCall(r.entry).Paused
	}
	return !p.halted
}

// nextEvent returns the cursor of the earliest event, and of a tie the one listed
// first. It stops at a loop that has made all its rounds for this frame.
func (r *Run) nextEvent() *cursor {
	c := &r.root
	for c.phase == running && !c.isLeaf() && r.hasRoundsLeft(c) {
		parts, i := c.activeParts(), 0
		for parts[i].next != c.next {
			i++
		}
		c = &parts[i]
	}
	return c
}

// handle handles c's event. A cursor is updated before the game's code runs, so a
// panic cannot make a call happen twice.
func (r *Run) handle(c *cursor) {
	s, at := c.step, c.next
	reads := c.phase == starting && c.motion != nil
	if r.root.needs&needsUpdate != 0 && !reads {
		ends := s.Kind == Call || c.phase == closing || c.phase == running && (s.Kind != Animate || c.index >= len(s.Frames)-1)
		if r.updateTweensBefore(c, at, ends); !r.mayGoOn() || r.runner.playing.limit.Before(at) {
			return
		}
	}
	r.played = clock.Later(r.played, at)

	switch {
	case reads:
		r.enter(c, running)
		c.motion.begin(c, r.calling(at))
	case c.phase == closing:
		r.closeRace(c)
	case s.isTween():
		r.endTween(c, at)
	case s.Kind == Call:
		silent := c.silent
		if r.complete(c, at); !silent {
			s.Call(r.calling(at))
		}
	case s.Kind == Animate && c.phase == starting:
		r.enter(c, running)
		s.Show(r.calling(at), c.inOrder(len(s.Frames)))
	case s.Kind == Animate && c.index < len(s.Frames)-1:
		c.index, c.start = c.index+1, at
		r.enter(c, starting)
	case s.Kind == Until:
		if r.enter(c, nextFrame); r.finishing || s.Until(r.calling(at)) {
			r.complete(c, at)
		}
	case s.Kind == Lazy:
		r.beginPart(c, Nothing, at)
		r.beginPart(r.tailOf(c), s.Lazy(r.calling(at)), at)
	case s.Kind == Script:
		r.resumeScript(c, at)
	default:
		r.complete(c, at)
	}
	r.runner.timers.BindNew()
}

// calling precedes a callback at the time at, and returns the entry to pass to it.
// It sets the moment from which whatever the callback starts will count.
func (r *Run) calling(at clock.Time) *donburi.Entry {
	p := &r.runner.playing
	p.at, p.called = at, true
	var ahead clock.Time
	switch {
	case r.finishing:
	case !at.Before(p.frameEnd):
		ahead = p.step
	case r.base.Before(at) && r.speed > 0:
		ahead = clock.Earlier(clock.Later(at.Sub(r.base).Div(r.speed).Sub(r.reader.Now()), ahead), p.step)
	default: // it is catching up, or has just been resumed by another action
		ahead = clock.Earlier(clock.Later(r.reader.Now().Neg(), ahead), p.step)
	}
	*r.runner.clocks.Moment() = rate.Moment{Entity: r.entity, Scale: p.scale, Ahead: ahead}
	return store.Repair(r.entry, r.entity)
}

// beginPart has a Lazy or a Script run the step s.
func (r *Run) beginPart(c *cursor, s *Step, at clock.Time) {
	c.parts[0].build(s, c)
	r.begin(&c.parts[0], at)
	r.enter(c, running)
}

// tailOf returns the outermost Lazy that has nothing left to do but the Lazy c, or
// else c. Running c's step there keeps a Lazy that returns itself from growing
// without end. Such a Lazy is a loop, so this also counts a round.
func (r *Run) tailOf(c *cursor) *cursor {
	tail, outermost, inTail := c, c, true
	for part := c; part.parent != nil; part = part.parent {
		p := part.parent
		inTail = inTail && (p.step.Kind == Lazy || p.step.Kind == Sequence && r.endsWith(p, part))
		if p.step.Kind == Lazy {
			if outermost = p; inTail {
				tail = p
			}
		}
	}
	if outermost != c {
		r.countRound(outermost)
	}
	return tail
}

// closeRace drops the losers of a Race. Their tweens stay where they were when it ended.
func (r *Run) closeRace(c *cursor) {
	at := c.start
	for i := range c.parts {
		r.updateTweens(&c.parts[i], &at, true)
	}
	if !r.mayGoOn() {
		return
	}
	scripts := r.stopScripts(c)
	if r.complete(c, at); scripts {
		r.calling(at)
		r.runner.unwind()
	}
}
