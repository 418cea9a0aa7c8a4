package docs_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/testing/check"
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
	player     int
	world      donburi.World
	play       func(inputs [2]int) error
	inputs     [2][]int // each player's true inputs so far
	confirmed  int      // the number of frames in the checkpoint
	checkpoint rewind.Checkpoint
	sums       []uint64 // after every 30th confirmed frame
}

func newPeer(player int) (*peer, error) {
	p := &peer{player: player}
	p.world, p.play = newMatch()
	return p, p.checkpoint.Capture(p.world)
}

// inputsOf predicts that a player keeps to their latest input.
func (p *peer) inputsOf(frame int) (inputs [2]int) {
	for player, known := range p.inputs {
		if len(known) > 0 {
			inputs[player] = known[min(frame, len(known)-1)]
		}
	}
	return inputs
}

// tick takes this player's input, and those of the other that have arrived.
func (p *peer) tick(input int, arrived []int) error {
	other, now := 1-p.player, len(p.inputs[p.player])
	predicted := p.inputsOf(now)[other]
	wrong := slices.ContainsFunc(arrived, func(input int) bool { return input != predicted })
	p.inputs[p.player] = append(p.inputs[p.player], input)
	p.inputs[other] = append(p.inputs[other], arrived...)
	known := min(now+1, len(p.inputs[other]))
	if !wrong && known/10 == p.confirmed/10 {
		return p.play(p.inputsOf(now))
	}

	err := p.checkpoint.Restore()
	for p.confirmed < known {
		err = errors.Join(err, p.play(p.inputsOf(p.confirmed)))
		p.confirmed++
		if p.confirmed%30 == 0 {
			sum, sumErr := rewind.Sum(p.world)
			p.sums, err = append(p.sums, sum), errors.Join(err, sumErr)
		}
	}
	err = errors.Join(err, p.checkpoint.Capture(p.world))
	for frame := p.confirmed; frame <= now; frame++ {
		err = errors.Join(err, p.play(p.inputsOf(frame)))
	}
	return err
}

// duel plays two peers, whose inputs come up to 8 frames late.
func duel(send func(player, frame int) int) (peers [2]*peer) {
	lag := rand.New(rand.NewPCG(1, 2))
	for i := range peers {
		var err error
		peers[i], err = newPeer(i)
		must(err)
	}
	for frame := range 310 {
		for i, p := range peers {
			var arrived []int
			for f, upTo := len(p.inputs[1-i]), frame-lag.IntN(9); f < upTo; f++ {
				arrived = append(arrived, send(1-i, f))
			}
			must(p.tick(inputOf(i, frame), arrived))
		}
	}
	return peers
}

func Example_rollbackTwoPeers() {
	peers := duel(inputOf)
	fmt.Println(len(peers[0].sums), "sums, which agree:", slices.Equal(peers[0].sums, peers[1].sums))
	// Output: 10 sums, which agree: true
}

func TestPeersMispredictAndYetAgreeWithAGameThatNeverDoes(t *testing.T) {
	w, play := newMatch()
	var want []uint64
	for frame := range 300 {
		check.OK(t, play([2]int{inputOf(0, frame), inputOf(1, frame)}))
		if frame%30 == 29 {
			sum, err := rewind.Sum(w)
			check.OK(t, err)
			want = append(want, sum)
		}
	}
	for _, p := range duel(inputOf) {
		check.Is(t, "the sums", p.sums, want)
	}

	p, err := newPeer(0)
	check.OK(t, err)
	var played []int
	p.play = func(inputs [2]int) error { played = append(played, inputs[1]); return nil }
	check.OK(t, errors.Join(p.tick(0, []int{1}), p.tick(0, nil), p.tick(0, []int{-1})))
	check.Is(t, "the other's input in frames 0, 1, 1 again and 2", played, []int{1, 1, -1, -1})
	played = nil
	check.OK(t, errors.Join(p.tick(0, []int{-1}), p.tick(0, []int{-1, -1})))
	check.Is(t, "its input in frames 3 and 4, as the prediction has held", played, []int{-1, -1})
}

func (p *peer) describe(frames int) []string {
	w, play := newMatch()
	for frame := range frames {
		must(play(p.inputsOf(frame)))
	}
	var text strings.Builder
	must(rewind.Describe(&text, w))
	return strings.Split(text.String(), "\n")
}

