package docs_test

import (
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/savegame"
)

// These are the examples of saving.md.

func writeFile(path string, data []byte) error {
	file, err := os.CreateTemp(filepath.Dir(path), "save-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name()) // in case anything fails
	_, err = file.Write(data)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

func Example_savingWholeGame() {
	newGame()
	type PlayerData struct {
		Gold   int
		Reload components.Cooldown
	}
	Player := donburi.NewComponentType[PlayerData]().SetName("Player")
	saved := []donburi.IComponentType{Player}

	var player *donburi.Entry
	register := func() { // each callback that is saved needs a name
		s.Handle("income", func(t scheduler.Tick) { Player.Get(t.Entry).Gold++ })
	}
	startHooks := func() {
		scheduler.OnUpdate(player, 0, func(t scheduler.Tick) {
			if Player.Get(t.Entry).Reload.Try(t.Entry, 2*time.Second) {
				fmt.Println("a shot in frame", frame, "with", Player.Get(t.Entry).Gold, "gold")
			}
		})
	}
	register()
	player = world.Entry(world.Create(Player))
	scheduler.Every(player, time.Second, nil, scheduler.Handler("income"))
	startHooks()
	play(90)

	scheduler.Pause(s.Root(), "menu")
	path := filepath.Join(os.TempDir(), fmt.Sprint("mygame-", os.Getpid(), ".json"))
	defer os.Remove(path)
	data, err := savegame.Save(world, saved...)
	if err == nil {
		err = writeFile(path, data)
	}
	if err != nil {
		log.Fatal(err)
	}

	newGame() // the next run of the program
	register()
	data, err = os.ReadFile(path)
	if err == nil {
		err = savegame.Load(world, data, saved...)
	}
	if err != nil {
		log.Fatal(err)
	}
	player = Player.MustFirst(world)
	startHooks()
	scheduler.Resume(s.Root(), "menu")
	play(60)
	// Output:
	// a shot in frame 1 with 0 gold
	// a shot in frame 31 with 2 gold
}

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
