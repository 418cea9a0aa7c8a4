package lua_test

import (
	"log"
	"time"

	"github.com/yohamta/donburi"
	glua "github.com/yuin/gopher-lua"

	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/lua"
)

func Example() {
	world, state := donburi.NewWorld(), glua.NewState()
	defer state.Close()
	defer lua.Bind(state, world).Close()

	err := state.DoString(`
		local left, id = 3
		id = scheduleScriptFunc(function(dt)
			print(left)
			left = left - 1
			if left == 0 then unscheduleScriptEntry(id) end
		end, 1, false)`)
	s := scheduler.New(world)
	for frame := 0; frame < 600 && err == nil; frame++ {
		err = s.Update(time.Second / 60)
	}
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// 3
	// 2
	// 1
}
