package actions

import (
	"slices"
	"strconv"

	"github.com/ecstimer/ecstimer/internal/state/digest"
)

// Describe writes every run, in the order of starting, and the OnEnd calls that are yet to be made.
func (rn *Runner) Describe(w *digest.Writer) {
	runs := rn.toDescribe[:0]
	for r := range rn.eachActive {
		runs = append(runs, r)
	}
	slices.SortStableFunc(runs, byRank)
	for _, r := range runs {
		w.Begin(r.entity, "action")
		if w.Line != nil && r.key != "" {
			w.EnterKey(strconv.Quote(r.key))
		}
		r.Describe(w)
		w.String("Name", r.root.step.Name)
		w.Time("Base", r.base)
		w.Time("Since", r.reader.Now())
		w.Bool("Started", r.reader.Clock != nil)
		w.Float("Speed", r.speed)
		w.Bool("ParentTime", r.parentTime)
		w.Duration("Skip", r.skip)
		w.Bool("Finish", r.toFinish)
		w.Int("FinishRounds", int64(r.finishRounds))
		w.Bool("Replaced", r.replaced)
		w.Bool("Behind", r.behind)
		w.Int("OnEnd", r.onEnd.count())
		r.root.describe(w, true)
	}
	clear(runs)
	rn.toDescribe = runs
	for _, e := range rn.endings {
		if e.call != nil {
			w.Begin(e.entity, "pending")
			w.Bool("OnEnd", e.done)
		}
	}
}

// Describe writes what a handle shows of r, which may have ended.
func (r *Run) Describe(w *digest.Writer) {
	w.String("Key", r.key)
	w.Bool("Active", r.Active())
	w.Bool("Done", r.Done())
	w.Bool("Paused", r.Paused())
	w.Duration("Elapsed", r.Elapsed())
	w.Time("Played", r.played)
}

// describe writes c's step and the steps below it, and the progress of those that are active.
func (c *cursor) describe(w *digest.Writer, isActive bool) {
	s := c.step
	defer w.Leave(w.Enter(s.KindName()))
	w.Mix(uint64(s.Kind))
	w.Duration("Duration", s.Duration)
	w.Int("Times", int64(c.times()))
	w.Bool("Eased", s.Ease != nil)
	if s.Kind == On {
		w.Entity("Actor", s.Actor)
	}
	for _, d := range s.Frames {
		w.Duration("Frame", d)
	}
	if s.Stateful != nil {
		s.Stateful.Describe(w)
	}
	for _, state := range c.kept() {
		state.Describe(w)
	}
	if isActive {
		w.String("Stage", stageNames[c.stage])
		w.Int("Index", int64(c.index))
		w.Time("Start", c.start)
	}
	underWay := isActive && c.stage != done && c.stage != starting
	if underWay && c.state != nil {
		c.state.Describe(w)
	}
	for i := 0; i < len(c.parts) && (underWay || !s.is(buildsPart)); i++ {
		mark := w.EnterIndex(i)
		c.parts[i].describe(w, underWay && c.waitsFor(i))
		w.Leave(mark)
	}
}
