package lua_test

import (
	"context"
	"testing"
	"time"

	glua "github.com/yuin/gopher-lua"

	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler/lua"
	"github.com/ecstimer/ecstimer/scheduler/schedulertest"
)

func TestACoroutineRunsUnderTheLatestContext(t *testing.T) {
	for _, resume := range []string{
		`local co = coroutine.create(body); return function() assert(coroutine.resume(co)) end`,
		`return coroutine.wrap(body)`,
	} {
		sim, state := schedulertest.New(t, 60), glua.NewState()
		defer state.Close()
		lua.Bind(state, sim.World)
		var expire context.CancelFunc
		frame := func() error {
			var ctx context.Context
			ctx, expire = context.WithCancel(context.Background())
			defer expire()
			state.SetContext(ctx)
			return sim.Scheduler.Update(time.Second / 60)
		}
		state.SetGlobal("expire", state.NewFunction(func(*glua.LState) int {
			expire()
			return 0
		}))
		check.OK(t, state.DoString(`
			count = 0
			local function body()
				while count < 5 do count = count + 1; coroutine.yield() end
				expire()
				while true do end
			end
			local function make() `+resume+` end
			local step
			scheduleScriptFunc(function() step = step or make(); step() end, 0, false)`))
		for range 6 {
			check.OK(t, frame())
		}
		check.Is(t, "resumes", state.GetGlobal("count").String(), "5")
		check.Fails(t, frame(), "is stopped", "context canceled")
	}
}

func TestFastForwardStartsAHandlerFirst(t *testing.T) {
	sim, state := schedulertest.New(t, 60), glua.NewState()
	defer state.Close()
	lua.Bind(state, sim.World)
	check.OK(t, state.DoString(`total = 0; scheduleScriptFunc(function(dt) total = total + dt end, 1, false)`))
	check.OK(t, sim.Scheduler.FastForward(time.Hour, 0))
	check.Is(t, "the seconds reported", state.GetGlobal("total").String(), "3600")
}
