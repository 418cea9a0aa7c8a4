package actions

import (
	"slices"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine/due"
	"github.com/ecstimer/ecstimer/internal/engine/rate"
)

// This file decides which runs a frame plays. A run that only waits sleeps in its
// clock's queue until its next event, as a timer does.

// Idle reports that there is no run to play.
func (rn *Runner) Idle() bool { return len(rn.all) == 0 && len(rn.awake) == 0 }

// Play plays the runs through the running frame, in the order of starting. The
// clocks must be in sync, and yet to advance.
func (rn *Runner) Play() {
	rn.wakeDue()
	rn.busy, rn.changed = true, false
	defer rn.endFrame()

	all, watch := rn.all, rn.counts.asleep > 0
	version := rn.rates.Version()
	for _, r := range rn.awake {
		played := r.single.tween != nil && rn.playSingleTween(r) || rn.playRun(r)
		if played && (rn.changed || watch && rn.rates.Version() != version) {
			// The callback may have resumed or sped up a run that sleeps, so look at all the rest.
			next, _ := slices.BinarySearchFunc(all, r, byRank)
			for _, other := range all[next:] {
				if other != r && other.reader.Clock != nil {
					rn.playRun(other)
				}
			}
			return
		}
	}
}

// wakeDue adds to awake the woken runs, and those whose next events are in this frame.
func (rn *Runner) wakeDue() {
	if rn.counts.unsorted {
		slices.SortFunc(rn.all, byRank)
		rn.counts.unsorted = false
	}
	for _, r := range rn.woken {
		if r.reader.Clock == nil && r.status == active {
			r.reader.MoveTo(r.clock())
		}
	}
	if rn.counts.asleep > 0 {
		first := len(rn.woken)
		for _, c := range rn.clocks.All {
			if !c.Rate.Paused && !c.Actions.Empty() {
				rn.woken = rn.sleeping.PopDue(&c.Actions, c.Now.Add(rn.frame.Length(c.Rate.Scale)).Floor(), rn.woken)
			}
		}
		rn.counts.asleep -= len(rn.woken) - first
		for batch := range slices.Chunk(rn.woken[first:], prefetchBatch) {
			rn.prefetch(batch)
			for _, r := range batch {
				r.ticket = 0
				r.awake, r.listed = true, true
			}
		}
	}
	slices.SortFunc(rn.woken, byRank)
	rn.awake = due.Merge(rn.awake, rn.woken, byRank)
	clear(rn.woken)
	rn.woken = rn.woken[:0]
}

// playRun plays r if it can be, and reports whether it was.
func (rn *Runner) playRun(r *Run) (played bool) {
	if !r.Active() {
		rn.clocks.Moment = rate.Moment{} // that of an earlier run
		r.end(cancelled)
		rn.toCompact = true
		return false
	}
	if rate := r.rate(); !rate.Paused && !r.paused && r.hasWork(rate.Scale) {
		played = true
		r.play(rate.Scale)
		r.findSingleTween()
		rn.endPlaying()
	}
	if played || r.ticket == 0 {
		rn.sleepIfIdle(r)
	}
	return played
}

// hasWork reports whether r does more than wait in the running frame. A run that only
// waits is never played, so whether it happens to be awake changes no result.
func (r *Run) hasWork(scale float64) bool {
	return r.needsNextFrame() || !r.timeAt(r.reader.Now().Add(r.runner.frame.Length(scale))).Before(r.root.next)
}

func (rn *Runner) endPlaying() {
	if r := rn.playing.run; r != nil && r.status != active {
		r.root = cursor{}
	}
	rn.playing.run = nil
}

// endFrame is called after Play, also when a callback has panicked.
func (rn *Runner) endFrame() {
	if r := rn.playing.run; r != nil {
		if r.root.stage == done {
			r.end(finished)
		} else if r.status == active {
			rn.wakeUp(r)
		}
		rn.endPlaying()
	}
	rn.clocks.Moment = rate.Moment{}
	rn.busy = false
	unlist := func(r *Run) bool {
		if !r.awake {
			r.listed = false
		}
		return !r.awake
	}
	if rn.toCompact {
		// The oldest runs end first. Cutting those off the front spares moving all the others.
		for len(rn.awake) > 0 && rn.awake[0].status != active {
			rn.awake[0] = nil
			rn.awake = rn.awake[1:]
		}
		rn.awake = slices.DeleteFunc(rn.awake, unlist)
		rn.woken = slices.DeleteFunc(rn.woken, unlist)
		rn.toCompact = false
	}
	rn.sweep()
}

// needsNextFrame reports whether r has work in the next frame, however short that is.
func (r *Run) needsNextFrame() bool {
	return r.root.needs != 0 || r.toFinish || r.replaced || r.skip > 0 || !r.played.Before(r.root.next)
}

// sleepIfIdle leaves r awake, or puts it to sleep until its next event.
func (rn *Runner) sleepIfIdle(r *Run) {
	switch {
	case r.status != active:
	case r.needsNextFrame() && !r.paused && !r.reader.Clock.Rate.Paused:
		if !r.awake {
			rn.wakeUp(r)
		}
	default:
		rn.dequeue(r)
		r.awake, rn.toCompact = false, true
		rn.enqueue(r)
	}
}

func (rn *Runner) enqueue(r *Run) {
	var at time.Duration // a run that needs the next frame wakes as soon as its clock runs
	switch {
	case r.paused:
		return
	case r.needsNextFrame():
	case !r.base.Before(r.root.next):
	case r.root.next == never || r.speed == 0:
		return
	default:
		at = r.root.next.Sub(r.base).Div(r.speed).Sub(r.reader.Offset).Floor()
	}
	c := r.reader.Clock
	r.ticket = rn.sleeping.Add(&c.Actions, r, at, c.Now.Floor())
	rn.counts.asleep++
}

func (rn *Runner) dequeue(r *Run) {
	if r.ticket != 0 {
		rn.sleeping.Remove(&r.reader.Clock.Actions, r.ticket)
		r.ticket = 0
		rn.counts.asleep--
	}
}

// wakeUp has the next frame play r.
func (rn *Runner) wakeUp(r *Run) {
	r.single.tween = nil
	rn.dequeue(r)
	r.awake = true
	if !r.listed {
		r.listed, rn.woken = true, append(rn.woken, r)
	}
}

// noteChange is called after a change that the game has made to r.
func (rn *Runner) noteChange(r *Run) {
	rn.changed = rn.changed || !r.awake
	rn.wakeUp(r)
}

// Move is called when entity has gone to another clock.
func (rn *Runner) Move(entity donburi.Entity) {
	for r := rn.byID.Get(entity); r != nil && r.entity == entity; r = r.next {
		if asleep := r.ticket != 0; r.reader.Clock != nil {
			rn.dequeue(r)
			r.reader.MoveTo(r.clock())
			if asleep {
				rn.enqueue(r)
			}
		}
	}
}
