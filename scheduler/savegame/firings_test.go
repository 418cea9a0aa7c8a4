package savegame_test

import (
	"errors"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	decs "github.com/yohamta/donburi/ecs"

	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/savegame"
	"github.com/ecstimer/ecstimer/systems"
)

// newOrchard returns a world in which coin 0 ripens every 300 ms, and coin 1 every 200 ms.
func newOrchard() donburi.World {
	w := donburi.NewWorld()
	for i, d := range []time.Duration{300 * ms, 200 * ms} {
		e := w.Entry(w.Create(coin))
		coin.SetValue(e, i)
		scheduler.Every(e, d, nil, scheduler.Key("ripe"))
	}
	return w
}

func ripe(w donburi.World) (coins []int) {
	for e := range systems.Fired(w, "ripe") {
		coins = append(coins, coin.GetValue(e))
	}
	return coins
}

func TestTheFiringsOfAFastForwardStillWaitAfterALoad(t *testing.T) {
	w := newOrchard()
	check.OK(t, errors.Join(systems.Update(w, 300*ms), scheduler.New(w).FastForward(600*ms, 0)))
	data := mustSave(t, w)
	for range 2 {
		check.OK(t, savegame.Load(w, data))
	}
	check.Is(t, "those of the latest frame", ripe(w), []int{1, 0})
	check.OK(t, systems.Update(w, 0))
	check.Is(t, "those of the FastForward", ripe(w), []int{1, 1, 1, 0, 0})
}

func TestUnreadFiringsLastFromTheLoadThroughTheNextFrame(t *testing.T) {
	w := newOrchard()
	check.OK(t, systems.Update(w, 400*ms))
	data := mustSave(t, w)
	for frames, want := range [][]int{{1, 0, 1}, {1, 0, 1}, nil} {
		check.OK(t, savegame.Load(w, data))
		for range frames {
			check.OK(t, systems.Update(w, ms))
		}
		check.Is(t, "the firings", ripe(w), want)
		check.OK(t, systems.Update(w, ms))
		check.Is(t, "a frame after they were read", ripe(w), nil)
	}
}

func TestASaveLeavesOutTheFiringsThatHaveBeenRead(t *testing.T) {
	w := newOrchard()
	check.OK(t, systems.Update(w, 400*ms))
	ripe(w)
	check.OK(t, savegame.Load(w, mustSave(t, w)))
	check.Equal(t, ripe(w), nil)
}

func TestAFiringThatAPauseHasKeptOutlastsSavesInThePause(t *testing.T) {
	w := newOrchard()
	s := scheduler.New(w)
	check.OK(t, s.Update(200*ms))
	scheduler.Pause(s.Root(), "menu")
	for range 3 {
		check.OK(t, errors.Join(s.Update(ms), s.Update(ms), savegame.Load(w, mustSave(t, w))))
	}
	scheduler.Resume(s.Root(), "menu")
	check.OK(t, s.Update(ms))
	check.Equal(t, ripe(w), []int{1})
}

func TestALoadInsideEveryEndsItsStepsAndRepeatsNothing(t *testing.T) {
	game := decs.NewECS(newOrchard())
	steps, frames := 0, 0
	game.AddSystem(scheduler.New(game.World).System(100 * ms)).AddSystem(systems.Every(10*ms, func(*decs.ECS) {
		if steps++; steps == 3 {
			check.OK(t, savegame.Load(game.World, mustSave(t, game.World)))
		}
	})).AddSystem(systems.Unpaused(func(*decs.ECS) { frames++ }))
	game.Update()
	check.Is(t, "the steps and the frames", []int{steps, frames}, []int{3, 0})
	game.Update()
	check.Is(t, "a frame later", []int{steps, frames}, []int{13, 1})
}

func TestASaveHoldsTheRootsTimeThoughTheWorldHasNoRoot(t *testing.T) {
	w, loaded := newOrchard(), donburi.NewWorld()
	check.OK(t, errors.Join(systems.Update(w, 70*ms), systems.Update(loaded, time.Hour)))
	check.OK(t, savegame.Load(loaded, mustSave(t, w)))
	check.Is(t, "Now", scheduler.New(loaded).Now(), 70*ms)
}
