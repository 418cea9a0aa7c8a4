package rate_test

import (
	"slices"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/transform"
	"pgregory.net/rapid"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/ecs"
	"github.com/ecstimer/ecstimer/internal/engine"
	"github.com/ecstimer/ecstimer/internal/engine/frame"
	"github.com/ecstimer/ecstimer/internal/engine/rate"
	"github.com/ecstimer/ecstimer/internal/engine/timerlist"
	"github.com/ecstimer/ecstimer/internal/features/access"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
)

// world is a few entities in a hierarchy that a test edits at random.
type world struct {
	*engine.Engine
	entries []*donburi.Entry
}

func newWorld(depth int) *world {
	w := &world{Engine: engine.Of(donburi.NewWorld())}
	w.entries = append(w.entries, access.Root(w.Engine))
	for i := range 5 + depth {
		e := w.Store.Entry(w.Store.Create(transform.Transform))
		if i > 0 {
			transform.AppendChild(w.entries[max(i-3, 1)], e, false)
		}
		w.entries = append(w.entries, e)
	}
	w.Rates.SetScale(w.entries[1], 0.5)
	return w
}

// edit makes one change. Plain overwrites and new parents are only for shallow worlds.
func (w *world) edit(t *rapid.T, plain bool) {
	draw := func() *donburi.Entry { return w.entries[check.Pick(t, "entity", min(len(w.entries), 6))] }
	e, other, scale := draw(), draw(), []float64{0.5, 3, 0}[check.Pick(t, "scale", 3)]
	toggle := func(c donburi.IComponentType) {
		if e.HasComponent(c) {
			ecs.Remove(e, c)
		} else {
			ecs.Add(e, c)
		}
	}
	edits := []func(){
		func() { w.Rates.SetScale(e, scale) }, func() { w.Pause(e, "") }, func() { w.Resume(e, "") }, func() { w.Resume(e, "") },
		func() { scheduler.ScaleFor(e, scale, time.Second, "") }, func() { scheduler.Clear(e) },
		func() { toggle(components.Paused) }, func() { toggle(components.Independent) }, func() { toggle(components.TimeScale) },
	}
	if plain && e != w.entries[0] && other != w.entries[0] {
		edits = append(edits, func() { transform.ChangeParent(e, other, false) }, func() { transform.RemoveParent(e, false) })
	}
	if plain && e.HasComponent(components.TimeScale) {
		edits = slices.Insert(edits, 0, func() { components.TimeScale.SetValue(e, scale) })
	}
	edits[check.Pick(t, "edit", len(edits))]()
}

// climbed works e's rate out in the plainest way. The root's scale is fixed for the frame.
func (w *world) climbed(e *donburi.Entry) rate.Rate {
	want := rate.Rate{Scale: 1}
	for _, above := range slices.Backward(w.Rates.Lineage(e)) {
		want.Paused = want.Paused || len(w.Rates.Reasons(above, rate.Pauses)) > 0
		if above == w.entries[0] {
			want.Scale = w.Rates.OfRoot().Scale
			continue
		}
		want.Scale *= w.Rates.OwnScale(above)
		if timed := w.Timers.FindJob(above, timerlist.Job{Kind: timerlist.ScaleFor}); timed != nil {
			want.Scale *= w.Rates.Reasons(above, rate.Scales)[0].Scale
		}
	}
	return want
}

func TestEveryWayToARateAgreesWithClimbing(t *testing.T) {
	check.Property(t, func(rt *rapid.T) {
		depth := []int{0, 0, 70}[check.Pick(rt, "depth", 3)]
		w := newWorld(depth)
		agree := func(way string, of func(*donburi.Entry) rate.Rate) {
			for i, e := range w.entries {
				if got, want := of(e), w.climbed(e); got != want {
					rt.Fatalf("%s of entity %d is %v, want %v", way, i, got, want)
				}
			}
		}
		for range 6 {
			w.Frame.Begin(0, frame.WithTimers)
			w.ApplyDeferred()
			w.Rates.BeginFrame()
			w.Clocks.Sync()
			agree("the clock", func(e *donburi.Entry) rate.Rate { return w.Clocks.Of(e.Entity()).Rate })
			for i, e := range w.entries[:6] {
				if check.Pick(rt, "parent time", 6) == 1 && w.Clocks.ParentTime(e).Rate != w.Rates.ParentTime(e) {
					rt.Fatalf("the parent time of entity %d is %v, want %v", i, w.Clocks.ParentTime(e).Rate, w.Rates.ParentTime(e))
				}
			}
			for range 2 {
				agree("ForCall", w.Rates.ForCall)
				w.edit(rt, depth == 0)
				agree("ForCall", w.Rates.ForCall)
				agree("Of", w.Rates.Of)
			}
			w.Frame.Running = false
		}
	})
}

func TestVersionReadsNoValues(t *testing.T) {
	w := newWorld(0)
	w.ApplyDeferred()
	before := w.Rates.Version()
	components.TimeScale.SetValue(w.entries[1], 7)
	check.Is(t, "changed by an overwrite", w.Rates.Version() != before, false)
	w.entries[1].RemoveComponent(components.TimeScale)
	check.Is(t, "changed by a removal", w.Rates.Version() != before, true)
}
