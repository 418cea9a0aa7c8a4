package play

import (
	"slices"
	"time"

	"github.com/yohamta/donburi"
	dmath "github.com/yohamta/donburi/features/math"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
	"github.com/ecstimer/ecstimer/scheduler/cocos"
)

// The lab's times.
const (
	LabWindow     = 10 * time.Second // how much the timelines show
	LagSpike      = 1300 * ms
	DriftInterval = 170 * ms
)

// LaneHeight is the height of a lane.
const LaneHeight = 46

// Lab is the scene "lab": timers side by side, with a mark for each call.
type Lab struct {
	*scene
	Lanes  []*Lane         // ours, then cocos2d-x's; the three policies; those to click; a script
	Spikes []time.Duration // when each lag spike ended
}

// Lane is one timer and its recent past.
type Lane struct {
	Name, Code string
	Top        float64
	Entry      *donburi.Entry
	Timer      *components.Timer // nil for the script
	Marks      []Mark
	Calls      int

	// Click does what a click does, and returns a word for it. It may be nil.
	Click func() string
}

// Mark is a call, or with a Note a click.
type Mark struct {
	At             time.Duration
	Number, Missed int
	Note           string
}

func newLab(base *scene) *Lab {
	l := &Lab{scene: base}
	l.every(l.lane(100, "ecstimer", "Every(e, 170ms, f)"), DriftInterval)
	theirs := l.lane(162, "cocos2d-x", "cocos.Schedule(e, key, f, 170ms, …)")
	cocos.Schedule(theirs.Entry, theirs.Name, func(time.Duration) { l.mark(theirs, 0) }, DriftInterval, cocos.RepeatForever, 0)
	theirs.Timer = scheduler.Find(theirs.Entry, theirs.Name)

	l.every(l.lane(246, "CatchUp", "a call for each interval"), 400*ms, scheduler.OnMissed(components.CatchUp))
	l.every(l.lane(295, "Skip", "one call, and the same phase"), 400*ms, scheduler.OnMissed(components.Skip))
	l.every(l.lane(344, "Drop", "one call, and a new phase"), 400*ms, scheduler.OnMissed(components.Drop))

	burst := l.lane(428, "Delay and repeat", "Delay(2s), Times(5)")
	l.every(burst, 300*ms, scheduler.Delay(2*time.Second), scheduler.Times(5))
	burst.Click = func() string { burst.Timer.Restart(); return "restart" }

	cancel := l.lane(477, "Cancel", "timer.Cancel(), timer.Restart()")
	l.every(cancel, 600*ms)
	cancel.Click = func() string {
		if cancel.Timer.Active() {
			cancel.Timer.Cancel()
			return "cancel"
		}
		cancel.Timer.Restart()
		return "restart"
	}

	pause := l.lane(526, "Pause", "Pause(e), Resume(e)")
	l.every(pause, time.Second)
	pause.Click = func() string {
		if scheduler.IsPaused(pause.Entry) {
			scheduler.Resume(pause.Entry)
			return "resume"
		}
		scheduler.Pause(pause.Entry)
		return "pause"
	}

	script := l.lane(610, "Script", "for { Wait(1.2s); for range n {…} }")
	volleys := action.Script(func(s *action.Steps) {
		for size := 1; ; size = size%4 + 1 {
			s.Wait(1200 * ms)
			for range size {
				l.mark(script, 0)
				s.Wait(150 * ms)
			}
		}
	})
	script.Click = func() string { action.RunKeyed(script.Entry, script.Name, volleys); return "restart" }
	script.Click()
	return l
}

func (l *Lab) lane(top float64, name, code string) *Lane {
	lane := &Lane{Name: name, Code: code, Top: top, Entry: l.create(components.Timers)}
	l.Lanes = append(l.Lanes, lane)
	return lane
}

func (l *Lab) every(lane *Lane, d time.Duration, options ...scheduler.Option) {
	lane.Timer = scheduler.Every(lane.Entry, d, func(t scheduler.Tick) { l.mark(lane, t.Missed) }, append(options, scheduler.Key(lane.Name))...)
}

func (l *Lab) mark(lane *Lane, missed int) {
	l.report(lane.Entry, lane.Name)
	lane.Calls++
	lane.Marks = append(lane.Marks, Mark{At: l.Now(), Number: lane.Calls, Missed: missed})
}

// Under reports whether the lane is at the point.
func (lane *Lane) Under(at dmath.Vec2) bool {
	return at.Y >= lane.Top && at.Y < lane.Top+LaneHeight && at.X >= FieldLeft && at.X < FieldRight
}

func (l *Lab) update(in Input) error {
	old := func(at time.Duration) bool { return at < l.Now()-LabWindow }
	l.Spikes = slices.DeleteFunc(l.Spikes, old)
	for _, lane := range l.Lanes {
		lane.Marks = slices.DeleteFunc(lane.Marks, func(m Mark) bool { return old(m.At) })
		if in.Click && lane.Click != nil && lane.Under(in.Cursor) {
			lane.Marks = append(lane.Marks, Mark{At: l.Now(), Note: lane.Click()})
		}
	}
	if in.Pressed&KeyLag == 0 {
		return l.s.Update(l.dt)
	}
	l.Spikes = append(l.Spikes, l.Now()+LagSpike)
	return l.s.Update(LagSpike)
}
