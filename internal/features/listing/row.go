package listing

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/internal/engine"
	"github.com/ecstimer/ecstimer/internal/engine/actions"
	"github.com/ecstimer/ecstimer/internal/engine/timerlist"
	"github.com/ecstimer/ecstimer/internal/state/digest"
	"github.com/ecstimer/ecstimer/internal/storage/store"
	"github.com/ecstimer/ecstimer/internal/timing/clock"
	"github.com/ecstimer/ecstimer/internal/timing/timer"
)

// Row is one timer, action or clock field, in words. A column that does not apply is "".
type Row struct {
	Key      string // or else what it does
	Progress float64
	Left     string // in its entity's time
	Interval string
	Count    string
	Scale    string
	Warning  string // what stops this row alone, or is odd about it
	Why      string // the reasons for the pauses and scales that reach it
	Still    bool
}

func (b *builder) newGroup(e *donburi.Entry, items []item, still bool, mostRows int) Group {
	g := Group{Entity: e.Entity(), Name: entityName(b.eng, e), Scale: scale(b.rateOf(e).Scale), Still: still}
	g.Why, g.OwnWhy = b.why(e, false, true), b.why(e, false, false)
	for _, it := range items {
		switch {
		case !it.hasRow():
		case len(g.Rows) < mostRows:
			g.Rows = append(g.Rows, b.newRow(e, it))
		default:
			g.More++
		}
	}
	g.Folded, g.Total = folded(items), len(items)-g.More
	return g
}

// hasRow is false for a hook, and for an action whose end cannot be known, as a row would have nothing to show.
func (it item) hasRow() bool {
	if it.kind != actionKind {
		return it.kind != hookKind
	}
	left := it.run.Listing().Left
	return left >= 0 && left != clock.Never
}

// folded names the items that have no row.
func folded(items []item) string {
	var names []string
	for _, it := range items {
		if it.kind == hookKind {
			names = append(names, fmt.Sprint("update hook with priority ", it.priority))
		} else if !it.hasRow() {
			name := strings.TrimSpace("action " + actionName(it.run))
			if it.run.Paused() {
				name += " (paused)"
			}
			names = append(names, name)
		}
	}
	return joinCounted(names)
}

func actionName(run *actions.Run) string {
	return digest.Printable(cmp.Or(run.Listing().Key, run.Listing().Name))
}

// joinCounted joins words, and gives a run of equal ones once, with its length.
func joinCounted(words []string) string {
	var joined []string
	for len(words) > 0 {
		n := 1
		for n < len(words) && words[n] == words[0] {
			n++
		}
		joined = append(joined, words[0])
		if n > 1 {
			joined[len(joined)-1] += fmt.Sprintf(" (%d)", n)
		}
		words = words[n:]
	}
	return strings.Join(joined, ", ")
}

func (b *builder) newRow(e *donburi.Entry, it item) Row {
	row, parentTime := Row{Scale: scale(it.rate.Scale), Still: it.still}, false
	switch {
	case it.timer != nil:
		row.fillFromTimer(it.timer)
		parentTime = it.timer.OnParentTime()
	case it.run != nil:
		row.Key = strings.TrimSpace(actionName(it.run) + " (action)")
		row.Progress, row.Left = it.run.Progress(), duration(it.run.Listing().Left)
		parentTime = it.run.Listing().ParentTime
	default:
		it.field.fill(&row, e)
		e = cmp.Or(it.field.clockEntry(b.eng), e)
	}
	if it.timer.Paused() || it.run.Paused() {
		row.Warning = Join(row.Warning, "paused by its handle")
	}
	row.Why = b.why(e, parentTime, true)
	return row
}

func (row *Row) fillFromTimer(t *timerlist.Timer) {
	row.Key = digest.Printable(t.Key())
	if does, ok := t.Effect().(fmt.Stringer); ok && row.Key == "" && does.String() != "" {
		row.Key = "(" + digest.Printable(does.String()) + ")"
	}
	if named, ok := t.Effect().(interface{ LacksFunction() bool }); ok && named.LacksFunction() {
		row.Warning = "unknown Handler"
	}
	row.Key = cmp.Or(row.Key, "(timer)")
	row.Progress, row.Left = t.Progress(), duration(t.Remaining())
	state := t.State()
	row.Interval = duration(state.Interval)
	if state.Repeat == 0 && state.Kind != timer.During {
		row.Interval = duration(state.Wait)
	}
	if state.Repeat != 0 {
		row.Count = strconv.Itoa(t.Count())
	}
	if state.Repeat > 0 {
		row.Count += "/" + strconv.FormatUint(uint64(state.Repeat)+1, 10)
	}
}

func scale(s float64) string { return fmt.Sprintf("x%.3g", s) }

func duration(d time.Duration) string {
	switch {
	case d == clock.Never:
		return "never"
	case d > 0 && d < time.Millisecond:
		return d.Round(time.Microsecond).String()
	case d >= time.Minute:
		return d.Truncate(time.Second).String()
	}
	return fmt.Sprintf("%.3fs", d.Seconds())
}

func entityName(eng *engine.Engine, e *donburi.Entry) string {
	if eng.Rates.IsRoot(e) {
		return "root"
	}
	return strings.TrimSpace(fmt.Sprintf("#%d %s", e.Id(), componentNames(e)))
}

// componentNames returns the name of e's first named tag, or else those of its first components.
func componentNames(e *donburi.Entry) string {
	const mostNames = 3
	var names []string
	for _, c := range e.Archetype().ComponentTypes() {
		_, isLayer := store.LayerOf(c)
		switch name, isTag := digest.Printable(c.Name()), c.Typ() == reflect.TypeFor[donburi.Tag](); {
		case name == "" || isTag && name == "Tag" || isLayer || store.IsBuiltIn(c):
		case isTag:
			return name
		default:
			names = append(names, name)
		}
	}
	if len(names) == 0 && e.HasComponent(transform.Transform) {
		names = []string{"Transform"}
	}
	return strings.Join(names[:min(len(names), mostNames)], "+")
}

// Join joins those of notes that are not "".
func Join(notes ...string) string {
	return strings.Join(slices.DeleteFunc(notes, func(note string) bool { return note == "" }), "; ")
}
