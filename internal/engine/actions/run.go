package actions

import (
	"cmp"
	"slices"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine/due"
	"github.com/ecstimer/ecstimer/internal/engine/rate"
	"github.com/ecstimer/ecstimer/internal/state/snapshot"
	"github.com/ecstimer/ecstimer/internal/timing/clock"
)

type status uint8

const (
	cancelled status = iota // as is the zero Run
	active
	finished
)

// Run is one run of a step on one entity. The methods that package action offers
// are safe on nil.
//
// It has no clock of its own. Its time is base, plus speed times what its entity's
// clock has gained since base was set.
type Run struct {
	// These first fields are all that playSingleTween reads. They fill two cache lines,
	// and a Run is a whole number of lines long, so that the allocator aligns it to them.
	entry  *donburi.Entry
	entity donburi.Entity
	reader rate.Reader // has no clock until the run's first frame
	base   clock.Time
	played clock.Time  // how far it has been played, which can be ahead of its time
	single singleTween `save:"cache"`

	status       status
	parentTime   bool // it is on its entity's rate.Clocks.ParentTime
	paused       bool
	finishing    bool       `save:"as toFinish"` // it plays to its end
	toFinish     bool       // it will from its next play
	replaced     bool       // another run has its key, and it ends once it has played its skip
	behind       bool       // a loop ran out of rounds in its latest play
	awake        bool       `save:"cache"` // it is played in every frame
	listed       bool       `save:"cache"` // it is in Runner.awake or Runner.woken
	ticket       due.Ticket `save:"cache"`
	plays        uint32     `save:"cache"` // counts the frames that have played it in full
	finishRounds int32      // see maxFinishRounds
	speed        float64
	skip         time.Duration // to add at its next play
	root         cursor

	runner     *Runner `save:"shared"`
	rank       rank
	key        string
	length     time.Duration
	prev, next *Run     `save:"cache"` // among its entity's runs
	onEnd      *endCall `save:"never"`
	endedIn    snapshot.Era
}

// endCall is the latest function that OnEnd was given. It never changes, so a run
// and its checkpoints may share it.
type endCall struct {
	call    func(done bool)
	earlier *endCall
}

func (e *endCall) count() (n int64) {
	for ; e != nil; e = e.earlier {
		n++
	}
	return n
}

// rank is a run's place in the order of starting. Only registered runs advance
// saved, so the actions that a game starts again after a load do not change its saves.
// Only the others have a serial.
type rank struct{ saved, serial int64 }

func byRank(a, b *Run) int {
	// Two ranks are equal only if one save has been loaded on both entities.
	return cmp.Or(cmp.Compare(a.rank.saved, b.rank.saved), cmp.Compare(a.rank.serial, b.rank.serial), cmp.Compare(a.entity, b.entity))
}

// timeAt returns the run's time when its reader reads since.
func (r *Run) timeAt(since clock.Time) clock.Time {
	if r.paused || !since.Positive() {
		return r.base
	}
	return r.base.Add(since.Scale(r.speed))
}

// position returns the run's time, or how far it has been played if that is later.
func (r *Run) position() clock.Time {
	if p := &r.runner.playing; p.run == r {
		return p.at
	}
	return clock.Later(r.played, r.timeAt(r.reader.Now()))
}

// retime changes r's pause or speed, from the present moment on.
func (r *Run) retime(paused bool, speed float64) {
	if !r.Active() || paused == r.paused && speed == r.speed {
		return
	}
	p := &r.runner.playing
	if r.reader.Clock != nil {
		if since := r.reader.Now().Add(r.runner.clocks.AheadOn(r.entry, r.parentTime)); since.Positive() {
			r.base, r.reader.Offset = r.timeAt(since), r.reader.Offset.Sub(since)
		}
	}
	r.paused, r.speed = paused, speed
	if p.run == r {
		r.base = clock.Later(r.base, p.at)
		r.setLimit()
	}
	r.runner.noteChange(r)
}

// rate returns the rate of r's clock, as the world stands now, inside a frame.
func (r *Run) rate() rate.Rate { return r.runner.rates.ForCallOn(r.entry, r.parentTime) }

func (r *Run) clock() *rate.Clock {
	if r.parentTime {
		return r.runner.clocks.ParentTime(r.entry)
	}
	return r.runner.clocks.Of(r.entity)
}

// UseParentTime puts r on its entity's parent time, from the present moment on.
func (r *Run) UseParentTime() {
	if !r.Active() || r.parentTime {
		return
	}
	rn := r.runner
	rn.noteChange(r)
	r.parentTime = true
	if r.reader.Clock == nil {
		return
	}
	ahead := rn.clocks.AheadOn(r.entry, true)
	r.reader = rate.Reader{Offset: r.reader.Now().Add(rn.clocks.Ahead(r.entry)).Sub(ahead)}
	r.reader.MoveTo(r.clock())
	if p := &rn.playing; p.run == r {
		p.scale = r.rate().Scale
		p.dt = rn.frame.Length(p.scale)
		r.setLimit()
	}
}

