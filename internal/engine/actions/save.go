package actions

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine/savefile"
	"github.com/ecstimer/ecstimer/internal/timing/clock"
)

var stageNames = [...]string{idle: "", starting: "starting", running: "running", nextFrame: "nextFrame", closing: "closing", stopped: "stopped", done: "done"}

// Register returns a copy of s that has a name, by which its runs are saved.
func (rn *Runner) Register(name string, s *Step) *Step {
	named := *s
	named.Name, rn.registry[name] = name, &named
	return &named
}

// HighestRank returns the highest saved rank of an active run.
func (rn *Runner) HighestRank() (highest int64) {
	for _, r := range rn.all {
		if r.Active() {
			highest = max(highest, r.rank.saved)
		}
	}
	return highest
}

// Save returns the registered runs of the live entity.
func (rn *Runner) Save(entity donburi.Entity) (saved []*savefile.Action, err error) {
	for _, r := range rn.RunsOf(entity) {
		if r.root.step.Name == "" || r.root.stage == done {
			continue
		}
		a := &savefile.Action{
			Name: r.root.step.Name, Key: r.key, Order: r.rank.saved,
			Started: r.reader.Clock != nil, Paused: r.paused, Finish: r.toFinish, Behind: r.behind,
			ParentTime: r.parentTime, Replaced: r.replaced, FinishRounds: r.finishRounds, Skip: savefile.Duration(r.skip),
			Base: savefile.Time(r.base), Since: savefile.Time(r.reader.Now()), Played: savefile.Time(r.position()),
		}
		if rn.playing.run == r {
			a.Played = savefile.Time(r.played)
		}
		if speed := r.speed; speed != 1 {
			a.Speed = &speed
		}
		if err := r.root.save(a, true, false); err != nil {
			return nil, fmt.Errorf("the action %.64q: %w", a.Name, err)
		}
		saved = append(saved, a)
	}
	return saved, nil
}

// save adds c and the cursors below it to the steps of a. What is left in an inactive cursor
// has no effect, and is left out. inActiveYoyo says that c is in a Yoyo that is under way.
func (c *cursor) save(a *savefile.Action, isActive, inActiveYoyo bool) (err error) {
	s := &savefile.Step{Kind: c.step.KindName(), Parts: len(c.parts)}
	if c.step.Kind == With {
		switch {
		case !isActive || c.stage != running:
			s.Parts = 0
		case c.state == nil:
			return errors.New("a With has not chosen its value, as Save was called from its function or that has panicked")
		default:
			if err := c.parts[0].step.CanSave(); err != nil {
				return fmt.Errorf("in what a With has built, %w", err)
			}
		}
	}
	if isActive {
		s.Stage = stageNames[c.stage]
	}
	isActive = isActive && c.stage != done
	if isActive {
		s.Start, s.Index = savefile.Time(c.start), c.index
		if c.isLeaf() {
			s.Length = savefile.Duration(c.length())
		}
	}
	if inActiveYoyo {
		s.Times = c.times()
	}
	s.Rounds, err = c.saveStates(isActive && c.stage == running)
	a.Steps = append(a.Steps, s)
	for i := 0; i < s.Parts && err == nil; i++ {
		err = c.parts[i].save(a, isActive && c.waitsFor(i), inActiveYoyo || isActive && c.step.Kind == Yoyo)
	}
	return err
}

// waitsFor reports whether part i is among the activeParts of c.
func (c *cursor) waitsFor(i int) bool {
	return !c.isLeaf() && c.stage != stopped && (c.step.Kind != Sequence || i == c.inOrder(len(c.parts)))
}

// CanLoad returns an error if entity has a run that Prepare might refuse: one whose name has since been registered again.
func (rn *Runner) CanLoad(entity donburi.Entity) error {
	for _, r := range rn.RunsOf(entity) {
		if name := r.root.step.Name; name != "" && rn.registry[name] != r.root.step {
			return fmt.Errorf("the action %q has been registered again since it was run, or was registered in another world; register each name once", name)
		}
	}
	return nil
}

