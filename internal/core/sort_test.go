package core

import (
	"math"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/ecstimer/ecstimer/internal/check"
)

func TestTheSorterAndTheHeapAgreeWithAPlainSort(t *testing.T) {
	var s sorter
	check.Property(t, func(t *rapid.T) {
		longest := rapid.SampledFrom([]int64{3, 1000, int64(time.Second), math.MaxInt64}).Draw(t, "longest")
		var turns, popped []turn
		var heap turnHeap
		for i, ago := range rapid.SliceOfN(rapid.Int64Range(0, longest), 0, 300).Draw(t, "agos") {
			turns = append(turns, turn{ago: time.Duration(ago), seq: int64(i * 37 % 307)})
			heap.push(turns[i])
		}
		want := slices.SortedFunc(slices.Values(turns), turn.compare)
		s.sort(turns)
		for len(heap) > 0 {
			popped = append(popped, heap.pop())
		}
		if !slices.Equal(turns, want) || !slices.Equal(popped, want) {
			t.Fatalf("sorted %v, popped %v, want %v", turns, popped, want)
		}
	})
}
