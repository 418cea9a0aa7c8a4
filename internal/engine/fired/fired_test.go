package fired_test

import (
	"fmt"
	"testing"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine/fired"
	"github.com/ecstimer/ecstimer/internal/engine/frame"
	"github.com/ecstimer/ecstimer/internal/storage/store"
	"github.com/ecstimer/ecstimer/internal/testing/check"
)

func TestOfflineCallsAreCountedTogetherAndWaitForAFrameOfPlay(t *testing.T) {
	w, f := donburi.NewWorld(), new(frame.Frame)
	calls, entities := fired.New(store.Of(w), f), w.CreateMany(2, donburi.NewTag())
	a, b := w.Entry(entities[0]), w.Entry(entities[1])
	latest := func() (text string) {
		for _, c := range calls.AppendLatest(nil, "beat") {
			if e := calls.EntryOf(c.Source); e != nil {
				text += fmt.Sprintf("#%d×%d ", e.Id(), c.Count)
			}
		}
		return text
	}
	calls.Note(b, "beat")
	calls.Note(b, "other")
	f.FastForward = true
	for _, e := range []*donburi.Entry{a, b, a} {
		calls.BeginFrame()
		calls.Note(e, "beat")
	}
	check.Is(t, "after the FastForward", latest(), "#2×1 ")
	f.FastForward = false
	calls.BeginFrame()
	calls.Note(a, "beat")
	check.Is(t, "in the next frame", latest(), "#1×2 #2×1 #1×1 ")
	calls.Forget(a.Entity())
	check.Is(t, "once one is forgotten", latest(), "#2×1 ")
}
