package removal_test

import (
	"testing"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine/removal"
	"github.com/ecstimer/ecstimer/internal/storage/store"
	"github.com/ecstimer/ecstimer/internal/testing/check"
)

func TestEntitiesGoInTheOrderOfMarkingAndEachIDOnce(t *testing.T) {
	w, tag := donburi.NewWorld(), donburi.NewTag()
	entities := w.CreateMany(3, tag)
	var marks removal.Marks
	var removed []donburi.Entity
	marks.Remove = func(e *donburi.Entry) {
		check.Is(t, "it is due inside a removal", marks.Due(), false)
		removed = append(removed, e.Entity())
		e.Remove()
		marks.Mark(w.Create(tag)) // which gets the same id
	}
	for _, i := range []int{2, 1, 0, 2} {
		marks.Mark(entities[i])
	}
	marks.Unmark(entities[1])
	marks.RemoveAll(store.Of(w))
	check.Equal(t, removed, []donburi.Entity{entities[2], entities[0]})
	check.Is(t, "the new ones are due", marks.Due(), true)
}
