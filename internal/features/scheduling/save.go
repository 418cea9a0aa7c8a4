package scheduling

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"reflect"
	"runtime"
	"slices"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/engine/callback"
	"github.com/ecstimer/ecstimer/internal/engine/frame"
	"github.com/ecstimer/ecstimer/internal/engine/rate"
	"github.com/ecstimer/ecstimer/internal/engine/savefile"
	"github.com/ecstimer/ecstimer/internal/engine/timerlist"
	"github.com/ecstimer/ecstimer/internal/timing/timer"
)

// FileOf returns all that is saved of the valid entry e.
func (s *State) FileOf(e *donburi.Entry) (savefile.File, error) {
	f, faults := s.fileOf(e)
	return f, cmp.Or(faults...)
}

// fileOf is FileOf, but gives every fault. A timer that has one is left out.
func (s *State) fileOf(e *donburi.Entry) (_ savefile.File, faults []error) {
	eng := s.engine
	runs, err := eng.Actions.Save(e.Entity())
	if err != nil {
		faults = append(faults, err)
	}
	f := savefile.File{Actions: runs, RemoveLater: eng.Removals.Marked(e.Entity())}
	if eng.Rates.IsRoot(e) {
		f.Root = s.saveRoot()
	}
	if scale := eng.Rates.OwnScale(e); scale != 1 {
		f.Scale = &scale
	}
	for _, r := range eng.Rates.Reasons(e, rate.Pauses) {
		if r.Untimed && !(r.Name == ECSPause && f.Root != nil) {
			f.Paused = append(f.Paused, r.Name)
		}
	}

	for i, t := range slices.DeleteFunc(eng.Timers.Timers(nil, e), isDoneAndKeyless) {
		saved, err := s.saveTimer(e, t)
		if err != nil {
			faults = append(faults, timerFault{fmt.Errorf("%s, due in %v, %w", saved.Describe(i), t.Remaining(), err)})
			continue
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
	return f, faults
}

// isDoneAndKeyless reports whether t has finished, and has no key by which a loaded game could find it.
func isDoneAndKeyless(t *timerlist.Timer) bool { return t.Done() && t.Key() == "" }

func (s *State) saveRoot() *savefile.Root {
	eng := s.engine
	counts := eng.Frame.Counts
	if eng.Frame.Running && !eng.Frame.Advanced {
		counts[eng.Frame.Scope]-- // the loaded game has yet to run this frame
	}
	return &savefile.Root{
		Now: savefile.Time(eng.Clocks.Now().Sub(eng.Clocks.AheadOfRoot())), LastDt: savefile.Time(eng.Clocks.LatestDt()),
		Frames: counts[frame.WithTimers], HookFrames: counts[frame.HooksOnly],
		Order: eng.Timers.Ranks.Last(eng.Timers.HighestRank), ActionOrder: eng.Actions.Ranks.Last(eng.Actions.HighestRank),
	}
}

// SaveRootTime is [State.SavePart] for the root of a world that has no root entity.
func (s *State) SaveRootTime() ([]byte, error) {
	return savefile.EncodeCompact(savefile.File{Root: s.saveRoot()})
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

func (s *State) saveTimer(e *donburi.Entry, t *timerlist.Timer) (savefile.Timer, error) {
	saved := savefile.NewTimer(t.Save())
	var cs callback.Callbacks
	var unnamed timerlist.Effect
	switch effect := t.Effect().(type) {
	case nil:
	case *callback.Callbacks:
		cs = *effect
		if cs.Handler == nil && cs.Unnamed != nil {
			unnamed = cs.Unnamed
		}
	case *builtinTimer:
		cs = effect.Callbacks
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
	saved.Handler, saved.Data = cs.String(), cs.Text
	switch {
	case t.Done():
	case unnamed != nil:
		return saved, fmt.Errorf("has an unnamed callback (%s); register it with Scheduler.Handle, and schedule it with the option Handler or TimerSpec.Handler", funcName(unnamed))
	case cs.OnDone != nil:
		return saved, fmt.Errorf("has an OnDone (%s), which like any unnamed callback cannot be saved; use a Handler that checks Timer.Done", funcName(cs.OnDone))
	}
	return saved, nil
}

func describeJob(saved *savefile.Timer, job timerlist.Job) {
	saved.Kind, saved.Reason = savefile.KindOf(job.Kind), job.Reason
	if job.Kind == timerlist.AddFor {
		saved.Component, saved.Namesake = savefile.NameOf(job.Component)
	}
}

// SavePart returns e's file as a part of a whole game, or nil if that would say nothing. It returns
// a fault for each thing that the same program could not load. It leaves out the timers if
// Timers is among blank, and the scale if TimeScale is.
func (s *State) SavePart(e *donburi.Entry, blank []donburi.IComponentType) (data []byte, faults []error) {
	f, faults := s.fileOf(e)
	if slices.Contains(blank, donburi.IComponentType(components.Timers)) {
		f.Timers = nil
		faults = slices.DeleteFunc(faults, func(err error) bool { return errors.As(err, new(timerFault)) })
	}
	for i, t := range f.Timers {
		if t.Done {
			t.Handler = "" // it is never called again
		}
		if err := s.canLoad(t); err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", t.Describe(i), err))
		}
	}
	if s.engine.Store.WillHave(e, components.TimeScale) && (f.Scale == nil || slices.Contains(blank, donburi.IComponentType(components.TimeScale))) {
		one := 1.0
		f.Scale = &one // so that the component comes back
	}
	f.RemoveLater = false // of all that a game saves, only the root can have it
	err := s.engine.Actions.CanLoad(e.Entity())
	if err == nil && !reflect.ValueOf(&f).Elem().IsZero() {
		data, err = savefile.EncodeCompact(f)
	}
	if err != nil {
		faults = append(faults, err)
	}
	return data, faults
}

// timerFault says why one timer cannot be saved.
type timerFault struct{ error }

func (f timerFault) Unwrap() error { return f.error }

func (s *State) canLoad(t *savefile.Timer) error {
	if t.Handler != "" && !s.engine.Handlers.HasFunction(t.Handler) {
		return fmt.Errorf("its Handler %q has no function; register one with Scheduler.Handle", t.Handler)
	}
	_, _, err := s.resolve(t, Patch{})
	return err
}
