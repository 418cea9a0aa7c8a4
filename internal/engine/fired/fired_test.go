package fired_test

import (
	"fmt"
	"testing"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine/fired"
	"github.com/ecstimer/ecstimer/internal/engine/frame"
	"github.com/ecstimer/ecstimer/internal/state/snapshot"
	"github.com/ecstimer/ecstimer/internal/storage/store"
	"github.com/ecstimer/ecstimer/internal/testing/check"
)

// log is a Log of the entities #1 and #2, which are a and b.
type log struct {
	*fired.Log
	frame frame.Frame
	a, b  *donburi.Entry
}

func newLog() *log {
	w, l := donburi.NewWorld(), new(log)
	entities := w.CreateMany(2, donburi.NewTag())
	l.Log, l.a, l.b = fired.New(store.Of(w), &l.frame), w.Entry(entities[0]), w.Entry(entities[1])
	return l
}

// begin begins a frame in which only paused, which may be nil, is paused.
func (l *log) begin(paused *donburi.Entry) {
	l.BeginFrame(func(entity donburi.Entity) bool { return paused != nil && entity == paused.Entity() })
}

func (l *log) read() (text string) {
	for _, f := range l.Read(nil, "beat") {
		if e := l.EntryOf(f.Source); e != nil {
			text += fmt.Sprintf("#%d×%d ", e.Id(), f.Count)
		}
	}
	return text
}

func TestTheFiringsOfAFastForwardAreMergedAndWaitForAFrameOfPlay(t *testing.T) {
	l := newLog()
	l.Note(l.b, "beat", false)
	l.Note(l.b, "other", false)
	l.frame.FastForward = true
	for _, e := range []*donburi.Entry{l.a, l.b, l.a} {
		l.begin(nil)
		l.Note(e, "beat", false)
	}
	check.Is(t, "after the FastForward", l.read(), "#2×1 ")
	l.frame.FastForward = false
	l.begin(nil)
	l.Note(l.a, "beat", false)
	check.Is(t, "in the next frame", l.read(), "#1×2 #2×1 #1×1 ")
	l.Forget(l.a.Entity())
	check.Is(t, "once one is forgotten", l.read(), "#2×1 ")
}

func TestTheUnreadFiringsOfAPausedEntityAreMerged(t *testing.T) {
	l := newLog()
	for range 3 {
		l.Note(l.a, "beat", true)
		l.Note(l.b, "beat", false)
		l.begin(l.a)
	}
	l.begin(nil)
	check.Is(t, "in the first unpaused frame", l.read(), "#1×3 ")
}

func TestFiringsAreMergedRightlyAfterARestore(t *testing.T) {
	l := newLog()
	var history snapshot.History
	var checkpoint snapshot.Log
	add := func(e *donburi.Entry) {
		l.Note(e, "beat", true)
		l.AbandonFrame()
		l.AddOffline(e, "beat", 10)
	}
	add(l.a)
	history.Record(&checkpoint)
	l.Capture(&checkpoint)
	add(l.b)
	history.Restore(&checkpoint, func() {})
	l.Restored()
	add(l.b)
	l.begin(nil)
	check.Equal(t, l.read(), "#1×11 #2×11 ")
}
