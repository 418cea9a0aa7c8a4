package scheduler

import (
	"fmt"
	"reflect"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/engine/savefile"
	"github.com/ecstimer/ecstimer/internal/features/entitysave"
	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// entitySaver is a Scheduler as package savegame sees it.
type entitySaver Scheduler

func init() {
	entitysave.Of = func(w donburi.World) entitysave.Saver { return (*entitySaver)(store.Attach(store.Of(w), newScheduler)) }
}

func (saver *entitySaver) Save(e *donburi.Entry) ([]byte, error) {
	s := (*Scheduler)(saver)
	f, err := s.fileOf(e)
	if err != nil {
		return nil, err
	}
	for i, t := range f.Timers {
		if t.Done {
			t.Handler = "" // it is never called again
		}
		if h := s.handlers[t.Handler]; h != nil && h.f == nil {
			return nil, fmt.Errorf("%s: its Handler %q has no function; give it one with Scheduler.Handle", t.Describe(i), t.Handler)
		}
		if _, _, err := s.resolve(t, entitysave.Patch{}); err != nil {
			return nil, fmt.Errorf("%s: %w", t.Describe(i), err)
		}
	}
	if f.Scale == nil && s.engine.Store.WillHave(e, components.TimeScale) {
		one := 1.0
		f.Scale = &one // so that the component comes back
	}
	f.RemoveLater = false // of all that a game saves, only the root can have it
	if err := s.engine.Actions.CanLoad(e.Entity()); err != nil || reflect.ValueOf(&f).Elem().IsZero() {
		return nil, err
	}
	return savefile.EncodeCompact(f)
}

func (saver *entitySaver) Prepare(f savefile.File, patch entitysave.Patch) (func(*donburi.Entry), error) {
	f.RemoveLater = false
	return (*Scheduler)(saver).prepare(f, patch)
}
