package listing_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/ecs"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/engine"
	"github.com/ecstimer/ecstimer/internal/features/listing"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
)

type (
	squad struct {
		Members []*member
		Rally   components.Cooldown
	}
	member struct {
		Squad   *squad
		Parent  *member
		Friends []*member
		Current *components.Cooldown
		Hit     map[any]components.Cooldown
		Reload  components.Cooldown
	}
)

var members = donburi.NewComponentType[member]().SetName("Member")

func spawnMembers(n int) (w donburi.World, entries []*donburi.Entry, all []*member) {
	w = donburi.NewWorld()
	for _, entity := range w.CreateMany(n, members, transform.Transform) {
		entries, all = append(entries, w.Entry(entity)), append(all, members.Get(w.Entry(entity)))
	}
	return w, entries, all
}

func rowsOf(w donburi.World) (rows []string) {
	for _, g := range listing.Build(engine.Of(w), listing.Unlimited).Groups {
		for _, r := range g.Rows {
			rows = append(rows, g.Name+": "+r.Key)
		}
	}
	return rows
}

func TestASharedCooldownIsListedOnce(t *testing.T) {
	w, entries, all := spawnMembers(2)
	shared := &squad{Members: all}
	for _, m := range all {
		m.Squad, m.Current = shared, &all[1].Reload
	}
	all[0].Reload.Start(entries[1], time.Second)
	check.SameList(t, "the rows", rowsOf(w), []string{"#1 Member: Member.Squad.Rally", "#1 Member: Member.Reload", "#2 Member: Member.Reload"})
	shared.Rally.Start(scheduler.New(w).Root(), time.Second)
	check.SameList(t, "the rows", rowsOf(w), []string{"root: Member.Squad.Rally", "#1 Member: Member.Reload", "#2 Member: Member.Reload"})
}

func TestTheCostOfSharedDataIsLinear(t *testing.T) {
	for name, link := range map[string]func(all []*member, entries []*donburi.Entry) (cooldowns int){
		"a squad": func(all []*member, _ []*donburi.Entry) int {
			shared := &squad{Members: all}
			for _, m := range all {
				m.Squad, m.Friends = shared, all
			}
			return len(all) + 1
		},
		"a chain of entities": func(all []*member, _ []*donburi.Entry) int {
			for i, m := range all[1:] {
				m.Parent = all[i]
			}
			return len(all)
		},
		"a chain of parents, half of it paused": func(_ []*member, entries []*donburi.Entry) int {
			for i, e := range entries[1:] {
				transform.AppendChild(entries[i], e, false)
			}
			scheduler.Pause(entries[len(entries)/2])
			return len(entries)
		},
		"a chain below one entity": func(all []*member, _ []*donburi.Entry) int {
			for range all {
				all[0].Parent = &member{Parent: all[0].Parent}
			}
			return 2 * len(all)
		},
	} {
		var bytes [2]uint64
		for i, n := range []int{500, 2000} {
			w, entries, all := spawnMembers(n)
			want := link(all, entries)
			bytes[i] = check.Allocated(func() { check.Is(t, "the rows of "+name, len(rowsOf(w)), want) })
		}
		check.Is(t, fmt.Sprint(name, " allocates ", bytes, ", which is linear"), bytes[1] < 6*bytes[0], true)
	}
}

// tripwire fails a test that marshals it.
type tripwire struct {
	t      *testing.T
	Reload components.Cooldown
}

func (w *tripwire) MarshalJSON() ([]byte, error) {
	w.t.Error("a key has been followed")
	return []byte("0"), nil
}

func TestNoKeyIsFollowed(t *testing.T) {
	type boxed struct{ Inside [1]any }
	w, entries, all := spawnMembers(1)
	all[0].Hit = map[any]components.Cooldown{&tripwire{t: t}: {}, boxed{[1]any{&tripwire{t: t}}}: {}, "wall": {}, entries[0]: {}}
	byPointer := donburi.NewComponentType[map[*tripwire]components.Cooldown]().SetName("Hits")
	byPointer.SetValue(w.Entry(w.Create(byPointer)), map[*tripwire]components.Cooldown{{t: t}: {}})
	check.SameList(t, "the rows", rowsOf(w), []string{
		`#1 Member: Member.Hit["wall"]`, "#1 Member: Member.Hit[#1]", "#1 Member: Member.Hit[?]", "#1 Member: Member.Hit[?]", "#1 Member: Member.Reload", "#2 Hits: Hits[?]",
	})
}

func TestEachEntityHasTheRateAndTheReasonsOfItsAncestors(t *testing.T) {
	w, entries, _ := spawnMembers(7)
	scheduler.SetTimeScale(scheduler.New(w).Root(), 2)
	for child, parent := range []int{1, 2, 0, 0, 3, 4, 5} { // the first three are a cycle
		transform.AppendChild(entries[parent], entries[child], false)
	}
	scheduler.Pause(entries[3], "stun")
	entries[5].AddComponent(components.Independent)
	var got []string
	for _, g := range listing.Build(engine.Of(w), listing.Unlimited).Groups[1:] {
		got = append(got, g.Scale+" "+g.OwnWhy)
	}
	check.SameList(t, "the entities", got, []string{"x2 ", "x2 ", "x2 ", "x2 paused by stun", "x2 paused by stun on #4 Member", "x1 ", "x1 "})
}

func TestALayerIsNotAnEntitysName(t *testing.T) {
	w := donburi.NewWorld()
	ecs.NewECS(w).Create(1, members)
	check.SameList(t, "the rows", rowsOf(w), []string{"#1 Member: Member.Reload"})
}
