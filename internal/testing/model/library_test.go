package model

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/transform"
	"github.com/yohamta/donburi/filter"
	"pgregory.net/rapid"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/engine"
	"github.com/ecstimer/ecstimer/internal/engine/timerlist"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
	"github.com/ecstimer/ecstimer/scheduler/rewind"
	"github.com/ecstimer/ecstimer/systems"
)

func TestTheLibraryAgainstTheModel(t *testing.T) {
	check.Property(t, func(t *rapid.T) {
		program := drawProgram(t)
		want, got := newModel(), newLibrary(t)
		for step := range program {
			want.events, got.events = nil, nil
			want.play(program[step : step+1])
			got.play(program[step : step+1])
			want.observeEntities()
			got.observeEntities()
			for i, w := range want.events {
				if g := got.events[i]; g.What != w.What || (g.Time-w.Time).Abs() > 1 {
					t.Fatalf("step %d, frame %d:\n got %v\nwant %v", step, want.frame, g, w)
				}
			}
		}
	})
}

var shield = donburi.NewTag("Shield")

// library plays a program through the public API and plain Donburi calls.
type library struct {
	t          *rapid.T
	world      donburi.World
	s          *scheduler.Scheduler
	everything *donburi.Query
	crowd      donburi.Entity // its timers call nothing, and only give the root's clock a timing wheel
	systems    *gameSystems
	notes
}

// notes is what the player of a program keeps outside the world.
type notes struct {
	slots          [slots]donburi.Entity
	cooldowns      [slots]components.Cooldown
	watches        [slots]components.Stopwatch
	animators      [slots]components.Animator
	handles        []*components.Timer
	builtin        map[*components.Timer]bool // those that a second call may return again
	calls          map[callback]int
	hooks, actions int
	events         []event
}

type callback struct {
	kind string
	id   int
}

func newLibrary(t *rapid.T) *library {
	l := &library{t: t, world: donburi.NewWorld(), everything: donburi.NewQuery(filter.Contains())}
	l.builtin, l.calls = map[*components.Timer]bool{}, map[callback]int{}
	l.s = scheduler.New(l.world)
	for slot := range slots {
		l.slots[slot] = l.world.Create(transform.Transform)
	}
	l.slots[root] = l.s.Root().Entity()
	l.crowd = l.world.Create(components.Timers)
	l.systems = newGameSystems(l.world, l.everything)
	return l
}

func (l *library) entry(slot int) *donburi.Entry {
	if !l.world.Valid(l.slots[slot]) {
		return new(donburi.Entry)
	}
	return l.world.Entry(l.slots[slot])
}

func (l *library) callback(id int, o op) components.Func {
	return func(tick components.Tick) { l.call(id, o, called(id, tick.Count, tick.Missed, tick.Delta)) }
}

func (l *library) call(id int, o op, e event) {
	l.events = append(l.events, e)
	if l.calls[callback{o.Kind, id}]++; l.calls[callback{o.Kind, id}] == o.Nth {
		l.play(o.Do)
	}
}

// rollBack plays some frames and takes them back, which the model leaves out.
func (l *library) rollBack(o op) {
	var checkpoint rewind.Checkpoint
	before := l.notes
	l.handles, l.builtin, l.calls = slices.Clone(l.handles), maps.Clone(l.builtin), maps.Clone(l.calls)
	err := checkpoint.Capture(l.world)
	for range o.Nth {
		l.play(o.Do)
		l.update(op{D: o.D})
		l.runSystems()
	}
	l.play(o.Do)
	if err := errors.Join(err, checkpoint.Restore()); err != nil {
		l.t.Fatal(err)
	}
	for _, later := range l.handles[len(before.handles):] {
		later.Restart()
		later.Cancel()
	}
	l.notes = before
}

// handlerName names f for the next timer.
func (l *library) handlerName(f components.Func) string {
	name := fmt.Sprint("timer ", len(l.handles))
	l.s.Handle(name, f)
	return name
}

func (l *library) handler(f components.Func) scheduler.Option {
	return scheduler.Handler(l.handlerName(f))
}

