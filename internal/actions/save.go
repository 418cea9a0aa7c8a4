package actions

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/clock"
	"github.com/ecstimer/ecstimer/internal/savefile"
)

var phaseNames = [...]string{idle: "", starting: "starting", running: "running", nextFrame: "nextFrame", closing: "closing", done: "done"}

// Register returns a copy of s that has a name, by which its runs are saved.
func (rn *Runner) Register(name string, s *Step) *Step {
	named := *s
	named.Name, rn.registry[name] = name, &named
	return &named
}

// Counter returns the number of registered runs that have been started.
func (rn *Runner) Counter() int64 {
	n := rn.counts.last.saved
	if rn.counts.loaded {
		for r := range rn.Runs() {
			n = max(n, r.rank.saved)
		}
	}
	return n
}

// SetCounter undoes Counter. New runs still rank after all that are active by then.
func (rn *Runner) SetCounter(n int64) { rn.counts.last.saved, rn.counts.loaded = n, true }

// Save returns the registered runs of the live entity.
func (rn *Runner) Save(entity donburi.Entity) (saved []*savefile.Action) {
	for _, r := range rn.RunsOf(entity) {
		if r.root.step.Name == "" || r.root.phase == done {
			continue
		}
		a := &savefile.Action{
			Name: r.root.step.Name, Key: r.key, Order: r.rank.saved,
			Started: r.reader.Clock != nil, Paused: r.paused, Finish: r.toFinish, Behind: r.behind, Skip: savefile.Duration(r.skip),
			Base: savefile.Time(r.base), Since: savefile.Time(r.reader.Now()), Played: savefile.Time(r.position()),
		}
		if rn.playing.run == r {
			a.Played = savefile.Time(r.played)
		}
		if speed := r.speed; speed != 1 {
			a.Speed = &speed
		}
		a.Steps = r.root.save(nil, true)
		saved = append(saved, a)
	}
	return saved
}

// save appends c and the cursors below it. What is left in an inactive cursor
// has no effect, and is left out.
func (c *cursor) save(steps []*savefile.Step, isActive bool) []*savefile.Step {
	s := &savefile.Step{Kind: c.step.Kind.String(), Parts: len(c.parts)}
	if isActive {
		s.Phase = phaseNames[c.phase]
	}
	if isActive = isActive && c.phase != done; isActive {
		s.Start, s.Index = savefile.Time(c.start), c.index
		if c.isLeaf() {
			s.Length = savefile.Duration(c.length())
		}
	}
	if m := c.motion; m != nil {
		for _, o := range m.earlier {
			s.Values = o.save(s.Values)
		}
		if isActive && c.phase == running {
			s.Values = m.origin.save(s.Values)
		}
	}
	steps = append(steps, s)
	for i := range c.parts {
		steps = c.parts[i].save(steps, isActive && c.waitsFor(i))
	}
	return steps
}

func (o origin) save(values []float64) []float64 {
	return append(values, o.from[0], o.from[1], o.last[0], o.last[1])
}

// waitsFor reports whether part i is among the activeParts of c.
func (c *cursor) waitsFor(i int) bool {
	return !c.isLeaf() && (c.step.Kind != Sequence || i == c.inOrder(len(c.parts)))
}

// Prepare returns a run for e that goes on from saved. It changes nothing: see [Runner.Replace].
func (rn *Runner) Prepare(e *donburi.Entry, saved *savefile.Action) (*Run, error) {
	s := rn.registry[saved.Name]
	if s == nil {
		return nil, fmt.Errorf("the name %.64q is unknown; give it to action.Register before Load", saved.Name)
	}
	r := rn.newRun(e, saved.Key, s)
	r.rank.saved, r.paused, r.toFinish, r.behind, r.skip = min(saved.Order, savefile.LoadedOrderLimit), saved.Paused, saved.Finish, saved.Behind, time.Duration(saved.Skip)
	r.base, r.played = clock.Time(saved.Base), clock.Time(saved.Played)
	if saved.Speed != nil {
		r.speed = *saved.Speed
	}
	if saved.Started {
		r.reader.Offset = clock.Time(saved.Since)
		r.reader.MoveTo(rn.clocks.Of(r.entity))
	}
	l := loader{run: r, steps: saved.Steps}
	err := l.load(&r.root, true)
	if err == nil && l.next < len(l.steps) {
		err = errors.New("the save has more steps than the registered action")
	}
	return r, err
}

