package hierarchy_test

import (
	"slices"
	"testing"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/transform"
	"pgregory.net/rapid"

	"github.com/ecstimer/ecstimer/internal/storage/hierarchy"
	"github.com/ecstimer/ecstimer/internal/storage/store"
	"github.com/ecstimer/ecstimer/internal/testing/check"
)

// Whatever the game does to the hierarchy, the changes that Refresh reports must add up to the true children.
func TestRefreshAgreesWithParent(t *testing.T) {
	check.Property(t, func(rt *rapid.T) {
		w := donburi.NewWorld()
		s := store.Of(w)
		tree, tag := hierarchy.New(s), check.Layout(1)[0]
		node := func() *donburi.Entry { return w.Entry(s.Create(transform.Transform)) }
		parent, other := node(), node()
		var watch hierarchy.Watch
		var all []*donburi.Entry
		known := map[*donburi.Entry]bool{}
		for range 30 {
			for range check.Pick(rt, "edits", 4) {
				all = append(all, node())
				switch e, edit := all[check.Pick(rt, "entity", len(all))], check.Pick(rt, "edit", 8); {
				case !e.Valid():
				case edit < 3:
					transform.ChangeParent(e, parent, false)
				default:
					[]func(){
						e.Remove, func() { tree.Remove(e) }, func() { transform.Reset(e) }, func() { s.Add(e, tag) },
						func() { transform.RemoveRecursive(other); other = node() },
					}[edit-3]()
					tree.Prune()
					if e.Valid() && edit == 5 {
						transform.SetParent(e, parent, false)
						transform.RemoveParent(e, false)
					}
				}
			}
			var changes hierarchy.Changes
			tree.Refresh(parent, &watch, &changes)
			for _, e := range all {
				if slices.ContainsFunc(changes.Left, func(left donburi.Entity) bool { return left.Id() == e.Id() }) {
					known[e] = tree.Parent(e) == parent
				}
				known[e] = known[e] || slices.Contains(changes.Joined, e)
				if known[e] != (tree.Parent(e) == parent) {
					rt.Fatalf("%v is known as a child: %v", e, known[e])
				}
			}
		}
	})
}
