package listing

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/engine"
	"github.com/ecstimer/ecstimer/internal/engine/fieldclock"
	"github.com/ecstimer/ecstimer/internal/features/access"
	"github.com/ecstimer/ecstimer/internal/state/anyvalue"
	"github.com/ecstimer/ecstimer/internal/state/digest"
	"github.com/ecstimer/ecstimer/internal/state/follow"
	"github.com/ecstimer/ecstimer/internal/state/typeinfo"
	"github.com/ecstimer/ecstimer/internal/storage/store"
	"github.com/ecstimer/ecstimer/internal/timing/clock"
)

// field is a cooldown, charges, a stopwatch or an animator in a component.
type field struct {
	name    string
	order   int
	pointer any // to one of those four
	state   fieldclock.State
}

func (f *field) kind() kind {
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
func (f *field) notAttached() bool { return f.state.Live && f.state.Entity == donburi.Null }

// clockEntry returns the entity whose clock f is on, or nil if that is not in eng's world.
func (f *field) clockEntry(eng *engine.Engine) *donburi.Entry {
	if f.state.World != eng.Store {
		return nil
	}
	return eng.Store.Entry(f.state.Entity)
}

func (f *field) fill(row *Row, e *donburi.Entry) {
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

// place is a component, or what a pointer leads to.
type place struct {
	value anyvalue.Value
	from  donburi.Entity // the first that reaches it
	name  string
	order int // 0 for a component; otherwise the position, from 1, of the component's pointer that leads here
}

// findFields returns each field of a world once, by entity. One that lies in a component stays with its entity.
// One behind a pointer goes with the entity whose clock it is on, or else with the nearest that reaches it.
func findFields(eng *engine.Engine) map[donburi.Entity][]*field {
	var seen anyvalue.Seen
	queue, fields := componentsWithFields(eng.Store.World), map[donburi.Entity][]*field{}
	var at place
	found := 0
	order := func() int { // so that a field behind a pointer is listed where that pointer stands
		found++
		return cmp.Or(at.order, found)
	}
	w := anyvalue.Walker{Roles: typeinfo.ClockField}
	w.Skip = func(v anyvalue.Value) bool {
		_, isNew := seen.VisitBehind(v, follow.All)
		if isNew && v.Type.Kind == reflect.Pointer {
			queue = append(queue, place{v.Target(), at.from, digest.Shorten(at.name + w.Path()), order()})
		}
		return !isNew || v.Type.Kind == reflect.Pointer
	}
	w.Visit = func(v anyvalue.Value) {
		if _, isNew := seen.Visit(v, 0, follow.All); !isNew { // a pointer may lead into the middle of a value
			return
		}
		name, owner := digest.Printable(strings.TrimPrefix(at.name+w.Path(), ".")), at.from
		f := &field{name, order(), v.Pointer(), access.FieldOf(v).State()}
		if at.order > 0 && f.clockEntry(eng) != nil {
			owner = f.state.Entity
		}
		fields[owner] = append(fields[owner], f)
	}
	for i := 0; i < len(queue); i++ {
		at = queue[i]
		w.Walk(at.value)
	}
	for _, list := range fields {
		slices.SortStableFunc(list, func(a, b *field) int { return cmp.Compare(a.order, b.order) })
	}
	return fields
}

// componentsWithFields returns the components that may hold a field, in the order of their entities' ids.
func componentsWithFields(w donburi.World) (places []place) {
	for _, archetype := range w.Archetypes() {
		for i, c := range archetype.ComponentTypes() {
			if typeinfo.Of(c.Typ()).Holds&typeinfo.ClockField == 0 {
				continue
			}
			for _, entity := range archetype.Entities() {
				places = append(places, place{value: access.DataOf(w.Entry(entity), i), from: entity, name: c.Name()})
			}
		}
	}
	slices.SortStableFunc(places, func(a, b place) int { return cmp.Compare(a.from, b.from) })
	return places
}
