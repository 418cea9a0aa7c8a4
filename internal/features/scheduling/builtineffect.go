package scheduling

import (
	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine/callback"
	"github.com/ecstimer/ecstimer/internal/engine/rate"
	"github.com/ecstimer/ecstimer/internal/engine/savefile"
	"github.com/ecstimer/ecstimer/internal/engine/timerlist"
	"github.com/ecstimer/ecstimer/internal/state/digest"
	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// builtinTimer is the effect of a RemoveAfter, AddFor, PauseFor or ScaleFor. It never changes.
type builtinTimer struct {
	callback.Callbacks
	s     *State `save:"shared"`
	job   timerlist.Job
	scale float64 // of a ScaleFor
}

// CallbacksOf returns the callbacks of the built-in timer t.
func CallbacksOf(t *timerlist.Timer) callback.Callbacks { return t.Effect().(*builtinTimer).Callbacks }

// ScaleOf returns the scale of the built-in timer t, or 0 unless it is a ScaleFor.
func ScaleOf(t *timerlist.Timer) float64 { return t.Effect().(*builtinTimer).scale }

// Builtin returns the effect of a built-in timer.
func (s *State) Builtin(job timerlist.Job, scale float64, cs callback.Callbacks) timerlist.Builtin {
	if job.Kind == timerlist.RemoveAfter && cs.Empty() {
		return &s.plainRemoval
	}
	return &builtinTimer{cs, s, job, scale}
}

func (b *builtinTimer) Job() timerlist.Job { return b.job }

func (b *builtinTimer) CallsGame() bool {
	return b.Handler != nil || b.Unnamed != nil || b.OnDone != nil
}

func (b *builtinTimer) Began(e *donburi.Entry, t *timerlist.Timer) {
	eng := b.s.engine
	store.Repair(e, t.Owner())
	if kind, timed := b.job.Kind.Timed(); timed {
		eng.Rates.StartTimed(e, kind, rate.Reason{Name: b.job.Reason, Timer: t, Scale: b.scale})
	}
	if b.job.Kind == timerlist.AddFor {
		eng.Store.AddComponentLater(e, b.job.Component)
	}
}

func (b *builtinTimer) Cancelled(e *donburi.Entry) {
	if b.job.Kind == timerlist.AddFor {
		b.s.engine.Store.DiscardComponentLater(e, b.job.Component)
	}
}

// endingJob is a built-in timer that has run out, while its callbacks run. Its
// entity or component is yet to be removed. The zero value is none.
type endingJob struct {
	entity donburi.Entity
	job    timerlist.Job
	rank   int64
}

// Fire has nothing to undo for a timed pause or scale, which lasts as long as its timer.
func (b *builtinTimer) Fire(call timerlist.Call) {
	s := b.s
	if b.Empty() {
		s.finish(call.Entry, b.job)
		return
	}
	s.ending = endingJob{call.Entry.Entity(), b.job, s.engine.Timers.CurrentRank()}
	defer func() { // so that a callback's panic does not leave the job unfinished
		e := s.engine.Store.Entry(s.ending.entity)
		if s.ending = (endingJob{}); e != nil && s.engine.Timers.FindJob(e, b.job) == nil { // or else it has been started again
			s.finish(e, b.job)
		}
	}()
	b.Callbacks.Fire(call)
}

func (s *State) finish(e *donburi.Entry, job timerlist.Job) {
	switch job.Kind {
	case timerlist.AddFor:
		s.engine.Store.Remove(e, job.Component)
	case timerlist.RemoveAfter:
		s.remove(e)
	}
}

// String names the timer in a listing.
func (b *builtinTimer) String() string {
	switch b.job.Kind {
	case timerlist.AddFor:
		return "AddFor " + b.job.Component.Name()
	case timerlist.PauseFor:
		return "PauseFor " + b.job.Reason
	case timerlist.ScaleFor:
		return "ScaleFor " + b.job.Reason
	}
	return "RemoveAfter"
}

// Describe is for rewind.Sum.
func (b *builtinTimer) Describe(w *digest.Writer) {
	b.Callbacks.Describe(w)
	w.String("Job", string(savefile.KindOf(b.job.Kind)))
	w.String("Reason", b.job.Reason)
	w.Float("Scale", b.scale)
	if b.job.Component != nil {
		w.String("Component", b.job.Component.Name())
	}
}
