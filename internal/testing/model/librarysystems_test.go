package model

import (
	"maps"
	"slices"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/ecs"

	"github.com/ecstimer/ecstimer/systems"
)

// gameSystems is what the op "systems" runs.
type gameSystems struct {
	ecs     *ecs.ECS
	runs    systemRuns
	running map[*donburi.Entry]time.Duration // in the last step of the outer Every
}

func newGameSystems(w donburi.World, everything *donburi.Query) *gameSystems {
	g := &gameSystems{ecs: ecs.NewECS(w)}
	inner := systems.Every(innerInterval, func(*ecs.ECS) { g.runs.Inner++ })
	innerUnpaused := systems.Unpaused(func(*ecs.ECS) { g.runs.InnerUnpaused++ })
	g.ecs.AddSystem(systems.Unpaused(func(*ecs.ECS) { g.runs.Unpaused++ }))
	g.ecs.AddSystem(systems.Every(outerInterval, func(game *ecs.ECS) {
		g.runs.Outer++
		inner(game)
		innerUnpaused(game)
		g.running = maps.Collect(systems.Running(w, everything))
	}))
	return g
}

func (l *library) runSystems() {
	g := l.systems
	g.runs, g.running = systemRuns{}, nil
	g.ecs.Update()
	l.events = append(l.events, systemsRan(g.runs))
	l.observeRunning(g.running)
}

func (l *library) observeRunning(running map[*donburi.Entry]time.Duration) {
	for slot := range slots {
		delta, yielded := running[l.entry(slot)]
		l.events = append(l.events, runningIs(slot, yielded, delta))
	}
}

func (l *library) read(key string) {
	var found []int
	for e := range systems.Fired(l.world, key) {
		found = append(found, slices.Index(l.slots[:], e.Entity()))
	}
	l.events = append(l.events, firedAre(key, found))
}
