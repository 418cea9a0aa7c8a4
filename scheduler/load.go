package scheduler

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/core"
	"github.com/ecstimer/ecstimer/internal/savefile"
)

// Load replaces e's timers, pause reasons and time scale with those in data, from
// [Save], so it also serves for rollback. Entities may be loaded in any order.
// The timers that e had are cancelled; [Find] gives handles to the new ones. The
// components of [AddFor] come and go to match, as the next Update begins.
//
// It is all or nothing. It returns an error, and leaves e as it was, for data that
// is cut off, of a newer version, impossible or over 16 MiB, for a name that
// [Scheduler.Handle] has not been given, and if e is not valid.
func Load(e *donburi.Entry, data []byte) error {
	if err := of("scheduler.Load", e).load(e, data); err != nil {
		return fmt.Errorf("scheduler.Load: %v: %w", e.Entity(), err)
	}
	return nil
}

func (s *Scheduler) load(e *donburi.Entry, data []byte) error {
	if s == nil {
		return errNotValid
	}
	f, err := savefile.Decode(data)
	if err != nil {
		return err
	}
	snaps := make([]core.Snapshot, len(f.Timers))
	for i, saved := range f.Timers {
		if snaps[i], err = s.resolve(saved); err != nil {
			return fmt.Errorf("%s: %w", saved.Name(i), err)
		}
	}
	slices.SortStableFunc(snaps, func(a, b core.Snapshot) int { return cmp.Compare(a.Order, b.Order) })

	// Nothing fails from here on.
	w := s.world
	s.wipe(e)
	if f.Scale != nil {
		w.SetScale(e, *f.Scale)
	}
	for _, reason := range f.Paused {
		w.Pause(e, reason)
	}
	for _, snap := range snaps {
		w.EnsureSet(e).Restore(snap)
	}
	return nil
}

// wipe takes from e all that a save holds.
func (s *Scheduler) wipe(e *donburi.Entry) {
	w := s.world
	set := w.SetOf(e)
	for t := range set.Listed() {
		if c, ok := t.Spec().Effect.(*chore); ok && c.kind == addFor && !t.Done() {
			c.settle(e.Entity())
		}
		set.Discard(t)
	}
	for _, r := range w.Reasons(e) {
		w.Resume(e, r.Name)
	}
	if w.ScaleOf(e) != 1 {
		w.SetScale(e, 1)
	}
}

// resolve turns the names in a saved timer into this program's handler and component.
func (s *Scheduler) resolve(saved savefile.Timer) (core.Snapshot, error) {
	snap := saved.Snapshot()
	if h := s.handlers[saved.Handler]; saved.Handler != "" && (h == nil || h.f == nil) {
		return snap, fmt.Errorf("handler %.64q is unknown; register it with Scheduler.Handle before Load", saved.Handler)
	}
	if !saved.Kind.Chore() {
		snap.Effect = s.effect(saved.Handler, nil)
		return snap, nil
	}
	task := task{kind: saved.Kind, reason: saved.Reason}
	if saved.Kind == addFor {
		var err error
		if task.component, err = findComponent(saved.Component, saved.Namesake); err != nil {
			return snap, err
		}
	}
	snap.Spec = s.choreSpec(task, saved.Handler, snap.Spec)
	return snap, nil
}

func findComponent(name string, namesake *savefile.Namesake) (donburi.IComponentType, error) {
	types, n := componentsNamed(name), savefile.Namesake{Of: 1}
	if namesake != nil {
		n = *namesake
	}
	switch {
	case len(types) == 0:
		return nil, fmt.Errorf("component %.64q is unknown", name)
	case len(types) != n.Of || n.Index < 0 || n.Index >= n.Of:
		return nil, fmt.Errorf("component %.64q is ambiguous: the save means number %d of %d with that name, and this program has %d; give each its own with SetName",
			name, n.Index+1, n.Of, len(types))
	case types[n.Index] == donburi.IComponentType(components.Paused):
		return nil, errors.New("addFor cannot add Paused")
	}
	return types[n.Index], nil
}
