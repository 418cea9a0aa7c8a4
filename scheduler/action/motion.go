package action

import (
	"fmt"
	"time"

	"github.com/ecstimer/ecstimer/internal/engine/actions"
	"github.com/ecstimer/ecstimer/internal/state/digest"
)

// pair is the one or two numbers that a motion changes.
type pair struct{ x, y float64 }

// motion is the arithmetic of a To or a By.
type motion struct {
	value pair // the target of a To, or the change of a By
	from  pair // the field's value at progress 0
	last  pair // what was last written, to tell what others have added since
	adds  bool // it is a By
}

func (m *motion) Name() string {
	if m.adds {
		return "By"
	}
	return "To"
}

func (m *motion) CanSave() error { return nil }

func (m *motion) Describe(w *digest.Writer) { w.Any("motion", m) }

func (m *motion) start(now pair) { m.from, m.last = now, now }

// at returns the value for an eased progress, given the field's present one. It converts
// each product to forbid fused operations, so that all machines agree.
func (m *motion) at(now pair, progress float64) pair {
	switch {
	case m.adds:
		m.from.x += now.x - m.last.x
		m.from.y += now.y - m.last.y
		return pair{m.from.x + float64(m.value.x*progress), m.from.y + float64(m.value.y*progress)}
	case progress == 0:
		return m.from
	case progress == 1:
		return m.value
	}
	return pair{m.from.x + float64((m.value.x-m.from.x)*progress), m.from.y + float64((m.value.y-m.from.y)*progress)}
}

func (m *motion) values() []float64 { return []float64{m.from.x, m.from.y, m.last.x, m.last.y} }

func (m *motion) setValues(v []float64) error {
	if len(v) != 4 {
		return fmt.Errorf("a round has %d values, and needs 4", len(v))
	}
	m.from, m.last = pair{v[0], v[1]}, pair{v[2], v[3]}
	return nil
}

func newChange(d time.Duration, ease func(float64) float64, change actions.Stateful) Action {
	return newAction(actions.Step{Kind: actions.Change, Duration: d, Ease: ease, Stateful: change})
}
