package store_test

import (
	"testing"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/storage/store"
	"github.com/ecstimer/ecstimer/internal/testing/check"
)

func TestAFlushRemovesAComponentOnlyIfItIsStillEmpty(t *testing.T) {
	w, count := donburi.NewWorld(), donburi.NewComponentType[int]()
	s := store.Of(w)
	var column store.Deferred[int]
	column.Init(s, store.Rules[int]{Type: count, Empty: func(n *int) bool { return *n == 0 }})
	entities := w.CreateMany(2, count, donburi.NewTag())
	empty, refilled := w.Entry(entities[0]), w.Entry(entities[1])
	column.RemoveIfEmpty(empty)
	column.RemoveIfEmpty(refilled)
	count.SetValue(refilled, 3)
	check.Is(t, "it is there before the flush", empty.HasComponent(count), true)
	s.Flush()
	check.Equal(t, []bool{empty.HasComponent(count), refilled.HasComponent(count)}, []bool{false, true})
}