// shape returns one of several actions that all make the call after each of o.N+2 waits of o.D.
func shape(o op, call action.Action) action.Action {
	wait, rounds := action.Wait(o.D), o.N+2
	tween := func(d time.Duration) action.Action { return action.Tween(d, nil, func(*donburi.Entry, float64) {}) }
	switch o.Percent {
	case 50:
		wait = action.Yoyo(tween(o.D / 2))
	case 200:
		wait = action.Race(action.Forever(action.Wait(7*ms)), wait)
	case 30:
		wait = action.Parallel(tween(o.D/3), action.Animate(func(*donburi.Entry, int) {}, o.D/2, o.D/2))
	case 0:
		wait = action.With(func(*donburi.Entry) time.Duration { return o.D }, func(d time.Duration) action.Action {
			n := new(int)
			return action.Lerp(func(*donburi.Entry) *int { return n }, 9, d, nil, func(from, _ int, _ float64) int { return from })
		})
	case 300:
		return action.Sequence(slices.Repeat([]action.Action{wait, call}, rounds)...)
	}
	return action.Repeat(rounds, action.Sequence(wait, call))
}

// reload saves and loads each entity that can be saved, which must change nothing but its handles.
func (l *library) reload() {
	l.s.Flush()
	lists := engine.Of(l.world).Timers
	for slot := range slots {
		e := l.entry(slot)
		saved, err := scheduler.Save(e)
		if err != nil {
			l.actAsLoaded(e) // so that the model need not know which are loaded
			continue         // it is gone, or has a timer with no Handler
		}
		before := slices.DeleteFunc(lists.Timers(nil, e), func(t *timerlist.Timer) bool { return t.Done() && t.Key() == "" })
		if err := scheduler.Load(e, saved); err != nil {
			l.t.Fatal(err)
		}
		for i, loaded := range lists.Timers(nil, e) {
			old, handle := (*components.Timer)(before[i]), (*components.Timer)(loaded)
			l.builtin[handle] = l.builtin[old]
			// A file has only the key of an effect that has ended, so only the old handle can restart that effect.
			if !l.builtin[old] || !old.Done() {
				l.handles[slices.Index(l.handles, old)] = handle
			}
		}
	}
	l.s.Flush()
}

// actAsLoaded has the effect on Fired and Every that a load of e has.
func (l *library) actAsLoaded(e *donburi.Entry) {
	eng := engine.Of(l.world)
	if e.Valid() {
		eng.Fired.Forget(e.Entity())
	}
	if e == l.s.Root() {
		eng.Pacer.Loaded()
	}
}

// callGetters must change nothing, so the model leaves it out.
func (l *library) callGetters(e *donburi.Entry, o op) {
	scheduler.Find(e, o.Name).Active()
	scheduler.IsPaused(e)
	scheduler.Delta(e)
	scheduler.Scale(e)
	scheduler.Save(e)
	if e.HasComponent(components.Timers) {
		components.Timers.Get(e)
	}
	scheduler.Dump(io.Discard, l.world)
}

