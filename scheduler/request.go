package scheduler

import (
	"fmt"
	"slices"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/engine/callback"
	"github.com/ecstimer/ecstimer/internal/engine/timerlist"
	"github.com/ecstimer/ecstimer/internal/features/scheduling"
	"github.com/ecstimer/ecstimer/internal/timing/timer"
)

// request is a timer with its options applied.
type request struct {
	spec      timer.Spec
	key       string
	callbacks callback.Callbacks
	ifAbsent  bool
	never     bool // Times(0)
}

func (r *request) apply(s *Scheduler, options []Option) {
	for _, o := range options {
		switch o.kind {
		case keyOption:
			r.key = o.text
		case ifAbsentOption:
			r.ifAbsent = true
		case timesOption:
			r.spec.Repeat, r.never = o.number-1, o.number == 0
		case delayOption:
			r.spec.Delay = time.Duration(o.number)
		case missedOption:
			r.spec.Policy = timer.Policy(o.number)
		case handlerOption:
			r.callbacks.Handler = s.engine.Handlers.Named(o.text)
		case onDoneOption:
			r.callbacks.OnDone = scheduling.EffectOf(o.f)
		case parentTimeOption:
			r.spec.ParentTime = true
		case dataOption:
			r.callbacks.Text = o.text
		}
	}
}

// prepare applies the options, and returns the list on which to start the timer. If there is none
// to start, it returns the handle to give instead: one that IfAbsent keeps, or an inactive one.
func (r *request) prepare(s *Scheduler, e *donburi.Entry, options []Option) (*timerlist.List, *components.Timer) {
	if s != nil {
		r.apply(s, options)
	}
	if s == nil || r.never {
		return nil, new(components.Timer)
	}
	list := s.engine.Timers.Ensure(e)
	if r.ifAbsent {
		if t := list.Find(r.key); t.Active() {
			return nil, (*components.Timer)(t)
		}
	}
	return list, nil
}

// last returns the option of that kind which counts, or the zero value if there is none.
func last(options []Option, kind optionKind) Option {
	for _, o := range slices.Backward(options) {
		if o.kind == kind {
			return o
		}
	}
	return Option{}
}

func has(options []Option, kind optionKind) bool { return last(options, kind).kind == kind }

// mustHaveKey panics if the options have IfAbsent and no key, since each call would then add a timer.
func mustHaveKey(call string, options []Option) {
	if has(options, ifAbsentOption) && last(options, keyOption).text == "" {
		panic(call + ": the option IfAbsent needs a Key that is not empty, by which to find the running timer")
	}
}

// mustNotRepeat panics at an option that only a repeating timer can honour.
func mustNotRepeat(call string, options []Option) {
	for _, o := range options {
		switch {
		case o.kind == timesOption && o.number > 0:
			panic(fmt.Sprintf("%s: the option Times(%d) has no effect, as the timer runs once; to repeat the call, make it from an Every", call, o.number))
		case o.kind == missedOption:
			panic(call + ": the option OnMissed has no effect, as the timer runs once")
		}
	}
}

// mustNotDelay panics at the option Delay.
func mustNotDelay(call string, options []Option) {
	if has(options, delayOption) {
		panic(call + ": the option Delay has no effect, as the timer starts at once; to put the call off, make it from an After")
	}
}
