// Package removal keeps the entities that scheduler.RemoveLater has marked, and removes them.
package removal

import (
	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/state/digest"
	"github.com/ecstimer/ecstimer/internal/state/snapshot"
	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// Marks holds the marks of one world. The zero value has none.
type Marks struct {
	// Remove removes one entity. Package scheduler sets it.
	Remove func(*donburi.Entry) `state:"kept"`

	marked   store.Sparse[bool] // false once the mark is taken back
	removing bool
}

// Mark has the next [Marks.RemoveAll] remove the live entity.
func (r *Marks) Mark(entity donburi.Entity) { *r.marked.Ref(entity) = true }

// Unmark undoes Mark.
func (r *Marks) Unmark(entity donburi.Entity) {
	if marked := r.marked.Find(entity); marked != nil {
		*marked = false
	}
}

// Marked reports whether the live entity has a mark.
func (r *Marks) Marked(entity donburi.Entity) bool {
	marked := r.marked.Find(entity)
	return marked != nil && *marked
}

// All returns the marked entities, in the order of marking.
func (r *Marks) All() (entities []donburi.Entity) {
	for _, item := range r.marked.Items {
		if item.Value {
			entities = append(entities, item.Entity)
		}
	}
	return entities
}

// MarkInOrder replaces all marks with marks for entities, in that order. While [Marks.RemoveAll] is
// looping over the marks, it keeps the old ones and only adds.
func (r *Marks) MarkInOrder(entities []donburi.Entity) {
	if !r.removing {
		r.marked.Clear()
	}
	for _, entity := range entities {
		r.Mark(entity)
	}
}

// Due reports whether [Marks.RemoveAll] may have anything to do. It is false inside that call.
func (r *Marks) Due() bool { return len(r.marked.Items) > 0 && !r.removing }

// RemoveAll removes the marked entities of s, in the order of marking. It removes each id at most
// once, so an entity that a removal makes and marks may be left for the next call. Ask [Marks.Due] first.
func (r *Marks) RemoveAll(s *store.Store) {
	r.removing = true
	defer func() { r.removing = false }()
	for i := 0; i < len(r.marked.Items); i++ {
		item := r.marked.Items[i]
		r.marked.Items[i].Value = false
		if entry := s.Entry(item.Entity); entry != nil && item.Value {
			r.Remove(entry)
			r.Unmark(item.Entity) // a remover that marks its entity again would never end
		}
	}
	r.removing = false
	r.MarkInOrder(r.All())
}

// Capture records the marks in log.
func (r *Marks) Capture(log *snapshot.Log) { r.marked.Capture(log) }

// Describe writes the marks.
func (r *Marks) Describe(w *digest.Writer) {
	for _, item := range r.marked.Items {
		if item.Value {
			w.Begin(item.Entity, "pending")
			w.Bool("RemoveLater", true)
		}
	}
}