func (l *library) play(ops []op) {
	for _, o := range ops {
		switch e := l.entry(o.Slot); {
		case o.Kind == "update":
			l.update(o)
		case o.Kind == "rollBack":
			l.rollBack(o)
		case o.Kind == "reload":
			l.reload()
		case o.Kind == "read":
			l.read(seldomRead)
		case o.Kind == "systems":
			l.runSystems()
		case o.Kind == "crowd":
			crowd := l.world.Entry(l.crowd)
			check.Crowd(func(key string, wait time.Duration) { scheduler.After(crowd, wait, nil, scheduler.Key(key)) })
		case strings.HasPrefix(o.Kind, "t."):
			if len(l.handles) > 0 {
				l.onTimer(l.handles[o.handle(len(l.handles))], o)
			}
		case o.Slot == root && spareTheRoot[o.Kind]:
		case o.Kind == "spawn":
			l.world.Remove(l.slots[o.Slot])
			l.cooldowns[o.Slot], l.watches[o.Slot] = components.Cooldown{}, components.Stopwatch{}
			l.animators[o.Slot] = components.Animator{}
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
		l.events = append(l.events, fieldsAre(slot, e.Valid() && e.HasComponent(shield), l.cooldowns[slot].Remaining()))
		l.events = append(l.events, watchIs(slot, l.watches[slot].Running(), l.watches[slot].Elapsed()))
		l.events = append(l.events, animatorIs(slot, l.animators[slot].Frame(), l.animators[slot].Elapsed()))
		l.events = append(l.events, l.observeComponents(slot))
	}
	for id, t := range l.handles {
		l.events = append(l.events, timerIs(id, t.Active(), t.Done(), t.JustFired(), t.Count(), t.Remaining()))
	}
}

func (l *library) observeComponents(slot int) event {
	e, listed := l.entry(slot), 0
	if e.Valid() && e.HasComponent(components.Timers) {
		listed = len(slices.Collect(components.Timers.Get(e).All()))
	}
	return componentsAre(slot, e.Valid() && e.HasComponent(components.Paused), listed)
}

func (l *library) observeEntities() {
	for slot := range slots {
		e := l.entry(slot)
		l.events = append(l.events, entityIs(slot, e.Valid(), scheduler.IsPaused(e), scheduler.PausedBy(e, "a"), len(slices.Collect(scheduler.All(e))), scheduler.Delta(e)))
	}
	l.observeRunning(maps.Collect(systems.Running(l.world, l.everything)))
	for _, key := range alwaysRead {
		l.read(key)
	}
}

func (l *library) keep(t *components.Timer) {
	if !l.builtin[t] {
		l.handles, l.builtin[t] = append(l.handles, t), true
	}
}

func (l *library) onEntity(e *donburi.Entry, o op) {
	f := l.callback(len(l.handles), o)
	var clock scheduler.Option
	if o.ParentTime {
		clock = scheduler.ParentTime()
	}
	switch o.Kind {
	case "every":
		options := []scheduler.Option{scheduler.Key(o.Name), scheduler.Delay(o.D), scheduler.OnMissed(o.Policy), clock}
		if o.N != components.Forever {
			options = append(options, scheduler.Times(o.N+1))
		}
		l.handles = append(l.handles, scheduler.Every(e, o.Interval, nil, append(options, l.handler(f))...))
	case "add":
		e.AddComponent(components.Timers)
		spec := components.TimerSpec{Key: o.Name, Delay: o.D, Interval: o.Interval, Repeat: o.N, OnMissed: o.Policy, Func: f}
		if o.Other > 1 {
			spec.Func, spec.Handler = nil, l.handlerName(f)
		}
		l.handles = append(l.handles, components.Timers.Get(e).Add(spec))
	case "during":
		l.handles = append(l.handles, scheduler.During(e, o.D, nil, scheduler.Key(o.Name), l.handler(f), clock))
	case "removeAfter":
		l.keep(scheduler.RemoveAfter(e, o.D, clock))
	case "pauseFor":
		l.keep(scheduler.PauseFor(e, max(o.D, ms), o.Name, clock))
	case "scaleFor":
		l.keep(scheduler.ScaleFor(e, float64(o.Percent)/100, max(o.D, ms), o.Name))
	case "addFor":
		l.keep(scheduler.AddFor(e, shield, max(o.D, ms), clock, scheduler.Key(o.Name)))
	case "action":
		l.actions++
		id := l.actions
		call := action.Call(func(*donburi.Entry) { l.call(id, o, acted(id, l.s.Now())) })
		h := action.RunKeyed(e, o.Name, action.Register(l.world, fmt.Sprint("action ", id), shape(o, call)))
		if o.ParentTime {
			h.UseParentTime()
		}
	case "removeLater":
		scheduler.RemoveLater(e)
	case "animate":
		l.animators[o.Slot].Play(e, components.Clip{Name: "clip " + o.Name, Frames: []time.Duration{clipImage, clipImage, clipImage}})
	case "try":
		c := &l.cooldowns[o.Slot]
		l.events = append(l.events, tried(o.Slot, c.Try(e, o.D), c.Remaining()))
	case "watch":
		l.watches[o.Slot].Start(e)
	case "clear":
		scheduler.Clear(e)
	case "getters":
		l.callGetters(e, o)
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
		e.RemoveComponent(components.Paused)
	case "removeTimers":
		e.RemoveComponent(components.Timers)
	case "scale":
		if scale := float64(o.Percent) / 100; o.N > 1 && !o.InAction && e.HasComponent(components.TimeScale) {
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
	if l.builtin[t] {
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
