package scheduling

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/engine/actions"
	"github.com/ecstimer/ecstimer/internal/engine/callback"
	"github.com/ecstimer/ecstimer/internal/engine/frame"
	"github.com/ecstimer/ecstimer/internal/engine/savefile"
	"github.com/ecstimer/ecstimer/internal/engine/timerlist"
	"github.com/ecstimer/ecstimer/internal/storage/store"
	"github.com/ecstimer/ecstimer/internal/timing/clock"
)

type loadedTimer struct {
	*savefile.Timer
	effect timerlist.Effect
}

// Prepare does all of a load that can fail, and changes nothing. It returns the rest.
func (s *State) Prepare(f savefile.File, patch Patch) (load func(*donburi.Entry), err error) {
	var timers []loadedTimer
	var runs []actions.Prepared
	for i, saved := range f.Timers {
		effect, kept, err := s.resolve(saved, patch)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", saved.Describe(i), err)
		}
		if kept {
			timers = append(timers, loadedTimer{saved, effect})
		}
	}
	for i, saved := range f.Actions {
		run, err := s.engine.Actions.Prepare(saved)
		if err == nil {
			runs = append(runs, run)
		} else if errors.Is(err, actions.ErrChanged) {
			err = patch.Lacks(Action, saved.Name, saved.Key, err)
		} else {
			err = savefile.Damaged(err)
		}
		if err != nil {
			return nil, fmt.Errorf("%s, %.64q: %w", saved.Describe(i), saved.Name, err)
		}
	}
	slices.SortStableFunc(timers, func(a, b loadedTimer) int { return cmp.Compare(a.Order, b.Order) })
	return func(e *donburi.Entry) {
		s.replace(e, f, timers)
		s.engine.Actions.Replace(e, runs)
	}, nil
}

// replace gives e all of f but its actions.
func (s *State) replace(e *donburi.Entry, f savefile.File, timers []loadedTimer) {
	eng := s.engine
	s.Reset(e)
	eng.Store.KeepData(e) // a buff that the file also has keeps its data
	if f.Root != nil && eng.Rates.IsRoot(e) {
		s.loadRoot(f.Root)
	}
	if f.RemoveLater {
		eng.Removals.Mark(e.Entity())
	}
	if f.Scale != nil {
		eng.Rates.LoadScale(e, *f.Scale)
	}
	for _, reason := range f.Paused {
		eng.Rates.Pause(e, reason)
	}
	for _, t := range timers {
		saved := t.Saved()
		saved.Rank = min(saved.Rank, savefile.LoadedOrderLimit)
		eng.Timers.Ensure(e).Load(saved, t.effect)
		if t.Removed {
			eng.Store.RemoveComponentLater(e, t.effect.(*builtinTimer).job.Component)
		}
	}
	eng.Store.KeepData(e) // so does one that the file marks as removed, if the game adds it again
}

func (s *State) loadRoot(root *savefile.Root) {
	eng := s.engine
	eng.Frame.Counts[frame.WithTimers], eng.Frame.Counts[frame.HooksOnly] = root.Frames, root.HookFrames
	eng.Clocks.SetNow(clock.Time(root.Now).Add(eng.Clocks.AheadOfRoot()))
	eng.Clocks.SetLatestDt(clock.Time(root.LastDt))
	eng.Pacer.Loaded()
	eng.Timers.Ranks.Load(min(root.Order, savefile.LoadedOrderLimit))
	eng.Actions.Ranks.Load(min(root.ActionOrder, savefile.LoadedOrderLimit))
}

// resolve turns the names in a saved timer into this program's handler and component.
// It drops the timer if the program lacks what the timer needs, and patch allows that.
func (s *State) resolve(saved *savefile.Timer, patch Patch) (effect timerlist.Effect, kept bool, err error) {
	job, scale := timerlist.Job{Kind: saved.Kind.Job(), Reason: saved.Reason}, 0.0
	switch job.Kind {
	case timerlist.ScaleFor:
		scale = *saved.Scale
	case timerlist.AddFor:
		job.Component, err = patch.ComponentOf(s.engine.Store.World, saved)
		if errors.Is(err, savefile.ErrUnknown) {
			return nil, false, patch.Lacks(Component, saved.Component, saved.Key, err)
		} else if err != nil {
			return nil, false, err
		} else if !addable(job.Component) {
			return nil, false, savefile.Damaged(fmt.Errorf("addFor cannot add %s", job.Component.Name()))
		}
	}
	cs := callback.Callbacks{Text: saved.Data}
	if s.engine.Handlers.HasFunction(saved.Handler) {
		cs.Handler = s.engine.Handlers.Named(saved.Handler)
	} else if saved.Handler != "" { // a built-in timer goes on without it, or a poison would never end
		unknown := fmt.Errorf("handler %.64q is unknown; register it with Scheduler.Handle before Load", saved.Handler)
		if err := patch.Lacks(Handler, saved.Handler, saved.Key, unknown); err != nil || job.Kind == timerlist.NoJob {
			return nil, false, err
		}
	}
	if job.Kind == timerlist.NoJob {
		return cs.Effect(), true, nil
	}
	return s.Builtin(job, scale, cs), true, nil
}

// addable reports whether a game can have given c to AddFor. That rules out Paused,
// and the types that the library or Donburi keeps to itself.
func addable(c donburi.IComponentType) bool {
	switch c {
	case components.Timers, components.UpdateHook, components.TimeScale, components.Independent, transform.Transform:
		return true
	}
	return !store.IsBuiltIn(c)
}

// Patch says how to load a file from another build of the game. The zero value refuses all that does not match.
type Patch struct {
	// Types decide which component type a name means, if the file does not.
	Types []donburi.IComponentType
	// Drop is told of each thing that the program lacks. It returns nil to do without it, or else the error to give.
	Drop func(kind, name, key string, cause error) error
}

// The kinds of thing that a program may lack.
const (
	Component = "component"
	Handler   = "handler"
	Action    = "action"
)

// Lacks calls Drop, if there is one.
func (p Patch) Lacks(kind, name, key string, cause error) error {
	if p.Drop == nil {
		return cause
	}
	return p.Drop(kind, name, key, cause)
}

// ComponentOf returns the component type of a saved AddFor, for a load into w.
func (p Patch) ComponentOf(w donburi.World, t *savefile.Timer) (donburi.IComponentType, error) {
	c, err := savefile.FindComponent(w, t.Component, t.Namesake)
	if err == nil {
		return c, nil
	}
	for _, listed := range p.Types {
		if listed.Name() == t.Component && !store.IsBusType(w, listed) {
			return listed, nil
		}
	}
	return nil, err
}
