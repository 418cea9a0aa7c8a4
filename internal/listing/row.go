package listing

import (
	"cmp"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/clock"
	"github.com/ecstimer/ecstimer/internal/digest"
	"github.com/ecstimer/ecstimer/internal/engine"
)

// Row is one timer, action or hook, in words.
type Row struct {
	Key      string // or else what it does
	Progress float64
	Left     string // in its entity's time
	Count    string
	Scale    string
	Paused   string // why, or ""
	Still    bool
}

func newRow(eng *engine.Engine, e *donburi.Entry, it item) Row {
	row := Row{Left: "-", Count: "-", Scale: fmt.Sprintf("x%.3g", it.rate.Scale), Paused: why(eng, e, it), Still: it.still}
	switch t := it.timer; {
	case t != nil:
		row.Key = digest.Printable(t.Key())
		row.Progress = t.Progress()
		row.Left = duration(t.Left())
		row.Count = strconv.Itoa(t.Count())
		if does, ok := t.Effect().(fmt.Stringer); ok && row.Key == "" && does.String() != "" {
			row.Key = "(" + digest.Printable(does.String()) + ")"
		}
		row.Key = cmp.Or(row.Key, "-")
		if repeat := t.State().Repeat; repeat > 0 {
			row.Count += "/" + strconv.FormatUint(uint64(repeat)+1, 10)
		}
	case it.run != nil:
		d := it.run.Listing()
		row.Key, row.Progress = strings.TrimSpace(digest.Printable(cmp.Or(d.Key, d.Name))+" (action)"), it.run.Progress()
		if d.Left >= 0 {
			row.Left = duration(d.Left)
		}
	default:
		row.Key = fmt.Sprintf("(hook %d)", it.priority)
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

// why lists the pauses that stop an item of e, nearest first.
func why(eng *engine.Engine, e *donburi.Entry, it item) string {
	var causes []string
	timed := false // it is a timed pause or scale, which e's other timed pauses do not stop
	if it.timer != nil {
		_, timed = it.timer.Job().Kind.Timed()
	}
	if it.timer.Paused() {
		causes = append(causes, "timer")
	}
	if it.run.Paused() {
		causes = append(causes, "handle")
	}
	for _, owner := range eng.Rates.Lineage(e) {
		for _, r := range eng.Rates.PauseReasons(owner) {
			cause := cmp.Or(digest.Printable(r.Name), "paused")
			switch {
			case owner != e:
				causes = append(causes, cause+" on "+entityName(eng, owner))
			case r.Untimed || !timed:
				causes = append(causes, cause)
			}
		}
	}
	return strings.Join(causes, ", ")
}

// entityName returns e's id, and the name of its first named tag.
func entityName(eng *engine.Engine, e *donburi.Entry) string {
	if eng.Rates.IsRoot(e) {
		return "root"
	}
	for _, c := range e.Archetype().ComponentTypes() {
		if c.Typ() == reflect.TypeFor[donburi.Tag]() && c.Name() != "Tag" && !strings.HasPrefix(c.Name(), "ecstimer.") {
			return fmt.Sprintf("#%d %s", e.Id(), digest.Printable(c.Name()))
		}
	}
	return fmt.Sprintf("#%d", e.Id())
}
