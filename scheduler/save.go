package scheduler

import (
	"errors"
	"fmt"
	"path"
	"reflect"
	"runtime"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine/frame"
	"github.com/ecstimer/ecstimer/internal/engine/savefile"
	"github.com/ecstimer/ecstimer/internal/engine/timerlist"
	"github.com/ecstimer/ecstimer/internal/timing/timer"
)

// Save returns e's timers, pauses, time scales, registered actions and [RemoveLater] as
// versioned JSON, for [Load]. The root's save also holds [Scheduler.Now]. It does not save
// hooks, other actions, children or the game's components. Equal histories give
// equal bytes.
//
// Callbacks are saved by name. So Save returns an error if a running timer has a
// callback but no [Handler], or has an [OnDone]. It also does if e is not valid.
func Save(e *donburi.Entry) ([]byte, error) {
	data, err := of("scheduler.Save", e).save(e)
	if err != nil {
		return nil, fmt.Errorf("scheduler.Save: %v: %w", e.Entity(), err)
	}
	return data, nil
}

var errNotValid = errors.New("the entry is not valid")

func (s *Scheduler) save(e *donburi.Entry) ([]byte, error) {
	if s == nil {
		return nil, errNotValid
	}
	f, err := s.fileOf(e)
	if err != nil {
		return nil, err
	}
	return savefile.Encode(f)
}

func (s *Scheduler) fileOf(e *donburi.Entry) (savefile.File, error) {
	eng := s.engine
	eng.BindTimers()
	runs, err := eng.Actions.Save(e.Entity())
	if err != nil {
		return savefile.File{}, err
	}
	f := savefile.File{Actions: runs, RemoveLater: eng.Removals.Marked(e.Entity())}
	if eng.Rates.IsRoot(e) {
		f.Root = s.saveRoot()
	}
	if scale := eng.Rates.OwnScale(e); scale != 1 {
		f.Scale = &scale
	}
	for _, r := range eng.Rates.PauseReasons(e) {
		if r.Untimed {
			f.Paused = append(f.Paused, r.Name)
		}
	}

	for i, t := range eng.Timers.Timers(nil, e) {
		saved, err := s.saveTimer(e, t)
		if err != nil {
			return f, fmt.Errorf("%s, due in %v, %w", saved.Describe(i), t.Remaining(), err)
		}
		f.Timers = append(f.Timers, &saved)
	}
	// In the callback of a RemoveAfter or an AddFor, the removal is yet to come.
	if _, timed := s.ending.job.Kind.Timed(); s.ending.entity == e.Entity() && !timed && eng.Timers.FindJob(e, s.ending.job) == nil {
		owed := savefile.NewTimer(timerlist.Saved{State: timer.State{Status: timer.Running}, Rank: s.ending.rank})
		describeJob(&owed, s.ending.job)
		owed.Removed = s.ending.job.Kind == timerlist.AddFor
		f.Timers = append(f.Timers, &owed)
	}
	return f, nil
}

func (s *Scheduler) saveRoot() *savefile.Root {
	eng := s.engine
	counts := eng.Frame.Counts
	if eng.Frame.Running && !eng.Frame.Advanced {
		counts[eng.Frame.Scope]-- // the loaded game has yet to run this frame
	}
	return &savefile.Root{
		Now: savefile.Time(eng.Clocks.Now().Sub(eng.Clocks.AheadOfRoot())), LastDt: savefile.Time(eng.Clocks.LatestDt()),
		Frames: counts[frame.WithTimers], HookFrames: counts[frame.HooksOnly],
		Order: eng.Timers.Ranks.Last(eng.Timers), ActionOrder: eng.Actions.Ranks.Last(eng.Actions),
	}
}

// funcName returns the name and the line of a callback, for a message.
func funcName(effect timerlist.Effect) string {
	v := reflect.ValueOf(effect)
	if v.Kind() != reflect.Func || v.IsNil() {
		return "of package cocos"
	}
	f := runtime.FuncForPC(v.Pointer())
	file, line := f.FileLine(f.Entry())
	return fmt.Sprintf("%s at %s:%d", path.Base(f.Name()), path.Base(file), line)
}

func (s *Scheduler) saveTimer(e *donburi.Entry, t *timerlist.Timer) (savefile.Timer, error) {
	saved := savefile.NewTimer(t.Save())
	var cs callbacks
	var unnamed timerlist.Effect
	switch effect := t.Effect().(type) {
	case nil:
	case *callbacks:
		cs = *effect
		if cs.handler == nil && cs.unnamed != nil {
			unnamed = cs.unnamed
		}
	case *builtinTimer:
		cs = effect.callbacks
		if t.Done() {
			break // its job is done, so it is only a key that can still be found
		}
		describeJob(&saved, effect.job)
		if _, timed := effect.job.Kind.Timed(); timed {
			saved.ParentTime = false // a timed pause or scale is always on it, so a file does not say so
		}
		saved.Removed = effect.job.Kind == timerlist.AddFor && !s.engine.Store.WillHave(e, effect.job.Component)
		if effect.job.Kind == timerlist.ScaleFor {
			saved.Scale = &effect.scale
		}
	default:
		unnamed = effect
	}
	saved.Handler, saved.Data = cs.String(), cs.data
	switch {
	case t.Done():
	case unnamed != nil:
		return saved, fmt.Errorf("has an unnamed callback (%s); register it with Scheduler.Handle, and schedule it with the option Handler", funcName(unnamed))
	case cs.onDone != nil:
		return saved, fmt.Errorf("has an OnDone (%s), which like any unnamed callback cannot be saved; use a Handler that checks Timer.Done", funcName(cs.onDone))
	}
	return saved, nil
}

func describeJob(saved *savefile.Timer, job timerlist.Job) {
	saved.Kind, saved.Reason = savefile.KindOf(job.Kind), job.Reason
	if job.Kind == timerlist.AddFor {
		saved.Component, saved.Namesake = savefile.NameOf(job.Component)
	}
}
