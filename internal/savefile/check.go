package savefile

import (
	"errors"
	"fmt"
	"time"
	"unicode/utf8"

	"github.com/ecstimer/ecstimer/internal/clock"
	"github.com/ecstimer/ecstimer/internal/core"
)

const (
	// maxSearched is the most pause reasons and chores in a file. An entity keeps
	// those in plain lists, so many more would make loading slow.
	maxSearched = 1000
	// maxOrder leaves a world's counter room to go on.
	maxOrder = 1 << 62
)

// check returns an error if f holds a state that no entity can be in.
func (f File) check() error {
	if f.Scale != nil && !core.GoodScale(*f.Scale) {
		return fmt.Errorf("the scale is %v; it must be finite and not negative", *f.Scale)
	}
	if err := checkText(f.Paused...); err != nil {
		return err
	}
	type task struct {
		kind              Kind
		reason, component string
		namesake          Namesake
	}
	keys, tasks := map[string]bool{}, map[task]bool{}
	for i, t := range f.Timers {
		if err := t.check(); err != nil {
			return fmt.Errorf("%s: %w", t.Name(i), err)
		}
		if t.Key != "" && keys[t.Key] {
			return fmt.Errorf("%s: an earlier timer has the same key", t.Name(i))
		}
		keys[t.Key] = true
		if t.Kind.Chore() {
			id := task{kind: t.Kind, reason: t.Reason, component: t.Component}
			if t.Namesake != nil {
				id.namesake = *t.Namesake
			}
			if tasks[id] {
				return fmt.Errorf("%s: an earlier timer is the same %s", t.Name(i), t.Kind)
			}
			tasks[id] = true
		}
	}
	if n := len(f.Paused) + len(tasks); n > maxSearched {
		return fmt.Errorf("there are %d pause reasons, AddFor and PauseFor timers, and the limit is %d", n, maxSearched)
	}
	return nil
}

func (t Timer) check() error {
	if t.Left == nil {
		return errors.New("left is missing")
	}
	for _, field := range []struct {
		name  string
		value Duration
	}{{"left", *t.Left}, {"overdue", t.Overdue}, {"wait", t.Wait}, {"delay", t.Delay}, {"interval", t.Interval}, {"covered", t.Covered}} {
		if field.value < 0 {
			return fmt.Errorf("%s is negative: %v", field.name, time.Duration(field.value))
		}
	}
	snap := t.Snapshot()
	_, fractional := clock.Units(t.Fraction).Units()
	switch {
	case t.Kind != Plain && t.Kind != During && !t.Kind.Chore():
		return fmt.Errorf("kind %.64q is unknown", t.Kind)
	case !fractional:
		return fmt.Errorf("fraction %d is a nanosecond or more", t.Fraction)
	case snap.Elapsed.Before(clock.Time{}):
		return fmt.Errorf("left, %v, is more than the whole wait, %v", time.Duration(*t.Left), snap.Wait)
	case *t.Left > 0 && t.Overdue > 0:
		return errors.New("it has time left, yet is overdue")
	case t.Repeat < core.Forever || t.Repeat != 0 && t.Kind != Plain:
		return fmt.Errorf("repeat %d is impossible for it", t.Repeat)
	case t.Count < 0:
		return fmt.Errorf("count %d is negative", t.Count)
	case t.Count > t.Repeat && t.Repeat != core.Forever && t.Kind != During && !t.Done:
		return fmt.Errorf("count %d is past its last call, as repeat is %d", t.Count, t.Repeat)
	case snap.Covered > min(snap.Elapsed.Floor(), snap.Wait):
		return fmt.Errorf("covered, %v, is more than has elapsed", snap.Covered)
	case t.Order < -maxOrder || t.Order > maxOrder:
		return fmt.Errorf("order %d is out of range", t.Order)
	case t.Done && (t.Key == "" || !t.JustFired || t.Kind.Chore()):
		return errors.New("done is only for a keyed timer that has just fired")
	case t.Kind != During && (t.Delayed || t.Covered != 0):
		return errors.New("delayed and covered are only for the kind during")
	case t.Kind != PauseFor && t.Reason != "":
		return errors.New("reason is only for the kind pauseFor")
	case t.Kind != AddFor && (t.Component != "" || t.Namesake != nil):
		return errors.New("component and namesake are only for the kind addFor")
	}
	return checkText(t.Key, t.Handler, t.Reason, t.Component)
}

// checkText refuses names that JSON would alter.
func checkText(names ...string) error {
	for _, name := range names {
		if !utf8.ValidString(name) {
			return fmt.Errorf("the name %.64q is not UTF-8", name)
		}
	}
	return nil
}
