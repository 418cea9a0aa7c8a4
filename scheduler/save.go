package scheduler

import (
	"errors"
	"fmt"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/engine/savefile"
	"github.com/ecstimer/ecstimer/internal/features/scheduling"
)

// Handle registers f under a name, for the option [Handler] and for [Load]. A later call
// replaces f, for running timers too. It panics if name is empty or f is nil.
func (s *Scheduler) Handle(name string, f components.Func) {
	if name == "" || f == nil {
		panic(fmt.Sprintf("scheduler.Handle(%q): want a name and a function that is not nil", name))
	}
	s.engine.Handlers.Register(name, scheduling.EffectOf(f))
}

// Save returns e's timers, pauses, time scales, registered actions and [RemoveLater] as
// versioned JSON, for [Load]. The root's save also holds [Scheduler.Now]. It does not save
// hooks, other actions, children or the game's components. Equal histories give
// equal bytes.
//
// Callbacks are saved by name. So Save returns an error if a running timer has a
// callback but no [Handler], or has an [OnDone]. It also does if e is not valid.
//
// Save the root too. Its save also holds which frames get the odd nanosecond of [Delta], and the order
// of scheduling. No save holds an OnEnd, a Lua handler, a parent, Independent, or a firing for
// systems.Fired. If you also save which components e has, call [Scheduler.Flush] first.
//
// Save keeps to the limits of Load, but does not check that a Handler has a function.
func Save(e *donburi.Entry) ([]byte, error) {
	s := of("scheduler.Save", e)
	if s == nil {
		return nil, failed("Save", e, errNotValid)
	}
	f, err := s.state.FileOf(e)
	if err != nil {
		return nil, failed("Save", e, err)
	}
	data, err := savefile.Encode(f)
	return data, failed("Save", e, err)
}

var errNotValid = errors.New("the entry is not valid")

// failed names the call and the entity in err, which may be nil.
func failed(call string, e *donburi.Entry, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("scheduler.%s: %v: %w", call, e.Entity(), err)
}

// Load replaces e's timers, pauses, time scales and registered actions with those
// in data, which is from [Save]. Entities may be loaded in any order. The old timers
// are cancelled; [Find] gives handles to the new ones. The components of [AddFor]
// come and go to match, as the next Update begins. Whatever the game does to e before then wins over
// the load. So a component that Load would remove keeps its data if the game adds it again in that
// frame.
//
// It is all or nothing. It returns an error, and leaves e as it was, if:
//
//   - the data is damaged (savegame.ErrDamaged), of a newer version (savegame.ErrNewer), or over 16 MiB;
//   - it names a handler or an action that has not been registered, or an unknown field or component;
//   - it has more than 1,000 pause reasons and timers of RemoveAfter, AddFor, PauseFor and ScaleFor together;
//   - the steps of a registered action have changed in kind or nesting;
//   - e is not valid.
//
// Load leaves e's hook and unregistered actions running. Loading the root moves no other entity's
// timers or cooldowns. Any other entity ignores what only the root's save holds.
func Load(e *donburi.Entry, data []byte) error {
	s := of("scheduler.Load", e)
	if s == nil {
		return failed("Load", e, errNotValid)
	}
	f, err := savefile.Decode(data)
	if err != nil {
		return failed("Load", e, err)
	}
	load, err := s.state.Prepare(f, scheduling.Patch{})
	if err == nil {
		load(e)
	}
	return failed("Load", e, err)
}
