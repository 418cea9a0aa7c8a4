package snapshot_test

import (
	"runtime"
	"testing"
	"weak"

	"github.com/ecstimer/ecstimer/internal/state/snapshot"
	"github.com/ecstimer/ecstimer/internal/testing/check"
)

func nothing() {}

func TestValuesAndSlicesGoBackToTheirAddresses(t *testing.T) {
	var history snapshot.History
	var log snapshot.Log
	n, first, second := 1, []int{1, 2}, []int{3}
	array := &first[0]
	history.Record(&log)
	snapshot.Value(&log, &n)
	snapshot.Slice(&log, &first)
	snapshot.Slice(&log, &second)
	for range 2 {
		n, first[1], second[0] = 9, 9, 9
		first, second = append(first, 9, 9, 9), nil
		history.Restore(&log, nothing)
		check.Equal(t, []any{n, first, second, &first[0] == array}, []any{1, []int{1, 2}, []int{3}, true})
	}
	history.Record(&log)
	n = 5
	history.Restore(&log, nothing)
	check.Is(t, "a value that only the earlier recording had", n, 5)
}

type handle struct {
	value   int
	endedIn snapshot.Era
	ended   bool
}

func (h *handle) EndedIn() (snapshot.Era, bool) { return h.endedIn, h.ended }

func TestAnEndedHandleIsPreservedOnlyInTheLogsThatCameAfterItsEnd(t *testing.T) {
	var history snapshot.History
	var before, after snapshot.Log
	history.Record(&before)
	h := &handle{value: 1, endedIn: history.Era(), ended: true}
	history.Record(&after)
	for h.value < 3 {
		snapshot.Preserve(&history, h)
		h.value++
	}
	history.Restore(&before, nothing)
	check.Is(t, "in the earlier log", []any{h.value, history.Undone(h.endedIn)}, []any{3, true})
	history.Restore(&after, nothing)
	check.Is(t, "in the later log", []any{h.value, history.Undone(h.endedIn)}, []any{1, false})
}

func TestAFinishedRecordingKeepsNothingOfTheOneBefore(t *testing.T) {
	var history snapshot.History
	var log snapshot.Log
	list := []*[64]byte{new([64]byte)}
	element, header := weak.Make(list[0]), weak.Make(&list)
	history.Record(&log)
	snapshot.Slice(&log, &list)
	log.Finish()

	history.Record(&log)
	log.Finish()
	runtime.GC()
	check.Is(t, "both are collected", element.Value() == nil && header.Value() == nil, true)
	runtime.KeepAlive(&log)
}
