package store

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/yohamta/donburi"
)

// OwnWorld returns a pointer to Donburi's own world, which w is or wraps. It fails for a wrapper that has no entities.
func OwnWorld(w donburi.World) (reflect.Value, error) {
	for _, a := range w.Archetypes() {
		if a.Count() > 0 {
			return reflect.ValueOf(w.Entry(a.Entities()[0]).World), nil
		}
	}
	if reflect.TypeOf(w) != reflect.TypeOf(donburi.Entry{}.World) {
		return reflect.Value{}, fmt.Errorf("the world is an empty %T, and not from donburi.NewWorld", w)
	}
	return reflect.ValueOf(w), nil
}

// Entries is the private table in which a world keeps one *Entry for each id. Donburi reuses
// that entry with its id, so an entry that the game has kept comes to mean another entity.
type Entries struct {
	byID     *[]*donburi.Entry
	onRemove *[]func(donburi.World, donburi.Entity)
}

// Entries returns the world's table, or an error if this Donburi keeps it in another way.
func (s *Store) Entries() (*Entries, error) {
	world, err := OwnWorld(s.World)
	if err != nil { // the table cannot be reached, and holds the entry of no live entity
		return &Entries{new([]*donburi.Entry), new([]func(donburi.World, donburi.Entity))}, nil
	}
	t := new(Entries)
	if !findField(world, "entries", &t.byID) || !findField(world, "removeCallbacks", &t.onRemove) {
		return nil, unsupported("world")
	}
	return t, nil
}

// findField makes *at point to a field of the struct that pointer points to, and reports whether there is such a field.
func findField[T any](pointer reflect.Value, name string, at **T) bool {
	field := pointer.Elem().FieldByName(name)
	if !field.IsValid() || field.Type() != reflect.TypeFor[T]() {
		return false
	}
	*at = (*T)(field.Addr().UnsafePointer())
	return true
}

// RetireRemoved gives each free id a new entry, and does the same for each entity that is removed until stop is called.
func (t *Entries) RetireRemoved() (stop func()) {
	for id, e := range *t.byID {
		if e != nil && !Locate(e).Valid {
			t.replace(id)
		}
	}
	// Ours is the last callback, so the game's still get a valid entry.
	ours := len(*t.onRemove)
	*t.onRemove = append(*t.onRemove, func(_ donburi.World, entity donburi.Entity) { t.replace(int(entity.Id())) })
	return func() { *t.onRemove = slices.Delete(*t.onRemove, ours, ours+1) }
}

func (t *Entries) replace(id int) {
	old := (*t.byID)[id]
	fresh := *old
	(*t.byID)[id] = &fresh
	Retire(old)
}

// nowhere is the location of every retired entry. Nothing writes to it.
var nowhere Location

// Retire makes e, which is no longer in its world's table, invalid whatever becomes of its id. World.Entry
// undoes that, once e is back in the table.
func Retire(e *donburi.Entry) {
	readyBit := donburi.Null.Ready()
	mirror := (*entry)(unsafe.Pointer(e))
	mirror.entity, mirror.loc = mirror.entity&^readyBit, &nowhere
}
