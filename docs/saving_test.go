package docs_test

import (
	"fmt"
	"image"
	"strings"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
	"github.com/ecstimer/ecstimer/scheduler/savegame"
)

// These are the examples of saving.md.

func Example_savingDoingWithout() {
	newGame()
	type SpriteData struct{ image *image.RGBA }
	sprite, particle := donburi.NewComponentType[SpriteData](SpriteData{new(image.RGBA)}), donburi.NewTag("Particle")
	scheduler.OnUpdate(world.Entry(world.Create(sprite)), 0, func(scheduler.Tick) {})
	action.Run(world.Entry(world.Create(particle)), action.Wait(time.Second))
	_, err := savegame.Save(world)
	fmt.Println(strings.Count(err.Error(), "\n")+1, "causes")

	options := []savegame.Option{savegame.Blank(sprite, components.UpdateHook), savegame.Without(particle)}
	data, err := savegame.Save(world, options...)
	must(err)
	fmt.Println(savegame.Load(world, data, options...))
	// Output:
	// 3 causes
	// <nil>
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
