package anyvalue

import (
	"reflect"
	"unsafe"

	"github.com/ecstimer/ecstimer/internal/state/follow"
)

// Seen numbers the places in memory that a walk has reached. A Go map would take most of
// the time of following a pointer. The zero value is empty.
type Seen struct {
	places []place
	slots  []int32 // a hash table of the places' numbers, from 1; its length is a power of 2
}

// place is n values in a row.
type place struct {
	first Value
	n     int
	mode  follow.Mode // a place is walked once in each mode, as one may go further than another
}

// Visit returns the number of the place of n values from first, and whether that is new.
func (s *Seen) Visit(first Value, n int, mode follow.Mode) (number int, isNew bool) {
	if 2*len(s.places) >= len(s.slots) {
		s.grow()
	}
	p := place{first, n, mode}
	slot := s.find(p)
	isNew = *slot == 0
	if isNew {
		s.places = append(s.places, p)
		*slot = int32(len(s.places))
	}
	return int(*slot - 1), isNew
}

// VisitBehind is Visit for what a pointer, a slice or a map leads to.
func (s *Seen) VisitBehind(v Value, mode follow.Mode) (number int, isNew bool) {
	n := -1
	if v.Type.Kind == reflect.Slice {
		_, n = v.Elements()
	}
	return s.Visit(Value{v.Type, *As[unsafe.Pointer](v)}, n, mode)
}

// find returns the slot that has p, or is free for it. Values that lie within one kilobyte
// get slots side by side, so that a walk through them in order rarely misses the cache.
func (s *Seen) find(p place) *int32 {
	const spread, neighbours = 0x9e3779b97f4a7c15, 64
	at := uint64(uintptr(p.first.at)) / 16
	for i := (at/neighbours+uint64(p.n))*spread>>32 + at%neighbours; ; i += neighbours + 1 {
		if slot := &s.slots[i&uint64(len(s.slots)-1)]; *slot == 0 || s.places[*slot-1] == p {
			return slot
		}
	}
}

func (s *Seen) grow() {
	s.slots = make([]int32, max(2*len(s.slots), 64))
	for i, p := range s.places {
		*s.find(p) = int32(i + 1)
	}
}

// Clear empties s, and keeps its memory.
func (s *Seen) Clear() {
	if len(s.places) > 0 {
		clear(s.places)
		clear(s.slots)
		s.places = s.places[:0]
	}
}
