// Package fired keeps the calls that keyed timers have made, for systems.Fired.
package fired

import (
	"slices"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine/frame"
	"github.com/ecstimer/ecstimer/internal/state/digest"
	"github.com/ecstimer/ecstimer/internal/state/snapshot"
	"github.com/ecstimer/ecstimer/internal/storage/store"
	"github.com/ecstimer/ecstimer/internal/timing/clock"
)

// Calls is one or more calls of a timer.
type Calls struct {
	Source
	Count int64
}

// Source says whose calls they are.
type Source struct {
	Key    string
	Entity donburi.Entity

	entry      *donburi.Entry
	generation uint32 // of the entity's id: see [Log.Forget]
}

// Log holds the calls of one world.
type Log struct {
	store *store.Store
	frame *frame.Frame

	latest      []Calls        // of the running or the latest frame
	offline     []Calls        // of FastForward, which wait for the next frame
	index       map[Source]int `state:"cache"` // of offline; nil until it is needed
	generations store.ByID[uint32]
}

// New returns an empty log of the world of s.
func New(s *store.Store, f *frame.Frame) *Log { return &Log{store: s, frame: f} }

// BeginFrame replaces the latest calls with those of FastForward, unless the frame is a step of that.
func (l *Log) BeginFrame() {
	if !l.frame.FastForward {
		l.latest = append(l.latest[:0], l.offline...)
		l.offline, l.index = nil, nil
	}
}

// Note records a call of the valid entry e's timer of key.
func (l *Log) Note(e *donburi.Entry, key string) {
	if l.frame.FastForward {
		l.AddOffline(e, key, 1)
	} else {
		l.latest = append(l.latest, Calls{l.sourceOf(e, key), 1})
	}
}

func (l *Log) sourceOf(e *donburi.Entry, key string) Source {
	return Source{key, e.Entity(), e, l.generations.Get(e.Entity())}
}

// AddOffline records count calls for the next frame, beside any earlier ones of that timer.
func (l *Log) AddOffline(e *donburi.Entry, key string, count int64) {
	if l.index == nil {
		l.compact()
	}
	source := l.sourceOf(e, key)
	if i, found := l.index[source]; found {
		l.offline[i].Count = clock.Sum(l.offline[i].Count, count)
		return
	}
	if len(l.offline) == cap(l.offline) {
		l.compact()
	}
	l.index[source] = len(l.offline)
	l.offline = append(l.offline, Calls{source, count})
}

// compact drops the offline calls that no longer count, and makes the index afresh. It leaves
// room for as many again, so that its cost is spread over them.
func (l *Log) compact() {
	l.offline = slices.DeleteFunc(l.offline, l.isStale)
	l.offline = slices.Grow(l.offline, len(l.offline))
	l.index = make(map[Source]int, len(l.offline))
	for i, calls := range l.offline {
		l.index[calls.Source] = i
	}
}

// Forget has the calls that the live entity has had so far no longer count.
func (l *Log) Forget(entity donburi.Entity) {
	if len(l.latest)+len(l.offline) > 0 {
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

func (l *Log) isStale(calls Calls) bool {
	return calls.generation != l.generations.Get(calls.Entity) || l.store.EntityOf(calls.entry) != calls.Entity
}

// AppendLatest adds to found the latest calls of key, in their order.
func (l *Log) AppendLatest(found []Calls, key string) []Calls {
	for i := range l.latest {
		if l.latest[i].Key == key {
			found = append(found, l.latest[i])
		}
	}
	return found
}

// Offline returns the calls that wait for the next frame and still count, in their order.
func (l *Log) Offline() []Calls { return slices.DeleteFunc(slices.Clone(l.offline), l.isStale) }

// Capture records l in log.
func (l *Log) Capture(log *snapshot.Log) {
	snapshot.Slice(log, &l.latest)
	snapshot.Slice(log, &l.offline)
	l.generations.Capture(log)
}

// Restored follows a restore.
func (l *Log) Restored() { l.index = nil }

// Describe writes the calls that still count.
func (l *Log) Describe(w *digest.Writer) {
	l.describe(w, "Calls", l.latest)
	l.describe(w, "OfflineCalls", l.offline)
}

func (l *Log) describe(w *digest.Writer, name string, list []Calls) {
	w.Mix(0) // so that the two lists cannot be taken for one
	for _, calls := range list {
		if !l.isStale(calls) {
			w.Begin(calls.Entity, "fired")
			w.String("Key", calls.Key)
			w.Int(name, calls.Count)
		}
	}
}
