package store

// Buffers lends slices to the loops that collect what they will visit. Loops may nest, and a
// steady game allocates nothing. The zero value is ready.
type Buffers[T any] struct{ free [][]T }

// BuffersOf returns the world's buffers of T.
func BuffersOf[T any](s *Store) *Buffers[T] {
	return Attach(s, func(*Store) *Buffers[T] { return new(Buffers[T]) })
}

// Take returns an empty slice.
func (b *Buffers[T]) Take() (buffer []T) {
	if last := len(b.free) - 1; last >= 0 {
		buffer, b.free = b.free[last], b.free[:last]
	}
	return buffer
}

// Return hands back a slice from Take. The slice may have grown since.
func (b *Buffers[T]) Return(buffer []T) { b.free = append(b.free, buffer[:0]) }
