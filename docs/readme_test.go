package docs_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/math"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
	"github.com/ecstimer/ecstimer/scheduler/rewind"
	"github.com/ecstimer/ecstimer/scheduler/savegame"
	"github.com/ecstimer/ecstimer/scheduler/schedulertest"
)

// This is the code of the README, apart from its program.

func TestAStunDelaysTheFuse(t *testing.T) {
	sim := schedulertest.New(t, 60)
	bomb := sim.Spawn()
	scheduler.After(bomb, time.Second, sim.Record("boom"))
	scheduler.PauseFor(bomb, 500*time.Millisecond, "stun")
	sim.Advance(2 * time.Second)
	sim.Expect("boom", 90)
}

func TestTheFeaturesOfTheReadme(t *testing.T) {
	newGame()
	type GunData struct{ Reload components.Cooldown }
	Gun := donburi.NewComponentType[GunData]().SetName("Gun")
	hero, door := world.Entry(world.Create(Gun)), spawn()
	var shots []int
	shoot := func() { shots = append(shots, frame) }

	action.Run(door, action.MoveBy(math.Vec2{Y: -64}, time.Second, action.OutQuad))
	play(60, func() {
		if Gun.Get(hero).Reload.Try(hero, 300*time.Millisecond) {
			shoot()
		}
	})

	var checkpoint rewind.Checkpoint
	must(checkpoint.Capture(world))
	door.Remove()
	must(checkpoint.Restore()) // the door is back

	opened := transform.WorldPosition(door).Y
	data, err := savegame.Save(world)
	must(err)
	must(savegame.Load(world, data))

	got := fmt.Sprint(shots, opened, Gun.Get(Gun.MustFirst(world)).Reload.Remaining())
	if want := "[1 19 37 55] -64 216.666666ms"; got != want { // 13 of the last wait's 18 frames are left
		t.Errorf("got %s, want %s", got, want)
	}
}
