package listing

import (
	"fmt"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/engine"
	"github.com/ecstimer/ecstimer/internal/engine/fieldclock"
	"github.com/ecstimer/ecstimer/internal/state/digest"
	"github.com/ecstimer/ecstimer/internal/storage/store"
	"github.com/ecstimer/ecstimer/internal/timing/clock"
)

// clockField is a cooldown, charges, a stopwatch or an animator in a component.
type clockField struct {
	name    string
	order   int
	pointer any // to one of those four
	state   fieldclock.State
}

func (f *clockField) kind() kind {
	switch f.pointer.(type) {
	case *components.Cooldown:
		return cooldownKind
	case *components.Charges:
		return chargesKind
	case *components.Stopwatch:
		return stopwatchKind
	}
	return animatorKind
}

// notAttached reports whether f stands still for want of a clock, as after JSON.
func (f *clockField) notAttached() bool { return f.state.Live && f.state.Entity == donburi.Null }

// clockEntry returns the entity whose clock f is on, or nil if that is not in eng's world.
func (f *clockField) clockEntry(eng *engine.Engine) *donburi.Entry {
	if f.state.World != eng.Store {
		return nil
	}
	return eng.Store.Entry(f.state.Entity)
}

func (f *clockField) fill(row *Row, e *donburi.Entry) {
	row.Key = f.name
	switch v := f.pointer.(type) {
	case *components.Cooldown:
		row.Progress, row.Left = v.Progress(), waitOr("ready", v.Remaining())
		row.Interval = waitOr("", time.Duration(f.state.Length))
	case *components.Charges:
		row.Progress, row.Left = v.Progress(), waitOr("full", v.Remaining())
		row.Interval, row.Count = duration(v.Recharge), fmt.Sprintf("%d/%d", v.Count(), v.Max)
	case *components.Stopwatch:
		row.Left = "+" + duration(v.Elapsed())
	case *components.Animator:
		row.Left = "no clip"
		if clip := v.Clip(); clip.Name != "" {
			row.Progress = float64(v.Frame()+1) / float64(len(clip.Frames))
			row.Key, row.Count = f.name+" ("+digest.Printable(clip.Name)+")", fmt.Sprintf("%d/%d", v.Frame()+1, len(clip.Frames))
			row.Left = "looping"
			if clip.Mode == components.Once {
				row.Left = waitOr("done", leftOfOnce(v))
			}
		}
	}
	switch s := f.state; {
	case f.notAttached():
		row.Warning = "not attached"
	case s.Started && !s.Live:
		row.Warning = "stopped"
	case s.Live && (s.Entity != e.Entity() || s.World != store.Of(e.World)):
		row.Warning = fmt.Sprintf("on the clock of #%d", s.Entity.Id())
	}
}

func leftOfOnce(a *components.Animator) (left time.Duration) {
	for _, d := range a.Clip().Frames {
		left = clock.Sum(left, d)
	}
	return max(left-a.Elapsed(), 0)
}

func waitOr(word string, d time.Duration) string {
	if d == 0 {
		return word
	}
	return duration(d)
}
