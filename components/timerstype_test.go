package components_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/filter"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler/rewind"
)

func TestAddOnAValueOfNoEntityPanics(t *testing.T) {
	var prefab components.TimersData
	check.Panics(t, func() { prefab.Add(components.TimerSpec{}) }, "Timers.Get", "[]TimerSpec")
	check.Is(t, "its timers", slices.Collect(prefab.All()), nil)
}

func TestAPrefabFiresOnEachEntity(t *testing.T) {
	r := newRig(t)
	prefab := []components.TimerSpec{{Delay: 100 * ms, Func: r.record}, {Delay: 200 * ms, Func: r.record}}
	for _, entity := range r.w.CreateMany(3, components.Timers) {
		for _, spec := range prefab {
			components.Timers.Get(r.w.Entry(entity)).Add(spec)
		}
	}
	r.step(3)
	check.Equal(t, r.calls, []int{1, 1, 1, 2, 2, 2})
}

func TestAddThroughAKeptPointerWhoseOwnerHasGone(t *testing.T) {
	for name, end := range map[string]func(*rig){
		"the entity":    func(r *rig) { r.e.Remove() },
		"its id too":    func(r *rig) { r.e.Remove(); r.w.Create(components.Timers, components.Independent) },
		"the component": func(r *rig) { r.e.RemoveComponent(components.Timers) },
		"and a new one": func(r *rig) { r.e.RemoveComponent(components.Timers); r.e.AddComponent(components.Timers) },
	} {
		r := newRig(t)
		r.e.AddComponent(components.Independent)
		kept := components.Timers.Get(r.e)
		end(r)
		check.Is(t, name+": Active", kept.Add(components.TimerSpec{Func: r.record}).Active(), false)
		r.step(2)
		check.Is(t, name+": the calls", r.calls, nil)
	}
}

func TestGetOnARemovedEntitySparesTheOthers(t *testing.T) {
	r := newRig(t)
	other := r.w.Entry(r.w.Create(components.Timers))
	r.e.Remove()
	check.Is(t, "Active", r.add(components.TimerSpec{}).Active(), false)
	check.Is(t, "the other's timers", slices.Collect(components.Timers.Get(other).All()), nil)
}

func TestAValueThatIsSetKnowsItsEntity(t *testing.T) {
	r := newRig(t)
	data := new(components.TimersData)
	components.Timers.Set(r.e, data)
	data.Add(components.TimerSpec{Delay: 500 * ms, Func: r.record})
	components.Timers.SetValue(r.e, components.TimersData{})
	data.Add(components.TimerSpec{Delay: 200 * ms, Func: r.record})
	r.step(6)
	check.Equal(t, r.calls, []int{2})
}

func TestGetPanicsWithoutTheComponent(t *testing.T) {
	w := donburi.NewWorld()
	check.Panics(t, func() { components.Timers.Get(w.Entry(w.Create(components.Independent))) }, "Timers.Get", "has no Timers")
	check.Panics(t, func() { components.Timers.Get(nil) }, "Timers.Get", "nil")
}

func TestGetChangesNoSum(t *testing.T) {
	r := newRig(t)
	r.every(time.Second)
	donburi.Set(r.w.Entry(r.w.Create(components.Timers)), components.Timers, components.Timers.Get(r.e))
	r.w.Create(components.Timers)
	before, err := rewind.Sum(r.w)
	components.Timers.Each(r.w, func(e *donburi.Entry) { components.Timers.Get(e) })
	after, errAfter := rewind.Sum(r.w)
	check.OK(t, errors.Join(err, errAfter))
	check.Equal(t, after, before)
}

func TestAPointerFromAfterACaptureOutlivesTheRestore(t *testing.T) {
	r := newRig(t)
	var checkpoint rewind.Checkpoint
	check.OK(t, checkpoint.Capture(r.w))
	kept := components.Timers.Get(r.e)
	check.OK(t, checkpoint.Restore())
	kept.Add(components.TimerSpec{Func: r.record})
	r.step(1)
	check.Equal(t, r.calls, []int{1})
}

func TestTimersWorksAsAComponentType(t *testing.T) {
	r := newRig(t)
	only := []*donburi.Entry{r.e}
	check.Is(t, "Iter", slices.Collect(components.Timers.Iter(r.w)), only)
	check.Is(t, "a filter", slices.Collect(donburi.NewQuery(filter.Contains(components.Timers)).Iter(r.w)), only)
	check.Is(t, "MustFirst", components.Timers.MustFirst(r.w) == r.e, true)
	named := slices.DeleteFunc(slices.Clone(donburi.AllComponentTypes()), func(c donburi.IComponentType) bool { return c.Name() != components.Timers.Name() })
	check.Is(t, "AllComponentTypes has it, once", slices.Equal(named, []donburi.IComponentType{components.Timers}), true)
	check.Panics(t, func() { components.Timers.MustFirst(donburi.NewWorld()) }, "MustFirst")
}
