package store

import (
	"bytes"
	"hash/maphash"
	"reflect"
	"unsafe"
)

// Memory records component data of any type, and writes it back to the addresses
// that it came from. It follows structs, arrays, slices and maps, but not pointers,
// interfaces or functions. It keeps its buffers for the next recording. The zero value
// is ready.
type Memory struct {
	plans map[reflect.Type]*copyPlan

	blocks   []block
	bytes    []byte           // of the blocks that hold no pointer
	words    []uintptr        // of the others, apart from their pointers
	pointers []unsafe.Pointer // which the garbage collector must see as such
	maps     []recordedMap
	clones   []clone
	seen     map[block]bool // so that shared data is recorded once, and a cycle ends
}

// block is n values in a row.
type block struct {
	at   unsafe.Pointer
	n    int
	plan *copyPlan
}

type recordedMap struct {
	at       reflect.Value
	plan     *mapPlan
	from, to int // in the plan's keys and values
}

type clone struct {
	at, saved reflect.Value // both pointers
	method    int
}

// bigBlock is the size in bytes from which it pays to look for a slice in seen.
const bigBlock = 256

// Reset forgets what m has recorded.
func (m *Memory) Reset() {
	for _, recorded := range m.maps {
		recorded.plan.reset()
	}
	clear(m.blocks)
	clear(m.pointers)
	clear(m.maps)
	clear(m.clones)
	clear(m.seen)
	m.blocks = m.blocks[:0]
	m.bytes = m.bytes[:0]
	m.words = m.words[:0]
	m.pointers = m.pointers[:0]
	m.maps = m.maps[:0]
	m.clones = m.clones[:0]
}

// Record records rows, each of which points to a value of type t.
func (m *Memory) Record(t reflect.Type, rows []*byte) {
	plan := m.planOf(t)
	for _, row := range rows {
		if plan.cloneMethod < 0 {
			m.record(block{unsafe.Pointer(row), 1, plan})
			continue
		}
		at, saved := reflect.NewAt(t, unsafe.Pointer(row)), reflect.New(t)
		saved.Elem().Set(at.Method(plan.cloneMethod).Call(nil)[0])
		m.clones = append(m.clones, clone{at, saved, plan.cloneMethod})
	}
}

func (b block) bytes() []byte { return unsafe.Slice((*byte)(b.at), uintptr(b.n)*b.plan.size) }

func (m *Memory) record(b block) {
	m.blocks = append(m.blocks, b)
	if b.plan.isPointer == nil {
		m.bytes = append(m.bytes, b.bytes()...)
		return
	}
	for i := range b.n {
		value := unsafe.Add(b.at, uintptr(i)*b.plan.size)
		for word, isPointer := range b.plan.isPointer {
			if at := unsafe.Add(value, uintptr(word)*wordSize); isPointer {
				m.pointers = append(m.pointers, *(*unsafe.Pointer)(at))
			} else {
				m.words = append(m.words, *(*uintptr)(at))
			}
		}
	}
	for i := 0; i < b.n && b.plan.nested(); i++ {
		m.follow(unsafe.Add(b.at, uintptr(i)*b.plan.size), b.plan)
	}
}

// follow records the elements of the slices and maps in a value.
func (m *Memory) follow(value unsafe.Pointer, plan *copyPlan) {
	for _, field := range plan.slices {
		header := *(*[]struct{})(unsafe.Add(value, field.offset))
		b := block{unsafe.Pointer(unsafe.SliceData(header)), len(header), field.elem}
		if b.n > 0 && (!b.plan.nested() && uintptr(b.n)*b.plan.size < bigBlock || m.firstVisit(b)) {
			m.record(b)
		}
	}
	for _, field := range plan.maps {
		if at := *(*unsafe.Pointer)(unsafe.Add(value, field.offset)); at != nil && m.firstVisit(block{at: at}) {
			// Interface gives the map itself, and not the field, which may come to hold another.
			m.recordMap(reflect.ValueOf(reflect.NewAt(field.plan.typ, unsafe.Add(value, field.offset)).Elem().Interface()), field.plan)
		}
	}
}

