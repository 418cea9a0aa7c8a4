package actions

import (
	"slices"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine/rate"
	"github.com/ecstimer/ecstimer/internal/storage/store"
	"github.com/ecstimer/ecstimer/internal/timing/clock"
)

// maxRounds is the most rounds that a loop makes in a frame, and the most steps of a script.
const maxRounds = 1000

// maxFinishRounds is the most rounds that a Lazy which returns itself makes under Finish.
const maxFinishRounds = 100_000

// endOfTime is how far a run plays under Finish. It is after every event, and before never.
var endOfTime = clock.Wait(clock.Never).Sub(clock.Units(1))

// playing describes the run that is being played. Its times are on the run's clock.
type playing struct {
	run      *Run
	scale    float64    // of its entity
	dt       clock.Time // the frame's length at that scale
	frameEnd clock.Time
	limit    clock.Time // how far it plays: frameEnd, or endOfTime
	at       clock.Time // of the callback that is being made
	called   bool       // a callback has run since the latest check
	halted   bool
	answered []place // the Until steps that have ended a wait in this play
}

// place tells a step from the others of its run, even if a Lazy or a Script builds its cursor again.
type place struct {
	step *Step
	path uint64 // a hash of the numbers of the parts that lead to it
}

func (c *cursor) place() place {
	const prime = 1099511628211
	p := place{step: c.step}
	for ; c.parent != nil; c = c.parent {
		i := 0
		for &c.parent.parts[i] != c {
			i++
		}
		p.path = p.path*prime + uint64(i) + 1
	}
	return p
}

// play plays r through the running frame, in which its entity runs at scale.
func (r *Run) play(scale float64) {
	p := r.beginPlay(scale)
	from, wasBehind := r.played, r.behind
	r.behind = false
	for !p.limit.Before(r.root.next) && r.mayGoOn() {
		c := r.nextEvent()
		if r.hasRoundsLeft(c) {
			r.handle(c)
		} else if wasBehind && !r.finishing && !from.Add(p.dt).Before(c.next) {
			r.enter(c, nextFrame) // this loop can never catch up, so the other steps do not wait for it
		} else {
			r.behind = true
			p.limit = clock.Later(c.next, r.played)
			break
		}
	}
	if r.root.stage == done {
		r.end(finished)
		return
	}
	if r.root.needs&needsUpdate != 0 {
		r.updateTweens(&r.root, &p.limit, false)
	}
	if !p.halted && r.status == active && p.limit != endOfTime {
		r.played = p.limit
		if r.replaced && r.skip == 0 && !r.behind {
			r.call(&r.root, r.played, func(*donburi.Entry) { r.Cancel() })
		}
	}
}

func (r *Run) beginPlay(scale float64) *playing {
	p := &r.runner.playing
	p.run = r
	p.scale, p.dt = scale, r.runner.frame.Length(scale)
	p.called, p.halted = false, false
	p.answered = p.answered[:0]
	r.plays = max(r.plays+1, 1)
	r.single.tween = nil
	r.finishing = r.finishing || r.toFinish
	r.base = r.base.Add(clock.Join(r.skip, 0))
	r.skip = 0
	r.setLimit()
	if r.finishing {
		r.wake(&r.root, r.played, true)
	} else if r.root.needs&needsWaking != 0 {
		r.wake(&r.root, p.frameEnd, false)
	}
	return p
}

func (r *Run) setLimit() {
	p := &r.runner.playing
	p.frameEnd = clock.Later(r.timeAt(r.reader.Now().Add(p.dt)), r.played)
	p.limit = p.frameEnd
	if r.finishing {
		p.limit = endOfTime
	}
}

// mayGoOn reports that no callback has ended or paused r, or its entity.
func (r *Run) mayGoOn() bool {
	p := &r.runner.playing
	if p.called {
		p.called = false
		p.halted = p.halted || !r.Active() || r.paused || r.rate().Paused
	}
	return !p.halted
}

