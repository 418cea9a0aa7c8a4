package lua_test

import (
	"context"
	"errors"
	"testing"
	"time"

	glua "github.com/yuin/gopher-lua"

	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/lua"
	"github.com/ecstimer/ecstimer/scheduler/rewind"
	"github.com/ecstimer/ecstimer/scheduler/schedulertest"
)

func TestOneStateAcrossScenes(t *testing.T) {
	h, next := newHost(t, 10), schedulertest.New(t, 10)
	h.run(`kept = cc.Director:getInstance():getScheduler()
		old = kept:scheduleScriptFunc(function() mark("old") end, 0)`)
	second := lua.Bind(h.state, next.World)
	h.run(`mark(kept:scheduleScriptFunc(function() mark("new") end, 0))
		unscheduleScriptEntry(old)`)
	h.Step(2)
	h.said("2")
	next.Step(2)
	h.said("new")

	second.Close()
	h.run(`kept:scheduleScriptFunc(function() mark("back") end, 0)`)
	next.Step(2)
	h.Step(2)
	h.said("back")
}

func TestADeadlineStopsOnlyTheEndlessHandler(t *testing.T) {
	h := newHost(t, 10)
	ctx, expire := context.WithCancel(t.Context()) // a deadline that needs no clock
	defer expire()
	h.state.Register("expire", func(*glua.LState) int { expire(); return 0 })
	h.run(`scheduleScriptFunc(function(dt) mark(dt) end, 0)
		scheduleScriptFunc(function() while true do expire() end end, 0)`)
	h.Step(1)
	h.state.SetContext(ctx)
	for _, words := range []string{"handler 2 is stopped", "new context"} {
		err := h.Scheduler.Update(100 * time.Millisecond)
		check.Fails(t, err, words)
		check.Is(t, "errors.Is finds the context's error", errors.Is(err, context.Canceled), true)
	}
	h.state.RemoveContext()
	h.Step(2)
	h.said("0.3 0.1")
}

func TestAHandlerClosesTheState(t *testing.T) {
	h := newHost(t, 10)
	h.state.Register("quit", func(*glua.LState) int { h.say("quit"); h.state.Close(); return 0 })
	h.run(`scheduleScriptFunc(function() mark("other") end, 0)
		scheduleScriptFunc(function() quit() end, 0)`)
	h.Step(4)
	h.said("quit")
}

func TestTheDirectorAndTheSchedulerActOnTheRoot(t *testing.T) {
	for _, director := range []string{"cc.Director:getInstance()", "CCDirector:sharedDirector()"} {
		h := newHost(t, 10)
		root := h.Scheduler.Root()
		h.run(`d = ` + director + `; s = d:getScheduler()
			s:scheduleScriptFunc(function(dt) mark(dt) end, 0, false)
			mark(s:getTimeScale()); s:setTimeScale(0.5); mark(s:getTimeScale())
			d:pause(); mark(tostring(d:isPaused()))`)
		check.Is(t, "the root is paused", scheduler.IsPaused(root), true)
		h.Step(3)
		h.run(`d:resume(); mark(tostring(d:isPaused()))`)
		h.Step(2)
		h.said("1 0.5 true false 0.05")
		check.Fails(t, h.state.DoString(`s:setTimeScale(-1)`), "scale", "-1")
	}
}

func TestAGamesOwnDirectorMayUseAColon(t *testing.T) {
	h := newHost(t, 10)
	h.run(`local own = {schedule = scheduleScriptFunc, unschedule = unscheduleScriptEntry}
		own:schedule(function() mark("a") end, 0, false)
		own:unschedule(own:schedule(function() mark("b") end, 0, false))`)
	h.Step(2)
	h.said("a")
}

func TestARewindLeavesHandlersAloneAndClearDropsThem(t *testing.T) {
	h := newHost(t, 10)
	var checkpoint rewind.Checkpoint
	check.OK(t, checkpoint.Capture(h.World))
	h.Step(50)
	h.run(`scheduleScriptFunc(function() mark("a") end, 0.3)`)
	h.Step(2)
	check.OK(t, checkpoint.Restore())
	h.Step(2)
	h.Scheduler.Clear()
	h.Step(10)
	h.Expect("a", 54)
}
