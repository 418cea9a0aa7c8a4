package clock_test

import (
	"math"
	"testing"
	"time"

	"github.com/ecstimer/ecstimer/internal/timing/clock"
)

func TestNFramesMakeASecond(t *testing.T) {
	second := clock.Wait(time.Second)
	for n := 1; n <= 1000; n++ {
		var now clock.Time
		for frame := 1; frame <= n; frame++ {
			now = now.Add(clock.Frame(time.Second / time.Duration(n)))
			if reached := !now.Before(second); reached != (frame == n) {
				t.Fatalf("%d TPS, frame %d: reached a second is %v", n, frame, reached)
			}
		}
		if now.Floor() != time.Second {
			t.Fatalf("%d TPS: %d frames make %v", n, n, now.Floor())
		}
	}
}

func TestOtherFramesAreTakenAsGiven(t *testing.T) {
	for _, dt := range []time.Duration{0, 1, time.Second / 1001, time.Second/60 + 1, 16 * time.Millisecond, time.Hour, math.MaxInt64} {
		if got := clock.Frame(dt); got != clock.Join(dt, 0) {
			t.Errorf("Frame(%v) = %v and %d", dt, got.Floor(), got.Frac())
		}
	}
}

func TestDecimalScalesAreNeverLate(t *testing.T) {
	for _, tps := range []int{7, 30, 60, 144, 997} {
		for percent := 1; percent <= 400; percent++ {
			step := clock.Frame(time.Second / time.Duration(tps)).Scale(float64(percent) / 100)
			var now clock.Time
			for range tps {
				now = now.Add(step)
			}
			if want := time.Duration(percent) * 10 * time.Millisecond; now.Floor() != want {
				t.Fatalf("a second at %d TPS and %d%% is %v, want %v", tps, percent, now.Floor(), want)
			}
		}
	}
}

func TestNothingWraps(t *testing.T) {
	huge := clock.Join(math.MaxInt64, 0)
	sum := huge.Add(huge).Add(huge)
	if !huge.Before(sum) || sum.Floor() != clock.Never || !sum.Before(clock.Wait(clock.Never)) {
		t.Errorf("three huge frames make %v", sum)
	}
	if got := huge.Scale(math.MaxFloat64); got != huge {
		t.Errorf("a huge scale gives %v", got)
	}
	if got := huge.Unscale(1e-300); got != clock.Never {
		t.Errorf("a tiny scale gives %v", got)
	}
	if got := clock.Sum[int64](math.MaxInt64-1, 2); got != math.MaxInt64 {
		t.Errorf("Sum = %d", got)
	}
	if got := clock.Units(-1).Floor(); got != 0 {
		t.Errorf("a negative span floors to %v", got)
	}
}
