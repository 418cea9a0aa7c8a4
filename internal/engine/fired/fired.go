// Package fired keeps the firings of keyed timers, for systems.Fired.
package fired

import (
	"slices"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine/frame"
	"github.com/ecstimer/ecstimer/internal/state/digest"
	"github.com/ecstimer/ecstimer/internal/state/snapshot"
	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// Firings is one or more firings of a timer.
type Firings struct {
	Source
	Count int64

	read  bool // a loop over their key has begun
	stays bool // unless they are read, they stay through the next frame
}

// Source says whose firings they are.
type Source struct {
	Key    string
	Entity donburi.Entity

	entry      *donburi.Entry
	generation uint32 // of the entity's id: see [Log.Forget]
}

// Log holds the firings of one world. Fired yields those in earlier, and then those in latest.
type Log struct {
	store *store.Store
	frame *frame.Frame

	earlier merged    // kept by a pause or a load, or made by a FastForward before the latest frame
	latest  []Firings // of the running or the latest frame
	offline merged    // made by a FastForward since the latest frame

	generations store.ByID[uint32]
}

// New returns an empty log of the world of s.
func New(s *store.Store, f *frame.Frame) *Log { return &Log{store: s, frame: f} }

// Note records a firing of the valid entry e's timer of key. paused says that e is paused in this frame.
func (l *Log) Note(e *donburi.Entry, key string, paused bool) {
	if l.frame.FastForward {
		l.AddOffline(e, key, 1)
	} else {
		l.latest = append(l.latest, Firings{Source: l.sourceOf(e, key), Count: 1, stays: paused})
	}
}

// AddOffline records firings that Fired first yields after the next frame.
func (l *Log) AddOffline(e *donburi.Entry, key string, count int64) {
	l.offline.add(Firings{Source: l.sourceOf(e, key), Count: count}, l.isStale)
}

// AddUnread records loaded firings, which Fired yields from now on, and through the next frame.
func (l *Log) AddUnread(e *donburi.Entry, key string, count int64) {
	l.earlier.items = append(l.earlier.items, Firings{Source: l.sourceOf(e, key), Count: count, stays: true})
	l.earlier.index = nil
}

func (l *Log) sourceOf(e *donburi.Entry, key string) Source {
	return Source{key, e.Entity(), e, l.generations.Get(e.Entity())}
}

// BeginFrame precedes the timers of a frame. An unread firing stays if its entity is paused in this
// frame, or was in the one before. The firings of a FastForward join those that stay.
func (l *Log) BeginFrame(isPaused func(donburi.Entity) bool) {
	if l.frame.FastForward {
		return
	}
	l.keepUnread(func(f Firings) bool { return f.stays || isPaused(f.Entity) })
	if len(l.offline.items) > 0 {
		for _, f := range l.offline.items {
			l.earlier.add(f, l.isStale)
		}
		l.offline, l.earlier.index = merged{}, nil // it may be large, and is seldom needed again
	}
	for i := range l.earlier.items {
		f := &l.earlier.items[i]
		f.stays = isPaused(f.Entity)
	}
}

// AbandonFrame takes the place of BeginFrame in a frame that a panic has ended before its timers.
// No time has passed, so it drops only the firings that have been read.
func (l *Log) AbandonFrame() {
	if !l.frame.FastForward {
		l.keepUnread(func(Firings) bool { return true })
	}
}

// keepUnread empties latest, and leaves in earlier only the unread firings of which keep is true.
func (l *Log) keepUnread(keep func(Firings) bool) {
	isDropped := func(f Firings) bool { return f.read || !keep(f) || l.isStale(f) }
	l.earlier.deleteIf(isDropped)
	for _, f := range l.latest {
		if !isDropped(f) {
			l.earlier.add(f, l.isStale)
		}
	}
	l.latest = l.latest[:0]
}

// KeepPaused makes the firings of the entities that are paused now stay through the next frame.
// It is for a pause that ends before any frame has seen it.
func (l *Log) KeepPaused(isPaused func(*donburi.Entry) bool) {
	for _, list := range l.yielded() {
		for i := range list {
			f := &list[i]
			f.stays = f.stays || !l.isStale(*f) && isPaused(f.entry)
		}
	}
}

func (l *Log) yielded() [2][]Firings { return [...][]Firings{l.earlier.items, l.latest} }

// Read appends to found the firings of key that Fired yields, in their order, and marks them as read.
func (l *Log) Read(found []Firings, key string) []Firings {
	for _, list := range l.yielded() {
		for i := range list {
			if f := &list[i]; f.Key == key {
				f.read = true
				found = append(found, *f)
			}
		}
	}
	return found
}

// Forget drops the firings that the live entity has had so far. A running loop over Fired holds
// copies of them, so Forget changes the entity's generation, which makes the copies stale too.
func (l *Log) Forget(entity donburi.Entity) {
	if len(l.earlier.items)+len(l.latest)+len(l.offline.items) > 0 {
		*l.generations.Ref(entity)++
	}
}

// EntryOf returns the entry of s, or nil if that has since been removed or forgotten.
func (l *Log) EntryOf(s Source) *donburi.Entry {
	if s.generation != l.generations.Get(s.Entity) {
		return nil
	}
	return l.store.EntryIfAlive(s.entry, s.Entity)
}

// isStale reports whether the entity of f has since been removed or forgotten.
func (l *Log) isStale(f Firings) bool {
	return f.generation != l.generations.Get(f.Entity) || l.store.EntityOf(f.entry) != f.Entity
}

// Unread returns the firings that Fired would yield and no loop has read, in their order.
func (l *Log) Unread() []Firings {
	return slices.DeleteFunc(slices.Concat(l.earlier.items, l.latest), func(f Firings) bool { return f.read || l.isStale(f) })
}

// Offline returns the firings of FastForward that wait for the next frame, in their order.
func (l *Log) Offline() []Firings { return slices.DeleteFunc(slices.Clone(l.offline.items), l.isStale) }

// Capture records l in log.
func (l *Log) Capture(log *snapshot.Log) {
	snapshot.Slice(log, &l.earlier.items)
	snapshot.Slice(log, &l.latest)
	snapshot.Slice(log, &l.offline.items)
	l.generations.Capture(log)
}

// Restored is called after a restore. It drops the indexes, because a checkpoint does not record those maps.
func (l *Log) Restored() { l.earlier.index, l.offline.index = nil, nil }

// Describe writes the firings of the latest frame. It leaves out what has been read and what waits,
// so that a server may have fewer readers than a client.
func (l *Log) Describe(w *digest.Writer) {
	w.Mix(0) // marks where the list begins, and below where it ends
	for _, f := range l.latest {
		if !l.isStale(f) {
			w.Begin(f.Entity, "fired")
			w.String("Key", f.Key)
			w.Int("Count", f.Count)
		}
	}
	w.Mix(0)
}
