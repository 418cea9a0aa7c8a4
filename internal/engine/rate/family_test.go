package rate_test

import (
	"testing"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/internal/engine"
	"github.com/ecstimer/ecstimer/internal/engine/rate"
	"github.com/ecstimer/ecstimer/internal/features/access"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/systems"
)

const dt = 100 * time.Millisecond

// family is a world with a root, and a parent that has one child.
type family struct {
	*engine.Engine
	t                   *testing.T
	root, parent, child *donburi.Entry
}

func newFamily(t *testing.T) *family {
	f := &family{Engine: engine.Of(donburi.NewWorld()), t: t}
	f.root, f.parent = access.Root(f.Engine), f.node()
	f.child = f.childOf(f.parent)
	return f
}

func (f *family) node() *donburi.Entry { return f.Store.Entry(f.Store.Create(transform.Transform)) }

func (f *family) childOf(parent *donburi.Entry) *donburi.Entry {
	e := f.node()
	transform.AppendChild(parent, e, false)
	return e
}

func (f *family) step() {
	f.t.Helper()
	check.OK(f.t, systems.Update(f.Store.World, dt))
}

// timer stands in for the timer of a timed reason.
type timer struct {
	owner          donburi.Entity
	ended, instant bool
}

func (t *timer) Active() bool          { return !t.ended }
func (t *timer) Cancel()               { t.ended = true }
func (t *timer) Instant() bool         { return t.instant }
func (t *timer) Owner() donburi.Entity { return t.owner }

// timed gives e a timed reason, and returns its timer.
func (f *family) timed(e *donburi.Entry, kind rate.ReasonKind, name string, scale float64) *timer {
	t := &timer{owner: e.Entity()}
	f.Rates.StartTimed(e, kind, rate.Reason{Name: name, Timer: t, Scale: scale})
	return t
}
