package components

import (
	"fmt"
	"iter"
	"slices"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/filter"

	"github.com/ecstimer/ecstimer/internal/engine"
	"github.com/ecstimer/ecstimer/internal/engine/timerlist"
	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// Timers holds any number of an entity's timers. They end when the component is
// removed or overwritten, or when the entity is removed.
var Timers = newTimersType()

// TimersType is the type of [Timers]. It works wherever Donburi takes a donburi.IComponentType.
// Unlike a donburi.ComponentType, it tells the data which entity it belongs to.
type TimersType struct{ componentType }

type componentType = donburi.IComponentType

func newTimersType() *TimersType {
	t := &TimersType{donburi.NewComponentType[TimersData]().SetName("ecstimer.Timers")}
	// Layouts hold t, so t takes the place of the type that it wraps in Donburi's own list.
	all := donburi.AllComponentTypes()
	all[slices.Index(all, t.componentType)] = t
	return t
}

// Get returns e's timers. If e is not valid, timers that are added to the result never start.
// It panics if e is nil, or lacks the component.
func (t *TimersType) Get(e *donburi.Entry) *TimersData {
	if !t.isOn("components.Timers.Get", e) {
		return (*TimersData)(timerlist.Gone())
	}
	d := donburi.Get[timerlist.Data](e, t)
	if !d.IsClaimedBy(e) {
		d = engine.Of(e.World).Timers.Claim(e, d)
	}
	return (*TimersData)(d)
}

// GetValue returns a copy of what [TimersType.Get] does. The copy refers to the same timers.
func (t *TimersType) GetValue(e *donburi.Entry) TimersData { return *t.Get(e) }

// Set makes data e's component, which ends e's timers unless data holds them. If another entity
// has data, e gets an empty component. It does nothing if e is not valid, and panics as Get does.
func (t *TimersType) Set(e *donburi.Entry, data *TimersData) {
	if t.isOn("components.Timers.Set", e) {
		donburi.Set(e, t, data)
		t.Get(e)
	}
}

// SetValue is [TimersType.Set] for a value. The component keeps its address.
func (t *TimersType) SetValue(e *donburi.Entry, value TimersData) {
	if t.isOn("components.Timers.SetValue", e) {
		component := t.Get(e)
		*component = value
		t.Get(e)
	}
}

// isOn reports whether e is valid. It panics, naming call, if e is nil or lacks the component.
func (t *TimersType) isOn(call string, e *donburi.Entry) bool {
	if !store.Usable(call, e) {
		return false
	}
	if !e.HasComponent(t) {
		panic(fmt.Sprintf("%s: %v has no Timers; create it with that component, or add it first", call, e.Entity()))
	}
	return true
}

// Iter yields the entities that have the component.
func (t *TimersType) Iter(w donburi.World) iter.Seq[*donburi.Entry] { return t.query(w).Iter(w) }

// Each calls visit for each entity that has the component.
func (t *TimersType) Each(w donburi.World, visit func(*donburi.Entry)) { t.query(w).Each(w, visit) }

// First returns the first entity that has the component, and whether there is one.
func (t *TimersType) First(w donburi.World) (*donburi.Entry, bool) { return t.query(w).First(w) }

// MustFirst is [TimersType.First], but panics if there is none.
func (t *TimersType) MustFirst(w donburi.World) *donburi.Entry {
	e, found := t.First(w)
	if !found {
		panic("components.Timers.MustFirst: no entity has the component")
	}
	return e
}

// String returns the component's name.
func (t *TimersType) String() string { return t.Name() }

// timersQuery is kept in each world, as a query that worlds share would race between them.
type timersQuery struct{ *donburi.Query }

func (t *TimersType) query(w donburi.World) *donburi.Query {
	return store.Attach(store.Of(w), func(*store.Store) *timersQuery {
		return &timersQuery{donburi.NewQuery(filter.Contains(t))}
	}).Query
}
