package scheduler_test

import (
	"errors"
	"maps"
	"testing"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/rewind"
)

type starter func(*donburi.Entry, ...scheduler.Option) *components.Timer

func withCallback(call func(*donburi.Entry, time.Duration, components.Func, ...scheduler.Option) *components.Timer) starter {
	return func(e *donburi.Entry, o ...scheduler.Option) *components.Timer { return call(e, sec, nil, o...) }
}

var (
	plainStarters   = map[string]starter{"Every": withCallback(scheduler.Every), "After": withCallback(scheduler.After), "During": withCallback(scheduler.During)}
	builtinStarters = map[string]starter{
		"RemoveAfter": func(e *donburi.Entry, o ...scheduler.Option) *components.Timer {
			return scheduler.RemoveAfter(e, sec, o...)
		},
		"AddFor": func(e *donburi.Entry, o ...scheduler.Option) *components.Timer {
			return scheduler.AddFor(e, shield, sec, o...)
		},
		"PauseFor": func(e *donburi.Entry, o ...scheduler.Option) *components.Timer {
			return scheduler.PauseFor(e, sec, "stun", o...)
		},
		"ScaleFor": func(e *donburi.Entry, o ...scheduler.Option) *components.Timer {
			return scheduler.ScaleFor(e, 0.5, sec, "slow", o...)
		},
	}
)

// checkRefusedOption checks that a call panics with its own name and the option's, and changes nothing.
func checkRefusedOption(t *testing.T, name string, start starter, option string, options ...scheduler.Option) {
	t.Helper()
	g := newGame(t)
	e := g.node()
	scheduler.After(e, sec, nil, scheduler.Key("taken"))
	before, beforeErr := rewind.Sum(g.World)
	check.Panics(t, func() { start(e, options...) }, "scheduler."+name, option)
	after, afterErr := rewind.Sum(g.World)
	check.OK(t, errors.Join(beforeErr, afterErr))
	check.Is(t, name+" with "+option+": the sum", after, before)
}

func TestIfAbsentNeedsAKeyExceptOnABuiltInTimer(t *testing.T) {
	for name, start := range plainStarters {
		checkRefusedOption(t, name, start, "IfAbsent", scheduler.IfAbsent())
		checkRefusedOption(t, name, start, "IfAbsent", scheduler.Key("taken"), scheduler.IfAbsent(), scheduler.Key(""))
		e := newGame(t).node()
		first := start(e, scheduler.IfAbsent(), scheduler.Key("a"))
		check.Is(t, name+" keeps the first", start(e, scheduler.Key("a"), scheduler.IfAbsent()) == first, true)
	}
	for name, start := range builtinStarters {
		e := newGame(t).node()
		first := start(e, scheduler.IfAbsent())
		check.Is(t, name+" keeps the first", start(e, scheduler.IfAbsent()) == first, true)
	}
}

func TestAnOptionThatWouldHaveNoEffectPanics(t *testing.T) {
	once := maps.Clone(builtinStarters)
	once["During"] = plainStarters["During"]
	for name, start := range once {
		checkRefusedOption(t, name, start, "Times(3)", scheduler.Key("taken"), scheduler.Times(3))
		checkRefusedOption(t, name, start, "OnMissed", scheduler.OnMissed(components.Skip))
		check.Is(t, name+" with Times(0) is active", start(newGame(t).node(), scheduler.Times(0)).Active(), false)
	}
	for name, start := range builtinStarters {
		checkRefusedOption(t, name, start, "Delay", scheduler.Delay(5*sec))
	}
}

func TestAfterWithDelayAndEveryWithOnDoneNeedTimes(t *testing.T) {
	checkRefusedOption(t, "After", plainStarters["After"], "Delay", scheduler.Key("taken"), scheduler.Delay(5*sec))
	checkRefusedOption(t, "Every", plainStarters["Every"], "OnDone", scheduler.Key("taken"), scheduler.OnDone(nothing))

	g := newGame(t)
	scheduler.After(g.node(), 200*ms, g.Record("after"), scheduler.Delay(100*ms), scheduler.Times(2))
	scheduler.Every(g.node(), 200*ms, nil, scheduler.OnDone(g.Record("done")), scheduler.Times(2))
	scheduler.Every(g.node(), 300*ms, g.Record("every"), scheduler.OnDone(nothing), scheduler.OnDone(nil))
	g.Step(6)
	g.Expect("after", 1, 3)
	g.Expect("done", 4)
	g.Expect("every", 3, 6)
}
