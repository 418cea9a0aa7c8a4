package docs_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/events"
	"github.com/yohamta/donburi/features/math"
	"github.com/yohamta/donburi/features/transform"
	"github.com/yohamta/donburi/filter"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/ecs"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
	"github.com/ecstimer/ecstimer/scheduler/savegame"
	"github.com/ecstimer/ecstimer/systems"
)

// These are the examples of shipping.md.

// saveFile is the player's save. Call its update after your game's last system, and its close as the game quits.
type saveFile struct {
	Dropped []savegame.Dropped // what a patch could not load
	Notice  string             // for the player, if nothing has loaded

	world   donburi.World
	path    string
	frames  int
	written chan error // holds the result of the latest write
}

// openSave loads the game at path, if there is one. If that does not load whole, it first keeps a copy.
func openSave(w donburi.World, path string) (*saveFile, error) {
	f := &saveFile{world: w, path: path, written: make(chan error, 1)}
	f.written <- nil
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return f, nil // a new player
	}
	if err != nil {
		return nil, err // so that nothing overwrites the file
	}
	f.Dropped, err = savegame.LoadOld(w, data, saved...)
	switch {
	case errors.Is(err, savegame.ErrNewer):
		return nil, fmt.Errorf("update the game to play this save: %w", err)
	case errors.Is(err, savegame.ErrDamaged):
		f.Notice = "Your save is damaged, so a new game begins."
	case err != nil:
		f.Notice = "Your save does not fit this version, so a new game begins."
	case len(f.Dropped) == 0:
		return f, nil
	}
	if err := writeFile(fmt.Sprintf("%s.%x.kept", path, sha256.Sum256(data)), data); err != nil {
		return nil, err
	}
	return f, nil
}

// update counts frames and not game time, so it also saves in the pause menu.
func (f *saveFile) update() error {
	f.frames++
	if f.frames%300 != 0 {
		return nil
	}
	return f.save()
}

func (f *saveFile) save() error {
	scheduler.New(f.world).Flush() // so that a pool has what RemoveLater has marked
	events.ProcessAllEvents(f.world)
	data, err := savegame.Save(f.world, saved...)
	if err != nil {
		return err
	}
	err = <-f.written // so that the saves land in order
	go func() { f.written <- writeFile(f.path, data) }()
	return err
}

func (f *saveFile) close() error { return errors.Join(f.save(), <-f.written) }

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

func TestTheSaveFileAutosavesInAPauseAndSavesOnQuitting(t *testing.T) {
	pooled, path := donburi.NewTag("Pooled"), filepath.Join(t.TempDir(), "save.json")
	open := func() *saveFile {
		newGame()
		f, err := openSave(world, path)
		check.OK(t, err)
		check.Is(t, "the notice, and what is dropped", []any{f.Notice, len(f.Dropped)}, []any{"", 0})
		return f
	}
	f := open()
	s.SetRemover(func(e *donburi.Entry) { ecs.Add(e, pooled) })
	play(300, func() {
		if frame == 120 {
			scheduler.Pause(s.Root(), "menu")
		} else if frame == 300 {
			scheduler.RemoveLater(spawn())
		}
		check.OK(t, f.update())
	})
	check.OK(t, <-f.written)

	f = open()
	check.Is(t, "the time of the autosave", s.Now(), 2*time.Second)
	check.Is(t, "bullets in the pool", donburi.NewQuery(filter.Contains(pooled)).Count(world), 1)
	scheduler.Resume(s.Root(), "menu")
	play(60)
	check.OK(t, f.close())

	f = open()
	check.Is(t, "the time of the save on quitting", s.Now(), 3*time.Second)
	f.path = filepath.Join(path, "no folder", "save.json")
	check.Fails(t, f.close(), "no folder")
}

func TestASaveThatDoesNotLoadWholeIsKept(t *testing.T) {
	old := check.ReadFile(t, "testdata/build1.json")
	for text, notice := range map[string]string{
		old:      "",
		old[:40]: "Your save is damaged, so a new game begins.",
		strings.Replace(old, `"HP":80`, `"HP":"full"`, 1): "Your save does not fit this version, so a new game begins.",
	} {
		newGame()
		path := filepath.Join(t.TempDir(), "save.json")
		check.OK(t, os.WriteFile(path, []byte(text), 0o600))
		f, err := openSave(world, path)
		check.OK(t, errors.Join(err, f.close()))
		check.Is(t, "the notice", f.Notice, notice)
		kept, _ := filepath.Glob(path + ".*.kept")
		check.Is(t, "the copies", len(kept), 1)
		check.Is(t, "the copy", check.ReadFile(t, kept[0]), text)
	}
	unreadable, err := openSave(world, t.TempDir())
	check.Fails(t, err)
	check.Is(t, "a file that cannot be read can be overwritten", unreadable != nil, false)
}

