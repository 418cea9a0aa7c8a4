package core

import (
	"time"

	"github.com/ecstimer/ecstimer/internal/clock"
	"github.com/ecstimer/ecstimer/internal/store"
)

// alarms copies each set's alarm into arrays that run beside the Timers column,
// by archetype and row. The sets lie all over memory, and with the copies a frame
// need not touch one that has nothing due.
type alarms [][]alarm

type alarm struct {
	set *Set          // the one that was in this row; if another is now, the copy is stale
	at  time.Duration // on the world's clock
}

// fit returns the alarms of a table that has n rows.
func (a *alarms) fit(table, n int) []alarm {
	if table >= len(*a) {
		*a = append(*a, make(alarms, table+1-len(*a))...)
	}
	rows := (*a)[table]
	if n < len(rows) {
		clear(rows[n:])
		rows = rows[:n]
	}
	(*a)[table] = append(rows, make([]alarm, n-len(rows))...)
	return (*a)[table]
}

// copyAlarm follows each change of the alarm or the offset of s.
func (s *Set) copyAlarm() {
	if s.world == nil || int(s.spot.Table) >= len(s.world.alarms) {
		return
	}
	if rows := s.world.alarms[s.spot.Table]; int(s.spot.Row) < len(rows) && rows[s.spot.Row].set == s {
		rows[s.spot.Row].at = clock.Join(s.alarm, 0).Sub(s.offset).Floor()
	}
}

// moveAlarm has the copy of s's alarm stand at spot. The scan finds the old one stale.
func (s *Set) moveAlarm(spot store.Spot) {
	s.spot, s.world.alarms[spot.Table][spot.Row].set = spot, s
	s.copyAlarm()
}

// expect brings the alarm forward for t, if need be.
func (s *Set) expect(t *Timer) {
	if wake := t.wake().Floor(); t.ticking() && wake < s.alarm {
		s.alarm = wake
		s.copyAlarm()
	}
}
