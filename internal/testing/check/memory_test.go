package check

import (
	"runtime"
	"sync/atomic"
	"testing"
)

var kept *[4]int64

// allocateAt makes one allocation, depth calls down the stack.
func allocateAt(depth int) {
	if depth > 0 {
		allocateAt(depth - 1)
		return
	}
	kept = new([4]int64)
}

func TestAllocationsCountsEachOne(t *testing.T) {
	Is(t, "none", Allocations(func() {}), 0)
	Is(t, "one", Allocations(func() { allocateAt(0) }), 1)
	Is(t, "deep in the stack", Allocations(func() { allocateAt(100) }), 1)
	var tiny *byte
	Is(t, "tiny", Allocations(func() { tiny = new(byte) }), 1)
	runtime.KeepAlive(tiny)
}

func TestAllocationsLeavesOutOtherGoroutines(t *testing.T) {
	var made atomic.Int64
	var stop atomic.Bool
	done := make(chan struct{})
	go func() {
		defer close(done)
		for ; !stop.Load(); runtime.Gosched() {
			allocateAt(0)
			made.Add(1)
		}
	}()
	Equal(t, Allocations(func() {
		for goal := made.Load() + 10; made.Load() < goal; {
			runtime.Gosched()
		}
	}), 0)
	stop.Store(true)
	<-done
}