func TestANewerSaveIsNeverOverwritten(t *testing.T) {
	newGame()
	path := filepath.Join(t.TempDir(), "save.json")
	check.OK(t, os.WriteFile(path, []byte(`{"version":99}`), 0o600))
	f, err := openSave(world, path)
	check.Fails(t, err, "update the game")
	check.Is(t, "there is a save file to write to", f != nil, false)
}

type CrateData struct {
	Size  int
	Image *image.RGBA `json:"-"` // an *ebiten.Image or a *resolv.Object, in your game
}

var (
	Crate   = donburi.NewComponentType[CrateData]().SetName("Crate")
	Weather = donburi.NewTag("Weather")
)

// setUp gives a new or a loaded game all that it lacks.
func setUp(w donburi.World) {
	scheduler.Resume(scheduler.New(w).Root(), "menu") // the save may be from the pause menu
	if _, found := Weather.First(w); !found {
		w.Create(Weather)
	}
	const interval = 2 * time.Second // a saved timer would keep its old one
	scheduler.Every(scheduler.New(w).Root(), interval, nil, scheduler.Key("income"), scheduler.IfAbsent()).SetInterval(interval)
	for e := range Crate.Iter(w) {
		crate := Crate.Get(e)
		crate.Image = image.NewRGBA(image.Rect(0, 0, crate.Size, crate.Size))
	}
}

func TestSetUpGivesAnOldSaveWhatAPatchHasAdded(t *testing.T) {
	newGame()
	Crate.Get(world.Entry(world.Create(Crate))).Size = 16
	scheduler.Every(s.Root(), time.Second, nil, scheduler.Key("income"))
	var incomes []int
	for range 2 {
		scheduler.Pause(s.Root(), "menu")
		data, err := savegame.Save(world, saved...)
		check.OK(t, errors.Join(err, savegame.Load(world, data, saved...)))
		setUp(world)
		play(150, func() {
			for range systems.Fired(world, "income") {
				incomes = append(incomes, frame)
			}
		})
	}
	check.Is(t, "the frames of the income", incomes, []int{60, 180, 300})
	check.Is(t, "the root, the crate and the weather", world.Len(), 3)
	check.Is(t, "the image's width", Crate.Get(Crate.MustFirst(world)).Image.Rect.Dx(), 16)
}

type HeroData struct {
	Health       int `json:"HP"` // renamed
	Reload       components.Cooldown
	ReloadFrames int       // only build 1 sets it
	Post         math.Vec2 // where the patrol starts
}

var (
	Hero   = donburi.NewComponentType[HeroData]().SetName("Player") // renamed
	Armour = donburi.NewComponentType[int]().SetName("Armour")      // Shield has replaced it
	Shield = donburi.NewComponentType[float64]().SetName("Shield")

	saved = []savegame.Option{savegame.Blank(components.UpdateHook)}
)

// convert follows each load.
func convert(w donburi.World, dropped []savegame.Dropped, patrol action.Action) {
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
		if d.Kind == savegame.DroppedAction && d.Name == "patrol" {
			transform.GetTransform(d.Entry).LocalPosition = Hero.Get(d.Entry).Post // or it would sway from where it was saved
			action.RunKeyed(d.Entry, d.Key, patrol)
		}
	}
}

func Example_shippingLoadingAnOldSave() {
	newGame()
	patrol := action.Register(world, "patrol", action.Forever(action.Sequence( // the Wait is new
		action.Yoyo(action.MoveBy(math.Vec2{X: 60}, time.Second, nil)), action.Wait(time.Second))))
	data, err := os.ReadFile("testdata/build1.json")
	must(err)
	dropped, err := savegame.LoadOld(world, data, saved...)
	must(err)
	convert(world, dropped, patrol)
	for _, d := range dropped {
		fmt.Println(d.Kind, d.Name)
	}
	play(15)
	hero := Hero.MustFirst(world)
	fmt.Println(Hero.Get(hero).Health, Hero.Get(hero).Reload.Remaining(), Shield.GetValue(hero), transform.WorldPosition(hero).X)
	// Output:
	// component Pet
	// field Player.Mana
	// handler regenerate
	// action patrol
	// 80 250ms 0.75 15
}
