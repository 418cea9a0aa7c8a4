package clock

import (
	"math"
	"time"
)

// Later returns the later of t and u.
func Later(t, u Time) Time {
	if t.Before(u) {
		return u
	}
	return t
}

// Earlier returns the earlier of t and u.
func Earlier(t, u Time) Time {
	if u.Before(t) {
		return u
	}
	return t
}

// Positive reports whether t is above zero.
func (t Time) Positive() bool { return Time{}.Before(t) }

// Neg returns -t.
func (t Time) Neg() Time { return Time{}.Sub(t) }

// Ceil is [Time.Floor], but rounds up.
func (t Time) Ceil() time.Duration { return t.Add(Time{lo: unit - 1}).Floor() }

// Div returns the span t, which is not negative, over a positive divisor. It
// rounds down, so that what is started at the result is never late.
func (t Time) Div(divisor float64) Time {
	if divisor == 1 {
		return t
	}
	ns := float64(t.Nanoseconds() / divisor)
	if ns >= math.MaxInt64 {
		return Join(math.MaxInt64, 0)
	}
	whole, frac := math.Modf(ns - float64(ns*scaleError))
	return Join(time.Duration(whole), uint32(frac*unit))
}

// Reach returns the shortest frame, in whole nanoseconds, that gives a clock at
// scale at least the span t. It is [Never] if no frame does.
func (t Time) Reach(scale float64) time.Duration {
	switch {
	case !t.Positive():
		return 0
	case scale == 1:
		return t.Ceil()
	case scale == 0:
		return Never
	}
	n := t.Div(scale).Floor()
	if n < Never && Join(n, 0).Scale(scale).Before(t) {
		n++
	}
	return n
}

// Split undoes [Join]. A t beyond the range of a time.Duration gives the nearer end of it.
func (t Time) Split() (d time.Duration, frac uint32) {
	switch {
	case t.hi >= unit/2:
		return math.MaxInt64, 0
	case t.hi < -unit/2:
		return math.MinInt64, 0
	}
	return time.Duration(t.hi<<fracBits | int64(t.lo>>fracBits)), t.Frac()
}
