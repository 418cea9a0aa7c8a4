package timerlist

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/ecstimer/ecstimer/internal/state/digest"
)

// Describe writes every timer of the world, in the order of scheduling. That order stands for their ranks.
func (ls *Lists) Describe(w *digest.Writer) {
	timers := ls.appendAll(ls.toDescribe[:0])
	slices.SortStableFunc(timers, func(a, b *Timer) int { return cmp.Compare(a.rank, b.rank) })
	for _, t := range timers {
		w.Begin(t.list.entity, "timer")
		if w.Line != nil && t.key != "" {
			w.EnterKey(strconv.Quote(t.key))
		}
		t.Describe(w)
	}
	clear(timers)
	ls.toDescribe = timers
}

// Describe writes the state of t, which may have ended.
func (t *Timer) Describe(w *digest.Writer) {
	if t.list == nil {
		return
	}
	s := &t.state
	w.String("Key", t.key)
	w.Time("Elapsed", s.Passed(t.now()))
	w.Duration("Wait", s.Wait)
	w.Duration("Interval", s.Interval)
	w.Duration("Delay", s.Delay)
	w.Duration("Covered", s.Covered)
	w.Int("Count", s.Count)
	w.Int("Repeat", s.Repeat)
	w.Uint("Carry", uint64(s.Carry))
	w.Uint("Kind", uint64(s.Kind))
	w.Uint("OnMissed", uint64(s.Policy))
	w.Uint("Status", uint64(s.Status))
	w.Uint("Flags", uint64(s.Flags))
	w.Bool("JustFired", t.JustFired())
	w.Bool("Calls", t.effect != nil)
	if effect, ok := t.effect.(digest.Describer); ok {
		effect.Describe(w)
	}
}

// Describe writes nothing. [Lists.Describe] writes the timers, and the rest of d changes no result.
func (d *Data) Describe(*digest.Writer) {}
