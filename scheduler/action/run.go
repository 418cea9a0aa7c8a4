package action

import (
	"fmt"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/features/access"
)

// Run starts a on e. Its first step is in the next Update that begins.
// It does nothing if e is not valid, and panics if e is nil.
func Run(e *donburi.Entry, a Action) *Handle { return start("action.Run", e, "", a) }

// RunKeyed is [Run], but replaces e's running action of that key. These keys are
// separate from those of timers, and the empty key is no key. If the old action
// has been told to [Handle.Finish] or [Handle.Skip], it does that before the new one begins.
func RunKeyed(e *donburi.Entry, key string, a Action) *Handle {
	return start("action.RunKeyed", e, key, a)
}

func start(call string, e *donburi.Entry, key string, a Action) *Handle {
	if eng := access.EngineFor(call, e); eng != nil {
		return (*Handle)(eng.Actions.Start(e, key, a.step()))
	}
	return new(Handle)
}

// Find returns e's running action of that key, or nil. It panics if e is nil.
func Find(e *donburi.Entry, key string) *Handle {
	if eng := access.EngineFor("action.Find", e); eng != nil {
		return (*Handle)(eng.Actions.Find(e.Entity(), key))
	}
	return nil
}

// Register returns a with a name, so that scheduler.Save saves its runs in w. Run
// the returned action as it is: as a step inside another, it has no name. Register
// each name before scheduler.Load. A later call for a name replaces the earlier.
//
// Between a save and its load, durations, counts, targets and easings may change.
// The kinds of the steps and their nesting may not.
//
// It panics if w is nil, name is empty, or a contains a [Lazy], a [Script] or an [On].
// It also panics if the value of a [Lerp] or a [With] holds a donburi.Entity, or would
// not come back whole from JSON.
func Register(w donburi.World, name string, a Action) Action {
	if w == nil {
		panic(fmt.Sprintf("action.Register(%q): the world is nil", name))
	}
	if name == "" {
		panic("action.Register: the name is empty")
	}
	if err := a.step().CanSave(); err != nil {
		panic(fmt.Sprintf("action.Register(%q): %v", name, err))
	}
	return Action{root: access.Engine(w).Actions.Register(name, a.step())}
}
