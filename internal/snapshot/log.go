// Package snapshot records values, and later writes them back to the addresses
// that they came from. Nothing moves, so every pointer between them stays right.
package snapshot

// Log is the recorded values of one checkpoint. It keeps its memory for the next
// recording. The zero value is empty.
type Log struct {
	buffers []buffer // one for each type

	history *History
	era     Era
	undone  undoneEras
	ended   map[Handle]preserved // see Preserve
}

type buffer interface {
	reset()
	restore()
	preserve(*History) // see Preserve; only a buffer of handles has work to do
}

// bufferOf returns the log's one buffer of type B.
func bufferOf[B any, P interface {
	*B
	buffer
}](l *Log) P {
	for _, b := range l.buffers {
		if found, ok := b.(P); ok {
			return found
		}
	}
	made := P(new(B))
	l.buffers = append(l.buffers, made)
	return made
}

// Values records values of one type.
type Values[T any] struct{ records []record[T] }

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
func (v *Values[T]) Add(at *T) { v.records = append(v.records, record[T]{at, *at}) }

func (v *Values[T]) reset() {
	clear(v.records)
	v.records = v.records[:0]
}

func (v *Values[T]) preserve(*History) {}

func (v *Values[T]) restore() {
	for i := range v.records {
		*v.records[i].at = v.records[i].was
	}
}

// Slices records slices of one type, with their elements.
type Slices[T any] struct {
	headers  Values[[]T]
	elements []T
}

// SlicesOf is [ValuesOf] for slices.
func SlicesOf[T any](l *Log) *Slices[T] { return bufferOf[Slices[T]](l) }

// Slice records *at and its elements.
func Slice[T any](l *Log, at *[]T) { SlicesOf[T](l).Add(at) }

// Add records *at and its elements.
func (s *Slices[T]) Add(at *[]T) {
	s.headers.Add(at)
	s.elements = append(s.elements, *at...)
}

func (s *Slices[T]) reset() {
	s.headers.reset()
	clear(s.elements)
	s.elements = s.elements[:0]
}

func (s *Slices[T]) preserve(*History) {}

func (s *Slices[T]) restore() {
	s.headers.restore()
	rest := s.elements
	for _, header := range s.headers.records {
		rest = rest[copy(header.was, rest):]
	}
}
