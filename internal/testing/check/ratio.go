package check

import (
	"slices"
	"testing"
	"time"
)

// A Workload builds a world, and returns one frame of it.
type Workload func(testing.TB) (frame func())

// Repeated returns a workload of which one frame is n of w's.
func Repeated(n int, w Workload) Workload {
	return func(t testing.TB) func() {
		frame := w(t)
		return func() {
			for range n {
				frame()
			}
		}
	}
}

// Ratio runs a workload and its baseline in turns, so that a noisy machine slows both
// alike. It reports the medians of the turns, and their ratio.
func Ratio(b *testing.B, ours, baseline Workload) {
	Turns{Frames: 30, WarmUp: 300}.Ratio(b, ours, baseline)
}

// Turns says how a workload and its baseline take turns.
type Turns struct {
	Frames, WarmUp int
	// CPU measures the process's processor time. The turns are then averaged, so
	// that those in which the collector runs count too.
	CPU bool
}

// Ratio is the function of that name, with these turns.
func (t Turns) Ratio(b *testing.B, ours, baseline Workload) {
	now, typical := wallTime, median
	if t.CPU {
		now, typical = CPUTime, mean
	}
	frames := [2]func(){ours(b), baseline(b)}
	var turns [2][]float64
	for range t.WarmUp {
		frames[0]()
		frames[1]()
	}
	for b.Loop() {
		for i, frame := range frames {
			began := now()
			for range t.Frames {
				frame()
			}
			turns[i] = append(turns[i], float64(now()-began)/float64(t.Frames))
		}
	}
	b.ReportMetric(typical(turns[0]), "ns/op")
	b.ReportMetric(typical(turns[1]), "baseline-ns/op")
	b.ReportMetric(typical(turns[0])/typical(turns[1]), "ratio")
}

var started = time.Now()

func wallTime() time.Duration { return time.Since(started) }

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func mean(values []float64) (sum float64) {
	for _, v := range values {
		sum += v
	}
	return sum / float64(len(values))
}
