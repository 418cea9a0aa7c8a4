package check

import (
	"slices"
	"testing"
	"time"
)

// A Workload builds a world, and returns one frame of it.
type Workload func(testing.TB) (frame func())

// Ratio runs a workload and its baseline in turns, so that a noisy machine slows both
// alike. It reports the medians of the turns, their ratio, and any limit on that.
func Ratio(b *testing.B, limit float64, ours, baseline Workload) {
	const framesInATurn = 30
	frames := [2]func(){ours(b), baseline(b)}
	var turns [2][]float64
	for range 10 * framesInATurn {
		frames[0]()
		frames[1]()
	}
	for b.Loop() {
		for i, frame := range frames {
			began := time.Now()
			for range framesInATurn {
				frame()
			}
			turns[i] = append(turns[i], float64(time.Since(began))/framesInATurn)
		}
	}
	b.ReportMetric(median(turns[0]), "ns/op")
	b.ReportMetric(median(turns[1]), "baseline-ns/op")
	b.ReportMetric(median(turns[0])/median(turns[1]), "ratio")
	if limit > 0 {
		b.ReportMetric(limit, "limit")
	}
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
