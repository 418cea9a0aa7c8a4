package ecs_test

import (
	"maps"
	"testing"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/filter"

	"github.com/ecstimer/ecstimer/ecs"
	"github.com/ecstimer/ecstimer/internal/testing/check"
)

var (
	a = donburi.NewComponentType[int]()
	b = donburi.NewComponentType[int]()
)

func TestCreateAfterDonburisOwnMove(t *testing.T) {
	w := donburi.NewWorld()
	w.Entry(w.Create(a)).AddComponent(b)
	check.Equal(t, w.Valid(w.Create(a, b)), true)
}

func TestCreateAfterAdd(t *testing.T) {
	w := donburi.NewWorld()
	moved := w.Entry(w.Create(a))
	a.SetValue(moved, 1)
	ecs.Add(moved, b)
	ecs.Add(moved, b)
	made := w.Entry(w.Create(a, b))
	a.SetValue(made, 2)
	check.Equal(t, []int{a.GetValue(moved), a.GetValue(made)}, []int{1, 2})
}

func TestCreateAfterRemove(t *testing.T) {
	w := donburi.NewWorld()
	e := w.Entry(w.Create(a, b))
	ecs.Remove(e, b)
	check.Equal(t, e.HasComponent(b), false)
	check.Equal(t, w.Valid(w.Create(a)), true)
}

func TestAddMendsALayoutThatTheGameMade(t *testing.T) {
	w := donburi.NewWorld()
	w.Entry(w.Create(a)).AddComponent(b)
	ecs.Add(w.Entry(w.Create(a)), b)
	check.Equal(t, w.Valid(w.Create(a, b)), true)
}

func TestMendingFiresNoCallback(t *testing.T) {
	w := donburi.NewWorld()
	e := w.Entry(w.Create(a))
	w.OnCreate(func(donburi.World, donburi.Entity) { t.Error("OnCreate ran") })
	w.OnRemove(func(donburi.World, donburi.Entity) { t.Error("OnRemove ran") })
	ecs.Add(e, b)
	check.Equal(t, w.Len(), 1)
}

func TestRemoveTheLastComponent(t *testing.T) {
	w := donburi.NewWorld()
	e := w.Entry(w.Create(a))
	ecs.Remove(e, a)
	check.Equal(t, []bool{e.Valid(), e.HasComponent(a)}, []bool{true, false})
}

func TestAddBeyond512Archetypes(t *testing.T) {
	w := donburi.NewWorld()
	e := w.Entry(w.Create(a))
	check.Archetypes(w, 600)
	ecs.Add(e, b)
	check.Equal(t, e.HasComponent(b), true)
}

func TestBadInput(t *testing.T) {
	w := donburi.NewWorld()
	e := w.Entry(w.Create(a))
	check.Panics(t, func() { ecs.Add(nil, a) }, "ecs.Add", "nil")
	check.Panics(t, func() { ecs.Remove(e, nil) }, "ecs.Remove", "nil")

	other := w.Entry(w.Create(a))
	e.Remove()
	ecs.Add(e, b)
	ecs.Remove(e, a)
	check.Equal(t, []bool{e.Valid(), other.HasComponent(a), other.HasComponent(b)}, []bool{false, true, false})
}

func TestEachVisitsOnceWhateverTheLoopChanges(t *testing.T) {
	for name, change := range map[string]func(donburi.World, *donburi.Entry){
		"add":    func(_ donburi.World, e *donburi.Entry) { ecs.Add(e, b) },
		"remove": func(_ donburi.World, e *donburi.Entry) { e.Remove() },
		"create": func(w donburi.World, _ *donburi.Entry) { w.Create(a) },
		"nested": func(w donburi.World, _ *donburi.Entry) {
			ecs.Each(w, donburi.NewQuery(filter.Contains(a)), func(e *donburi.Entry) { ecs.Add(e, b) })
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := donburi.NewWorld()
			want, visits := map[donburi.Entity]int{}, map[donburi.Entity]int{}
			for _, entity := range w.CreateMany(4, a) {
				want[entity] = 1
			}
			ecs.Each(w, donburi.NewQuery(filter.Contains(a)), func(e *donburi.Entry) {
				visits[e.Entity()]++
				change(w, e)
			})
			if !maps.Equal(visits, want) {
				t.Errorf("visits = %v", visits)
			}
		})
	}
}

func TestEachSkipsTheHeirOfARemovedEntity(t *testing.T) {
	w := donburi.NewWorld()
	entities := w.CreateMany(2, a)
	var heir *donburi.Entry
	visits := 0
	ecs.Each(w, donburi.NewQuery(filter.Contains(a)), func(*donburi.Entry) {
		visits++
		w.Remove(entities[1])
		heir = w.Entry(w.Create(a))
	})
	check.Equal(t, visits, 1)
	check.Equal(t, heir.Valid(), true)
}