// Replace ends entity's registered runs, and starts those that Prepare has made.
func (rn *Runner) Replace(entity donburi.Entity, runs []*Run) {
	for _, r := range rn.RunsOf(entity) {
		if r.root.step.Name != "" {
			r.end(cancelled)
		}
	}
	for _, r := range runs {
		rn.counts.last.saved = max(rn.counts.last.saved, r.rank.saved)
		rn.add(r)
	}
	rn.unwind() // of an unregistered run whose key was taken
}

// loader fills a tree of cursors from the saved steps, which are in the same order.
type loader struct {
	run   *Run
	steps []*savefile.Step
	next  int
}

// possiblePhases lists the phases of an active cursor of each kind that can be saved.
var possiblePhases = [...][]phase{
	Wait: {running}, Call: {starting}, Tween: {running}, To: {starting, running}, By: {starting, running},
	Animate: {starting, running}, Until: {starting, nextFrame},
	Sequence: {running}, Parallel: {running}, Race: {running, closing},
	Repeat: {running, nextFrame}, Forever: {running, nextFrame}, Yoyo: {running},
}

func (l *loader) load(c *cursor, isActive bool) error {
	if l.next == len(l.steps) {
		return errors.New("the save has fewer steps than the registered action")
	}
	saved, s := l.steps[l.next], c.step
	l.next++
	number := l.next
	if saved.Kind != s.Kind.String() || saved.Parts != len(c.parts) {
		return fmt.Errorf("its steps have changed: step %d was a %.64s of %d parts, and is now a %v of %d", number, saved.Kind, saved.Parts, s.Kind, len(c.parts))
	}
	if isActive {
		if err := l.activate(c, saved); err != nil {
			return fmt.Errorf("step %d, a %v: %w", number, s.Kind, err)
		}
	}
	if err := c.loadMotion(saved.Values); err != nil {
		return fmt.Errorf("step %d, a %v: %w", number, s.Kind, err)
	}

	isActive, unfinished := isActive && c.phase != done, false
	for i := range c.parts {
		part := &c.parts[i]
		// A Repeat that was saved with a count of 0 has not begun its part.
		fresh := isActive && s.Kind == Repeat && !s.empty && c.index == 0 && l.next < len(l.steps) && l.steps[l.next].Phase == ""
		if err := l.load(part, isActive && c.waitsFor(i) && !fresh); err != nil {
			return err
		}
		if fresh {
			l.run.begin(part, c.start)
		}
		unfinished = unfinished || part.phase != done
	}
	if isActive && s.isGroup() && !s.empty && !unfinished && c.phase != closing {
		return fmt.Errorf("step %d, a %v: it is running, but all its parts are done", number, s.Kind)
	}
	l.run.refresh(c)
	return nil
}

// activate gives c its saved position. If the step has become shorter since, the
// position is clamped to its end.
func (l *loader) activate(c *cursor, saved *savefile.Step) error {
	s := c.step
	c.inherit()
	c.phase, c.start, c.index = phase(max(slices.Index(phaseNames[:], saved.Phase), 0)), clock.Time(saved.Start), saved.Index
	if p := c.parent; c.phase == done && p != nil && (p.step.Kind == Parallel || p.phase == closing) {
		return nil
	}
	if !slices.Contains(possiblePhases[s.Kind], c.phase) {
		return fmt.Errorf("it cannot be in the phase %.64q", saved.Phase)
	}

	last := 0 // the highest index
	switch {
	case s.empty:
		c.phase, c.index = running, 0
	case s.Kind == Repeat:
		c.index, last = min(c.index, s.Times-1), s.Times-1
	case s.Kind == Animate:
		c.index, last = min(c.index, len(s.Frames)-1), len(s.Frames)-1
	case s.Kind == Sequence:
		last = len(c.parts) - 1
	case s.Kind == Yoyo:
		last = 1
	}
	if c.index < 0 || c.index > last {
		return fmt.Errorf("index %d is out of range", saved.Index)
	}
	if c.phase == running && c.isLeaf() && (c.length() != time.Duration(saved.Length) || c.index != saved.Index) {
		c.start = clock.Later(c.start, l.run.position().Sub(clock.Join(c.length(), 0)))
	}
	return nil
}

func (c *cursor) loadMotion(values []float64) error {
	m := c.motion
	switch {
	case m == nil && len(values) > 0:
		return errors.New("values are only for To and By")
	case m == nil:
		return nil
	}
	for v := range slices.Chunk(values, 4) {
		m.earlier = append(m.earlier, origin{Value{v[0], v[1]}, Value{v[2], v[3]}})
	}
	if last := len(m.earlier) - 1; c.phase == running {
		if last < 0 {
			return errors.New("its start values are missing")
		}
		m.origin, m.earlier = m.earlier[last], m.earlier[:last]
	}
	return nil
}
