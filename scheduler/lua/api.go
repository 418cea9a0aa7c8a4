package lua

import (
	"fmt"
	"math"
	"time"

	glua "github.com/yuin/gopher-lua"

	"github.com/ecstimer/ecstimer/internal/engine"
	"github.com/ecstimer/ecstimer/internal/engine/rate"
	"github.com/ecstimer/ecstimer/internal/features/access"
	"github.com/ecstimer/ecstimer/internal/timing/clock"
)

// api is what scripts see. A state has one, however often it is bound.
type api struct {
	state               *glua.LState
	scheduler, director *glua.LTable
	bindings            []*Binding // the open ones, the newest last
	handlers            map[int]*handler
	lastID              int
}

const (
	registryKey = "ecstimer.api"
	// directorPause is the reason for the root's pause by the director.
	directorPause = "cc.Director"
)

// apiOf returns the api of state, which it keeps in the state's registry.
func apiOf(state *glua.LState) *api {
	if kept, ok := state.G.Registry.RawGetString(registryKey).(*glua.LUserData); ok {
		return kept.Value.(*api)
	}
	a := &api{state: state, director: state.NewTable(), handlers: map[int]*handler{}}
	a.scheduler = state.SetFuncs(state.NewTable(), map[string]glua.LGFunction{
		"scheduleScriptFunc": a.schedule, "unscheduleScriptEntry": a.unschedule,
		"setTimeScale": a.setTimeScale, "getTimeScale": a.getTimeScale,
	})
	state.SetFuncs(a.director, map[string]glua.LGFunction{
		"getInstance": returning(a.director), "sharedDirector": returning(a.director), "getScheduler": returning(a.scheduler),
		"pause": a.pause, "resume": a.resume, "isPaused": a.isPaused,
	})
	passContextToCoroutines(state)
	state.G.Registry.RawSetString(registryKey, &glua.LUserData{Value: a})
	return a
}

func returning(v glua.LValue) glua.LGFunction {
	return func(l *glua.LState) int { return push(l, v) }
}

func push(l *glua.LState, v glua.LValue) int {
	l.Push(v)
	return 1
}

// install sets the globals. It leaves a director of the game's own alone.
func (a *api) install() {
	l := a.state
	for _, name := range []string{"scheduleScriptFunc", "unscheduleScriptEntry"} {
		l.SetGlobal(name, a.scheduler.RawGetString(name))
	}
	if l.GetGlobal("CCDirector") == glua.LNil {
		l.SetGlobal("CCDirector", a.director)
	}
	if l.GetGlobal("cc") == glua.LNil {
		l.SetGlobal("cc", l.NewTable())
	}
	if cc, ok := l.GetGlobal("cc").(*glua.LTable); ok && cc.RawGetString("Director") == glua.LNil {
		cc.RawSetString("Director", a.director)
	}
}

// binding returns the newest open binding, or raises a Lua error that names call.
func (a *api) binding(l *glua.LState, call string) *Binding {
	if len(a.bindings) == 0 {
		l.RaiseError("%s: the binding is closed", call)
	}
	return a.bindings[len(a.bindings)-1]
}

func (a *api) engine(l *glua.LState, call string) *engine.Engine {
	return a.binding(l, call).runner.engine
}

func (a *api) schedule(l *glua.LState) int {
	if l.Get(2).Type() == glua.LTFunction || l.Get(1) == glua.LValue(a.scheduler) {
		a.dropSelf(l)
	}
	fn := argument[*glua.LFunction](l, 1, "fn", "function")
	seconds := float64(argument[glua.LNumber](l, 2, "seconds", "number"))
	if math.IsNaN(seconds) {
		l.ArgError(2, "seconds: number expected, got NaN")
	}
	paused := l.Get(3) != glua.LNil && bool(argument[glua.LBool](l, 3, "paused", "boolean"))
	b := a.binding(l, "scheduleScriptFunc")

	a.lastID++
	if !paused {
		h := &handler{binding: b, id: a.lastID, fn: fn, interval: interval(seconds)}
		a.handlers[h.id], b.runner.handlers = h, append(b.runner.handlers, h)
	}
	return push(l, glua.LNumber(a.lastID))
}

func (a *api) unschedule(l *glua.LState) int {
	a.dropSelf(l)
	id := float64(argument[glua.LNumber](l, 1, "id", "number"))
	if id != math.Trunc(id) {
		l.ArgError(1, fmt.Sprintf("id: whole number expected, got %v", id))
	}
	if id >= 1 && id <= float64(a.lastID) {
		a.handlers[int(id)].stop()
	}
	return 0
}

func (a *api) setTimeScale(l *glua.LState) int {
	a.dropSelf(l)
	scale := float64(argument[glua.LNumber](l, 1, "scale", "number"))
	if !rate.GoodScale(scale) {
		l.ArgError(1, fmt.Sprintf("scale: a finite number that is not negative expected, got %v", scale))
	}
	eng := a.engine(l, "setTimeScale")
	eng.Rates.SetScale(access.Root(eng), scale)
	return 0
}

func (a *api) getTimeScale(l *glua.LState) int {
	eng := a.engine(l, "getTimeScale")
	if root := eng.Rates.Root(); root != nil {
		return push(l, glua.LNumber(eng.Rates.OwnScale(root)))
	}
	return push(l, glua.LNumber(1))
}

func (a *api) pause(l *glua.LState) int {
	eng := a.engine(l, "pause")
	eng.Pause(access.Root(eng), directorPause)
	return 0
}

func (a *api) resume(l *glua.LState) int {
	eng := a.engine(l, "resume")
	eng.Resume(access.Root(eng), directorPause)
	return 0
}

// isPaused ignores timed pauses. Otherwise a script that toggles the pause would
// mistake a hit-stop for its own pause.
func (a *api) isPaused(l *glua.LState) int {
	eng := a.engine(l, "isPaused")
	root := eng.Rates.Root()
	return push(l, glua.LBool(root != nil && eng.Rates.HasUntimedPause(root)))
}

// dropSelf removes the object of a call with a colon, which may be the game's own.
func (a *api) dropSelf(l *glua.LState) {
	self := l.Get(1)
	if self == glua.LValue(a.scheduler) || l.GetTop() > 1 && (self.Type() == glua.LTTable || self.Type() == glua.LTUserData) {
		l.Remove(1)
	}
}

// argument returns argument n, or raises a Lua error that names it.
func argument[T glua.LValue](l *glua.LState, n int, name, want string) T {
	v, ok := l.Get(n).(T)
	if !ok {
		l.ArgError(n, fmt.Sprintf("%s: %s expected, got %s", name, want, l.Get(n).Type()))
	}
	return v
}

// interval rounds down, so that 1/60 is never longer than a frame at 60 TPS.
func interval(seconds float64) time.Duration {
	if math.IsInf(seconds, 1) {
		return clock.Never
	}
	return clock.Wait(time.Second).Scale(max(seconds, 0)).Floor()
}
