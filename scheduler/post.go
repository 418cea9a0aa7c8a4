package scheduler

import "sync"

// Post has an Update call f, after its timers, paused or not. Functions run in the
// order of posting; one that a posted function posts runs in the next Update.
// It is the one call that is safe from any goroutine. It panics if f is nil.
func (s *Scheduler) Post(f func()) {
	if f == nil {
		panic("scheduler.Post: the function is nil")
	}
	s.posts.mu.Lock()
	defer s.posts.mu.Unlock()
	s.posts.incoming = append(s.posts.incoming, f)
}

type mailbox struct {
	mu       sync.Mutex
	incoming []func()

	taken []func() // belongs to the world's goroutine
	next  int      // in taken; after a panic, delivery goes on from here
}

func (m *mailbox) deliver() {
	m.mu.Lock()
	m.taken = append(m.taken, m.incoming...)
	clear(m.incoming)
	m.incoming = m.incoming[:0]
	m.mu.Unlock()

	for m.next < len(m.taken) {
		f := m.taken[m.next]
		m.taken[m.next] = nil
		m.next++
		f()
	}
	m.taken, m.next = m.taken[:0], 0
}
