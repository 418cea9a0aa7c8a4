// Package snapshot records values, and later writes them back to the addresses
// that they came from. Nothing moves, so every pointer between them stays right.
package snapshot

import "slices"

// Log is the recorded values of one checkpoint. It keeps its memory for the next
// recording. The zero value is empty.
type Log struct {
	buffers []buffer // one for each type
	latest  buffer   // the one that was asked for last, as a loop asks for the same again

	history *History
	era     Era
	undone  undoneEras
	ended   map[Handle]buffer // see Preserve
}

type buffer interface {
	reset() // empties it, but leaves the old values to be overwritten
	trim()  // clears those that have not been, so that they can be collected
	restore()
	preserve(*History) // see Preserve; only a buffer of handles has work to do
}

// Finish lets go of what is left of the recording before this one.
func (l *Log) Finish() {
	for _, b := range l.buffers {
		b.trim()
	}
}

func bufferOf[B any, P interface {
	*B
	buffer
}](l *Log) P {
	if found, ok := l.latest.(P); ok {
		return found
	}
	for _, b := range l.buffers {
		if found, ok := b.(P); ok {
			l.latest = b
			return found
		}
	}
	made := P(new(B))
	l.buffers = append(l.buffers, made)
	return made
}

// Values records values of one type.
type Values[T any] struct {
	records []record[T]
	old     int // the length of records before the reset
}

type record[T any] struct {
	at  *T
	was T
}

// ValuesOf returns the part of l that records a T. Finding it takes a search, so
// a loop asks once.
func ValuesOf[T any](l *Log) *Values[T] { return bufferOf[Values[T]](l) }

// Value records *at.
func Value[T any](l *Log, at *T) { ValuesOf[T](l).Add(at) }

// Add records *at.
func (v *Values[T]) Add(at *T) {
	n := len(v.records)
	v.records = slices.Grow(v.records, 1)[:n+1] // append would copy the value twice
	v.records[n].at = at
	v.records[n].was = *at
}

func (v *Values[T]) reset() { v.records, v.old = v.records[:0], len(v.records) }

func (v *Values[T]) trim() { clear(v.records[len(v.records):max(v.old, len(v.records))]) }

func (v *Values[T]) preserve(*History) {}

func (v *Values[T]) restore() {
	for i := range v.records {
		*v.records[i].at = v.records[i].was
	}
}

// Slices records slices of one type, with their elements.
type Slices[T any] struct {
	Values[[]T] // the headers
	elements    []T
	old         int // as in Values
}

// SlicesOf is [ValuesOf] for slices.
func SlicesOf[T any](l *Log) *Slices[T] { return bufferOf[Slices[T]](l) }

// Slice records *at and its elements.
func Slice[T any](l *Log, at *[]T) { SlicesOf[T](l).Add(at) }

// Add records *at and its elements.
func (s *Slices[T]) Add(at *[]T) {
	s.Values.Add(at)
	s.elements = append(s.elements, *at...)
}

func (s *Slices[T]) reset() {
	s.Values.reset()
	s.elements, s.old = s.elements[:0], len(s.elements)
}

func (s *Slices[T]) trim() {
	s.Values.trim()
	clear(s.elements[len(s.elements):max(s.old, len(s.elements))])
}

func (s *Slices[T]) restore() {
	s.Values.restore()
	rest := s.elements
	for _, header := range s.records {
		rest = rest[copy(header.was, rest):]
	}
}