func TestDescribeFindsWhatDiffersBetweenPeers(t *testing.T) {
	peers := duel(func(player, frame int) int { // inputs are damaged on their way
		if player == 0 && frame >= 70 {
			return 100
		}
		return inputOf(player, frame)
	})
	first := 0
	for peers[0].sums[first] == peers[1].sums[first] {
		first++
	}
	frames := 30 * (first + 1)
	theirs := peers[1].describe(frames)
	ours := slices.DeleteFunc(peers[0].describe(frames), func(line string) bool { return slices.Contains(theirs, line) })
	check.Is(t, "the frames", frames, 90)
	check.Contains(t, ours[0], "#2 Fighter.X = ")
}

type history struct {
	world  donburi.World
	play   func(inputs [2]int) error
	inputs [][2]int              // of each frame so far
	ring   [21]rewind.Checkpoint // at least ten seconds
	oldest int                   // the earliest frame that the ring has
}

func (h *history) advance(inputs [2]int) (err error) {
	if frame := len(h.inputs); frame%30 == 0 {
		err = h.ring[frame/30%len(h.ring)].Capture(h.world)
		h.oldest = max(h.oldest, frame-30*(len(h.ring)-1))
	}
	h.inputs = append(h.inputs, inputs)
	return errors.Join(err, h.play(inputs))
}

func (h *history) stepBack() error {
	frame := len(h.inputs) - 1
	if frame < h.oldest {
		return nil
	}
	h.inputs = h.inputs[:frame]
	err := h.ring[frame/30%len(h.ring)].Restore()
	for _, inputs := range h.inputs[frame-frame%30:] {
		err = errors.Join(err, h.play(inputs))
	}
	return err
}

func TestALongRewindPassesThroughEveryEarlierFrame(t *testing.T) {
	h, random := new(history), rand.New(rand.NewPCG(3, 4))
	h.world, h.play = newMatch()
	sum := func() uint64 {
		sum, err := rewind.Sum(h.world)
		check.OK(t, err)
		return sum
	}
	sums := []uint64{sum()}
	// The last run goes back as far as frame 120, which is 20 checkpoints before that of frame 720.
	for _, run := range []struct{ forward, back, endsAt int }{{40, 50, 0}, {700, 45, 655}, {66, 700, 120}, {31, 1, 150}} {
		for range run.forward {
			check.OK(t, h.advance([2]int{random.IntN(3) - 1, random.IntN(3) - 1}))
			sums = append(sums[:len(h.inputs)], sum())
		}
		for range run.back {
			check.OK(t, h.stepBack())
			check.Is(t, fmt.Sprint("the sum before frame ", len(h.inputs)), sum(), sums[len(h.inputs)])
		}
		check.Is(t, "the frame", len(h.inputs), run.endsAt)
	}
}

func checkpointBytes(w donburi.World) uint64 {
	var first, second rewind.Checkpoint
	var before, after runtime.MemStats
	must(first.Capture(w)) // it also makes a table that all share
	runtime.GC()
	runtime.ReadMemStats(&before)
	must(second.Capture(w))
	runtime.GC()
	runtime.ReadMemStats(&after)
	runtime.KeepAlive([]rewind.Checkpoint{first, second})
	return after.HeapAlloc - before.HeapAlloc
}

func TestACheckpointOfFourMegabytesWeighsAboutThat(t *testing.T) {
	w := donburi.NewWorld()
	w.Create(donburi.NewComponentType[[]byte](make([]byte, 4_000_000)))
	runtime.GC() // which frees what the pools of earlier tests hold
	if bytes := checkpointBytes(w); bytes < 3_500_000 || bytes > 4_500_000 {
		t.Errorf("it weighs %d bytes", bytes)
	}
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
	must(checkpoint.Capture(world))
	emit("swing", 1)
	emit("hit", 1)
	matchSpeakers()
	must(checkpoint.Restore())
	emit("swing", 1) // with the true input, it misses
	matchSpeakers()
	// Output:
	// start swing
	// start hit
	// stop hit
}

func Example_rollbackSharingWhatIsNoPartOfTheState() {
	type Game struct{ World donburi.World }
	type ShipData struct {
		Game   *Game
		Inputs *[]int `rewind:"nofollow"`
	}
	world := donburi.NewWorld()
	world.Create(donburi.NewComponentType[ShipData]())

	var checkpoint rewind.Checkpoint
	fmt.Println(checkpoint.Capture(world) != nil) // it names ShipData.Game, and the next line
	rewind.Share[Game](world)
	fmt.Println(checkpoint.Capture(world))
	// Output:
	// true
	// <nil>
}