func (m *Memory) firstVisit(b block) bool {
	if m.seen == nil {
		m.seen = map[block]bool{}
	}
	first := !m.seen[b]
	m.seen[b] = true
	return first
}

func (m *Memory) recordMap(at reflect.Value, plan *mapPlan) {
	from, to := plan.keys.Len(), plan.keys.Len()+at.Len()
	for _, list := range [...]reflect.Value{plan.keys, plan.values} {
		list.Grow(to - from)
		list.SetLen(to)
	}
	plan.iterator.Reset(at)
	for i := from; plan.iterator.Next(); i++ {
		plan.keys.Index(i).SetIterKey(&plan.iterator)
		plan.values.Index(i).SetIterValue(&plan.iterator)
	}
	plan.iterator.Reset(reflect.Value{})
	m.maps = append(m.maps, recordedMap{at, plan, from, to})
	for i := from; i < to && plan.elem.nested(); i++ {
		m.follow(plan.values.Index(i).Addr().UnsafePointer(), plan.elem)
	}
}

// Restore writes back all that m has recorded. It writes only what has changed, as
// a slice or a map may hold an asset that other goroutines read.
func (m *Memory) Restore() {
	data, words, pointers := m.bytes, m.words, m.pointers
	for _, b := range m.blocks {
		if b.plan.isPointer == nil {
			now := b.bytes()
			if !bytes.Equal(now, data[:len(now)]) {
				copy(now, data)
			}
			data = data[len(now):]
			continue
		}
		for i := range b.n {
			value := unsafe.Add(b.at, uintptr(i)*b.plan.size)
			for word, isPointer := range b.plan.isPointer {
				if at := unsafe.Add(value, uintptr(word)*wordSize); isPointer {
					pointers = putBack((*unsafe.Pointer)(at), pointers)
				} else {
					words = putBack((*uintptr)(at), words)
				}
			}
		}
	}
	for _, recorded := range m.maps {
		if !recorded.changed() {
			continue
		}
		recorded.at.Clear()
		for i := recorded.from; i < recorded.to; i++ {
			recorded.at.SetMapIndex(recorded.plan.keys.Index(i), recorded.plan.values.Index(i))
		}
	}
	for _, c := range m.clones {
		c.at.Elem().Set(c.saved.Method(c.method).Call(nil)[0]) // a clone again, so that the next Restore finds it unchanged
	}
}

func putBack[T comparable](at *T, recorded []T) []T {
	if *at != recorded[0] {
		*at = recorded[0]
	}
	return recorded[1:]
}

// changed reports whether the map differs from its record. Looking a key up would
// allocate, so it compares the sums of the entries' hashes, which need no order.
func (r recordedMap) changed() bool {
	if r.at.Len() != r.to-r.from {
		return true
	}
	p := r.plan
	var sum uint64
	p.iterator.Reset(r.at)
	for i := r.from; p.iterator.Next(); i++ {
		p.key.SetIterKey(&p.iterator)
		p.value.SetIterValue(&p.iterator)
		sum += hashEntry(p.key, p.value) - hashEntry(p.keys.Index(i), p.values.Index(i))
	}
	p.iterator.Reset(reflect.Value{})
	return sum != 0
}

var entrySeed = maphash.MakeSeed()

// hashEntry hashes the bytes of a key and a value, both of which are addressable.
func hashEntry(key, value reflect.Value) uint64 {
	hash := func(v reflect.Value) uint64 {
		return maphash.Bytes(entrySeed, unsafe.Slice((*byte)(v.Addr().UnsafePointer()), v.Type().Size()))
	}
	return maphash.Comparable(entrySeed, [2]uint64{hash(key), hash(value)})
}
