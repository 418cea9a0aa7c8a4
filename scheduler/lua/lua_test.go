package lua_test

import (
	"strings"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	glua "github.com/yuin/gopher-lua"

	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
	"github.com/ecstimer/ecstimer/scheduler/cocos"
	"github.com/ecstimer/ecstimer/scheduler/lua"
	"github.com/ecstimer/ecstimer/scheduler/schedulertest"
)

// host runs scripts, which report with mark(name).
type host struct {
	*schedulertest.Sim
	t       *testing.T
	state   *glua.LState
	binding *lua.Binding
	log     []string
}

func newHost(t *testing.T, tps int) *host {
	h := &host{Sim: schedulertest.New(t, tps), t: t, state: glua.NewState()}
	t.Cleanup(func() {
		if !h.state.IsClosed() {
			h.state.Close()
		}
	})
	h.binding = lua.Bind(h.state, h.World)
	h.state.Register("mark", func(l *glua.LState) int { h.say(l.ToString(1)); return 0 })
	return h
}

func (h *host) say(name string) {
	h.Mark(name)
	h.log = append(h.log, name)
}

func (h *host) run(script string) {
	h.t.Helper()
	check.OK(h.t, h.state.DoString(script))
}

func (h *host) said(want string) {
	h.t.Helper()
	check.Equal(h.t, strings.Join(h.log, " "), want)
	h.log = nil
}

func TestTheWholeOrderOfAFrame(t *testing.T) {
	h := newHost(t, 10)
	say := func(name string) func(scheduler.Tick) { return func(scheduler.Tick) { h.say(name) } }
	h.run(`scheduleScriptFunc(function() mark("script") end, 0, false)`)
	h.Step(1) // a script handler loses its first frame

	h.Scheduler.Post(func() { h.say("post") })
	scheduler.After(h.Spawn(), 0, say("timer"))
	scheduler.OnUpdate(h.Spawn(), 1, say("above"))
	scheduler.OnUpdate(h.Spawn(), 0, say("at"))
	scheduler.OnUpdate(h.Spawn(), cocos.PrioritySystem, say("below"))
	action.Run(h.Spawn(), action.Call(func(e *donburi.Entry) {
		h.say("action")
		scheduler.OnUpdate(e, 0, say("too soon"))
	}))
	h.Step(1)
	h.said("action below at above timer script post")
}

func TestAHandlerLosesItsFirstFrameAndTheExcess(t *testing.T) {
	h := newHost(t, 10)
	h.run(`scheduleScriptFunc(function(dt) mark(dt) end, 0.25, false)`)
	h.Step(10)
	h.Expect("0.3", 4, 7, 10)
}

func TestSecondsAreExactAt60TPS(t *testing.T) {
	h := newHost(t, 60)
	h.run(`for name, seconds in pairs{frame = 1/60, tenth = 0.1, third = 0.3, never = math.huge, inf = 1/0, negative = -1} do
		scheduleScriptFunc(function() mark(name) end, seconds)
	end`)
	h.Step(19)
	check.Equal(t, []int{len(h.Frames("frame")), len(h.Frames("negative"))}, []int{18, 18})
	h.Expect("tenth", 7, 13, 19)
	h.Expect("third", 19)
	h.Expect("never")
	h.Expect("inf")
}

func TestIdsCountFromOneAndTheNewestRunsFirst(t *testing.T) {
	h := newHost(t, 10)
	h.run(`local s = cc.Director:getInstance():getScheduler()
		mark(scheduleScriptFunc(function() mark("a") end, 0, false))
		mark(s:scheduleScriptFunc(function() mark("paused") end, 0, true))
		mark(s:scheduleScriptFunc(function() mark("b") end, 0, false))
		mark(scheduleScriptFunc(function()
			mark("c")
			s:unscheduleScriptEntry(3)
			unscheduleScriptEntry(4)
			unscheduleScriptEntry(99)
			scheduleScriptFunc(function() mark("d") end, 0, false)
		end, 0.2, false))`)
	h.said("1 2 3 4")
	h.Step(5)
	h.said("b a c a a d a")
}

func TestHandlersFollowTheRoot(t *testing.T) {
	h := newHost(t, 10)
	h.run(`scheduleScriptFunc(function(dt) mark(dt) end, 0.1, false)`)
	scheduler.SetTimeScale(h.Scheduler.Root(), 0.5)
	h.Step(4)
	scheduler.PauseFor(h.Scheduler.Root(), time.Second, "hit")
	h.Step(11)
	h.Expect("0.1", 3, 15)
}

func TestAWrongArgumentIsALuaError(t *testing.T) {
	h := newHost(t, 10)
	for script, words := range map[string][]string{
		`scheduleScriptFunc("f", 1, false)`:     {"#1", "fn", "string"},
		`scheduleScriptFunc(print)`:             {"#2", "seconds", "nil"},
		`scheduleScriptFunc(print, 0/0, false)`: {"#2", "seconds", "NaN"},
		`scheduleScriptFunc(print, 1, 0)`:       {"#3", "paused", "number"},
		`unscheduleScriptEntry({})`:             {"#1", "id", "table", "unscheduleScriptEntry"},
		`unscheduleScriptEntry(1.5)`:            {"#1", "id", "1.5"},
	} {
		check.Fails(t, h.state.DoString(script), words...)
	}
	h.run(`mark(scheduleScriptFunc(print, 1, true))`)
	h.said("1")
}

func TestAnErrorStopsOnlyItsHandler(t *testing.T) {
	h := newHost(t, 10)
	h.state.Register("crash", func(*glua.LState) int { panic("from Go") })
	check.OK(t, h.state.DoFile("testdata/faulty.lua"))
	h.Step(1)
	h.Scheduler.Post(func() { h.say("post") })
	check.Fails(t, h.Scheduler.Update(time.Second), "handler 2", "faulty.lua:5", "handler 3", "faulty.lua:9", "from Go")
	h.said("sound post")
	h.Step(1)
	h.said("sound")
	check.Equal(t, h.state.GetTop(), 0)
}

func TestAHandlerScheduledInACoroutine(t *testing.T) {
	h := newHost(t, 10)
	h.run(`coroutine.wrap(function() scheduleScriptFunc(function() mark("a") end, 0, false) end)()`)
	h.Step(2)
	h.said("a")
}

func TestEndingAllHandlers(t *testing.T) {
	for name, end := range map[string]func(*host){
		"Close":                func(h *host) { h.binding.Close(); h.binding.Close() },
		"closed state":         func(h *host) { h.state.Close() },
		"UnscheduleAllTargets": func(h *host) { cocos.UnscheduleAllTargets(h.World) },
	} {
		t.Run(name, func(t *testing.T) {
			h := newHost(t, 10)
			h.run(`scheduleScriptFunc(function() mark("a") end, 0, false)`)
			h.Step(2)
			end(h)
			h.Step(2)
			h.said("a")
		})
	}
}

func TestBindingsAreApart(t *testing.T) {
	h := newHost(t, 10)
	const script = `cc.Director:getInstance():getScheduler():scheduleScriptFunc(function() mark("a") end, 0, false)`
	h.run(script)
	h.binding.Close()
	check.Fails(t, h.state.DoString(script), "closed")

	lua.Bind(h.state, h.World)
	h.run(script)
	h.binding.Close()
	h.Step(2)
	h.said("a")

	h.run(`cc.Director = "mine"`)
	lua.Bind(h.state, h.World)
	h.run(`mark(cc.Director)`)
	h.said("mine")
}
