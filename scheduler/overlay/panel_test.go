package overlay

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/storage/store"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
	"github.com/ecstimer/ecstimer/scheduler/rewind"
	"github.com/ecstimer/ecstimer/scheduler/schedulertest"
)

func crowd(t testing.TB, n int) (*schedulertest.Sim, *panel) {
	sim := schedulertest.New(t, 10)
	for i, entity := range sim.World.CreateMany(n, components.Timers) {
		scheduler.Every(sim.World.Entry(entity), time.Second+time.Duration(i*7919%n)*time.Millisecond, nil)
	}
	return sim, newPanel(store.Of(sim.World))
}

func textOf(lines []line) string {
	var all strings.Builder
	for _, l := range lines {
		all.WriteString(strings.Join(strings.Fields(l.text), " ") + "\n")
	}
	return all.String()
}

func TestACrowdLeavesRoomForTheStopped(t *testing.T) {
	sim, p := crowd(t, 100)
	e := sim.Spawn()
	scheduler.After(e, time.Hour, nil, scheduler.Key("a key that is far too long"))
	scheduler.Pause(e, "menu")
	sim.Step(5)
	lines := p.lines(9, nil)
	check.Equal(t, textOf(lines), `101 timers on 101 entities, 1 stopped
entity key left interval count scale
#2 (timer) 0.500s 1.000s 0 x1
#3 (timer) 0.519s 1.019s 0 x1
#4 (timer) 0.538s 1.038s 0 x1
#5 (timer) 0.557s 1.057s 0 x1
#102 paused by menu
a key that is … 1h0m0s 1h0m0s x1
and 96 more
`)
	check.Equal(t, lines[2].progress, 0.5)

	for room := -1; room < 120; room++ {
		lines := p.lines(room, nil)
		check.Equal(t, len(lines) <= max(room, 1), true)
		for _, l := range lines {
			check.Equal(t, utf8.RuneCountInString(l.text) <= columns, true)
		}
	}
}

func TestOnlyALargeListIsReused(t *testing.T) {
	for n, want := range map[int]int{100: 1, 10_000: 6} {
		sim, p := crowd(t, n)
		first := textOf(p.lines(20, nil))
		sim.Step(1)
		draws := 1
		for textOf(p.lines(20, nil)) == first && draws < 100 {
			draws++
		}
		check.Equal(t, draws, want)
	}
}

func TestDrawFitsTheListToTheScreen(t *testing.T) {
	sim, _ := crowd(t, 100)
	for size, want := range map[image.Point]int{{1280, 720}: 33, {320, 240}: 23, {1, 1}: 1} {
		Draw(ebiten.NewImage(size.X, size.Y), sim.World)
		check.Equal(t, len(store.Attach(store.Of(sim.World), newPanel).latest), want)
	}
}

func BenchmarkRenewing100000(b *testing.B) {
	_, p := crowd(b, 100_000)
	for b.Loop() {
		p.reuse = 0
		p.lines(42, nil)
	}
}

func TestFollowRefusesTheTypesOfEbitengine(t *testing.T) {
	check.Panics(t, func() { rewind.Follow[ebiten.Image](donburi.NewWorld()) }, "Ebitengine's")
}

func TestEntitiesKeepTheirOrder(t *testing.T) {
	sim, p := crowd(t, 4)
	p.lines(20, nil)
	first := slices.Clone(p.shown)
	sim.World.Remove(first[0])
	newcomer := sim.Spawn()
	scheduler.After(newcomer, time.Minute, nil)
	scheduler.Pause(sim.World.Entry(first[2]))
	for range 30 {
		sim.Step(1)
		p.lines(20, nil)
		check.Equal(t, p.shown, append(slices.Clone(first[1:]), newcomer.Entity()))
	}
}

func TestDrawOnlyAsksAfreshInEachCall(t *testing.T) {
	sim, _ := crowd(t, 5000)
	p, screen := store.Attach(store.Of(sim.World), newPanel), ebiten.NewImage(640, 480)
	Draw(screen, sim.World)
	for _, id := range []uint32{7, 4000} {
		DrawOnly(screen, sim.World, func(e *donburi.Entry) bool { return uint32(e.Id()) == id })
		check.Contains(t, textOf(p.latest), "1 timer on 1 entity", fmt.Sprint("#", id, " "))
	}
	Draw(screen, sim.World)
	check.Contains(t, textOf(p.latest), "5000 timers")
}

func TestEntitiesThatRunTheSameEndlessActionShareALine(t *testing.T) {
	sim, p := crowd(t, 1)
	orbiter := donburi.NewTag("Orbiter")
	for i := range 40 {
		e := sim.Spawn(orbiter)
		action.RunKeyed(e, "orbit", action.Forever(action.Wait(time.Second)))
		if i == 39 {
			scheduler.Pause(e, "stun")
		}
	}
	scheduler.After(sim.Spawn(orbiter), time.Second, nil, scheduler.Handler("typo"))
	check.Equal(t, textOf(p.lines(10, nil)), `2 timers, 40 actions on 42 entities, 1 stopped
entity key left interval count scale
#2 (timer) 1.000s 1.000s 0 x1
39 × Orbiter action orbit
#42 Orbiter paused by stun; action orbit
#43 Orbiter (typo) 1.000s unknown Handler
`)
}

func TestALongSummaryWraps(t *testing.T) {
	sim, p := crowd(t, 1000)
	sim.World.CreateMany(1000, donburi.NewComponentType[struct {
		A components.Cooldown
		B components.Charges
		C components.Stopwatch
		D components.Animator
	}]())
	check.Equal(t, textOf(p.lines(2, nil)), "1000 timers, 1000 cooldowns, 1000 sets of charges,\n1000 stopwatches, 1000 animators on 2000 entities, 0 stopped\n")
	for room := 1; room < 12; room++ {
		check.Is(t, "the lines fit", len(p.lines(room, nil)) <= room, true)
	}
}
