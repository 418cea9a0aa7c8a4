package action

import (
	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine/savefile"
	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// field reaches the value that a tween changes, for one round.
type field[T any] struct {
	get    func(*donburi.Entry) *T
	holder donburi.IComponentType // the component in which the value lies, or nil
	read   bool                   // the round has found the value
	// table is the archetype, counted from 1, in which the entity last had the holder.
	// It is 0 until the holder has been looked for.
	table int32 `state:"cache"`
}

func (f *field[T]) begin() { *f = field[T]{get: f.get} }

// address returns the value's address, and whether this round has found it for the first
// time. It returns nil if get does, and without asking get while e lacks the holder.
func (f *field[T]) address(e *donburi.Entry) (p *T, first bool) {
	table := int32(store.TableOf(e) + 1)
	if f.table == table {
		return f.get(e), false
	}
	if f.holder != nil && !e.HasComponent(f.holder) {
		return nil, false
	}
	p = f.get(e)
	if p == nil {
		return nil, false
	}
	if f.holder == nil && f.table == 0 {
		f.holder = store.ComponentAt(e, p)
	}
	first = !f.read
	f.read = true
	f.table = table
	return p, first
}

func (f *field[T]) save() savefile.Round {
	saved := savefile.Round{Unread: !f.read}
	if f.holder != nil {
		saved.Component, saved.Namesake = savefile.NameOf(f.holder)
	}
	return saved
}

// load undoes save. If the program no longer has the holder, address looks for it again.
func (f *field[T]) load(w donburi.World, saved savefile.Round) {
	f.read = !saved.Unread
	if saved.Component != "" {
		f.holder, _ = savefile.FindComponent(w, saved.Component, saved.Namesake)
	}
}
