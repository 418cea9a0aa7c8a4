package anyvalue

import (
	"hash/maphash"
	"reflect"
	"unsafe"

	"github.com/ecstimer/ecstimer/internal/state/typeinfo"
)

// mapPlan says how [Memory] copies the maps of one field, and holds the recorded entries of them all.
type mapPlan struct {
	keyPlan, valuePlan *copyPlan
	keys, values       reflect.Value // slices

	// The rest is scratch space.
	current    reflect.Value // a variable of the map's type
	key, value reflect.Value
	iterator   reflect.MapIter
}

type recordedMap struct {
	at       unsafe.Pointer // the map itself, and not its field, which may come to hold another
	plan     *mapPlan
	from, to int // in the plan's keys and values
}

func newMapPlan(t *typeinfo.Type, keyPlan, valuePlan *copyPlan) *mapPlan {
	zero := func(t reflect.Type) reflect.Value { return reflect.New(t).Elem() }
	return &mapPlan{
		keyPlan: keyPlan, valuePlan: valuePlan,
		keys: zero(reflect.SliceOf(t.Key.Go)), values: zero(reflect.SliceOf(t.Elem.Go)),
		current: zero(t.Go), key: zero(t.Key.Go), value: zero(t.Elem.Go),
	}
}

func (p *mapPlan) reset() {
	for _, list := range [...]reflect.Value{p.keys, p.values} {
		list.Clear()
		list.SetLen(0)
	}
	p.current.SetZero()
}

// mapAt returns the map at an address. The result holds until the next call.
func (p *mapPlan) mapAt(at unsafe.Pointer) reflect.Value {
	*(*unsafe.Pointer)(unsafe.Pointer(p.current.UnsafeAddr())) = at
	return p.current
}

// record copies the entries of the map at an address.
func (p *mapPlan) record(at unsafe.Pointer) recordedMap {
	m := p.mapAt(at)
	from, to := p.keys.Len(), p.keys.Len()+m.Len()
	for _, list := range [...]reflect.Value{p.keys, p.values} {
		list.Grow(to - from)
		list.SetLen(to)
	}
	p.iterator.Reset(m)
	for i := from; p.iterator.Next(); i++ {
		p.keys.Index(i).SetIterKey(&p.iterator)
		p.values.Index(i).SetIterValue(&p.iterator)
	}
	p.iterator.Reset(reflect.Value{})
	return recordedMap{at, p, from, to}
}

// blocks returns the recorded keys and values of a map that was not empty.
func (r recordedMap) blocks() (keys, values block) {
	p, n := r.plan, r.to-r.from
	keys = block{unsafe.Pointer(p.keys.Index(r.from).UnsafeAddr()), n, p.keyPlan}
	values = block{unsafe.Pointer(p.values.Index(r.from).UnsafeAddr()), n, p.valuePlan}
	return keys, values
}

func (r recordedMap) restore() {
	m := r.plan.mapAt(r.at)
	if !r.differsFrom(m) {
		return
	}
	m.Clear()
	for i := r.from; i < r.to; i++ {
		m.SetMapIndex(r.plan.keys.Index(i), r.plan.values.Index(i))
	}
}

// differsFrom reports whether m differs from its record. Looking a key up would
// allocate, so it compares the sums of the entries' hashes, which need no order.
func (r recordedMap) differsFrom(m reflect.Value) bool {
	if n := m.Len(); n == 0 || n != r.to-r.from {
		return n != r.to-r.from
	}
	p := r.plan
	var sum uint64
	p.iterator.Reset(m)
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
