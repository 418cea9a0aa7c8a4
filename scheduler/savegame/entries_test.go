package savegame_test

import (
	"errors"
	"runtime"
	"testing"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/rewind"
	"github.com/ecstimer/ecstimer/scheduler/savegame"
)

// These test what becomes of the entries that a game keeps over a Load.

func addCoins(w donburi.World, n int) (entries []*donburi.Entry) {
	for i := range n {
		entries = append(entries, w.Entry(w.Create(coin, transform.Transform)))
		coin.SetValue(entries[i], i)
	}
	return entries
}

func countValid(entries []*donburi.Entry) (n int) {
	for _, e := range entries {
		if e.Valid() {
			n++
		}
	}
	return n
}

func TestAKeptEntryIsInvalidAfterALoadAndStaysSo(t *testing.T) {
	w, without := donburi.NewWorld(), savegame.Without(particle)
	root, menu, kept := scheduler.New(w).Root(), w.Entry(w.Create(particle)), addCoins(w, 4)
	transform.AppendChild(kept[0], kept[1], false)
	data := mustSave(t, w, without)
	kept[2].Remove()
	scheduler.RemoveLater(kept[3])

	check.OK(t, savegame.Load(w, data, without))
	check.Is(t, "the valid entries after the load", countValid(kept), 0)
	check.Is(t, "those of the root and the menu", countValid([]*donburi.Entry{root, menu}), 2)
	for e := range coin.Iter(w) {
		check.Is(t, "an id is reused", e.Id() <= 6, true)
		scheduler.RemoveLater(e)
	}
	scheduler.New(w).Flush()
	addCoins(w, 9)
	check.Is(t, "after their ids have been reused again", countValid(kept), 0)
}

func TestAKeptEntryDoesNotBecomeWhatOnRemoveCreates(t *testing.T) {
	w := donburi.NewWorld()
	kept := addCoins(w, 3)
	data, callbacks := mustSave(t, w), 0
	w.OnRemove(func(w donburi.World, entity donburi.Entity) {
		if e := w.Entry(entity); e.HasComponent(coin) && coin.GetValue(e) != 2 {
			check.Is(t, "OnRemove gets the entry that the game has", e == kept[coin.GetValue(e)] && e.Valid(), true)
			kept[2].Remove()
			w.Create(particle)
			callbacks++
		}
	})
	check.OK(t, savegame.Load(w, data, savegame.Without(particle)))
	check.Equal(t, []int{callbacks, count(w, particle), countValid(kept)}, []int{2, 2, 0})
}

func TestARestoreMakesTheEntriesOfItsOwnTimeRight(t *testing.T) {
	w := donburi.NewWorld()
	old := addCoins(w, 3)
	scheduler.After(old[1], ms, nil, scheduler.Key("fuse"))
	var before, after rewind.Checkpoint
	check.OK(t, errors.Join(before.Capture(w), savegame.Load(w, mustSave(t, w)), after.Capture(w)))
	var loaded []*donburi.Entry
	for e := range coin.Iter(w) {
		loaded = append(loaded, e)
	}
	for range 2 {
		check.OK(t, before.Restore())
		check.Is(t, "before the load", []any{countValid(old), countValid(loaded), coin.GetValue(old[1]), w.Entry(old[1].Entity()) == old[1]}, []any{3, 0, 1, true})
		check.OK(t, scheduler.New(w).Update(ms))
		check.Is(t, "the timer", scheduler.Find(old[1], "fuse").JustFired(), true)
		check.OK(t, after.Restore())
		check.Is(t, "after the load", []int{countValid(old), countValid(loaded)}, []int{0, 3})
	}
}

func TestLoadingAgainAndAgainTakesSteadyMemory(t *testing.T) {
	w := donburi.NewWorld()
	addCoins(w, 100)
	data := mustSave(t, w)
	heapAfter := func(loads int) int64 {
		for range loads {
			check.OK(t, savegame.Load(w, data))
		}
		return check.LiveHeap()
	}
	if before, after := heapAfter(5), heapAfter(300); after-before > 32<<10 {
		t.Errorf("the heap grew by %d bytes", after-before)
	}
	runtime.KeepAlive(w)
}
