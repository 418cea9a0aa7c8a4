package core

// maxCalls is the most calls that one timer gets in a frame.
const maxCalls = 1000

// RunTimers advances the clocks, then calls the timers that are due, in the
// order in which they fell due.
func (w *World) RunTimers() {
	w.tidy()
	if w.frame.scaleError == nil {
		w.frame.scaleError = w.checkScales() // a hook may have set one
	}
	w.advance()
	q, warm := &w.queue, 0
	for q.start(); q.next(); {
		if q.taken > warm {
			batch := q.sorted[warm:min(warm+Batch, len(q.sorted))]
			w.warmTurns(batch)
			warm += len(batch)
		}
		w.take(q.current)
	}
	q.abandon()
}

// take gives a timer its turn. Earlier callbacks may have changed anything, so
// it asks the world again.
func (w *World) take(turn turn) {
	t := turn.timer
	if !turn.stands() {
		return
	}
	e := t.entry()
	if e == nil || t.Paused() || t.now().Before(t.wake()) || w.RateFor(e, t).Paused {
		t.release()
		return
	}

	var again bool
	if t.flags&leading != 0 {
		t.leadIn()
		again = t.mode == Span
	} else {
		turn.calls++
		delta, missed := t.fire(turn.calls == maxCalls)
		if t.effect != nil {
			w.queue.calling = t
			t.effect.Fire(Call{e, t, delta, toInt(t.count), toInt(missed)})
			w.queue.calling = nil
		}
		again = t.mode == Steady && t.policy == CatchUp && t.wait > 0 && turn.calls < maxCalls
	}

	switch {
	case !turn.stands():
	case again && !t.now().Before(t.wake()):
		next := w.turnOf(t, turn.scale)
		next.calls = turn.calls
		w.queue.add(next)
	default:
		t.release()
	}
}

// stands reports whether the timer is still the one that was queued: it has not
// ended, restarted or been given another end.
func (turn turn) stands() bool {
	t := turn.timer
	return t.state == running && t.seq == turn.seq && t.flags&queued != 0
}

// release hands t back from the queue to its set's alarm.
func (t *Timer) release() {
	t.flags &^= queued
	t.set.expect(t)
}

// turnOf returns the turn of a timer that is due on a clock that ran at scale.
func (w *World) turnOf(t *Timer, scale float64) turn {
	turn := turn{seq: t.seq, timer: t, scale: scale}
	switch behind := t.now().Sub(t.due()); {
	case t.mode == Lossy: // at the frame's end, and so in the order of scheduling
	case scale == 0 || t.now().Before(t.due()): // at its start, as is a Span under way
		turn.ago = w.frame.dt.Unscale(1)
	default:
		turn.ago = behind.Unscale(scale)
	}
	return turn
}

// offer gives a Lossy timer that a callback has started or changed a turn in
// this frame, unless its place has gone by. cocos2d-x looks at each in its turn.
func (w *World) offer(t *Timer) {
	if q := &w.queue; q.open && t.flags&queued == 0 {
		if turn := w.turnOf(t, 1); q.current.compare(turn) < 0 {
			q.add(turn)
		}
	}
}
