package savegame_test

import (
	"fmt"
	"log"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/savegame"
)

// A mine is saved halfway to its next coin, and goes on in a new world.
func Example() {
	type MineData struct{ Gold int }
	Mine := donburi.NewComponentType[MineData]().SetName("Mine")
	newGame := func() (donburi.World, *scheduler.Scheduler) {
		world := donburi.NewWorld()
		s := scheduler.New(world)
		s.Handle("dig", func(t scheduler.Tick) { Mine.Get(t.Entry).Gold++ })
		return world, s
	}

	world, s := newGame()
	scheduler.Every(world.Entry(world.Create(Mine)), time.Second, nil, scheduler.Handler("dig"))
	if err := s.Update(2500 * time.Millisecond); err != nil {
		log.Fatal(err)
	}
	data, err := savegame.Save(world, Mine)
	if err != nil {
		log.Fatal(err)
	}

	world, s = newGame()
	if err := savegame.Load(world, data, Mine); err != nil {
		log.Fatal(err)
	}
	if err := s.Update(500 * time.Millisecond); err != nil {
		log.Fatal(err)
	}
	fmt.Println(Mine.Get(Mine.MustFirst(world)).Gold, "gold after", s.Now())
	// Output: 3 gold after 3s
}
