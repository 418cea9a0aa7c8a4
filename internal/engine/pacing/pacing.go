// Package pacing decides how often systems.Every and systems.Unpaused run their systems.
package pacing

import (
	"time"

	"github.com/ecstimer/ecstimer/internal/engine/frame"
	"github.com/ecstimer/ecstimer/internal/engine/rate"
	"github.com/ecstimer/ecstimer/internal/state/digest"
	"github.com/ecstimer/ecstimer/internal/state/snapshot"
)

// maxSteps is the most times that one call of [Pacer.RunSteps] runs its system.
const maxSteps = 1000

// System identifies one value of Every or Unpaused by its address.
type System struct{ _ byte } // a size, so that two have different addresses

// Pacer knows which systems have run in one world, and which step of an Every is running.
type Pacer struct {
	frame  *frame.Frame
	clocks *rate.Clocks

	ranUpTo  map[*System]time.Duration `state:"cache"` // the root's time, for each system that has run for the latest frame
	captured []run                     // a copy of ranUpTo from the latest Capture, since a checkpoint cannot record a map

	step        span `state:"kept"` // of the running Every
	interrupted bool `state:"kept"` // a load or a restore has come since the outermost running Every began
}

// span is the root's time after from, up to and including to.
type span struct{ from, to time.Duration }

type run struct {
	system *System
	upTo   time.Duration
}

// New returns a pacer on which no system has run.
func New(f *frame.Frame, clocks *rate.Clocks) *Pacer {
	return &Pacer{frame: f, clocks: clocks, ranUpTo: map[*System]time.Duration{}}
}

// BeginFrame is called as the clocks advance.
func (p *Pacer) BeginFrame() {
	if !p.frame.FastForward {
		clear(p.ranUpTo)
	}
}

// RunOnce calls body, unless s has already run for the latest frame, or for the running step of an Every.
func (p *Pacer) RunOnce(s *System, body func()) {
	if _, ok := p.take(s); ok {
		body()
	}
}

// RunSteps calls body once for each multiple of interval in the time for which s has not yet run.
func (p *Pacer) RunSteps(s *System, interval time.Duration, body func()) {
	due, ok := p.take(s)
	if !ok {
		return
	}
	outerStep, outerInterval := p.step, p.frame.Interval
	defer func() { p.step, p.frame.Interval = outerStep, outerInterval }()
	p.frame.Interval, p.interrupted = interval, false

	first := due.from / interval
	for i := range min(due.to/interval-first, maxSteps) {
		start := (first + i) * interval
		p.step = span{start, start + interval}
		body()
		if p.interrupted {
			return
		}
	}
}

// take returns the time for which s has yet to run, if there is any, and counts that time as run.
// At a time scale of 0, a frame has a span of no length.
func (p *Pacer) take(s *System) (due span, ok bool) {
	if p.frame.Interval > 0 {
		due, ok = p.step, !p.interrupted
	} else {
		due.from, due.to, ok = p.clocks.LatestSpan()
	}
	upTo, hasRun := p.ranUpTo[s]
	if !ok || hasRun && upTo >= due.to {
		return span{}, false
	}
	p.ranUpTo[s] = due.to
	return span{max(due.from, upTo), due.to}, true
}

// Loaded is called after a load of the root's time. No system runs again until the next frame.
func (p *Pacer) Loaded() {
	p.clocks.ForgetLatestSpan()
	p.interrupted = true
}

// Capture records in log which systems have run.
func (p *Pacer) Capture(log *snapshot.Log) {
	p.captured = p.captured[:0]
	for system, upTo := range p.ranUpTo {
		p.captured = append(p.captured, run{system, upTo})
	}
	snapshot.Slice(log, &p.captured)
}

// Restored is called after a restore, which ends the steps of any running Every.
func (p *Pacer) Restored() {
	clear(p.ranUpTo)
	for _, r := range p.captured {
		p.ranUpTo[r.system] = r.upTo
	}
	p.interrupted = true
}

// Describe writes nothing, so that a server may have fewer systems than a client.
func (*Pacer) Describe(*digest.Writer) {}