// NotSaved is what runs on an entity, and is in no save.
type NotSaved struct{ Action, Script, OnEnd bool }

// NotSavedOf returns what a save of the live entity would leave out.
func (rn *Runner) NotSavedOf(entity donburi.Entity) (found NotSaved) {
	for r := rn.byID.Get(entity); r != nil && r.entity == entity; r = r.next {
		unregistered := r.root.step.Name == ""
		script := unregistered && r.root.runsScript()
		found.Action = found.Action || unregistered && !script
		found.Script = found.Script || script
		found.OnEnd = found.OnEnd || r.onEnd != nil
	}
	return found
}

// AwaitingOnEnd returns the entity of each run that has ended, and whose OnEnd is yet to be called.
func (rn *Runner) AwaitingOnEnd() (entities []donburi.Entity) {
	for _, e := range rn.endings {
		if e.call != nil {
			entities = append(entities, e.entity)
		}
	}
	return entities
}

// ErrChanged is in each error of Prepare that comes from a patch of the game, and not from damage.
var ErrChanged = errors.New("the save does not match the registered actions")

// Prepared is a loaded run that has no entity yet.
type Prepared struct {
	run     *Run
	started bool
}

// Prepare returns a run that goes on from saved. It changes nothing: see [Runner.Replace].
func (rn *Runner) Prepare(saved *savefile.Action) (Prepared, error) {
	s := rn.registry[saved.Name]
	if s == nil {
		return Prepared{}, fmt.Errorf("%w: the name %.64q is unknown; register it with action.Register before Load", ErrChanged, saved.Name)
	}
	r := rn.newRun(saved.Key, s)
	r.rank.saved = min(saved.Order, savefile.LoadedOrderLimit)
	r.paused = saved.Paused
	r.parentTime = saved.ParentTime
	r.toFinish, r.finishRounds = saved.Finish, saved.FinishRounds
	r.skip, r.replaced = time.Duration(saved.Skip), saved.Replaced
	r.behind = saved.Behind
	r.base, r.played = clock.Time(saved.Base), clock.Time(saved.Played)
	if saved.Speed != nil {
		r.speed = *saved.Speed
	}
	r.reader.Offset = clock.Time(saved.Since)
	l := loader{run: r, steps: saved.Steps}
	err := l.load(&r.root, true)
	if err == nil && l.next < len(l.steps) {
		err = fmt.Errorf("%w: it has more steps", ErrChanged)
	}
	return Prepared{r, saved.Started}, err
}

// Replace ends the registered runs of the valid entry e, and starts those that Prepare has made.
func (rn *Runner) Replace(e *donburi.Entry, runs []Prepared) {
	for _, r := range rn.RunsOf(e.Entity()) {
		if r.root.step.Name != "" {
			r.end(cancelled)
		}
	}
	for _, prepared := range runs {
		r := prepared.run
		r.setEntity(e)
		if prepared.started {
			r.reader.MoveTo(r.clock())
		}
		rn.Ranks.Raise(r.rank.saved)
		rn.add(r)
	}
	rn.Unwind() // of an unregistered run whose key was taken
}

// loader fills a tree of cursors from the saved steps, which are in the same order.
type loader struct {
	run   *Run
	steps []*savefile.Step
	next  int
}

