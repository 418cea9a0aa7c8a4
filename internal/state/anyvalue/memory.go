package anyvalue

import (
	"bytes"
	"reflect"
	"slices"
	"sync"
	"unsafe"

	"github.com/ecstimer/ecstimer/internal/state/follow"
	"github.com/ecstimer/ecstimer/internal/state/typeinfo"
)

// Memory records component data of any type, and writes it back to the addresses that it came
// from. It goes as far as its [follow.Rules] say. It keeps its buffers for the next recording.
type Memory struct {
	rules        *follow.Rules
	plans        map[follow.Place]*copyPlan
	dynamicPlans map[TypeKey]*dynamicPlan

	blocks   []block
	bytes    []byte           // of the blocks, apart from their pointers
	pointers []unsafe.Pointer // which the garbage collector must see as such
	maps     []recordedMap
	clones   []clone
	pools    []*sync.Pool
	clipped  []clippedSlice

	seen       *Seen   // so that shared data is recorded once, and a cycle ends
	unrecorded []block // values in interfaces and copies of maps' entries, whose links are yet to be followed
	refused    []*typeinfo.Type
}

// block is n values in a row.
type block struct {
	at   unsafe.Pointer
	n    int
	plan *copyPlan
}

type clone struct{ at, saved reflect.Value } // both pointers

// sliceHeader is laid out as any slice is.
type sliceHeader struct {
	data     unsafe.Pointer
	len, cap int
}

// clippedSlice is a slice that has no spare capacity after a restore that changes it.
type clippedSlice struct {
	at  *sliceHeader
	was sliceHeader
}

func (s clippedSlice) restore() {
	if s.at.data != s.was.data || s.at.len != s.was.len {
		*s.at = sliceHeader{s.was.data, s.was.len, s.was.len}
	}
}

// cloneOf names the method by a constant, or the linker would keep every method of the program.
func cloneOf(pointer reflect.Value) reflect.Value { return pointer.MethodByName("Clone").Call(nil)[0] }

// bigBlock is the size in bytes from which it pays to look for a slice in seen.
const bigBlock = 256

// Reset begins a new recording. seen must be empty. It is used only while recording,
// so all the checkpoints of a world can share one.
func (m *Memory) Reset(rules *follow.Rules, seen *Seen) {
	for _, recorded := range m.maps {
		if recorded.from == 0 && recorded.to > 0 {
			recorded.plan.reset()
		}
	}
	if rules != m.rules {
		m.rules, m.plans, m.dynamicPlans = rules, map[follow.Place]*copyPlan{}, map[TypeKey]*dynamicPlan{}
	}
	m.bytes = m.bytes[:0]
	m.blocks = slices.Delete(m.blocks, 0, len(m.blocks))
	m.pointers = slices.Delete(m.pointers, 0, len(m.pointers))
	m.maps = slices.Delete(m.maps, 0, len(m.maps))
	m.clones = slices.Delete(m.clones, 0, len(m.clones))
	m.pools = slices.Delete(m.pools, 0, len(m.pools))
	m.clipped = slices.Delete(m.clipped, 0, len(m.clipped))
	m.seen, m.refused = seen, nil
}

// Refused returns the types that were found inside interfaces, and in which the rules refuse
// something. If there are any, the recording is not whole.
func (m *Memory) Refused() []*typeinfo.Type { return m.refused }

// Record records rows, each of which points to the data of a component, whose place is given. It passes over nil rows.
func (m *Memory) Record(component follow.Place, rows []*byte) {
	if t := component.Type; t.HasClone {
		for _, row := range rows {
			if row != nil {
				at, saved := reflect.NewAt(t.Go, unsafe.Pointer(row)), reflect.New(t.Go)
				saved.Elem().Set(cloneOf(at))
				m.clones = append(m.clones, clone{at, saved})
			}
		}
		return
	}
	plan, next := m.planOf(component), len(m.blocks)
	for _, row := range rows {
		if row != nil {
			m.blocks = append(m.blocks, block{unsafe.Pointer(row), 1, plan})
		}
	}
	// The blocks are their own queue, so a long chain of pointers needs no deep stack.
	for ; next < len(m.blocks); next++ {
		m.record(m.blocks[next])
		if len(m.unrecorded) > 0 {
			m.followUnrecorded()
		}
	}
}

// followUnrecorded follows the links of the values that need no record of their own.
func (m *Memory) followUnrecorded() {
	for next := 0; next < len(m.unrecorded); next++ {
		b := m.unrecorded[next]
		for i := 0; i < b.n && len(b.plan.links) > 0; i++ {
			m.follow(unsafe.Add(b.at, uintptr(i)*b.plan.size), b.plan)
		}
	}
	m.unrecorded = slices.Delete(m.unrecorded, 0, len(m.unrecorded))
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
		case l.clips:
			m.clipped = append(m.clipped, clippedSlice{As[sliceHeader](v), *As[sliceHeader](v)})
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
			m.followInterface(v)
		default:
			m.followMap(v, l.maps)
		}
	}
}

func (m *Memory) queue(first Value, n int, plan *copyPlan) {
	if _, isNew := m.seen.Visit(first, n, plan.mode); isNew {
		m.blocks = append(m.blocks, block{first.at, n, plan})
	}
}

func (m *Memory) followInterface(v Value) {
	plan := m.dynamicPlanOf(v)
	if plan.refused && !slices.Contains(m.refused, plan.Type) {
		m.refused = append(m.refused, plan.Type)
	}
	switch inside := plan.In(v); {
	case len(plan.links) == 0:
	case plan.Inline:
		m.follow(inside.at, plan.copyPlan)
	default:
		if _, isNew := m.seen.Visit(inside, 0, plan.mode); isNew {
			m.unrecorded = append(m.unrecorded, block{inside.at, 1, plan.copyPlan})
		}
	}
}

func (m *Memory) followMap(v Value, plan *mapPlan) {
	at := *As[unsafe.Pointer](v)
	if v.MapLen() == 0 { // a shared one is recorded twice, which costs less than a look in seen
		m.maps = append(m.maps, recordedMap{at: at, plan: plan})
	} else if _, isNew := m.seen.VisitBehind(v, plan.valuePlan.mode); isNew {
		recorded := plan.record(at)
		keys, values := recorded.blocks()
		m.maps, m.unrecorded = append(m.maps, recorded), append(m.unrecorded, keys, values)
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
	for _, s := range m.clipped {
		s.restore()
	}
	for _, pool := range m.pools {
		create := pool.New
		reflect.ValueOf(pool).Elem().SetZero() // in one go, as the garbage collector reads pools
		pool.New = create
	}
	for _, recorded := range m.maps {
		recorded.restore()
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
