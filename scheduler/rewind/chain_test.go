package rewind_test

import (
	"runtime/debug"
	"testing"

	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler/rewind"
)

type (
	sliceLink []struct {
		Next sliceLink
		End  *link
	}
	mapLink map[int]struct {
		Next mapLink
		End  *link
	}
	boxLink struct{ Left, Right any }
)

// Each of these puts n links before end.
var chains = map[string]func(n int, end *link) any{
	"pointers": func(n int, end *link) any {
		return chain(n, end, func(next *link) *link { return &link{Next: next} })
	},
	"slices": func(n int, end *link) any {
		return chain(n, sliceLink{{End: end}}, func(next sliceLink) sliceLink { return sliceLink{{Next: next}} })
	},
	"maps": func(n int, end *link) any {
		return chain(n/10, mapLink{0: {End: end}}, func(next mapLink) mapLink { return mapLink{0: {Next: next}} })
	},
	"interfaces, each reached twice": func(n int, end *link) any {
		return chain[any](n, end, func(next any) any { return boxLink{next, next} })
	},
	"a ring of slices": func(n int, end *link) any {
		last := []any{end, nil}
		last[1] = chain(n, last, func(next []any) []any { return []any{next} })
		return last[1]
	},
	"maps that all hold each other": func(_ int, end *link) any {
		all := make([]map[int]any, 40)
		for i := range all {
			all[i] = map[int]any{}
		}
		for i := range len(all) * len(all) {
			all[i/len(all)][i%len(all)] = all[i%len(all)]
		}
		all[len(all)-1][-1] = end
		return all[0]
	},
}

func chain[T any](n int, end T, before func(next T) T) T {
	for range n {
		end = before(end)
	}
	return end
}

func TestLongChainsAndCyclesNeedNoDeepStack(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(1 << 20))
	length := 20_000
	if check.Long() {
		length = 1_000_000
	}
	for name, build := range chains {
		t.Run(name, func(t *testing.T) {
			end := new(link)
			first := build(length, end)
			check.Is(t, "its end is followed", isFollowed(t, first, end.add, func() any { return end.Value }), true)

			w, _ := worldWith([]any{first})
			var size byteCounter
			check.OK(t, rewind.Describe(&size, w))
			if int(size) > 4000*length {
				t.Errorf("the description has %d bytes", size)
			}
		})
	}
}

type byteCounter int

func (c *byteCounter) Write(p []byte) (int, error) {
	*c += byteCounter(len(p))
	return len(p), nil
}
