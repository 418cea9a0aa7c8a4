package hookorder_test

import (
	"testing"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine/hookorder"
	"github.com/ecstimer/ecstimer/internal/storage/store"
	"github.com/ecstimer/ecstimer/internal/testing/check"
)

type hook = hookorder.Hook[*string]

var hooks = donburi.NewComponentType[hook]()

func say(priority int, word string) hook {
	return hook{Priority: priority, Func: func(said *string) { *said += word }}
}

type rig struct {
	*hookorder.Order[*string]
	store   *store.Store
	entries []*donburi.Entry
}

func newRig(n int, c donburi.IComponentType) *rig {
	w := donburi.NewWorld()
	r := &rig{Order: hookorder.Of[*string](store.Of(w), hooks), store: store.Of(w)}
	for _, entity := range w.CreateMany(n, c) {
		r.entries = append(r.entries, w.Entry(entity))
	}
	return r
}

// frame runs the hooks, and returns what they say. It calls meanwhile once their order is decided.
func (r *rig) frame(meanwhile func()) (said string) {
	r.store.Flush()
	r.Gather()
	if meanwhile != nil {
		meanwhile()
	}
	for i := range r.Len() {
		if f, _ := r.At(i); f != nil {
			f(&said)
		}
	}
	r.DropEnded()
	return said
}

func TestHooksRunByPriorityAndThenInTheOrderOfSetting(t *testing.T) {
	r := newRig(4, donburi.NewTag())
	r.Set(r.entries[3], say(1, "b"))
	r.Set(r.entries[0], say(1, "c"))
	r.Set(r.entries[1], say(2, "d"))
	r.Set(r.entries[2], say(-5, "a"))
	check.Equal(t, r.frame(nil), "abcd")
	r.Set(r.entries[3], say(1, "B"))
	check.Is(t, "after one is set again", r.frame(nil), "acBd")
}

func TestHooksThatTheGameWritesGoByEntityID(t *testing.T) {
	r := newRig(3, hooks)
	hooks.SetValue(r.entries[2], say(0, "c"))
	hooks.SetValue(r.entries[1], say(0, "b"))
	r.Set(r.entries[0], say(0, "a"))
	check.Equal(t, r.frame(nil), "abc")
	hooks.Get(r.entries[2]).Priority = -1
	check.Is(t, "after a change of priority", r.frame(nil), "cab")
}

func TestAHookThatEndsOrIsReplacedLosesItsTurn(t *testing.T) {
	r := newRig(4, donburi.NewTag())
	for i, word := range []string{"a", "b", "c", "d"} {
		r.Set(r.entries[i], say(0, word))
	}
	check.Equal(t, r.frame(func() {
		r.Cancel(r.entries[0])
		r.Set(r.entries[1], say(0, "B"))
		r.entries[2].Remove()
	}), "d")
	check.Is(t, "the next frame", r.frame(nil), "dB")
	check.Is(t, "the places, and the cancelled one's component", []any{r.Len(), r.entries[0].HasComponent(hooks)}, []any{2, false})
}
