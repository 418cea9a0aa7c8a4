// Package mailbox keeps the functions that any goroutine has given to Scheduler.Post.
package mailbox

import "sync"

// Mailbox holds the functions that other goroutines post to a world.
type Mailbox struct {
	mu       sync.Mutex
	incoming []func()

	taken []func() // belongs to the world's goroutine
	next  int      // in taken; after a panic, delivery goes on from here
}

// Post adds f. It is safe from any goroutine.
func (m *Mailbox) Post(f func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.incoming = append(m.incoming, f)
}

// Deliver calls the functions that were posted before it began.
func (m *Mailbox) Deliver() {
	m.take()
	for m.next < len(m.taken) {
		f := m.taken[m.next]
		m.taken[m.next] = nil
		m.next++
		f()
	}
	m.taken, m.next = m.taken[:0], 0
}

// Any reports whether any function is yet to be called.
func (m *Mailbox) Any() bool {
	m.take()
	return m.next < len(m.taken)
}

// Clear drops the functions that have not been called.
func (m *Mailbox) Clear() {
	m.take()
	clear(m.taken)
	m.taken, m.next = m.taken[:0], 0
}

func (m *Mailbox) take() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.taken = append(m.taken, m.incoming...)
	clear(m.incoming)
	m.incoming = m.incoming[:0]
}
