package timerlist

import (
	"github.com/ecstimer/ecstimer/internal/state/snapshot"
	"github.com/ecstimer/ecstimer/internal/timing/clock"
	"github.com/ecstimer/ecstimer/internal/timing/timer"
)

// Saved is all that a listed timer needs to go on in another world, but its effect.
type Saved struct {
	// State is measured on a clock that stands at zero, so its Start is minus the
	// time that has passed.
	State     timer.State
	Key       string
	Rank      int64
	JustFired bool
}

// Save returns the state of the listed timer t.
func (t *Timer) Save() Saved {
	state := t.state
	state.Flags &= timer.FirstFreeFlag - 1
	state.SetPassed(clock.Time{}, t.state.Passed(t.now()))
	return Saved{state, t.key, t.rank, t.JustFired()}
}

// Load adds a timer that goes on from saved to the end of l.
// Every timer that is scheduled later ranks after it.
func (l *List) Load(saved Saved, effect Effect) {
	ls, t := l.lists, l.newTimer(saved.State, saved.Key, effect)
	t.state.SetPassed(t.now(), saved.State.Passed(clock.Time{}))
	t.rank = saved.Rank
	ls.Ranks.Raise(saved.Rank)
	if saved.JustFired {
		t.firedIn = ls.frameMark()
	}
	t.enter()
	if t.Done() {
		t.finish()
	}
}

// Capture records every timer of the world in log.
func (ls *Lists) Capture(log *snapshot.Log) {
	ls.claimAll()
	ls.byID.Capture(log)
	ls.deadlines.Capture(log)
	snapshot.Value(log, &ls.Ranks)
	snapshot.Slice(log, &ls.finished)
	lists, extras, timers := snapshot.ValuesOf[List](log), snapshot.ValuesOf[extra](log), snapshot.HandlesOf[Timer](log)
	for l := range ls.each {
		lists.Add(l)
		if l.extra != nil {
			extras.Add(l.extra)
		}
		for t := l.first; t != nil; t = t.next {
			timers.Add(t)
		}
	}
}

// EndHandles leaves every handle of the world inactive and harmless, for a restore
// to overwrite those that it knows.
func (ls *Lists) EndHandles() {
	era := ls.history.Era()
	for l := range ls.each {
		for t := range l.Timers() {
			*t = Timer{endedIn: era}
		}
		l.entry, l.first = nil, nil
	}
}

// Restored is called after a restore. It drops the indexes, because a checkpoint does not record those maps.
func (ls *Lists) Restored() {
	for l := range ls.each {
		if l.extra != nil {
			l.extra.index = nil
		}
	}
}
