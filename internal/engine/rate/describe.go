package rate

import (
	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/state/digest"
	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// Describe writes the root's time, and the rates that the latest frame gave the entities.
func (c *Clocks) Describe(w *digest.Writer) {
	w.Begin(donburi.Null, "clock")
	w.Time("Now", c.Now())
	w.Time("LatestDt", c.latestDt)
	w.Time("LatestGain", c.latest.to.Sub(c.latest.from))
	w.Bool("RootWasPaused", c.latest.paused)
	c.Root.Rate.describe(w)
	for _, m := range c.members {
		if m.clock != nil {
			w.Begin(m.entity, "clock")
			m.clock.Rate.describe(w)
		}
	}
	c.describeMarks(w, "IsNew", c.born)
	c.describeMarks(w, "WasPaused", c.pausedAtEnd)
}

func (r Rate) describe(w *digest.Writer) {
	w.Float("Scale", r.Scale)
	w.Bool("Paused", r.Paused)
}

// describeMarks writes the ids that are marked with the number of the latest frame.
func (c *Clocks) describeMarks(w *digest.Writer, name string, marks store.ByID[uint32]) {
	w.Begin(donburi.Null, "clock")
	for id, frame := range marks {
		if frame == uint32(c.rates.frame.Number) {
			w.Int(name, int64(id))
		}
	}
}

// Describe writes the reasons that apply.
func (p *Reasons) Describe(w *digest.Writer) {
	for _, r := range p.byName {
		w.String("Reason", r.Name)
		w.Bool("Untimed", r.Untimed)
		w.Bool("Timed", r.running())
	}
}
