package core

import (
	"time"

	"github.com/ecstimer/ecstimer/internal/clock"
)

// fire books one call of t, which is due, and returns what that call covers.
// It runs before the callback, so a call that panics counts as made.
func (t *Timer) fire(fold bool) (delta time.Duration, missed int64) {
	t.fired = t.set.world.frame.number
	switch t.mode {
	case Span:
		return t.cover(), 0
	case Lossy:
		return t.lose(), 0
	}
	return t.complete(fold)
}

// complete is the rule of delay, repeat and long frames. With fold, this call
// must stand for all the intervals that have passed.
func (t *Timer) complete(fold bool) (delta time.Duration, missed int64) {
	now, end := t.now(), t.due()
	behind := min(now.Sub(end).Floor(), clock.Never-1)
	switch {
	case t.interval == 0:
		if t.wait == 0 {
			end = now
		}
	case t.policy == Drop:
		if longFrame := behind >= t.interval || t.set.Step() > t.interval; longFrame && t.count != t.repeat {
			end = now
		}
	case t.policy == Skip || fold:
		missed = int64(behind / t.interval)
		if t.repeat != Forever {
			missed = min(missed, t.repeat-t.count)
		}
		end = end.Add(clock.Join(time.Duration(missed)*t.interval, 0))
	}
	delta = t.carry.Take(end.Sub(t.start))
	t.goOn(end, 1+missed)
	return delta, missed
}

// lose is the rule of a Lossy timer: only the excess over its delay is kept.
func (t *Timer) lose() time.Duration {
	from := t.now()
	sum := from.Sub(t.start).Floor()
	if t.count == 0 && t.delay > 0 {
		from = t.due()
	}
	t.goOn(from, 1)
	return sum
}

// cover is the rule of a Span: its last call stops short at its end.
func (t *Timer) cover() time.Duration {
	before := t.covered
	t.covered = min(t.now().Sub(t.start).Floor(), t.wait)
	t.count = clock.Sum(t.count, 1)
	if !t.now().Before(t.due()) {
		t.finish()
	}
	return t.covered - before
}

// leadIn ends the wait that comes before a Span or a Lossy timer starts.
func (t *Timer) leadIn() {
	t.flags &^= leading
	switch {
	case t.mode == Span:
		t.start, t.wait = t.due(), t.interval
	case t.delay > 0:
		t.start, t.wait = t.now(), t.delay
	default:
		t.start, t.wait = t.now(), t.interval
	}
}

// goOn counts intervals, and starts the next wait at from if there is one.
func (t *Timer) goOn(from clock.Time, intervals int64) {
	t.count = clock.Sum(t.count, intervals)
	if t.repeat != Forever && t.count > t.repeat {
		t.finish()
		return
	}
	t.start, t.wait = from, t.interval
}

// finish ends t at the end of its last wait.
func (t *Timer) finish() {
	t.state, t.start = done, clock.Time{}.Sub(clock.Wait(t.wait))
	if t.key == "" {
		t.set.unlink(t)
		return
	}
	w := t.set.world
	w.finished = append(w.finished, t)
}
