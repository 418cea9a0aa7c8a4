package listing

import (
	"cmp"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/clock"
	"github.com/ecstimer/ecstimer/internal/core"
)

// Row is one timer, in words.
type Row struct {
	Key      string // or else what the timer does
	Progress float64
	Left     string // in its entity's time
	Count    string
	Scale    string
	Paused   string // why, or ""
	Still    bool
}

func newRow(w *core.World, e *donburi.Entry, r rank) Row {
	t := r.timer
	spec := t.Spec()
	row := Row{
		Key: printable(spec.Key), Progress: t.Progress(), Left: duration(t.Left()), Count: strconv.Itoa(t.Count()),
		Scale: fmt.Sprintf("x%.3g", w.RateFor(e, t).Scale), Paused: why(w, e, t), Still: r.still,
	}
	if does, ok := spec.Effect.(fmt.Stringer); ok && row.Key == "" {
		row.Key = "(" + printable(does.String()) + ")"
	}
	row.Key = cmp.Or(row.Key, "-")
	if spec.Repeat > 0 {
		row.Count += "/" + strconv.FormatUint(uint64(spec.Repeat)+1, 10)
	}
	return row
}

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

// why lists the pauses that stop e's timer t, nearest first.
func why(w *core.World, e *donburi.Entry, t *core.Timer) string {
	var causes []string
	if t.Paused() {
		causes = append(causes, "timer")
	}
	for _, owner := range w.Governors(e) {
		for _, r := range w.Reasons(owner) {
			cause := cmp.Or(printable(r.Name), "paused")
			switch {
			case owner != e:
				causes = append(causes, cause+" on "+entityName(w, owner))
			case r.Timer == nil || t.Mode() != core.Hold:
				causes = append(causes, cause)
			}
		}
	}
	return strings.Join(causes, ", ")
}

// entityName returns e's id, and the name of its first named tag.
func entityName(w *core.World, e *donburi.Entry) string {
	if w.IsRoot(e) {
		return "root"
	}
	for _, c := range e.Archetype().ComponentTypes() {
		if c.Typ() == reflect.TypeFor[donburi.Tag]() && c.Name() != "Tag" && !strings.HasPrefix(c.Name(), "ecstimer.") {
			return fmt.Sprintf("#%d %s", e.Id(), printable(c.Name()))
		}
	}
	return fmt.Sprintf("#%d", e.Id())
}

// printable quotes a name that would break the table.
func printable(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) || r == unicode.ReplacementChar }) {
		return strconv.Quote(name)
	}
	return name
}
