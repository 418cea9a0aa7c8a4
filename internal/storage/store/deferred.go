package store

import (
	"slices"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/state/digest"
	"github.com/ecstimer/ecstimer/internal/state/snapshot"
)

// keptChanges is the most changes that a Deferred keeps room for between frames.
const keptChanges = 256

// Deferred is a Column whose component comes and goes only in [Store.Flush].
// Nothing tells whether the game is inside a query, where a move would derail
// its loop. So new data waits beside the world, where getters find it.
type Deferred[T any] struct {
	Column[T]
	rules   Rules[T]
	changes Sparse[deferredChange[T]]
}

type deferredChange[T any] struct {
	pending       *T   // data that is yet to be added, or nil
	removeIfEmpty bool // see Rules.Empty
	yields        bool // see Deferred.Yield
}

// Rules describes a deferred component.
type Rules[T any] struct {
	Type donburi.IComponentType
	// First has the component added before the others. That decides the order in which
	// archetypes are made, and so the order of the game's queries.
	First bool
	// Merge folds pending data into a component that the game added meanwhile.
	Merge func(e *donburi.Entry, added, pending *T)
	// Empty reports that the data says nothing, so that the component may go.
	Empty func(*T) bool
	// Added is told of each [Store.Add], even of a component that is there. It may be nil.
	Added func(*T)
}

// deferredColumn is a Deferred of any type.
type deferredColumn interface {
	componentType() donburi.IComponentType
	Has(e *donburi.Entry) bool
	addNow(e *donburi.Entry)
	dropPending(e *donburi.Entry)
	RemoveIfEmpty(e *donburi.Entry)
	flush()
	capture(*snapshot.Log)
	describe(*digest.Writer)
}

// Init readies d, and has the store flush it.
func (d *Deferred[T]) Init(s *Store, rules Rules[T]) {
	*d = Deferred[T]{Column: NewColumn[T](s, rules.Type), rules: rules}
	if rules.First {
		s.deferred = slices.Insert(s.deferred, 0, deferredColumn(d))
	} else {
		s.deferred = append(s.deferred, d)
	}
}

// Pending reports whether any change waits. If none does, At tells all.
func (d *Deferred[T]) Pending() bool { return len(d.changes.Items) > 0 }

// PendingFor returns the data that waits to be added to e, or nil. It changes
// nothing, so e may have data in the world as well: a getter looks at both.
func (d *Deferred[T]) PendingFor(e *donburi.Entry) *T {
	if change := d.change(e); change != nil && !(change.yields && d.At(e) != nil) {
		return change.pending
	}
	return nil
}

func (d *Deferred[T]) change(e *donburi.Entry) *deferredChange[T] {
	if !d.Pending() {
		return nil
	}
	return d.changes.Find(d.store.EntityOf(e))
}

func (d *Deferred[T]) newChange(e *donburi.Entry) *deferredChange[T] {
	d.store.pending |= d.Bit
	return d.changes.Ref(d.store.EntityOf(e))
}

// Edit returns e's data for changing, or nil. If e has data both in the world
// and pending, it merges the two.
func (d *Deferred[T]) Edit(e *donburi.Entry) *T {
	data, change := d.At(e), d.change(e)
	if change == nil || change.pending == nil {
		return data
	}
	if data == nil {
		return change.pending
	}
	pending := change.pending
	change.pending = nil
	if !change.yields {
		d.rules.Merge(e, data, pending)
	}
	return d.At(e) // Merge may have replaced the pointer
}

// Ensure is Edit, but gives e the data initial if it has none. The component
// then stays, whatever was asked before.
func (d *Deferred[T]) Ensure(e *donburi.Entry, initial T) *T {
	data := d.Edit(e)
	if data == nil {
		data = new(T)
		*data = initial
		*d.newChange(e) = deferredChange[T]{pending: data}
	} else if change := d.change(e); change != nil {
		*change = deferredChange[T]{pending: change.pending}
	}
	return data
}

// Yield has e's pending data, if any, give way to a component that the game adds
// meanwhile, instead of being merged with it.
func (d *Deferred[T]) Yield(e *donburi.Entry) {
	if change := d.change(e); change != nil {
		change.yields = true
	}
}

// RemoveIfEmpty has the next flush remove e's component, if its data is empty by then.
func (d *Deferred[T]) RemoveIfEmpty(e *donburi.Entry) {
	d.newChange(e).removeIfEmpty = true
}

// RemoveAllEmpty is RemoveIfEmpty for each entity whose data is empty now.
func (d *Deferred[T]) RemoveAllEmpty() {
	d.Each(func(entity donburi.Entity, data *T) {
		if d.rules.Empty(data) {
			d.RemoveIfEmpty(d.store.World.Entry(entity))
		}
	})
}

// Each calls visit with the data that live entities have in the world, and then with any that
// is pending. So it may visit an entity twice. It passes over nil data.
func (d *Deferred[T]) Each(visit func(donburi.Entity, *T)) {
	for table := range d.Tables() {
		for row, data := range table.Rows {
			if data != nil {
				visit(table.Entities[row], data)
			}
		}
	}
	for _, change := range d.changes.Items {
		if change.Value.pending != nil && d.store.World.Valid(change.Entity) {
			visit(change.Entity, change.Value.pending)
		}
	}
}

func (d *Deferred[T]) componentType() donburi.IComponentType { return d.rules.Type }

// Has reports whether e has the component, or is about to get it.
func (d *Deferred[T]) Has(e *donburi.Entry) bool { return d.At(e) != nil || d.PendingFor(e) != nil }

func (d *Deferred[T]) addNow(e *donburi.Entry) {
	data := d.Edit(e)
	d.dropPending(e)
	d.store.add(e, d.rules.Type)
	if data != nil {
		d.Put(e, data)
	}
	if d.rules.Added != nil {
		d.rules.Added(d.At(e))
	}
}

func (d *Deferred[T]) dropPending(e *donburi.Entry) {
	if change := d.change(e); change != nil {
		*change = deferredChange[T]{}
	}
}

func (d *Deferred[T]) flush() {
	for i := 0; i < len(d.changes.Items); i++ {
		e := d.store.Entry(d.changes.Items[i].Entity)
		if e == nil {
			continue
		}
		switch data := d.Edit(e); {
		case data == nil:
		case d.changes.Items[i].Value.removeIfEmpty && d.rules.Empty(data):
			d.store.remove(e, d.rules.Type)
		default:
			d.store.add(e, d.rules.Type)
			d.Put(e, data)
		}
	}
	d.changes.Clear()
	d.store.pending &^= d.Bit
	if cap(d.changes.Items) > keptChanges {
		d.changes = Sparse[deferredChange[T]]{}
	}
}

func (d *Deferred[T]) capture(log *snapshot.Log) {
	d.changes.Capture(log)
	for _, change := range d.changes.Items {
		if change.Value.pending != nil {
			snapshot.Value(log, change.Value.pending)
		}
	}
}

func (d *Deferred[T]) describe(w *digest.Writer) {
	for _, change := range d.changes.Items {
		w.Begin(change.Entity, "pending")
		w.String("Component", d.rules.Type.Name())
		w.Bool("RemovesIfEmpty", change.Value.removeIfEmpty)
		w.Bool("Yields", change.Value.yields)
		if change.Value.pending != nil {
			w.Any("Data", change.Value.pending)
		}
	}
}
