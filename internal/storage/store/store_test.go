package store

import (
	"reflect"
	"strings"
	"testing"

	"github.com/yohamta/donburi"
)

func TestAChangedDonburiIsRefused(t *testing.T) {
	type moved struct {
		Component, Archetype int
		Valid                bool
	}
	type narrower struct {
		Archetype, Component int32
		Valid                bool
	}
	type entryWith[Loc any] struct {
		World  *int
		id     uint32
		entity donburi.Entity
		loc    *Loc
	}
	if err := checkMirror[entry](reflect.TypeOf(entryWith[Location]{nil, 0, 0, nil})); err != nil {
		t.Errorf("a true copy is refused: %v", err)
	}
	for name, err := range map[string]error{
		"fields in another order":   checkMirror[Location](reflect.TypeFor[moved]()),
		"a change behind a pointer": checkMirror[entry](reflect.TypeFor[entryWith[narrower]]()),
		"another element type":      checkMirror[Children](reflect.TypeFor[struct{ Children []donburi.Entity }]()),
		"values for pointers":       checkMirror[storage[byte]](reflect.TypeOf(struct{ storages [][]uintptr }{nil})),
		"another pointer type":      checkMirror[Parent](reflect.TypeFor[struct{ Parent *Location }]()),
	} {
		for _, word := range []string{"v1.15.7", "replace", "fork"} {
			if err == nil || !strings.Contains(err.Error(), word) {
				t.Errorf("%s: the error is %v, want one with %q", name, err, word)
			}
		}
	}
}

func TestEntryOfARemovedEntitySparesItsSuccessor(t *testing.T) {
	w, tag := donburi.NewWorld(), donburi.NewTag()
	old := w.Create(tag)
	w.Remove(old)
	heir := w.Entry(w.Create(tag))
	if Of(w).Entry(old) != nil || !heir.Valid() || heir.Id() != old.Id() {
		t.Errorf("the heir is %v", heir)
	}
}

func TestSparseForgetsAnEarlierEntityOfTheId(t *testing.T) {
	w, tag := donburi.NewWorld(), donburi.NewTag()
	old := w.Create(tag)
	w.Remove(old)
	heir := w.Create(tag)

	var s Sparse[int]
	*s.Ref(old) = 7
	if s.Find(heir) != nil || *s.Ref(heir) != 0 || s.Find(old) != nil || len(s.Items) != 1 {
		t.Errorf("items = %v", s.Items)
	}
}
