package scheduler

import "time"

// Interpolator tells Draw how far the present lies between two ticks, so that a game at 60 TPS moves
// smoothly on a 144 Hz display. The zero value is ready. It holds no state of a world, so keep it
// in your game's own struct.
type Interpolator struct {
	started bool
	tick    int64
	at      time.Time
	alpha   float64
}

// Alpha returns how far to draw from the previous tick's state to the latest, from 0 to 1. Call it in Draw:
//
//	alpha := g.interpolator.Alpha(ebiten.Tick(), ebiten.TPS(), time.Now())
//
// Alpha gains tps for each second of real time, loses 1 for each tick, and is clamped. So it finds the
// phase of the ticks by itself, though Ebitengine may run a tick half a tick early. It is 1 at the
// first call, and if tps is not positive. Time that goes backward counts as none.
func (i *Interpolator) Alpha(tick int64, tps int, now time.Time) float64 {
	alpha := 1.0
	if i.started && tps > 0 {
		gained := float64(max(now.Sub(i.at), 0).Seconds() * float64(tps))
		alpha = min(max(i.alpha+gained-float64(tick-i.tick), 0), 1)
	}
	*i = Interpolator{started: true, tick: tick, at: now, alpha: alpha}
	return alpha
}
