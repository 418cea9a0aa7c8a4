package store

import (
	"reflect"
	"strconv"
	"strings"
	"sync"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/ecs"
)

// layoutSpy is a world that only notes the last component of the layout that it is asked to create.
type layoutSpy struct {
	donburi.World
	last donburi.IComponentType
}

func (w *layoutSpy) CreateMany(_ int, layout ...donburi.IComponentType) []donburi.Entity {
	w.last = layout[len(layout)-1]
	return nil
}

var (
	scratchECS = sync.OnceValue(func() *ecs.ECS { return ecs.NewECS(new(layoutSpy)) })
	scratchUse sync.Mutex
)

// LayerTag returns the private tag that Donburi's package ecs gives the entities of layer n. At a
// layer's first use Donburi makes the tag, with no lock, and grows a global slice to n.
func LayerTag(n int) donburi.IComponentType {
	scratchUse.Lock()
	defer scratchUse.Unlock()
	scratchECS().CreateMany(ecs.LayerID(n), 0)
	return scratchECS().World.(*layoutSpy).last
}

// LayerOf is the inverse of LayerTag. It returns false for any other type, even one of the same name.
func LayerOf(c donburi.IComponentType) (n int, ok bool) {
	const highest = 1 << 24 // to ask for a higher one would take hundreds of megabytes
	digits, ok := strings.CutPrefix(c.Name(), "Layer")
	if !ok || c.Typ() != reflect.TypeFor[donburi.Tag]() {
		return 0, false
	}
	n, err := strconv.Atoi(digits)
	return n, err == nil && 0 <= n && n <= highest && LayerTag(n) == c
}
