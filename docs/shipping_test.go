package docs_test

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/math"
	"github.com/yohamta/donburi/filter"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/ecs"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
	"github.com/ecstimer/ecstimer/scheduler/savegame"
)

// These are the examples of shipping.md.

// autosave is a system that runs after Update. The channel written holds the result of the latest write.
func autosave(w donburi.World, path string, written chan error, types ...donburi.IComponentType) error {
	s := scheduler.New(w)
	if !scheduler.Every(s.Root(), 5*time.Second, nil, scheduler.Key("autosave"), scheduler.IfAbsent()).JustFired() {
		return nil
	}
	s.Flush() // so that a pool has what RemoveLater has marked
	data, err := savegame.Save(w, types...)
	if err != nil {
		return err
	}
	err = <-written // so that the saves land in order
	go func() { written <- writeFile(path, data) }()
	return err
}

// writeFile leaves the old save or the new one after a crash, and never half of either.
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

func TestAutosaveKeepsItsRhythmAndThePool(t *testing.T) {
	bullet, pooled := donburi.NewTag("Bullet"), donburi.NewTag("Pooled")
	path, written := filepath.Join(t.TempDir(), "save.json"), make(chan error, 1)
	written <- nil
	system := func() { check.OK(t, autosave(world, path, written, bullet)) }
	loadedTime := func() time.Duration {
		check.OK(t, <-written)
		written <- nil
		newGame()
		check.OK(t, savegame.Load(world, []byte(check.ReadFile(t, path)), bullet, pooled))
		return s.Now()
	}

	newGame()
	s.SetRemover(func(e *donburi.Entry) { ecs.Add(e, pooled) })
	e := world.Entry(world.Create(bullet))
	play(1+600, func() {
		if frame == 601 {
			scheduler.RemoveLater(e)
		}
		check.OK(t, autosave(world, path, written, bullet, pooled))
	})
	check.Is(t, "the time of the second save", loadedTime(), scheduler.Frames(601, 60))
	check.Is(t, "bullets in the pool", donburi.NewQuery(filter.Contains(pooled)).Count(world), 1)

	scheduler.PauseFor(s.Root(), time.Second, "menu")
	play(60+300+100, system)
	check.Is(t, "the time of the first save after a load", loadedTime(), scheduler.Frames(901, 60))

	s.Clear()
	path = filepath.Join(path, "no folder", "save.json")
	play(1+300, system)
	check.Fails(t, <-written, "no folder")
}

type CrateData struct {
	Size  int
	Image *image.RGBA `json:"-"` // an *ebiten.Image or a *resolv.Object, in your game
}

var Crate = donburi.NewComponentType[CrateData]().SetName("Crate")

// attach gives a crate all that a save leaves out.
func attach(e *donburi.Entry) {
	crate := Crate.Get(e)
	crate.Image = image.NewRGBA(image.Rect(0, 0, crate.Size, crate.Size))
	scheduler.OnUpdate(e, 0, func(scheduler.Tick) { fmt.Println("a crate of", crate.Image.Rect.Size()) })
}

func Example_shippingImagesAndPhysicsObjects() {
	newGame()
	e := world.Entry(world.Create(Crate))
	Crate.Get(e).Size = 16
	attach(e) // on spawning

	data, err := savegame.Save(world, Crate)
	must(cmp.Or(err, savegame.Load(world, data, Crate)))
	ecs.Each(world, donburi.NewQuery(filter.Contains(Crate)), attach) // after loading
	play(1)
	// Output: a crate of (16,16)
}

type HeroData struct {
	Health       int `json:"HP"` // renamed
	Reload       components.Cooldown
	ReloadFrames int // only build 1 sets it
}

var (
	Hero   = donburi.NewComponentType[HeroData]().SetName("Player") // renamed
	Armour = donburi.NewComponentType[int]().SetName("Armour")      // Shield has replaced it
	Shield = donburi.NewComponentType[float64]().SetName("Shield")
	Build  = donburi.NewComponentType[int]().SetName("Build") // on the root

	saved = []donburi.IComponentType{Hero, Armour, Shield, Build}
)

func loadAnyBuild(w donburi.World, data []byte) ([]savegame.Dropped, error) {
	patrol := action.Register(w, "patrol", action.Forever(action.Sequence( // the Wait is new
		action.Yoyo(action.MoveBy(math.Vec2{X: 60}, time.Second, nil)), action.Wait(time.Second))))
	dropped, err := savegame.LoadOld(w, data, saved...)
	if err != nil {
		return nil, err
	}
	ecs.Each(w, donburi.NewQuery(filter.Contains(Hero)), func(e *donburi.Entry) {
		if hero := Hero.Get(e); hero.ReloadFrames > 0 {
			hero.Reload.Start(e, scheduler.Frames(hero.ReloadFrames, 60))
			hero.ReloadFrames = 0
		}
		if e.HasComponent(Armour) {
			ecs.Add(e, Shield)
			Shield.SetValue(e, 0.25*float64(Armour.GetValue(e)))
			ecs.Remove(e, Armour)
		}
	})
	for _, d := range dropped {
		if d.Kind == "action" && d.Name == "patrol" {
			action.RunKeyed(d.Entry, d.Key, patrol)
		}
	}
	root := scheduler.New(w).Root()
	ecs.Add(root, Build)
	Build.SetValue(root, 2) // a new game does this too
	return dropped, nil
}

// buildOf returns 0 for a file from before Build was added.
func buildOf(data []byte) (int, error) {
	w := donburi.NewWorld()
	_, err := savegame.LoadOld(w, data, Build)
	if root, found := Build.First(w); found {
		return Build.GetValue(root), nil
	}
	return 0, err
}

func Example_shippingLoadingAnOldSave() {
	newGame()
	data, err := os.ReadFile("testdata/build1.json")
	must(err)
	dropped, err := loadAnyBuild(world, data)
	must(err)
	for _, d := range dropped {
		fmt.Println(d.Kind, d.Name)
	}
	hero := Hero.MustFirst(world)
	fmt.Println(Hero.Get(hero).Health, Hero.Get(hero).Reload.Remaining(), Shield.GetValue(hero), action.Find(hero, "move").Active())
	// Output:
	// component Pet
	// field Player.Mana
	// handler regenerate
	// action patrol
	// 80 500ms 0.75 true
}

func TestAConvertedSaveLoadsWholeAndTellsItsBuild(t *testing.T) {
	newGame()
	data := []byte(check.ReadFile(t, "testdata/build1.json"))
	for _, want := range []struct{ build, dropped int }{{0, 4}, {2, 0}, {2, 0}} {
		build, err := buildOf(data)
		check.OK(t, err)
		check.Is(t, "the build", build, want.build)
		dropped, err := loadAnyBuild(world, data)
		check.OK(t, err)
		check.Is(t, "the items dropped", len(dropped), want.dropped)
		play(6)
		data, err = savegame.Save(world, saved...)
		check.OK(t, err)
	}
	hero := Hero.MustFirst(world)
	check.Is(t, "the reload after 18 of its 30 frames", Hero.Get(hero).Reload.Remaining(), 200*time.Millisecond)
	check.Is(t, "the shield", Shield.GetValue(hero), 0.75)
	_, err := buildOf(data[:40])
	check.Fails(t, err, "cut off")
}
