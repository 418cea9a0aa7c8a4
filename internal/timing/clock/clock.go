// Package clock is the arithmetic of game time.
//
// A time.Duration cannot hold a sixtieth of a second, and overflows after one
// huge frame. [Time] has 32 more bits at each end. Whatever it cannot hold
// exactly it rounds up, so that a timer is never a frame late.
package clock

import (
	"math"
	"math/bits"
	"time"
)

// Never is the wait that does not end.
const Never time.Duration = math.MaxInt64

// MaxTPS is the highest n for which [Frame] reads time.Second/n as exactly 1/n s.
const MaxTPS = 1000

const (
	fracBits = 32
	unit     = 1 << fracBits // of Time, in a nanosecond

	// scaleError bounds the relative error of a product of a few float64 scales.
	scaleError = 0x1p-49
)

// Time is an instant or a span: a signed 128-bit count of 2⁻³² ns.
type Time struct {
	hi int64
	lo uint64
}

// Join returns d plus frac 2⁻³² ns.
func Join(d time.Duration, frac uint32) Time {
	return Time{int64(d) >> fracBits, uint64(d)<<fracBits | uint64(frac)}
}

// Units returns n times 2⁻³² ns.
func Units(n int64) Time { return Time{n >> 63, uint64(n)} }

// Wait returns the span of a wait of d. That of [Never] is beyond every clock.
func Wait(d time.Duration) Time {
	if d == Never {
		return Time{hi: 1 << 62}
	}
	return Join(d, 0)
}

// Frame returns the span of a frame. It reads time.Second/n, for n up to
// 1,000, as 1/n s.
func Frame(dt time.Duration) Time {
	if dt >= time.Second/MaxTPS && dt <= time.Second {
		if n := time.Second / dt; time.Second/n == dt {
			return Time{lo: uint64((time.Second*unit + n - 1) / n)}
		}
	}
	return Join(dt, 0)
}

// Add returns t+u.
func (t Time) Add(u Time) Time {
	lo, carry := bits.Add64(t.lo, u.lo, 0)
	return Time{t.hi + u.hi + int64(carry), lo}
}

// Sub returns t-u.
func (t Time) Sub(u Time) Time {
	lo, borrow := bits.Sub64(t.lo, u.lo, 0)
	return Time{t.hi - u.hi - int64(borrow), lo}
}

// Before reports whether t < u.
func (t Time) Before(u Time) bool {
	_, borrow := bits.Sub64(t.lo, u.lo, 0)
	return t.hi-u.hi-int64(borrow) < 0
}

// Floor returns t in whole nanoseconds, held within 0 and [Never].
func (t Time) Floor() time.Duration {
	switch {
	case t.hi < 0:
		return 0
	case t.hi >= unit/2:
		return Never
	}
	return time.Duration(t.hi<<fracBits | int64(t.lo>>fracBits))
}

// Frac returns what t has beyond whole nanoseconds, in 2⁻³² ns.
func (t Time) Frac() uint32 { return uint32(t.lo) }

// Units returns t in 2⁻³² ns, and whether it is within a nanosecond of zero.
func (t Time) Units() (n int64, ok bool) {
	return int64(t.lo), Units(-unit).Before(t) && t.Before(Units(unit))
}

// Left is Floor for time that remains: it forgives the rounding up of the
// frames that were taken from it.
func (t Time) Left() time.Duration { return t.Add(Time{lo: unit / (2 * MaxTPS)}).Floor() }

// Nanoseconds returns t as a float.
func (t Time) Nanoseconds() float64 {
	return float64(float64(t.hi)*unit) + float64(float64(t.lo)/unit)
}

// Scale returns the span t times a finite scale, neither of them negative, and
// at most math.MaxInt64 ns. It takes 0.3 to mean 3/10, though the float is less.
func (t Time) Scale(scale float64) Time {
	if scale == 1 {
		return t
	}
	// The conversions forbid fused operations, so that all machines agree.
	ns := float64(t.Nanoseconds() * scale)
	if ns >= math.MaxInt64 {
		return Join(math.MaxInt64, 0)
	}
	slack := float64(ns * scaleError)
	if whole := math.RoundToEven(ns); math.Abs(ns-whole) <= slack {
		if ns-whole == 0.5 { // math.Round does this too, but is slower
			whole++
		}
		return Join(time.Duration(whole), 0)
	}
	ns += slack
	whole := math.Floor(ns)
	return Join(time.Duration(whole), 0).Add(Units(int64(math.Ceil((ns - whole) * unit))))
}

// Unscale returns how long the span t lasts at a positive scale, to the nearest
// nanosecond.
func (t Time) Unscale(scale float64) time.Duration {
	if scale == 1 {
		return t.Add(Time{lo: unit / 2}).Floor()
	}
	if ns := math.Round(t.Nanoseconds() / scale); ns < math.MaxInt64 {
		return time.Duration(ns)
	}
	return Never
}

// Carry turns spans into whole nanoseconds, and keeps each remainder for the
// next, so that the results add up.
type Carry uint32

// Take returns the whole nanoseconds of span and the kept remainder together.
func (c *Carry) Take(span Time) time.Duration {
	span = span.Add(Time{lo: uint64(*c)})
	*c = Carry(span.Frac())
	return span.Floor()
}

// Sum returns a+b, neither of them negative, and at most math.MaxInt64.
func Sum[T ~int64](a, b T) T {
	if a > math.MaxInt64-b {
		return math.MaxInt64
	}
	return a + b
}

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

// Split is the inverse of [Join]. A t beyond the range of a time.Duration gives the nearer end of it.
func (t Time) Split() (d time.Duration, frac uint32) {
	switch {
	case t.hi >= unit/2:
		return math.MaxInt64, 0
	case t.hi < -unit/2:
		return math.MinInt64, 0
	}
	return time.Duration(t.hi<<fracBits | int64(t.lo>>fracBits)), t.Frac()
}
