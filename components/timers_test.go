package components_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/systems"
)

const ms = time.Millisecond

// rig is a world with one entity, run by the Timers system alone in 100 ms frames.
type rig struct {
	t     *testing.T
	w     donburi.World
	e     *donburi.Entry
	frame int
	calls []int // frames
	ticks []components.Tick
}

func newRig(t *testing.T) *rig {
	w := donburi.NewWorld()
	return &rig{t: t, w: w, e: w.Entry(w.Create(components.Timers))}
}

func (r *rig) record(tick components.Tick) {
	r.calls, r.ticks = append(r.calls, r.frame), append(r.ticks, tick)
}

func (r *rig) add(spec components.TimerSpec) *components.Timer {
	if spec.Func == nil {
		spec.Func = r.record
	}
	return components.Timers.Get(r.e).Add(spec)
}

func (r *rig) every(d time.Duration) *components.Timer {
	return r.add(components.TimerSpec{Delay: d, Interval: d, Repeat: components.Forever})
}

func (r *rig) run(frames int, dt time.Duration) {
	for range frames {
		r.frame++
		check.OK(r.t, systems.Timers(r.w, dt))
	}
}

func (r *rig) step(frames int) { r.run(frames, 100*ms) }

func (r *rig) keys() (keys []string) {
	for timer := range components.Timers.Get(r.e).All() {
		keys = append(keys, timer.Key())
	}
	return keys
}

func TestDelayIntervalAndRepeat(t *testing.T) {
	r := newRig(t)
	timer := r.add(components.TimerSpec{Delay: 200 * ms, Interval: 300 * ms, Repeat: 2})
	r.step(20)
	check.Equal(t, r.calls, []int{2, 5, 8})
	check.Equal(t, r.ticks[0], components.Tick{Entry: r.e, Timer: timer, Delta: 200 * ms, Count: 1})
	check.Equal(t, r.ticks[2], components.Tick{Entry: r.e, Timer: timer, Delta: 300 * ms, Count: 3})
}

func TestDelayAndIntervalStandInForEachOther(t *testing.T) {
	const sec, noWait, forever = time.Second, components.NoWait, components.Forever
	for _, test := range []struct {
		spec components.TimerSpec
		want []int
	}{
		{components.TimerSpec{Interval: sec, Repeat: forever}, []int{60, 120, 180}},
		{components.TimerSpec{Delay: sec, Repeat: forever}, []int{60, 120, 180}},
		{components.TimerSpec{Interval: sec}, []int{60}},
		{components.TimerSpec{Delay: noWait, Interval: sec, Repeat: 2}, []int{1, 60, 120}},
		{components.TimerSpec{Delay: sec, Interval: noWait, Repeat: 2}, []int{60, 61, 62}},
		{components.TimerSpec{Delay: -sec, Repeat: 2}, []int{1, 2, 3}},
		{components.TimerSpec{Repeat: 2}, []int{1, 2, 3}},
	} {
		r := newRig(t)
		r.add(test.spec)
		r.run(180, sec/60)
		check.Is(t, fmt.Sprintf("%+v", test.spec), r.calls, test.want)
	}
}

func TestASpecWithAHandlerCanBeSaved(t *testing.T) {
	first, second := newRig(t), newRig(t)
	first.add(components.TimerSpec{Interval: 300 * ms, Repeat: 1, Handler: "beat"})
	first.step(4)
	check.Is(t, "the calls of Func, while the name has no function", first.calls, []int{3})
	data, err := scheduler.Save(first.e)
	check.OK(t, err)
	scheduler.New(second.w).Handle("beat", second.record)
	check.OK(t, scheduler.Load(second.e, data))
	second.step(9)
	check.Is(t, "the calls after the load", second.calls, []int{2})
}

func TestAllListsTheRunningInOrder(t *testing.T) {
	r := newRig(t)
	check.Equal(t, r.keys(), nil)
	for _, key := range []string{"z", "a", "m", "a"} {
		r.add(components.TimerSpec{Key: key, Delay: time.Second})
	}
	r.add(components.TimerSpec{Key: "soon"})
	r.step(1)
	check.Equal(t, r.keys(), []string{"z", "m", "a", "soon"})
	r.step(1)
	check.Equal(t, r.keys(), []string{"z", "m", "a"})
}

func TestAllSurvivesChangesInTheLoop(t *testing.T) {
	r := newRig(t)
	timers := []*components.Timer{r.every(ms), r.every(ms), r.every(ms)}
	var seen []*components.Timer
	for timer := range components.Timers.Get(r.e).All() {
		seen = append(seen, timer)
		timers[1].Cancel()
		timer.Restart()
		r.every(ms)
	}
	check.Equal(t, slices.Equal(seen, []*components.Timer{timers[0], timers[2]}), true)
}

func TestKeysReplaceInALongList(t *testing.T) {
	r := newRig(t)
	var want []string
	for round := range 2 {
		for key := 'a'; key <= 'z'; key++ {
			r.add(components.TimerSpec{Key: string(key), Delay: time.Second})
			if round == 0 {
				want = append(want, string(key))
			}
		}
	}
	check.Equal(t, r.keys(), want)
}

func TestALoopOverAllSeesAOneShotFire(t *testing.T) {
	r := newRig(t)
	r.add(components.TimerSpec{Delay: 200 * ms})
	var seen []int
	for range 5 {
		r.step(1)
		for timer := range components.Timers.Get(r.e).All() {
			if timer.JustFired() {
				seen = append(seen, r.frame)
			}
		}
		check.Is(t, "scheduler.All", len(slices.Collect(scheduler.All(r.e))) == 1, r.frame < 2)
	}
	check.Equal(t, seen, []int{2})
}

func TestACopyOnAnotherEntityStartsEmpty(t *testing.T) {
	r := newRig(t)
	r.every(200 * ms)
	r.step(1)
	components.Timers.SetValue(r.w.Entry(r.w.Create(components.Timers)), components.Timers.GetValue(r.e))
	components.Timers.Set(r.w.Entry(r.w.Create(components.Timers)), components.Timers.Get(r.e))
	r.step(3)
	check.Equal(t, r.calls, []int{2, 4})
}

func TestTimersEndWithTheirComponent(t *testing.T) {
	for name, end := range map[string]func(*donburi.Entry){
		"entity":      (*donburi.Entry).Remove,
		"overwritten": func(e *donburi.Entry) { components.Timers.SetValue(e, components.TimersData{}) },
		"removed and added": func(e *donburi.Entry) {
			e.AddComponent(components.Independent)
			e.RemoveComponent(components.Timers)
			e.AddComponent(components.Timers)
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			timer := r.every(200 * ms)
			r.step(1)
			end(r.e)
			timer.Restart()
			check.Equal(t, []bool{timer.Active(), timer.Done()}, []bool{false, false})
			r.step(5)
			check.Equal(t, r.calls, nil)
		})
	}
}

func TestATimerThatNoFrameSawEndsWithItsEntity(t *testing.T) {
	r := newRig(t)
	r.step(1)
	timer := r.every(ms)
	r.e.Remove()
	check.Equal(t, timer.Active(), false)
}

func TestBadSpecs(t *testing.T) {
	r := newRig(t)
	check.Panics(t, func() { r.add(components.TimerSpec{Repeat: -2}) }, "Add", "Repeat -2")
	check.Panics(t, func() { r.add(components.TimerSpec{OnMissed: 7}) }, "Add", "OnMissed 7")
}
