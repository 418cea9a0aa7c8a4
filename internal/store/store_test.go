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
	defer func() {
		if message, _ := recover().(string); !strings.Contains(message, "v1.15.7") {
			t.Errorf("panic = %q", message)
		}
	}()
	mustMirror[location](reflect.TypeFor[moved]())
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
