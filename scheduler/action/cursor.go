package action

import "github.com/ecstimer/ecstimer/internal/clock"

// maxRounds is the most rounds that a loop makes in a frame.
const maxRounds = 1000

// cursor is the progress of one Action in one run. Its times are on the run's
// clock, so a step that is interrupted loses nothing: it catches up when asked again.
type cursor struct {
	action *Action
	parts  []cursor

	start, end clock.Time // end is set once it is done
	done       bool
	index      int // the current part, the rounds made, or the times asked

	frame  uint64 // a loop's rounds in this frame, which outlast a rewind
	rounds int
}

func newCursor(a *Action) cursor {
	c := cursor{action: a, parts: make([]cursor, len(a.parts))}
	for i := range a.parts {
		c.parts[i] = newCursor(&a.parts[i])
	}
	return c
}

// rewind has c begin at start.
func (c *cursor) rewind(start clock.Time) {
	c.start, c.end, c.done, c.index = start, start, false, 0
	for i := range c.parts {
		if i == 0 || c.action.kind == parallel {
			c.parts[i].rewind(start)
		}
	}
}

// advance takes c as far as h's clock allows, and reports whether it is done.
func (c *cursor) advance(h *Handle) bool {
	if c.done || h.halted {
		return c.done
	}
	switch c.action.kind {
	case timed:
		c.tween(h)
	case until:
		c.ask(h)
	case sequence:
		c.done = c.inTurn(h)
	case parallel:
		c.done = c.together(h)
	case loop:
		c.done = c.loop(h)
	}
	return c.done
}

// tween is done before its last call, so that one that panics counts as made.
func (c *cursor) tween(h *Handle) {
	a := c.action
	c.end = c.start.Add(clock.Wait(a.duration))
	c.done = !h.now.Before(c.end)
	if a.apply == nil {
		return
	}
	progress := 1.0
	if !c.done {
		progress = float64(h.now.Sub(c.start).Floor()) / float64(a.duration)
		if a.ease != nil {
			progress = a.ease(progress)
		}
	}
	a.apply(h.entry(), progress)
	h.check()
}

func (c *cursor) ask(h *Handle) {
	if c.index > 0 {
		c.end = h.now
	}
	c.index = 1
	c.done = c.action.until(h.entry())
	h.check()
}

func (c *cursor) inTurn(h *Handle) bool {
	for c.index < len(c.parts) {
		part := &c.parts[c.index]
		if !part.advance(h) {
			return false
		}
		c.end = part.end
		if c.index++; c.index < len(c.parts) {
			c.parts[c.index].rewind(c.end)
		}
	}
	return true
}

func (c *cursor) together(h *Handle) bool {
	done := true
	for i := range c.parts {
		if part := &c.parts[i]; !part.advance(h) {
			done = false
		} else if c.end.Before(part.end) {
			c.end = part.end
		}
	}
	return done
}

func (c *cursor) loop(h *Handle) bool {
	if frame := h.runner.world.Frame(); c.frame != frame {
		c.frame, c.rounds = frame, 0
	}
	for body := &c.parts[0]; c.index != c.action.times; c.rounds++ {
		if c.rounds == maxRounds || !body.advance(h) {
			return false
		}
		c.end = body.end
		if c.action.times != forever {
			c.index++
		} else if body.end == body.start {
			body.rewind(h.now)
			return false
		}
		body.rewind(c.end)
	}
	return true
}
