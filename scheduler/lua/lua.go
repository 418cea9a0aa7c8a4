// Package lua lets scripts in a gopher-lua state schedule functions, as cocos2d-x
// scripts do. After [Bind]:
//
//	local id
//	id = scheduleScriptFunc(function(dt)
//		if tick(dt) then unscheduleScriptEntry(id) end
//	end, 0.5, false)
//
// scheduleScriptFunc(fn, seconds, paused) returns an id, from 1 up. The handler's
// first frame only starts it. It then adds up each dt; when the sum reaches seconds
// it calls fn with the sum, and starts again from 0. A handler made with paused true
// never runs, as the engine has no call that resumes one.
// unscheduleScriptEntry(id) ends a handler, and ignores an id that it does not know.
// A wrong argument is a Lua error that names it.
//
// A Scheduler's Update runs the handlers after all timers, newest first, under the
// root's pause and scale. If one raises an error it is stopped, the rest of the
// frame runs, and Update returns the error with the script's line.
package lua

import (
	"fmt"
	"math"
	"time"

	"github.com/yohamta/donburi"
	glua "github.com/yuin/gopher-lua"

	"github.com/ecstimer/ecstimer/internal/clock"
	"github.com/ecstimer/ecstimer/internal/store"
)

// Binding ties one Lua state to one world.
type Binding struct {
	state    *glua.LState
	runner   *runner
	self     *glua.LTable // the first argument of a call with a colon
	handlers map[int]*handler
	lastID   int
	closed   bool
}

// Bind gives state the globals scheduleScriptFunc and unscheduleScriptEntry, which
// schedule in w. They are also methods of cc.Director:getInstance():getScheduler(),
// unless the state has a cc.Director of its own. It panics if state or w is nil.
//
// Run scripts on the goroutine that updates w.
func Bind(state *glua.LState, w donburi.World) *Binding {
	if state == nil || w == nil {
		panic("lua.Bind: the state or the world is nil")
	}
	b := &Binding{state: state, runner: store.Attach(store.Of(w), newRunner), handlers: map[int]*handler{}}
	b.self = state.SetFuncs(state.NewTable(), map[string]glua.LGFunction{
		"scheduleScriptFunc":    b.schedule,
		"unscheduleScriptEntry": b.unschedule,
	})
	b.self.ForEach(func(name, f glua.LValue) { state.SetGlobal(name.String(), f) })
	b.addDirector()
	return b
}

// ours marks the cc.Director that Bind made, which a later Bind may replace.
const ours = "ecstimer"

func (b *Binding) addDirector() {
	l := b.state
	if l.GetGlobal("cc") == glua.LNil {
		l.SetGlobal("cc", l.NewTable())
	}
	cc, ok := l.GetGlobal("cc").(*glua.LTable)
	if !ok {
		return
	}
	if old := cc.RawGetString("Director"); old != glua.LNil {
		if table, ok := old.(*glua.LTable); !ok || table.RawGetString(ours) == glua.LNil {
			return
		}
	}
	returning := func(v glua.LValue) glua.LGFunction {
		return func(l *glua.LState) int { l.Push(v); return 1 }
	}
	director := l.NewTable()
	director.RawSetString(ours, glua.LTrue)
	cc.RawSetString("Director", l.SetFuncs(director, map[string]glua.LGFunction{
		"getInstance":  returning(director),
		"getScheduler": returning(b.self),
	}))
}

// Close removes the binding's handlers. A script that then schedules gets a Lua
// error. It leaves the state open, and is safe to call twice or from a handler.
func (b *Binding) Close() {
	b.closed = true
	for _, h := range b.handlers {
		h.stop()
	}
}

func (b *Binding) schedule(l *glua.LState) int {
	b.dropSelf(l)
	fn := argument[*glua.LFunction](l, 1, "fn", "function")
	seconds := float64(argument[glua.LNumber](l, 2, "seconds", "number"))
	if math.IsNaN(seconds) {
		l.ArgError(2, "seconds: number expected, got NaN")
	}
	paused := l.Get(3) != glua.LNil && bool(argument[glua.LBool](l, 3, "paused", "boolean"))
	if b.closed {
		l.RaiseError("scheduleScriptFunc: the binding is closed")
	}

	b.lastID++
	if !paused {
		h := &handler{binding: b, id: b.lastID, fn: fn, interval: interval(seconds)}
		b.handlers[h.id] = h
		b.runner.add(h)
	}
	l.Push(glua.LNumber(b.lastID))
	return 1
}

func (b *Binding) unschedule(l *glua.LState) int {
	b.dropSelf(l)
	id := float64(argument[glua.LNumber](l, 1, "id", "number"))
	if id != math.Trunc(id) {
		l.ArgError(1, fmt.Sprintf("id: whole number expected, got %v", id))
	}
	if id >= 1 && id <= float64(b.lastID) {
		b.handlers[int(id)].stop()
	}
	return 0
}

func (b *Binding) dropSelf(l *glua.LState) {
	if l.Get(1) == glua.LValue(b.self) {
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
