package anyvalue

import (
	"bytes"
	"hash/maphash"
	"reflect"
	"slices"
	"sync"
	"unsafe"

	"github.com/ecstimer/ecstimer/internal/state/typeinfo"
)

// Memory records component data of any type, and writes it back to the addresses that it
// came from. It goes through structs, arrays, slices, maps and the pointers that are
// [Followed]. It keeps its buffers for the next recording.
type Memory struct {
	followed Followed
	plans    map[PlanKey]*copyPlan

	blocks   []block
	bytes    []byte           // of the blocks, apart from their pointers
	pointers []unsafe.Pointer // which the garbage collector must see as such
	maps     []recordedMap
	clones   []clone
	pools    []*sync.Pool
	seen     *Seen // so that shared data is recorded once, and a cycle ends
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

type clone struct{ at, saved reflect.Value } // both pointers

// cloneOf names the method by a constant, or the linker would keep every method of the program.
func cloneOf(pointer reflect.Value) reflect.Value { return pointer.MethodByName("Clone").Call(nil)[0] }

// bigBlock is the size in bytes from which it pays to look for a slice in seen.
const bigBlock = 256

// Reset begins a new recording, which follows the pointers of followed. seen must be empty.
// It is used only while recording, so all the checkpoints of a world can share one.
func (m *Memory) Reset(followed Followed, seen *Seen) {
	for _, recorded := range m.maps {
		recorded.plan.reset()
	}
	if m.plans == nil || len(followed) != len(m.followed) {
		m.plans = map[PlanKey]*copyPlan{}
		m.followed = followed
	}
	m.bytes = m.bytes[:0]
	m.blocks = slices.Delete(m.blocks, 0, len(m.blocks))
	m.pointers = slices.Delete(m.pointers, 0, len(m.pointers))
	m.maps = slices.Delete(m.maps, 0, len(m.maps))
	m.clones = slices.Delete(m.clones, 0, len(m.clones))
	m.pools = slices.Delete(m.pools, 0, len(m.pools))
	m.seen = seen
}

// Record records rows, each of which points to a value of type t.
func (m *Memory) Record(t *typeinfo.Type, rows []*byte) {
	if t.HasClone {
		for _, row := range rows {
			at, saved := reflect.NewAt(t.Go, unsafe.Pointer(row)), reflect.New(t.Go)
			saved.Elem().Set(cloneOf(at))
			m.clones = append(m.clones, clone{at, saved})
		}
		return
	}
	plan, next := m.planOf(PlanKey{t, len(m.followed) > 0}), len(m.blocks)
	for _, row := range rows {
		m.blocks = append(m.blocks, block{unsafe.Pointer(row), 1, plan})
	}
	// The blocks are their own queue, so a long chain of pointers needs no deep stack.
	for ; next < len(m.blocks); next++ {
		m.record(m.blocks[next])
	}
}

func bytesAt(at unsafe.Pointer, offset, size uintptr) []byte {
	return unsafe.Slice((*byte)(unsafe.Add(at, offset)), size)
}

func (m *Memory) record(b block) {
	if b.plan.isFlat() {
		m.bytes = append(m.bytes, bytesAt(b.at, 0, uintptr(b.n)*b.plan.size)...)
		return
	}
	data, pointers := m.bytes, m.pointers
	for i := 0; i < b.n && b.plan.size > 0; i++ {
		value := unsafe.Add(b.at, uintptr(i)*b.plan.size)
		for _, s := range b.plan.plain {
			data = append(data, bytesAt(value, s.offset, s.size)...)
		}
		for _, offset := range b.plan.pointers {
			pointers = append(pointers, *(*unsafe.Pointer)(unsafe.Add(value, offset)))
		}
		if len(b.plan.links) > 0 {
			m.follow(value, b.plan)
		}
	}
	m.bytes, m.pointers = data, pointers
}

// follow queues what the links of a value lead to.
func (m *Memory) follow(value unsafe.Pointer, plan *copyPlan) {
	for i := range plan.links {
		l := &plan.links[i]
		switch v := (Value{l.typ, unsafe.Add(value, l.offset)}); {
		case l.typ.Kind == reflect.Struct:
			m.pools = append(m.pools, As[sync.Pool](v))
		case v.IsNil():
		case l.typ.Kind == reflect.Pointer:
			m.queue(v.Target(), 1, l.elem)
		case l.typ.Kind == reflect.Slice:
			if first, n := v.Elements(); n > 0 && len(l.elem.links) == 0 && uintptr(n)*l.elem.size < bigBlock {
				m.blocks = append(m.blocks, block{first.at, n, l.elem})
			} else if n > 0 {
				m.queue(first, n, l.elem)
			}
		case l.typ.Kind == reflect.Interface:
			inside := v.Dynamic()
			m.follow(inside.at, m.planOf(PlanKey{inside.Type, true}))
		default:
			if _, isNew := m.seen.VisitBehind(v, l.maps.valuePlan.follows); isNew {
				// Interface gives the map itself, and not the field, which may come to hold another.
				m.recordMap(reflect.ValueOf(v.Reflect().Interface()), l.maps)
			}
		}
	}
}

func (m *Memory) queue(first Value, n int, plan *copyPlan) {
	if _, isNew := m.seen.Visit(first, n, plan.follows); isNew {
		m.blocks = append(m.blocks, block{first.at, n, plan})
	}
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
	for i := from; i < to && len(plan.keyPlan.links)+len(plan.valuePlan.links) > 0; i++ {
		m.follow(plan.keys.Index(i).Addr().UnsafePointer(), plan.keyPlan)
		m.follow(plan.values.Index(i).Addr().UnsafePointer(), plan.valuePlan)
	}
}

// Restore writes back all that m has recorded. It writes only what has changed, as
// a slice or a map may hold an asset that other goroutines read.
func (m *Memory) Restore() {
	data, pointers := m.bytes, m.pointers
	for _, b := range m.blocks {
		if b.plan.isFlat() {
			data = putBack(bytesAt(b.at, 0, uintptr(b.n)*b.plan.size), data)
			continue
		}
		for i := 0; i < b.n && b.plan.size > 0; i++ {
			value := unsafe.Add(b.at, uintptr(i)*b.plan.size)
			for _, s := range b.plan.plain {
				data = putBack(bytesAt(value, s.offset, s.size), data)
			}
			for _, offset := range b.plan.pointers {
				if at := (*unsafe.Pointer)(unsafe.Add(value, offset)); *at != pointers[0] {
					*at = pointers[0]
				}
				pointers = pointers[1:]
			}
		}
	}
	for _, pool := range m.pools {
		create := pool.New
		reflect.ValueOf(pool).Elem().SetZero() // in one go, as the garbage collector reads pools
		pool.New = create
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
		c.at.Elem().Set(cloneOf(c.saved)) // a clone again, so that the next Restore finds it unchanged
	}
}

// putBack overwrites now with the start of recorded, and returns the rest.
func putBack(now, recorded []byte) []byte {
	if !bytes.Equal(now, recorded[:len(now)]) {
		copy(now, recorded)
	}
	return recorded[len(now):]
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
