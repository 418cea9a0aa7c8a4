package docs_test

import (
	"fmt"
	"strings"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/savegame"
)

// These are the examples of saving.md.

func Example_savingTestingForWhatIsLeftOut() {
	newGame()
	tower, target := donburi.NewTag("Tower"), donburi.NewComponentType[donburi.Entity]().SetName("Target")
	e := world.Entry(world.Create(tower, target))
	scheduler.OnUpdate(e, 0, func(scheduler.Tick) {})
	fmt.Println(strings.Join(savegame.LeftOut(world, tower), "\n"))
	// Output:
	// component Target: it is not among the saved types (1, such as #2)
	// hook of Target+Tower: start it again after Load (1, such as #2)
}

func Example_savingOneEntity() {
	newGame()
	hatch := func(t scheduler.Tick) { fmt.Println("a", t.Timer.Data(), "hatches in frame", frame) }
	s.Handle("hatch", hatch)
	egg := spawn()
	scheduler.After(egg, 2*time.Minute, nil, scheduler.Handler("hatch"), scheduler.Data("dragon"))
	play(110 * 60)
	data, err := scheduler.Save(egg)
	must(err)

	newGame() // the next run of the program
	s.Handle("hatch", hatch)
	must(scheduler.Load(spawn(), data))
	play(110 * 60)
	// Output: a dragon hatches in frame 600
}
