package due_test

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/ecstimer/ecstimer/internal/engine/due"
	"github.com/ecstimer/ecstimer/internal/testing/check"
)

func TestOrderAgreesWithAPlainSort(t *testing.T) {
	var order due.Order[int]
	check.Property(t, func(t *rapid.T) {
		longest := rapid.SampledFrom([]int64{3, 1000, int64(time.Second), math.MaxInt64}).Draw(t, "longest")
		agos := rapid.SliceOfN(rapid.Int64Range(0, longest), 0, 300).Draw(t, "agos")
		early := rapid.IntRange(0, len(agos)).Draw(t, "added before Start")
		var want, got []due.Entry[int]
		for i, ago := range agos {
			want = append(want, due.Entry[int]{Ago: time.Duration(ago), Rank: int64(i * 37 % 307), Item: i})
		}
		for _, e := range want[:early] {
			order.Add(e)
		}
		order.Start()
		for _, e := range want[early:] {
			order.Add(e)
		}
		for e := (due.Entry[int]{}); order.Next(&e); {
			got = append(got, e)
		}
		order.Reset()
		if slices.SortFunc(want, due.Entry[int].Compare); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestTheEarliestGoesFirstAndTiesGoByRankAndThenByOwner(t *testing.T) {
	var order due.Order[string]
	for _, e := range []due.Entry[string]{
		{Ago: 1, Rank: 1, Item: "e"}, {Ago: 5, Rank: 3, Item: "d", Tag: due.Tag{Owner: 2}}, {Ago: 5, Rank: 2, Item: "b", Tag: due.Tag{Owner: 9}},
		{Ago: 5, Rank: 3, Item: "c", Tag: due.Tag{Owner: 1}}, {Ago: 9, Rank: 7, Item: "a"},
	} {
		order.Add(e)
	}
	order.Start()
	order.Add(due.Entry[string]{Ago: 1, Rank: 2, Item: "f"})
	var got string
	for e := (due.Entry[string]{}); order.Next(&e); {
		got += e.Item
	}
	check.Equal(t, got, "abcdef")
}

func TestQueueAgreesWithAMap(t *testing.T) {
	spans := rapid.SampledFrom([]time.Duration{0, 1, time.Millisecond, 17 * time.Millisecond, time.Second, 9 * time.Second, time.Hour})
	check.Property(t, func(t *rapid.T) {
		var pool due.Pool[int]
		var queue due.Queue
		var now time.Duration
		deadlines, tickets, items := map[int]time.Duration{}, map[int]due.Ticket{}, 0
		for range 60 {
			switch live := slices.Sorted(maps.Keys(deadlines)); rapid.IntRange(0, 3).Draw(t, "op") {
			case 0:
				span := spans.Draw(t, "span")
				for i := range rapid.IntRange(1, 90).Draw(t, "added") {
					items++
					deadlines[items] = now + span*time.Duration(1+i%7)/4
					tickets[items] = pool.Add(&queue, items, deadlines[items], now)
				}
			case 1:
				for i := 0; i < len(live); i += 3 {
					pool.Remove(&queue, tickets[live[i]])
					delete(deadlines, live[i])
				}
			case 2:
				got, want := time.Duration(math.MaxInt64), time.Duration(math.MaxInt64)
				pool.Soonest(&queue, 0, func(item int) { got = min(got, deadlines[item]) })
				for _, at := range deadlines {
					want = min(want, at)
				}
				if got != want {
					t.Fatalf("the soonest is at %v, want %v", got, want)
				}
			case 3:
				now += spans.Draw(t, "frame")
				want := slices.DeleteFunc(live, func(item int) bool { return deadlines[item] > now })
				if len(want) > 0 && !queue.MayBeDue(now) {
					t.Fatalf("MayBeDue is false, but %v are due", want)
				}
				got := pool.PopDue(&queue, now, nil)
				if slices.Sort(got); !slices.Equal(got, want) {
					t.Fatalf("popped %v, want %v", got, want)
				}
				maps.DeleteFunc(deadlines, func(_ int, at time.Duration) bool { return at <= now })
			}
		}
	})
}

func TestMergeAgreesWithAPlainSort(t *testing.T) {
	check.Property(t, func(t *rapid.T) {
		draw := func(label string) []int {
			return slices.Sorted(slices.Values(rapid.SliceOf(rapid.IntRange(0, 20)).Draw(t, label)))
		}
		sorted, more := draw("sorted"), draw("more")
		want := slices.Sorted(slices.Values(slices.Concat(sorted, more)))
		if got := due.Merge(sorted, more, cmp.Compare); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
