package snapshot

import (
	"slices"
	"weak"
)

// Era counts a world's recordings and restores. It never goes back.
type Era int64

// History ties together the logs of one world.
//
// A log records what the world can reach. The game may also hold a [Handle] of
// something that has ended, which the world has forgotten. Such a value is copied
// into the logs just before it changes: see [Preserve]. The zero value is ready.
type History struct {
	era    Era                 `state:"kept"`
	undone undoneEras          `state:"kept"`
	logs   []weak.Pointer[Log] `state:"kept"`
}

// undoneEras holds the spans of eras that the latest restores have undone.
// Older spans are forgotten, so that hours of rollbacks take no more memory.
type undoneEras struct {
	spans [64]struct{ after, upTo Era }
	next  int
}

// Handle is something that the game may still point to after it has ended.
type Handle interface {
	// EndedIn returns the era in which the world forgot it, if the world has.
	EndedIn() (era Era, ended bool)
}

// Era returns the current era.
func (h *History) Era() Era { return h.era }

// Undone reports whether era belongs to frames that a restore has undone.
func (h *History) Undone(era Era) bool {
	for _, span := range &h.undone.spans {
		if span.after < era && era <= span.upTo {
			return true
		}
	}
	return false
}

// Record empties l, which is new or already belongs to h, for a new recording. [Log.Finish] ends that.
func (h *History) Record(l *Log) {
	if l.history == nil {
		l.history = h
		if len(h.logs) == cap(h.logs) {
			h.logs = slices.DeleteFunc(h.logs, func(p weak.Pointer[Log]) bool { return p.Value() == nil })
		}
		h.logs = append(h.logs, weak.Make(l))
	}
	for _, b := range l.buffers {
		b.reset()
	}
	clear(l.ended)
	l.era, l.undone = h.era, h.undone
	h.era++
}

// Restore writes back all that l recorded. First it calls endHandles, which must end
// every handle that the world can reach.
func (h *History) Restore(l *Log, endHandles func()) {
	for _, b := range l.buffers {
		b.preserve(h)
	}
	for _, b := range l.ended {
		b.preserve(h)
	}
	endHandles()
	for _, b := range l.ended {
		b.restore()
	}
	for _, b := range l.buffers {
		b.restore()
	}

	h.undone = l.undone
	a := &h.undone
	a.spans[a.next].after, a.spans[a.next].upTo = l.era, h.era
	a.next = (a.next + 1) % len(a.spans)
	h.era++
}

type handlePointer[T any] interface {
	*T
	Handle
}

// Preserve must precede each change to a handle that may have ended. It gives a
// copy to each log that was recorded after the end, and so lacks one.
func Preserve[T any, P handlePointer[T]](h *History, handle P) {
	era, ended := handle.EndedIn()
	if !ended {
		return
	}
	var copied *handles[T, P]
	for _, pointer := range h.logs {
		l := pointer.Value()
		if l == nil || l.era < era || l.ended[handle] != nil {
			continue
		}
		if copied == nil {
			copied = new(handles[T, P])
			copied.Add(handle)
		}
		if l.ended == nil {
			l.ended = map[Handle]buffer{}
		}
		l.ended[handle] = copied
	}
}

// HandlesOf is [ValuesOf] for a type of [Handle].
func HandlesOf[T any, P handlePointer[T]](l *Log) *Values[T] {
	return &bufferOf[handles[T, P]](l).Values
}

type handles[T any, P handlePointer[T]] struct{ Values[T] }

func (b *handles[T, P]) preserve(h *History) {
	for i := range b.records {
		Preserve(h, P(b.records[i].at))
	}
}
