package scheduler

import (
	"errors"
	"fmt"
	"slices"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/savefile"
)

// Save returns e's timers, pause reasons and time scale as versioned JSON, for
// [Load]. It does not save hooks, actions, children or other components.
//
// Callbacks are saved by name, so it returns an error if a running timer has one
// that was not given with [Handler]. It also does if e is not valid.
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
	w, f := s.world, savefile.File{Timers: []savefile.Timer{}}
	if scale := w.ScaleOf(e); scale != 1 {
		f.Scale = &scale
	}
	for _, r := range w.Reasons(e) {
		if r.Timer == nil {
			f.Paused = append(f.Paused, r.Name)
		}
	}
	for t := range w.SetOf(e).Listed() {
		snap := t.Snapshot()
		if !snap.Done && !t.Active() {
			continue
		}
		saved := savefile.FromSnapshot(snap)
		if effect, ok := snap.Effect.(interface{ named() *handler }); ok {
			if h := effect.named(); h != nil {
				saved.Handler = h.name
			}
		} else if snap.Effect != nil && !snap.Done {
			return nil, fmt.Errorf("%s, due in %v, has an unnamed callback; register it with Scheduler.Handle, and schedule it with the option Handler",
				saved.Name(len(f.Timers)), t.Remaining())
		}
		if c, ok := snap.Effect.(*chore); ok && !snap.Done {
			c.describe(&saved)
		}
		f.Timers = append(f.Timers, saved)
	}
	return savefile.Encode(f)
}

func (c *chore) describe(saved *savefile.Timer) {
	saved.Kind, saved.Reason = c.kind, c.reason
	if c.kind == addFor {
		saved.Component = c.component.Name()
		if types := componentsNamed(saved.Component); len(types) > 1 {
			saved.Namesake = &savefile.Namesake{Index: slices.Index(types, c.component), Of: len(types)}
		}
	}
}

func componentsNamed(name string) []donburi.IComponentType {
	return slices.DeleteFunc(slices.Clone(donburi.AllComponentTypes()),
		func(c donburi.IComponentType) bool { return c.Name() != name })
}
