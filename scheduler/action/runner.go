package action

import (
	"slices"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/core"
	"github.com/ecstimer/ecstimer/internal/store"
)

// runner holds the actions of one world. It is a core.Layer.
type runner struct {
	world    *core.World
	handles  []*Handle // in the order of starting, with some that have ended
	byEntity map[donburi.Entity][]*Handle
	keyed    map[name]*Handle
	stepping bool
}

func runnerOf(e *donburi.Entry) *runner { return store.Attach(store.Of(e.World), newRunner) }

func newRunner(s *store.Store) *runner {
	r := &runner{world: core.In(s), byEntity: map[donburi.Entity][]*Handle{}, keyed: map[name]*Handle{}}
	r.world.Join(core.Actions, r)
	return r
}

func (r *runner) add(h *Handle) {
	if h.name.key != "" {
		r.keyed[h.name].Cancel()
		r.keyed[h.name] = h
	}
	if len(r.handles) == cap(r.handles) && !r.stepping {
		r.sweep()
		r.handles = slices.Grow(r.handles, len(r.handles))
	}
	siblings := r.byEntity[h.name.entity]
	h.place = len(siblings)
	r.handles, r.byEntity[h.name.entity] = append(r.handles, h), append(siblings, h)
}

func (r *runner) forget(h *Handle) {
	delete(r.keyed, h.name)
	siblings := r.byEntity[h.name.entity]
	last := len(siblings) - 1
	siblings[last].place = h.place
	siblings[h.place], siblings[last] = siblings[last], nil
	if last == 0 {
		delete(r.byEntity, h.name.entity)
	} else {
		r.byEntity[h.name.entity] = siblings[:last]
	}
}

func (r *runner) sweep() {
	r.stepping = false
	r.handles = slices.DeleteFunc(r.handles, func(h *Handle) bool { return h.state != running })
}

func (r *runner) Run() {
	r.stepping = true
	defer r.sweep()
	for _, h := range r.handles {
		if h.state == running {
			h.step()
		}
	}
}

func (r *runner) Owners() (entities []donburi.Entity) {
	for _, h := range r.handles {
		if h.Active() {
			entities = append(entities, h.name.entity)
		}
	}
	return entities
}

func (r *runner) Cancel(entity donburi.Entity) {
	for _, h := range slices.Backward(r.byEntity[entity]) {
		h.Cancel()
	}
}

func (r *runner) Clear() {
	for _, h := range r.handles {
		h.Cancel()
	}
}
