package model

import (
	"fmt"
	"slices"
	"time"

	"pgregory.net/rapid"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/testing/check"
)

const (
	ms = time.Millisecond

	slots = 5 // the entities that a program names
	root  = 0 // the slot of the root
)

// op is one step of a program. Each kind uses the fields that it needs.
type op struct {
	Kind        string
	Slot, Other int
	Name        string // a key or a reason
	D, Interval time.Duration
	N           int // a repeat, a priority or a handle
	Policy      components.MissedPolicy
	Percent     int // a scale
	ParentTime  bool
	TPS         int // of an update, or 0 for a dt of D

	InAction bool // so it must not overwrite a TimeScale: see notInActions

	Nth int // the call in which a callback performs Do
	Do  []op
}

// event is a call, or what a getter said after a frame. Times may differ by rounding.
type event struct {
	What string
	Time time.Duration
}

func called(id, count, missed int, delta time.Duration) event {
	return event{fmt.Sprintf("call %d: count %d, missed %d", id, count, missed), delta}
}

func timerIs(id int, active, done, fired bool, count int, left time.Duration) event {
	return event{fmt.Sprintf("timer %d: active %v, done %v, fired %v, count %d", id, active, done, fired, count), left}
}

func entityIs(slot int, alive, paused, pausedByA bool, timers int, delta time.Duration) event {
	return event{fmt.Sprintf("slot %d: alive %v, paused %v, by a %v, %d timers", slot, alive, paused, pausedByA, timers), delta}
}

func animatorIs(slot, image int, elapsed time.Duration) event {
	return event{fmt.Sprintf("slot %d: the animator shows %d", slot, image), elapsed}
}

// clipImage is the length of each of the three images of every clip.
const clipImage = 70 * ms

func fieldsAre(slot int, shielded bool, cooldown time.Duration) event {
	return event{fmt.Sprintf("slot %d: shielded %v, and the cooldown", slot, shielded), cooldown}
}

func componentsAre(slot int, hasPaused bool, listed int) event {
	return event{What: fmt.Sprintf("slot %d: has Paused %v, and TimersData.All yields %d", slot, hasPaused, listed)}
}

func firedAre(key string, slots []int) event {
	return event{What: fmt.Sprintf("Fired %q yields the slots %v", key, slots)}
}

func runningIs(slot int, yielded bool, delta time.Duration) event {
	return event{fmt.Sprintf("slot %d: Running yields it %v", slot, yielded), delta}
}

// keys are those that a program gives its timers.
var keys = []string{"", "a", "b"}

// The keys of alwaysRead are read after each step of a program, and seldomRead only by the op "read".
var alwaysRead, seldomRead = keys[:2], keys[2]

// The op "systems" runs an Unpaused and an outer Every. That holds Running, an inner Every and another Unpaused.
const outerInterval, innerInterval = 40 * ms, 15 * ms

type systemRuns struct{ Unpaused, Outer, Inner, InnerUnpaused int }

func systemsRan(runs systemRuns) event { return event{What: fmt.Sprintf("the systems ran %+v", runs)} }

func watchIs(slot int, running bool, elapsed time.Duration) event {
	return event{fmt.Sprintf("slot %d: the stopwatch runs %v", slot, running), elapsed}
}

func tried(slot int, ok bool, left time.Duration) event {
	return event{fmt.Sprintf("slot %d: Try %v", slot, ok), left}
}

func acted(id int, now time.Duration) event { return event{fmt.Sprintf("action %d", id), now} }

// kinds repeats those that should come more often.
var kinds = []string{
	"every", "every", "every", "add", "during", "hook", "reparent", "reparent", "scale", "scale",
	"pause", "resume", "resume", "resume", "pauseFor", "removeAfter", "spawn", "spawn", "remove", "orphan",
	"cancel", "cancelAll", "cancelUpdate", "independent", "addPaused", "removePaused", "removeTimers",
	"action", "action", "try", "try", "watch", "addFor", "scaleFor", "clear", "getters", "rollBack", "reload", "crowd", "removeLater", "animate",
	"read", "read", "systems", "systems",
	"t.cancel", "t.pause", "t.resume", "t.restart", "t.reset", "t.setInterval", "t.setRemaining",
}

