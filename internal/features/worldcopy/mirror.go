package worldcopy

import (
	"sync"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// These mirror Donburi's private types, which nothing exported can set. They are
// checked at a world's first capture, so they cannot stop a game that makes none.

type world struct {
	id           donburi.WorldId
	index        *store.Index
	entities     *locationMap
	components   *components
	archetypes   []*archetype
	destroyed    []donburi.Entity
	entries      []*donburi.Entry
	nextEntityID uint32

	RemoveCallbacks, CreateCallbacks []func(donburi.World, donburi.Entity)
}

type locationMap struct {
	LocationMap []*store.Location
	Len         int
}

type components struct {
	storages         []*storage
	componentIndices map[int]int // the last row of each archetype
}

type storage struct {
	storages [][]*byte // by archetype, then row
}

type archetype struct {
	Index    int
	entities []donburi.Entity
	layout   *layout
	Lock     sync.Mutex
}

type layout struct {
	componentTypes []donburi.IComponentType
}

// mirrorOf returns Donburi's own world, which w is or wraps.
func mirrorOf(w donburi.World) (*world, error) {
	own, err := store.OwnWorld(w)
	if err != nil {
		return nil, err
	}
	return store.MirrorOf[world](own)
}
