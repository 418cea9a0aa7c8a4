package savefile

import (
	"errors"
	"fmt"
	"time"
	"unicode/utf8"

	"github.com/ecstimer/ecstimer/internal/engine/rate"
	"github.com/ecstimer/ecstimer/internal/engine/timerlist"
	"github.com/ecstimer/ecstimer/internal/timing/clock"
	"github.com/ecstimer/ecstimer/internal/timing/timer"
)

const (
	// maxReasons is the most pause reasons and built-in timers in a file.
	maxReasons = 1000
	// maxOrder is the highest order in a file.
	maxOrder = 1 << 62
	// LoadedOrderLimit is the highest order that a load may give a world. No game
	// counts that high, and the world's later saves stay below maxOrder.
	LoadedOrderLimit = 1 << 61
)

// check returns an error if f, whose elements have been checked, holds a state
// that no entity can be in.
func (f File) check() error {
	if err := errors.Join(checkScale("the scale", f.Scale), checkText(f.Paused...), f.Root.check()); err != nil {
		return err
	}
	type job struct {
		kind              Kind
		reason, component string
		namesake          Namesake
	}
	keys, jobs := map[string]bool{}, map[job]bool{}
	for i, t := range f.Timers {
		if t.Key != "" && keys[t.Key] {
			return fmt.Errorf("%s: an earlier timer has the same key", t.Describe(i))
		}
		keys[t.Key] = true
		if t.Kind.Job() != timerlist.NoJob {
			id := job{kind: t.Kind, reason: t.Reason, component: t.Component}
			if t.Namesake != nil && t.Namesake.Of != 1 {
				id.namesake = *t.Namesake
			}
			if jobs[id] {
				return fmt.Errorf("%s: an earlier timer is the same %s", t.Describe(i), t.Kind)
			}
			jobs[id] = true
		}
	}
	if n := len(f.Paused) + len(jobs); n > maxReasons {
		return NotDamage(fmt.Errorf("there are %d pause reasons, AddFor, PauseFor and ScaleFor timers, and the limit is %d", n, maxReasons))
	}

	clear(keys)
	for i, a := range f.Actions {
		if a.Key != "" && keys[a.Key] {
			return fmt.Errorf("%s: an earlier action has the same key", a.Describe(i))
		}
		keys[a.Key] = true
	}
	return nil
}

func (r *Root) check() error {
	switch {
	case r == nil:
		return nil
	case r.Now.negative() || r.LastDt.negative():
		return errors.New("the root's now or lastDt is negative")
	}
	return errors.Join(checkOrder(r.Order), checkOrder(r.ActionOrder))
}

// Check implements Element.
func (t Timer) Check() error {
	if t.Left == nil {
		return errors.New("left is missing")
	}
	for _, field := range [...]struct {
		name  string
		value Duration
	}{{"left", *t.Left}, {"overdue", t.Overdue}, {"startsIn", t.StartsIn}, {"wait", t.Wait}, {"delay", t.Delay}, {"interval", t.Interval}, {"covered", t.Covered}} {
		if field.value < 0 {
			return fmt.Errorf("%s is negative: %v", field.name, time.Duration(field.value))
		}
	}
	job := t.Kind.Job()
	_, timed := job.Timed()
	_, fractional := clock.Units(t.Fraction).Units()
	switch {
	case t.Kind != Plain && t.Kind != During && job == timerlist.NoJob:
		return fmt.Errorf("kind %.64q is unknown", t.Kind)
	case !fractional:
		return fmt.Errorf("fraction %d is a nanosecond or more", t.Fraction)
	case t.passed().Before(clock.Time{}):
		return fmt.Errorf("left, %v, is more than the whole wait, %v", time.Duration(*t.Left), time.Duration(t.Wait))
	case *t.Left > 0 && t.Overdue > 0:
		return errors.New("it has time left, yet is overdue")
	case t.Repeat < timer.Forever || t.Repeat != 0 && t.Kind != Plain:
		return fmt.Errorf("repeat %d is impossible for it", t.Repeat)
	case t.Count < 0:
		return fmt.Errorf("count %d is negative", t.Count)
	case t.Count > t.Repeat && t.Repeat != timer.Forever && t.Kind != During && !t.Done:
		return fmt.Errorf("count %d is past its last call, as repeat is %d", t.Count, t.Repeat)
	case time.Duration(t.Covered) > min(t.passed().Sub(clock.Join(time.Duration(t.StartsIn), 0)).Floor(), time.Duration(t.Wait)):
		return fmt.Errorf("covered, %v, is more than has elapsed", time.Duration(t.Covered))
	case t.Done && (t.Key == "" || !t.JustFired || job != timerlist.NoJob):
		return errors.New("done is only for a keyed timer that has just fired")
	case t.Kind != During && (t.Delayed || t.Covered != 0):
		return errors.New("delayed and covered are only for the kind during")
	case !timed && t.Reason != "":
		return errors.New("reason is only for the kinds pauseFor and scaleFor")
	case (job == timerlist.ScaleFor) != (t.Scale != nil):
		return errors.New("the kind scaleFor needs a scale, and no other kind has one")
	case job != timerlist.AddFor && (t.Component != "" || t.Namesake != nil || t.Removed):
		return errors.New("component, namesake and removed are only for the kind addFor")
	}
	return errors.Join(checkOrder(t.Order), checkScale("its scale", t.Scale), checkText(t.Key, t.Handler, t.Data, t.Reason, t.Component))
}

// Check implements Element.
func (a Action) Check() error {
	switch {
	case a.Name == "":
		return errors.New("name is missing")
	case len(a.Steps) == 0:
		return errors.New("steps is missing")
	case a.Skip < 0 || a.FinishRounds < 0 || a.Base.negative() || a.Played.negative():
		return errors.New("skip, finishRounds, base or played is negative")
	case !a.Started && a.Since != Time{}:
		return errors.New("since is only for an action that has started")
	}
	return errors.Join(checkOrder(a.Order), checkScale("its speed", a.Speed), checkText(a.Name, a.Key))
}

// Check implements Element.
func (s Step) Check() error {
	switch {
	case s.Kind == "":
		return errors.New("kind is missing")
	case s.Start.negative() || s.Length < 0 || s.Times < 0:
		return errors.New("start, length or times is negative")
	case len(s.Values)%4 != 0:
		return errors.New("the number of values is not a multiple of 4")
	}
	return nil
}

// Check implements Element.
func (r Round) Check() error { return checkText(r.Component) }

func checkScale(what string, scale *float64) error {
	if scale != nil && !rate.GoodScale(*scale) {
		return fmt.Errorf("%s is %v; it must be finite and not negative", what, *scale)
	}
	return nil
}

func checkOrder(order int64) error {
	if order < -maxOrder || order > maxOrder {
		return fmt.Errorf("order %d is out of range", order)
	}
	return nil
}

// checkText refuses text that JSON would alter.
func checkText(texts ...string) error {
	for _, text := range texts {
		if !utf8.ValidString(text) {
			return fmt.Errorf("the text %.64q is not UTF-8", text)
		}
	}
	return nil
}
