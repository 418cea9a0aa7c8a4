package scheduler

import (
	"fmt"
	"math"
	"math/bits"
	"time"

	"github.com/ecstimer/ecstimer/internal/timing/clock"
)

// Frames returns a wait of exactly n frames, for a game that passes
// time.Second/tps to Update. It panics if n is negative or tps is not positive.
func Frames(n, tps int) time.Duration {
	span, frames := frameLength("scheduler.Frames", tps)
	if n < 0 {
		panic(fmt.Sprintf("scheduler.Frames: the count %d is negative", n))
	}
	d, _ := mulDiv(uint64(n), span, frames)
	return time.Duration(d)
}

// InFrames returns the number of frames that a wait of d takes at tps. For a running timer's Remaining,
// it counts down: 6, 5, 4, and so on. A negative d counts as 0. It panics if tps is not positive.
func InFrames(d time.Duration, tps int) int {
	span, frames := frameLength("scheduler.InFrames", tps)
	n, rest := mulDiv(uint64(max(d, 0)), frames, span)
	return int(min(n+min(rest, 1), math.MaxInt))
}

// frameLength returns the length of a frame as a fraction: frames of them take span
// nanoseconds. Above 1,000 TPS, Update takes its dt as the whole nanoseconds that it is.
func frameLength(call string, tps int) (span, frames uint64) {
	switch {
	case tps <= 0:
		panic(fmt.Sprintf("%s: tps %d is not positive", call, tps))
	case tps > clock.MaxTPS:
		return uint64(max(time.Second/time.Duration(tps), 1)), 1
	}
	return uint64(time.Second), uint64(tps)
}

// mulDiv returns a*b/c, which stops at math.MaxInt64, and the remainder.
func mulDiv(a, b, c uint64) (quotient, remainder uint64) {
	hi, lo := bits.Mul64(a, b)
	if hi >= c {
		return math.MaxInt64, 0
	}
	quotient, remainder = bits.Div64(hi, lo, c)
	return min(quotient, math.MaxInt64), remainder
}
