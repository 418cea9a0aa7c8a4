package action

import (
	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine/savefile"
	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// property reaches the value that a tween changes, for one round.
type property[T any] struct {
	get    func(*donburi.Entry) *T
	holder donburi.IComponentType // the component in which the value lies, or nil
	read   bool                   // the round has found the value
	// table is the archetype, counted from 1, in which the entity last had the holder.
	// It is 0 until the holder has been looked for.
	table int32 `state:"cache"`
}

func (r *property[T]) begin() { *r = property[T]{get: r.get} }

// address returns the value's address, and whether this round has found it for the first
// time. It returns nil if get does, and without asking get while e lacks the holder.
func (r *property[T]) address(e *donburi.Entry) (p *T, first bool) {
	table := int32(store.TableOf(e) + 1)
	if r.table == table {
		return r.get(e), false
	}
	if r.holder != nil && !e.HasComponent(r.holder) {
		return nil, false
	}
	p = r.get(e)
	if p == nil {
		return nil, false
	}
	if r.holder == nil && r.table == 0 {
		r.holder = store.ComponentAt(e, p)
	}
	first = !r.read
	r.read = true
	r.table = table
	return p, first
}

func (r *property[T]) save() savefile.Round {
	saved := savefile.Round{Unread: !r.read}
	if r.holder != nil {
		saved.Component, saved.Namesake = savefile.NameOf(r.holder)
	}
	return saved
}

// load reads what save wrote. If the program no longer has the holder, address looks for it again.
func (r *property[T]) load(w donburi.World, saved savefile.Round) {
	r.read = !saved.Unread
	if saved.Component != "" {
		r.holder, _ = savefile.FindComponent(w, saved.Component, saved.Namesake)
	}
}