func (l *loader) load(c *cursor, isActive bool) error {
	if l.next == len(l.steps) {
		return fmt.Errorf("%w: it has fewer steps", ErrChanged)
	}
	saved, s := l.steps[l.next], c.step
	l.next++
	number := l.next
	parts := len(c.parts)
	if s.Kind == With && (!isActive || saved.Stage != stageNames[running]) {
		parts = 0
	}
	if saved.Kind != s.KindName() || saved.Parts != parts {
		return fmt.Errorf("%w: its steps have changed: step %d was a %.64s of %d parts, and is now a %s of %d", ErrChanged, number, saved.Kind, saved.Parts, s.KindName(), parts)
	}
	if err := l.fill(c, saved, isActive); err != nil {
		return fmt.Errorf("step %d, a %s: %w", number, s.KindName(), err)
	}
	isActive, unfinished := isActive && c.stage != done, false
	for i := range parts {
		part := &c.parts[i]
		// A Repeat that was saved with a count of 0 has not begun its part.
		fresh := isActive && s.Kind == Repeat && !c.isEmpty() && c.index == 0 && l.next < len(l.steps) && l.steps[l.next].Stage == ""
		if err := l.load(part, isActive && c.waitsFor(i) && !fresh); err != nil {
			return err
		}
		if fresh {
			l.run.begin(part, c.start)
		}
		unfinished = unfinished || part.stage != done
	}
	if isActive && s.is(sideBySide) && !s.empty && !unfinished && c.stage != closing {
		return fmt.Errorf("step %d, a %s: it is running, but all its parts are done", number, s.KindName())
	}
	l.run.refresh(c)
	return nil
}

func (l *loader) fill(c *cursor, saved *savefile.Step, isActive bool) error {
	if c.step.Kind == Repeat && c.inYoyo && c.keepsCount(saved.Times) {
		c.memory().times = saved.Times
	}
	if isActive {
		if err := l.activate(c, saved); err != nil {
			return err
		}
	}
	if err := c.loadStates(l.run.runner.store.World, saved.AllRounds()); err != nil {
		return err
	}
	if c.step.Kind == With && c.stage == running {
		part := c.state.(Choice).Part()
		c.parts[0].build(part, c)
		if err := part.CanSave(); err != nil {
			return fmt.Errorf("%w: %w", ErrChanged, err)
		}
	}
	return nil
}

// keepsCount reports whether the Repeat c must keep its saved count until its Yoyo
// ends, as the way back has to undo exactly the rounds that have been made.
func (c *cursor) keepsCount(saved int) bool {
	turned := false
	for above := c.parent; above != nil; above = above.parent {
		turned = turned || above.step.Kind == Yoyo && above.index == 1
	}
	return saved > c.step.Times || turned && saved != c.step.Times
}

// activate gives c its saved position. If the step has become shorter since, the
// position is clamped to its end.
func (l *loader) activate(c *cursor, saved *savefile.Step) error {
	s := c.step
	c.inherit()
	c.stage = stage(max(slices.Index(stageNames[:], saved.Stage), 0))
	c.start, c.index = clock.Time(saved.Start), saved.Index
	if p := c.parent; c.stage == done && p != nil && (p.step.Kind == Parallel || p.stage == closing) {
		return nil
	}
	if !slices.Contains(kinds[s.Kind].stages, c.stage) || c.stage == stopped && !l.run.toFinish {
		return fmt.Errorf("it cannot be in the phase %.64q", saved.Stage)
	}

	last := 0 // the highest index
	switch {
	case c.isEmpty():
		c.stage, c.index = running, 0
	case s.Kind == Repeat:
		c.index, last = min(c.index, c.times()-1), c.times()-1
	case s.Kind == Animate:
		c.index, last = min(c.index, len(s.Frames)-1), len(s.Frames)-1
	case s.Kind == Sequence:
		last = len(c.parts) - 1
	case s.Kind == Yoyo || s.Kind == Until:
		last = 1
	}
	if c.index < 0 || c.index > last {
		return fmt.Errorf("index %d is out of range", saved.Index)
	}
	if c.stage == running && c.isLeaf() && (c.length() != time.Duration(saved.Length) || c.index != saved.Index) {
		c.start = clock.Later(c.start, l.run.position().Sub(clock.Join(c.length(), 0)))
	}
	return nil
}
