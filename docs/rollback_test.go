package docs_test

import (
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/rewind"
)

// These are the examples of rollback.md.

type FighterData struct {
	X      int
	Random *rand.Rand
}

var Fighter = donburi.NewComponentType[FighterData]().SetName("Fighter")

// newMatch returns a world, and a function that plays one frame of it from the players' inputs.
func newMatch() (donburi.World, func(inputs [2]int) error) {
	w := donburi.NewWorld()
	s := scheduler.New(w)
	rewind.Follow[rand.Rand](w)
	fighters := w.CreateMany(2, Fighter)
	for i, entity := range fighters {
		Fighter.Get(w.Entry(entity)).Random = rand.New(rand.NewPCG(uint64(i), 1))
	}
	return w, func(inputs [2]int) error {
		err := s.Update(time.Second / 60)
		for i, entity := range fighters {
			if e := w.Entry(entity); inputs[i] != 0 && scheduler.Delta(e) > 0 {
				Fighter.Get(e).X += inputs[i] * (1 + Fighter.Get(e).Random.IntN(3))
				scheduler.PauseFor(e, 50*time.Millisecond, "recover")
			}
		}
		return err
	}
}

// inputOf stands for what a player presses in a frame.
func inputOf(player, frame int) int { return (frame/(7+4*player))%3 - 1 }

func Example_rollbackProveItInTest() {
	err := rewind.Check(120, func() (donburi.World, func(int) error) {
		w, play := newMatch()
		return w, func(frame int) error { return play([2]int{inputOf(0, frame), inputOf(1, frame)}) }
	})
	fmt.Println(err)
	// Output: <nil>
}

type peer struct {
	player int
	world  donburi.World
	play   func(inputs [2]int) error
	ring   [8]rewind.Checkpoint
	inputs [][2]int // of each frame so far; the other player's may be predicted
	sums   []uint64 // after each frame
	latest int      // the other player's latest true input, which is the prediction
}

// run plays a frame, for the first time or again.
func (p *peer) run(frame int) (err error) {
	if err := errors.Join(p.ring[frame%len(p.ring)].Capture(p.world), p.play(p.inputs[frame])); err != nil {
		return err
	}
	p.sums[frame], err = rewind.Sum(p.world)
	return err
}

// advance plays a new frame.
func (p *peer) advance(input int) error {
	inputs := [2]int{p.latest, p.latest}
	inputs[p.player] = input
	p.inputs, p.sums = append(p.inputs, inputs), append(p.sums, 0)
	return p.run(len(p.inputs) - 1)
}

// receive takes the other player's true input for a frame that has been played.
func (p *peer) receive(frame, input int) error {
	p.latest = input
	if p.inputs[frame][1-p.player] == input {
		return nil
	}
	err := p.ring[frame%len(p.ring)].Restore()
	for ; frame < len(p.inputs) && err == nil; frame++ {
		p.inputs[frame][1-p.player] = input
		err = p.run(frame)
	}
	return err
}

func Example_rollbackPredictRollBackAndCompare() {
	const lag = 5 // frames
	peers := [2]*peer{{player: 0}, {player: 1}}
	for _, p := range peers {
		p.world, p.play = newMatch()
	}
	agreed := 0
	for frame := range 300 + lag {
		for _, p := range peers {
			err := p.advance(inputOf(p.player, frame))
			if err == nil && frame >= lag {
				err = p.receive(frame-lag, inputOf(1-p.player, frame-lag))
			}
			if err != nil {
				log.Fatal(err)
			}
		}
		if frame >= lag && peers[0].sums[frame-lag] == peers[1].sums[frame-lag] {
			agreed++
		}
	}
	fmt.Println("the sums agree in", agreed, "of 300 frames")
	// Output: the sums agree in 300 of 300 frames
}

func Example_rollbackSoundThatPlaysOnceAndStopsIfItWasMispredicted() {
	newGame()
	type SoundData struct {
		Name  string
		Frame int
	}
	sound, playing := donburi.NewComponentType[SoundData](), map[SoundData]bool{}
	emit := func(name string, frame int) {
		e := world.Entry(world.Create(sound))
		sound.SetValue(e, SoundData{name, frame})
		scheduler.RemoveAfter(e, time.Second)
	}
	matchSpeakers := func() {
		wanted := map[SoundData]bool{}
		for e := range sound.Iter(world) {
			wanted[*sound.Get(e)] = true
			if !playing[*sound.Get(e)] {
				fmt.Println("start", sound.Get(e).Name)
			}
		}
		for each := range playing {
			if !wanted[each] {
				fmt.Println("stop", each.Name)
			}
		}
		playing = wanted
	}

	var checkpoint rewind.Checkpoint
	if err := checkpoint.Capture(world); err != nil {
		log.Fatal(err)
	}
	emit("swing", 1)
	emit("hit", 1)
	matchSpeakers()
	if err := checkpoint.Restore(); err != nil {
		log.Fatal(err)
	}
	emit("swing", 1) // with the true input, it misses
	matchSpeakers()
	// Output:
	// start swing
	// start hit
	// stop hit
}

func Example_rollbackSpritesKeptOutsideTheWorld() {
	newGame()
	sheets := map[string][]string{"punch": {"wind-up.png", "strike.png"}} // of *ebiten.Image, in your game
	sprite := donburi.NewComponentType[components.Animator]()
	hero := world.Entry(world.Create(sprite))
	draw := func() { fmt.Println(sheets[sprite.Get(hero).Clip().Name][sprite.Get(hero).Frame()]) }
	sprite.Get(hero).Play(hero, components.Clip{Name: "punch", Frames: []time.Duration{100 * time.Millisecond, time.Second}})

	var checkpoint rewind.Checkpoint
	if err := checkpoint.Capture(world); err != nil {
		log.Fatal(err)
	}
	play(10)
	draw()
	if err := checkpoint.Restore(); err != nil {
		log.Fatal(err)
	}
	draw()
	// Output:
	// strike.png
	// wind-up.png
}

func Example_rollbackMenusInSecondWorld() {
	newGame()
	menus := scheduler.New(donburi.NewWorld())
	var checkpoint rewind.Checkpoint
	if err := checkpoint.Capture(world); err != nil {
		log.Fatal(err)
	}
	toast := scheduler.After(menus.Root(), time.Second, nil)
	for range 30 {
		play(1)
		if err := errors.Join(checkpoint.Restore(), menus.Update(time.Second/60)); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Println("the game is at", s.Now(), "and the toast has", toast.Remaining(), "left")
	// Output: the game is at 0s and the toast has 500ms left
}
