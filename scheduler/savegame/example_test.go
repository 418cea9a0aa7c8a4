package savegame_test

import (
	"fmt"
	"image"
	"log"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/components"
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
	data, err := savegame.Save(world)
	if err != nil {
		log.Fatal(err)
	}

	world, s = newGame()
	if err := savegame.Load(world, data); err != nil {
		log.Fatal(err)
	}
	if err := s.Update(500 * time.Millisecond); err != nil {
		log.Fatal(err)
	}
	fmt.Println(Mine.Get(Mine.MustFirst(world)).Gold, "gold after", s.Now())
	// Output: 3 gold after 3s
}

// A sprite and a hook cannot be saved, and a menu should not be.
func ExampleBlank() {
	sprite := donburi.NewComponentType[*image.RGBA]().SetName("Picture")
	menu := donburi.NewTag("PauseMenu")
	world := donburi.NewWorld()
	scheduler.OnUpdate(world.Entry(world.Create(sprite)), 0, func(scheduler.Tick) {})
	world.Create(menu)

	saved := []savegame.Option{savegame.Blank(sprite, components.UpdateHook), savegame.Without(menu)}
	data, err := savegame.Save(world, saved...)
	if err != nil {
		log.Fatal(err)
	}
	world = donburi.NewWorld()
	if err := savegame.Load(world, data, saved...); err != nil {
		log.Fatal(err)
	}
	_, hasSprite := sprite.First(world)
	_, hasMenu := menu.First(world)
	fmt.Println(hasSprite, hasMenu)
	// Output: true false
}
