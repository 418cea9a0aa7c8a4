package store

import "github.com/yohamta/donburi"

// keptChanges is the most changes that a Deferred keeps room for between frames.
const keptChanges = 256

// Deferred is a Column whose component comes and goes only in [Store.Flush].
// Nothing tells whether the game is inside a query, where a move would derail
// its loop. So new data waits beside the world, and Get sees it at once.
type Deferred[T any] struct {
	Column[T]
	rules   Rules[T]
	changes Sparse[*T] // the waiting data, or nil for data that may be spent
}

// Rules describes a deferred component.
type Rules[T any] struct {
	Type donburi.IComponentType
	// Merge folds waiting data into a component that the game added meanwhile.
	Merge func(e *donburi.Entry, added, waiting *T)
	// Spent reports that the data says nothing, so the component can go. It may be nil.
	Spent func(*T) bool
}

// Init readies d, and has the store flush it.
func (d *Deferred[T]) Init(s *Store, rules Rules[T]) {
	*d = Deferred[T]{Column: NewColumn[T](s, rules.Type), rules: rules}
	s.deferred = append(s.deferred, d)
}

// Get returns e's data, in the world or waiting, or nil.
func (d *Deferred[T]) Get(e *donburi.Entry) *T {
	data := d.At(e)
	if !d.Pending() {
		return data
	}
	waiting := d.changes.Find(e.Entity())
	if waiting == nil || *waiting == nil {
		return data
	}
	if data == nil {
		return *waiting
	}
	from := *waiting
	*waiting = nil
	d.rules.Merge(e, data, from)
	return data
}

// Pending reports whether any change waits. If none does, At is as good as Get.
func (d *Deferred[T]) Pending() bool { return len(d.changes.Items) > 0 }

// Ensure is Get, but gives e the data initial if it has none.
func (d *Deferred[T]) Ensure(e *donburi.Entry, initial T) *T {
	data := d.Get(e)
	if data == nil {
		data = new(T)
		*data = initial
		*d.changes.Ref(e.Entity()) = data
	}
	return data
}

// Review has the next flush remove e's component if its data is spent by then.
func (d *Deferred[T]) Review(e *donburi.Entry) { d.changes.Ref(e.Entity()) }

// Each calls visit for every entity that has data, in the world or waiting.
// visit must not change which entities do.
func (d *Deferred[T]) Each(visit func(donburi.Entity, *T)) {
	for _, change := range d.changes.Items {
		if e := d.store.Entry(change.Entity); e != nil {
			if data := d.Get(e); data != nil && d.At(e) == nil {
				visit(change.Entity, data)
			}
		}
	}
	for table := range d.Tables {
		for i, data := range table.Rows {
			visit(table.Entities[i], data)
		}
	}
}

func (d *Deferred[T]) flush() {
	for _, change := range d.changes.Items {
		e := d.store.Entry(change.Entity)
		if e == nil {
			continue
		}
		switch data := d.Get(e); {
		case data == nil:
		case d.rules.Spent != nil && d.rules.Spent(data):
			d.store.Remove(e, d.rules.Type)
		default:
			d.store.Add(e, d.rules.Type)
			d.Put(e, data)
		}
	}
	d.changes.Clear()
	if cap(d.changes.Items) > keptChanges {
		d.changes.Items = nil
	}
}

// Later has the next Flush call change, which may move entities.
func (s *Store) Later(change func()) { s.later = append(s.later, change) }

// Flush makes the deferred changes, and mends the layouts that the game made.
// No query may be running.
func (s *Store) Flush() {
	for _, d := range s.deferred {
		d.flush()
	}
	for i := 0; i < len(s.later); i++ {
		s.later[i]()
	}
	s.later = nil
	s.Mend()
}