var spans = rapid.SampledFrom([]time.Duration{100 * ms, 50 * ms, 300 * ms, 0, 30 * ms, 70 * ms, time.Second, ms})

// notInActions are the plain Donburi edits that an action's callback may make with
// a result that is off by up to a frame, as docs/timing-reference.md says.
var notInActions = map[string]bool{"reparent": true, "orphan": true}

// palette is what one program draws from. A program that has few kinds and few
// entities meets their rare combinations much sooner than one that has all.
type palette struct {
	kinds []string
	slots int
}

func drawProgram(t *rapid.T) []op {
	p := palette{kinds, slots}
	if check.Pick(t, "narrow", 4) > 0 {
		p = palette{[][]string{{"every"}, {"action"}, {"every", "action"}, {"every", "read", "systems"}, {"every", "addFor", "removeAfter"}}[check.Pick(t, "callers", 5)], 2 + check.Pick(t, "slots", slots-1)}
		for range 3 + check.Pick(t, "kinds", 9) {
			p.kinds = append(p.kinds, kinds[check.Pick(t, "kind", len(kinds))])
		}
	}
	return p.ops(0, 40, 120).Draw(t, "program")
}

func (p palette) ops(depth, fewest, most int) *rapid.Generator[[]op] {
	return rapid.SliceOfN(rapid.Custom(func(t *rapid.T) op {
		if depth == 0 && check.Pick(t, "update", 3) == 1 {
			if check.Pick(t, "uneven", 2) == 0 {
				return op{Kind: "update", TPS: []int{60, 30, 144}[check.Pick(t, "tps", 3)]}
			}
			return op{Kind: "update", D: []time.Duration{100 * ms, 0, 7 * ms, 350 * ms, 1200 * ms}[check.Pick(t, "dt", 5)]}
		}
		o := op{
			Kind: p.kinds[check.Pick(t, "kind", len(p.kinds))], Slot: (1 + check.Pick(t, "slot", p.slots)) % p.slots, Other: 1 + check.Pick(t, "other", p.slots-1),
			Name: keys[check.Pick(t, "name", len(keys))], D: spans.Draw(t, "d"), Interval: spans.Draw(t, "interval"),
			N: check.Pick(t, "n", 5) - 1, Policy: components.MissedPolicy(check.Pick(t, "policy", 3)),
			Percent: []int{50, 200, 30, 100, 0, 300}[check.Pick(t, "scale", 6)],
		}
		o.ParentTime = o.Kind != "add" && check.Pick(t, "parent time", 3) == 1
		if o.Kind == "add" && o.Percent == 30 {
			o.D = components.NoWait
		} else if o.Kind == "add" && o.Percent == 50 {
			o.Interval = components.NoWait
		}
		if depth > 0 && (o.Kind == "rollBack" || o.Kind == "reload" || o.Kind == "systems") {
			o.Kind = "getters"
		}
		if depth < 2 && slices.Contains([]string{"every", "add", "during", "hook", "action", "rollBack"}, o.Kind) {
			o.Nth, o.Do = 1+check.Pick(t, "nth", 2), p.ops(depth+1, 0, 4).Draw(t, "do")
		}
		if o.Kind == "action" {
			for i := range o.Do {
				o.Do[i].InAction = true
			}
			o.D, o.Do = max(o.D, 30*ms), slices.DeleteFunc(o.Do, func(o op) bool { return notInActions[o.Kind] })
		}
		return o
	}), fewest, most)
}

// handle returns which of n handles, the latest last, an op means.
func (o op) handle(n int) int { return n - 1 - (o.N+1)%n }
