package model

import (
	"strings"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/transform"
	"pgregory.net/rapid"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/check"
	"github.com/ecstimer/ecstimer/scheduler"
)

func TestTheLibraryAgainstTheModel(t *testing.T) {
	check.Property(t, func(t *rapid.T) {
		program := ops(0, 40, 120).Draw(t, "program")
		want, got := newModel(), newLibrary(t)
		for step := range program {
			want.events, got.events = nil, nil
			want.play(program[step : step+1])
			got.play(program[step : step+1])
			for i, w := range want.events {
				if g := got.events[i]; g.What != w.What || (g.Time-w.Time).Abs() > 1 {
					t.Fatalf("step %d, frame %d:\n got %v\nwant %v", step, want.frame, g, w)
				}
			}
		}
	})
}

// library plays a program through the public API and plain Donburi calls.
type library struct {
	t       *rapid.T
	world   donburi.World
	s       *scheduler.Scheduler
	slots   [slots]donburi.Entity
	handles []*components.Timer
	stuns   map[*components.Timer]bool
	hooks   int
	events  []event
}

func newLibrary(t *rapid.T) *library {
	l := &library{t: t, world: donburi.NewWorld(), stuns: map[*components.Timer]bool{}}
	l.s = scheduler.New(l.world)
	l.world.Remove(l.world.Create(transform.Transform, components.Timers)) // so that no move reaches it first
	for slot := range slots {
		l.slots[slot] = l.world.Create(transform.Transform)
	}
	l.slots[root] = l.s.Root().Entity()
	return l
}

func (l *library) entry(slot int) *donburi.Entry {
	if !l.world.Valid(l.slots[slot]) {
		return new(donburi.Entry)
	}
	return l.world.Entry(l.slots[slot])
}

func (l *library) callback(id int, o op) components.Func {
	calls := 0
	return func(tick components.Tick) {
		l.events = append(l.events, called(id, tick.Count, tick.Missed, tick.Delta))
		if calls++; calls == o.Nth {
			l.play(o.Do)
		}
	}
}

func (l *library) play(ops []op) {
	for _, o := range ops {
		switch e := l.entry(o.Slot); {
		case o.Kind == "update":
			l.update(o)
		case strings.HasPrefix(o.Kind, "t."):
			if len(l.handles) > 0 {
				l.onTimer(l.handles[o.handle(len(l.handles))], o)
			}
		case o.Slot == root && spareTheRoot[o.Kind]:
		case o.Kind == "spawn":
			l.world.Remove(l.slots[o.Slot])
			if o.N > 1 {
				l.slots[o.Slot] = l.world.Create(transform.Transform, components.Timers)
			} else {
				l.slots[o.Slot] = l.world.Create(transform.Transform)
			}
		case e.Valid():
			l.onEntity(e, o)
		}
	}
}

func (l *library) update(o op) {
	if o.TPS > 0 {
		o.D = time.Second / time.Duration(o.TPS)
	}
	if err := l.s.Update(o.D); err != nil {
		l.t.Fatal(err)
	}
	for slot := range slots {
		e := l.entry(slot)
		l.events = append(l.events, entityIs(slot, e.Valid(), scheduler.IsPaused(e), scheduler.Delta(e)))
	}
	for id, t := range l.handles {
		l.events = append(l.events, timerIs(id, t.Active(), t.Done(), t.JustFired(), t.Count(), t.Remaining()))
	}
}

func (l *library) onEntity(e *donburi.Entry, o op) {
	f := l.callback(len(l.handles), o)
	switch o.Kind {
	case "every":
		options := []scheduler.Option{scheduler.Key(o.Name), scheduler.Delay(o.D), scheduler.OnMissed(o.Policy)}
		if o.N != components.Forever {
			options = append(options, scheduler.Times(o.N+1))
		}
		l.handles = append(l.handles, scheduler.Every(e, o.Interval, f, options...))
	case "add":
		e.AddComponent(components.Timers)
		if o.Name != "" {
			scheduler.Find(e, "") // a key that comes and goes unseen replaces no waiting timer
		}
		l.handles = append(l.handles, components.Timers.Get(e).Add(components.TimerSpec{
			Key: o.Name, Delay: o.D, Interval: o.Interval, Repeat: o.N, OnMissed: o.Policy, Func: f,
		}))
	case "during":
		l.handles = append(l.handles, scheduler.During(e, o.D, f, scheduler.Key(o.Name)))
	case "removeAfter":
		l.handles = append(l.handles, scheduler.RemoveAfter(e, o.D))
	case "pauseFor":
		if t := scheduler.PauseFor(e, max(o.D, ms), o.Name); !l.stuns[t] {
			l.handles, l.stuns[t] = append(l.handles, t), true
		}
	case "hook":
		l.hooks++
		scheduler.OnUpdate(e, o.N, l.callback(-l.hooks, o))
	case "cancel":
		scheduler.Cancel(e, o.Name)
	case "cancelAll":
		scheduler.CancelAll(e)
	case "cancelUpdate":
		scheduler.CancelUpdate(e)
	case "pause":
		scheduler.Pause(e, o.Name)
	case "resume":
		scheduler.Resume(e, o.Name)
	case "addPaused":
		e.AddComponent(components.Paused)
	case "removePaused":
		scheduler.Resume(e, "none") // a component that comes and goes unseen is no change
		e.RemoveComponent(components.Paused)
	case "removeTimers":
		scheduler.Find(e, "") // as for Paused
		e.RemoveComponent(components.Timers)
	case "scale":
		if scale := float64(o.Percent) / 100; o.N > 1 && e.HasComponent(components.TimeScale) {
			components.TimeScale.SetValue(e, scale)
		} else {
			scheduler.SetTimeScale(e, scale)
		}
	case "independent":
		if e.HasComponent(components.Independent) {
			e.RemoveComponent(components.Independent)
		} else {
			e.AddComponent(components.Independent)
		}
	case "reparent":
		if parent := l.entry(o.Other); parent.Valid() {
			transform.ChangeParent(e, parent, false)
		}
	case "orphan":
		transform.RemoveParent(e, false)
	case "remove":
		e.Remove()
	}
}

func (l *library) onTimer(t *components.Timer, o op) {
	if l.stuns[t] {
		o.D = max(o.D, ms)
	}
	switch o.Kind {
	case "t.cancel":
		t.Cancel()
	case "t.pause":
		t.Pause()
	case "t.resume":
		t.Resume()
	case "t.restart":
		t.Restart()
	case "t.reset":
		t.Reset(o.D)
	case "t.setInterval":
		t.SetInterval(o.D)
	case "t.setRemaining":
		t.SetRemaining(o.D)
	}
}
