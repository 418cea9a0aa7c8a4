package worldcopy_test

import (
	"reflect"
	"slices"
	"sync"
	"testing"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/filter"

	"github.com/ecstimer/ecstimer/internal/features/worldcopy"
	"github.com/ecstimer/ecstimer/internal/state/follow"
	"github.com/ecstimer/ecstimer/internal/state/snapshot"
	"github.com/ecstimer/ecstimer/internal/storage/store"
	"github.com/ecstimer/ecstimer/internal/testing/check"
)

var (
	score = donburi.NewComponentType[*int]().SetName("Score")
	tag   = donburi.NewTag("Tag")
)

func describerOf(t *testing.T, w donburi.World) *worldcopy.Describer {
	d, err := worldcopy.DescriberOf(store.Of(w))
	check.OK(t, err)
	return d
}

func sumOf(t *testing.T, w donburi.World) uint64 {
	sum, err := describerOf(t, w).Write(nil)
	check.OK(t, err)
	return sum
}

// capture records w, and returns the function that puts it back.
func capture(t *testing.T, w donburi.World) (restore func()) {
	history, log, c := new(snapshot.History), new(snapshot.Log), describerOf(t, w).NewCopy()
	history.Record(log)
	check.OK(t, c.Capture(log))
	log.Finish()
	return func() {
		history.Restore(log, c.Empty)
		c.Fill()
	}
}

func newWorld() (donburi.World, []donburi.Entity) {
	w := donburi.NewWorld()
	entities := w.CreateMany(3, score)
	for i, entity := range entities {
		score.SetValue(w.Entry(entity), &i)
	}
	return w, entities
}

func scores(w donburi.World) (all []int) {
	for e := range donburi.NewQuery(filter.Contains(score)).Iter(w) {
		all = append(all, *score.GetValue(e))
	}
	return all
}

func TestACopyPutsBackEntitiesTheirOrderAndTheIDsThatComeNext(t *testing.T) {
	w, entities := newWorld()
	first, restore, before := w.Entry(entities[0]), capture(t, w), sumOf(t, w)
	next := w.Create(tag)
	*score.GetValue(w.Entry(entities[1])) = 9
	first.Remove()
	check.Equal(t, scores(w), []int{2, 9})
	restore()
	check.Equal(t, []any{scores(w), first.Valid(), w.Valid(next), sumOf(t, w)}, []any{[]int{0, 1, 2}, true, false, before})
	check.Is(t, "the next entity", w.Create(tag), next)
}

func TestAWorldGetsANewIDOnlyIfItLosesAnArchetype(t *testing.T) {
	w, entities := newWorld()
	id, restore := w.Id(), capture(t, w)
	w.Remove(entities[0])
	restore()
	check.Is(t, "the id is the same", w.Id() == id, true)
	w.Create(tag)
	restore()
	check.Equal(t, []any{w.Id() == id, len(w.Archetypes())}, []any{false, 1})
}

func TestADeclarationTakesEffectAtTheNextWalk(t *testing.T) {
	w, _ := newWorld()
	lines := func() (all []string) {
		_, err := describerOf(t, w).Write(func(path, value string) { all = append(all, path+" = "+value) })
		check.OK(t, err)
		return all
	}
	check.Is(t, "the score is written", slices.Contains(lines(), "#3 Score = 2"), true)
	worldcopy.Declare(store.Of(w), reflect.TypeFor[int](), follow.Shared)
	check.Is(t, "the shared score is written", slices.Contains(lines(), "#3 Score = 2"), false)
}

func TestTypesAreCheckedAgainAfterANewArchetypeOrDeclaration(t *testing.T) {
	type guarded struct{ sync.Mutex }
	w, _ := newWorld()
	describerOf(t, w)
	w.Remove(w.Create(donburi.NewComponentType[*guarded]().SetName("Guarded")))
	for range 2 {
		_, err := worldcopy.DescriberOf(store.Of(w))
		check.Fails(t, err, "Guarded", "a lock")
	}
	worldcopy.Declare(store.Of(w), reflect.TypeFor[guarded](), follow.Followed)
	describerOf(t, w)
}