// SetPaused stops r alone, or lets it go on.
func (r *Run) SetPaused(paused bool) {
	if r != nil {
		r.retime(paused, r.speed)
	}
}

// SetSpeed sets how fast r runs, given a finite speed that is not negative.
func (r *Run) SetSpeed(speed float64) {
	if r != nil {
		r.retime(r.paused, speed)
	}
}

// Skip has r's next play go further by d, which is not negative.
func (r *Run) Skip(d time.Duration) {
	if r.Active() {
		r.skip = clock.Sum(r.skip, d)
		r.runner.noteChange(r)
	}
}

// Finish has r's next play go to its end.
func (r *Run) Finish() {
	if r.Active() {
		r.toFinish = true
		r.runner.noteChange(r)
	}
}

// Cancel ends r where it stands.
func (r *Run) Cancel() {
	if r != nil && r.status == active {
		r.end(cancelled)
		r.runner.Unwind()
	}
}

// OnEnd makes an Update call f once r has ended.
func (r *Run) OnEnd(f func(done bool)) {
	switch {
	case r == nil || r.runner == nil:
	case r.status == active:
		r.onEnd = &endCall{f, r.onEnd}
	case !r.runner.history.Undone(r.endedIn):
		r.runner.endings = append(r.runner.endings, r.newEnding(f))
	}
}

// loseKey is for a run whose key another has taken. Whatever the game has already
// asked of it still happens: it finishes, or it plays its skip and is then cancelled.
func (r *Run) loseKey() {
	switch {
	case r.runner.playing.run == r && r.hasEnded(&r.root):
	case r.toFinish:
		r.SetPaused(false)
	case r.skip > 0:
		r.replaced = true
		r.retime(false, 0)
	default:
		r.end(cancelled)
		return
	}
	r.key = ""
}

// end ends r if it is active. The caller sees to it that the runner then unwinds its scripts.
func (r *Run) end(s status) {
	if r.status != active {
		return
	}
	rn := r.runner
	if s == cancelled {
		r.played = r.position()
	} else if r.onEnd != nil {
		rn.clocks.Moment = r.momentOf(r.played)
	}
	r.status = s
	r.endedIn = rn.history.Era()
	first := len(rn.endings)
	for e := r.onEnd; e != nil; e = e.earlier {
		rn.endings = append(rn.endings, r.newEnding(e.call))
	}
	slices.Reverse(rn.endings[first:])
	r.stopScripts(&r.root)
	rn.unlink(r)
	r.onEnd = nil
	r.reader = rate.Reader{}
	r.single = singleTween{}
	if rn.playing.run != r {
		r.root = cursor{} // which frees the game's closures
	}
}

// callsGame reports whether an event of r may run code of the game's that is not a tween.
func (r *Run) callsGame() bool { return r.root.step.has(callsGame) || r.onEnd != nil }

// EndedIn implements snapshot.Handle.
func (r *Run) EndedIn() (snapshot.Era, bool) { return r.endedIn, r.status != active }

// Active reports whether r is running, paused or not.
func (r *Run) Active() bool {
	return r != nil && r.status == active && r.runner.store.StillAlive(r.entry, r.entity)
}

// Done reports whether r ran to its end.
func (r *Run) Done() bool { return r != nil && r.status == finished }

// Paused reports whether r is active, and has a pause of its own.
func (r *Run) Paused() bool { return r.Active() && r.paused }

// Elapsed returns how much of r has been played.
func (r *Run) Elapsed() time.Duration {
	if r == nil || r.runner == nil {
		return 0
	}
	elapsed := r.played
	if r.status == active {
		elapsed = r.position()
	}
	if r.length == unknownLength {
		return elapsed.Floor()
	}
	return min(elapsed.Floor(), r.length)
}

// Progress returns Elapsed as a share of r's length, or 0 until the end if that is not known.
func (r *Run) Progress() float64 {
	switch {
	case r.Done():
		return 1
	case r == nil || r.length <= 0 || r.length == clock.Never:
		return 0
	}
	return float64(r.Elapsed()) / float64(r.length)
}

// Listing is what the inspector shows of an active run.
type Listing struct {
	Key, Name  string
	Speed      float64
	ParentTime bool
	Left       time.Duration // negative if it is not known
}

// Listing returns the listing of the active run r.
func (r *Run) Listing() Listing {
	d := Listing{r.key, r.root.step.Name, r.speed, r.parentTime, r.length}
	if r.length != unknownLength && r.length != clock.Never {
		d.Left -= r.Elapsed()
	}
	return d
}
