package engine

import (
	"slices"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/state/digest"
	"github.com/ecstimer/ecstimer/internal/state/snapshot"
	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// Removals holds the entities that scheduler.RemoveLater has marked.
type Removals struct {
	// Remove removes one entity. Package scheduler sets it.
	Remove func(*donburi.Entry) `state:"kept"`

	marked   store.Sparse[bool] // false once the mark is taken back
	removing bool
}

// Mark has the next [Engine.RemoveMarked] remove the live entity.
func (r *Removals) Mark(entity donburi.Entity) { *r.marked.Ref(entity) = true }

// Unmark undoes Mark.
func (r *Removals) Unmark(entity donburi.Entity) {
	if marked := r.marked.Find(entity); marked != nil {
		*marked = false
	}
}

// Marked reports whether the live entity has a mark.
func (r *Removals) Marked(entity donburi.Entity) bool {
	marked := r.marked.Find(entity)
	return marked != nil && *marked
}

// RemoveMarked removes the entities of [Removals], in the order of marking. It removes each id at
// most once, so an entity that a removal makes and marks may be left for the next call.
func (e *Engine) RemoveMarked() {
	r := &e.Removals
	if len(r.marked.Items) == 0 || r.removing {
		return
	}
	r.removing = true
	defer func() {
		r.removing = false
		e.Tree.Prune()
		e.MarkChanged()
	}()
	for i := 0; i < len(r.marked.Items); i++ {
		item := r.marked.Items[i]
		r.marked.Items[i].Value = false
		if entry := e.Store.Entry(item.Entity); entry != nil && item.Value {
			r.Remove(entry)
			r.Unmark(item.Entity) // a remover that marks its entity again would never end
		}
	}
	left := slices.Clone(slices.DeleteFunc(r.marked.Items, func(item store.Item[bool]) bool { return !item.Value }))
	r.marked.Clear()
	for _, item := range left {
		r.Mark(item.Entity)
	}
}

// Capture records the marks in log.
func (r *Removals) Capture(log *snapshot.Log) { r.marked.Capture(log) }

// Describe writes the marks.
func (r *Removals) Describe(w *digest.Writer) {
	for _, item := range r.marked.Items {
		if item.Value {
			w.Begin(item.Entity, "pending")
			w.Bool("RemoveLater", true)
		}
	}
}