// nextEvent returns the cursor of the earliest event, and of a tie the one listed
// first. It stops at a loop that has made all its rounds for this frame.
func (r *Run) nextEvent() *cursor {
	c := &r.root
	for c.stage == running && !c.isLeaf() && r.hasRoundsLeft(c) {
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
	readsField := c.stage == starting && s.Kind == Change
	if r.root.needs&needsUpdate != 0 && !readsField {
		r.updateTweensBefore(c, at, c.endsAtItsEvent())
		if !r.mayGoOn() || r.runner.playing.limit.Before(at) {
			return
		}
	}
	r.played = clock.Later(r.played, at)
	switch {
	case readsField:
		r.enter(c, running)
		if c.nextState() {
			r.call(c, at, c.state.Begin)
		}
	case c.stage == closing:
		r.closeRace(c)
	case s.is(tweens):
		r.endTween(c, at)
	case s.Kind == Call:
		silent := c.silent
		r.complete(c, at)
		if !silent {
			r.call(c, at, s.Call)
		}
	case s.Kind == Animate && c.stage == starting:
		r.enter(c, running)
		r.call(c, at, func(e *donburi.Entry) { s.Show(e, c.inOrder(len(s.Frames))) })
	case s.Kind == Animate && c.index < len(s.Frames)-1:
		c.index++
		c.start = at
		r.enter(c, starting)
	case s.Kind == Until:
		r.ask(c, at)
	case s.Kind == Lazy || s.Kind == With:
		r.choosePart(c, at)
	case s.Kind == Script:
		r.resumeScript(c, at)
	default:
		r.complete(c, at)
	}
}

// endsAtItsEvent reports whether c's next event is sure to be its end.
func (c *cursor) endsAtItsEvent() bool {
	if c.stage == running {
		return c.step.Kind != Animate || c.index >= len(c.step.Frames)-1
	}
	return c.stage == closing || c.step.Kind == Call
}

// ask handles the event of an Until. One that has ended a wait in this frame waits for
// the next, or else a loop would count one press of a key twice.
func (r *Run) ask(c *cursor, at clock.Time) {
	p := &r.runner.playing
	r.enter(c, nextFrame)
	answer := r.finishing || r.entryFor(c) == nil
	if !answer && (len(p.answered) == 0 || !slices.Contains(p.answered, c.place())) {
		r.call(c, at, func(e *donburi.Entry) { answer = c.step.Until(e) })
	}
	if !answer {
		return
	}
	if c.index == 1 {
		p.answered = append(p.answered, c.place())
		r.runner.streaks.note(r)
	}
	r.complete(c, at)
}

// choosePart handles the event of a Lazy or a With.
func (r *Run) choosePart(c *cursor, at clock.Time) {
	s, part := c.step, Nothing
	c.state = nil
	r.beginPart(c, Nothing, at)
	tail := r.tailOf(c)
	if r.finishRounds >= maxFinishRounds {
		r.call(&r.root, at, func(*donburi.Entry) { r.Cancel() })
		return
	}
	r.call(c, at, func(e *donburi.Entry) {
		if s.Kind == Lazy {
			part = s.Lazy(e)
			return
		}
		choice := s.Stateful.NewState().(Choice)
		choice.Begin(e)
		part = choice.Part()
		tail.state = choice
	})
	r.beginPart(tail, part, at)
}

// call makes a call into the game for the step of c, at the time at, unless c's actor is gone.
func (r *Run) call(c *cursor, at clock.Time, f func(*donburi.Entry)) {
	if e := r.entryFor(c); e != nil {
		p := &r.runner.playing
		p.at = at
		p.called = true
		r.runner.callGame(r.momentOf(at), func() { f(e) })
	}
}

// entryFor returns the entry that the step of c acts on, or nil if that is an actor who is gone.
func (r *Run) entryFor(c *cursor) *donburi.Entry {
	if !c.onActor {
		return store.Repair(r.entry, r.entity)
	}
	on := c.parent
	for on.step.Kind != On {
		on = on.parent
	}
	return r.runner.store.Entry(on.step.Actor)
}

// momentOf returns where the time at, of the run that is being played, lies in the frame.
func (r *Run) momentOf(at clock.Time) rate.Moment {
	p := &r.runner.playing
	var ahead clock.Time
	switch {
	case r.finishing:
	case !at.Before(p.frameEnd):
		ahead = p.dt
	case r.base.Before(at) && r.speed > 0:
		ahead = clock.Earlier(clock.Later(at.Sub(r.base).Div(r.speed).Sub(r.reader.Now()), ahead), p.dt)
	default: // it is catching up, or has just been resumed by another action
		ahead = clock.Earlier(clock.Later(r.reader.Now().Neg(), ahead), p.dt)
	}
	return rate.Moment{Entity: r.entity, Scale: p.scale, Ahead: ahead, ParentTime: r.parentTime}
}

// beginPart has a Lazy, a With or a Script run the step s.
func (r *Run) beginPart(c *cursor, s *Step, at clock.Time) {
	c.parts[0].build(s, c)
	r.begin(&c.parts[0], at)
	r.enter(c, running)
}

// tailOf returns the outermost Lazy or With that has nothing left to do but c, which is one
// too, or else c. Running c's step there keeps a step that returns itself from growing
// without end. Such a step is a loop, so this also counts a round.
//
// A load builds a With's part from its value. So in a run that can be saved, a With
// hands its part only to a cursor of that same With.
func (r *Run) tailOf(c *cursor) *cursor {
	tail, outermost, inTail := c, c, true
	for part := c; part.parent != nil; part = part.parent {
		p := part.parent
		chooses := p.step.Kind == Lazy || p.step.Kind == With
		inTail = inTail && (chooses || p.step.Kind == Sequence && r.endsWith(p, part))
		if chooses {
			outermost = p
		}
		if chooses && inTail && (r.root.step.Name == "" || p.step.Stateful == c.step.Stateful) {
			tail = p
		}
	}
	if outermost != c {
		r.countRound(outermost)
		if r.finishing {
			r.finishRounds++
		}
	}
	return tail
}

// closeRace drops the losers of a Race. Their tweens stay where they were when it ended.
func (r *Run) closeRace(c *cursor) {
	at := c.start
	for i := range c.parts {
		r.updateTweens(&c.parts[i], &at, true)
	}
	if r.mayGoOn() {
		r.drop(c, at)
	}
}
