package scheduler_test

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/rewind"
)

func TestAHandlerNameThatIsNeverRegisteredGoesWithItsTimer(t *testing.T) {
	g := newGame(t)
	e, before := g.Spawn(), check.LiveHeap()
	for i := range 50_000 {
		scheduler.After(e, sec, nil, scheduler.Handler(fmt.Sprint("name ", i))).Cancel()
	}
	if grown := check.LiveHeap() - before; grown > 50_000 {
		t.Errorf("the heap grew by %d bytes", grown)
	}
	runtime.KeepAlive(g)
}

func TestHandleReachesRunningAndRestoredTimers(t *testing.T) {
	g := newGame(t)
	timer := scheduler.Every(g.node(), 100*ms, g.say("fallback"), scheduler.Handler("beat"))
	var checkpoint rewind.Checkpoint
	check.OK(t, checkpoint.Capture(g.World))
	g.Step(1)
	g.Scheduler.Handle("beat", g.say("first"))
	g.Step(1)
	timer.Cancel()
	g.Scheduler.Handle("beat", g.say("second"))
	check.OK(t, checkpoint.Restore())
	g.Step(1)
	g.said("fallback first second")
}
