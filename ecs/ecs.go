// Package ecs adds and removes components inside a loop over entities. Use it in place of
// Query.Each, AddComponent and RemoveComponent:
//
//	ecs.Each(world, enemies, func(e *donburi.Entry) {
//		ecs.Add(e, Burning)
//	})
//
// With Donburi's own calls that loop visits some entities twice.
package ecs

import (
	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// Add gives e the component c, unless it has it. It moves e to another archetype at
// once, so a loop that calls it must use [Each].
//
// Unlike AddComponent, it sees the changes that wait for the next Update: it adds a component that
// was waiting, with its data, and keeps one that was about to be removed. Adding
// Paused is always the same as scheduler.Pause with no reason.
//
// It does nothing if e is not valid, and panics if e or c is nil.
func Add(e *donburi.Entry, c donburi.IComponentType) {
	if store.UsableWith("ecs.Add", e, c) {
		store.Of(e.World).Add(e, c)
	}
}

// Remove takes the component c from e, whether e has it or is waiting for it. It is
// otherwise like [Add]. Donburi needs every entity to have a component, so if c is
// e's last, a private tag takes its place.
func Remove(e *donburi.Entry, c donburi.IComponentType) {
	if store.UsableWith("ecs.Remove", e, c) {
		store.Of(e.World).Remove(e, c)
	}
}

// Each calls visit once for each entity that matches q when the loop begins,
// whatever visit changes. It skips an entity that is removed before its turn,
// and does not visit those created meanwhile. Loops may nest. Like any query, it
// must not run inside World.OnCreate.
func Each(w donburi.World, q *donburi.Query, visit func(*donburi.Entry)) {
	s := store.Of(w)
	buffers := store.BuffersOf[donburi.Entity](s)
	entities := buffers.Take()
	for e := range q.Iter(w) {
		entities = append(entities, e.Entity())
	}
	for _, entity := range entities {
		if e := s.Entry(entity); e != nil {
			visit(e)
		}
	}
	buffers.Return(entities)
}
