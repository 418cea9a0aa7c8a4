package scheduler

import (
	"fmt"
	"time"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/core"
)

// Option adjusts a timer as it is scheduled. Of two of a kind, the later counts.
// The zero value does nothing.
type Option struct {
	kind   optionKind
	text   string
	number int64
}

type optionKind uint8

const (
	keyOption optionKind = iota + 1
	ifAbsentOption
	timesOption
	delayOption
	missedOption
	handlerOption
)

// Key names the timer for [Find] and [Cancel]. It replaces the entity's running
// timer of that key. The empty key is no key.
func Key(key string) Option { return Option{kind: keyOption, text: key} }

// IfAbsent keeps and returns the running timer of the [Key], if there is one, so
// the call can be made in every frame.
func IfAbsent() Option { return Option{kind: ifAbsentOption} }

// Times ends the timer after n intervals, missed ones included. Times(0)
// schedules nothing. It panics if n is negative.
func Times(n int) Option {
	if n < 0 {
		panic(fmt.Sprintf("scheduler.Times(%d): the count is negative", n))
	}
	return Option{kind: timesOption, number: int64(n)}
}

// Delay sets the time until the first call. Delay(0) calls in the next frame.
func Delay(d time.Duration) Option { return Option{kind: delayOption, number: int64(d)} }

// OnMissed sets what the timer does over a long frame. The default is CatchUp.
// It panics if policy is not one of the three.
func OnMissed(policy components.MissedPolicy) Option {
	if policy < components.CatchUp || policy > components.Drop {
		panic(fmt.Sprintf("scheduler.OnMissed(%d): want CatchUp, Skip or Drop", policy))
	}
	return Option{kind: missedOption, number: int64(policy)}
}

// Handler has the timer call the function that [Scheduler.Handle] gives this name,
// so that [Save] can save it. Pass nil as the timer's own callback: that is called
// only while the name has no function. With neither, Update returns an error.
func Handler(name string) Option { return Option{kind: handlerOption, text: name} }

// request is a timer with its options applied.
type request struct {
	core.Spec
	handler  string
	ifAbsent bool
	never    bool // Times(0)
}

func newRequest(spec core.Spec, options []Option) request {
	r := request{Spec: spec}
	for _, o := range options {
		switch o.kind {
		case keyOption:
			r.Key = o.text
		case ifAbsentOption:
			r.ifAbsent = true
		case timesOption:
			r.Repeat, r.never = o.number-1, o.number == 0
		case delayOption:
			r.Delay = time.Duration(o.number)
		case missedOption:
			r.Policy = core.Policy(o.number)
		case handlerOption:
			r.handler = o.text
		}
	}
	return r
}

// kept returns the running timer of set that IfAbsent keeps, or nil.
func (r request) kept(set *core.Set) *core.Timer {
	if r.ifAbsent {
		if t := set.Find(r.Key); t.Active() {
			return t
		}
	}
	return nil
}
