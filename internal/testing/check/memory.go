package check

import (
	"reflect"
	"runtime"
	"slices"
)

// Allocated returns the number of bytes that f allocates.
func Allocated(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

// LiveHeap returns the size of the heap after a collection.
func LiveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// Allocations calls f twice, and returns how many allocations the second call makes on
// its goroutine. Tiny values that share a block count as one.
//
// It reads the memory profile because testing.AllocsPerRun counts the whole process,
// in which Go's background scavenger allocates now and then.
func Allocations(f func()) int64 {
	f()
	defer func(rate int) { runtime.MemProfileRate = rate }(runtime.MemProfileRate)
	runtime.MemProfileRate = 1
	before := measuredAllocations()
	measure(f)
	return measuredAllocations() - before
}

// measure marks the stacks of f's allocations with its own frame.
//
//go:noinline
func measure(f func()) { f() }

// measuredAllocations returns the number of profiled allocations that were made below
// measure. A stack that the profile cut short may have lost that frame, so it counts too.
func measuredAllocations() (count int64) {
	runtime.GC() // brings the profile up to date
	var records []runtime.MemProfileRecord
	n, ok := runtime.MemProfile(nil, true)
	for !ok {
		records = make([]runtime.MemProfileRecord, 2*n)
		n, ok = runtime.MemProfile(records, true)
	}
	marker := runtime.FuncForPC(reflect.ValueOf(measure).Pointer()).Entry()
	marked := func(pc uintptr) bool { return runtime.FuncForPC(pc).Entry() == marker }
	for _, record := range records[:n] {
		if stack := record.Stack(); len(stack) == len(record.Stack0) || slices.ContainsFunc(stack, marked) {
			count += record.AllocObjects
		}
	}
	return count
}
