package worldcopy

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/ecstimer/ecstimer/internal/state/anyvalue"
	"github.com/ecstimer/ecstimer/internal/state/follow"
	"github.com/ecstimer/ecstimer/internal/state/typeinfo"
)

// This file writes slices, maps and the values in interfaces. Each has a checksum of its own, so one
// that many entities share is read once, and it does not matter whether it is shared or copied.

const (
	// sharedFrom is the size in bytes from which it pays to look for a slice among those already read.
	sharedFrom = 256
	// maxDepth is how many blocks may lie around another. A deeper one waits in the queue,
	// as the target of a pointer does, so that a long chain of them needs no deep stack.
	maxDepth = 64
)

func (w *walker) walkSlice(v anyvalue.Value, p *walkPlan) {
	first, n := v.Elements()
	w.Int("(len)", int64(n))
	if n == 0 {
		return
	}
	number := -1
	if first.Type.Holds&typeinfo.Reference != 0 || uintptr(n)*first.Type.Size >= sharedFrom {
		number, _ = w.blocks.Visit(first, n, p.mode)
	}
	w.walkBlock(number, p.typ, func() { w.walkElements(v, p) })
}

func (w *walker) walkMap(v anyvalue.Value, p *walkPlan) {
	n := v.MapLen()
	w.Int("(len)", int64(n))
	if n > 0 && p.sortable {
		number, _ := w.blocks.VisitBehind(v, p.mode)
		w.walkBlock(number, p.typ, func() { w.walkEntries(v, p) })
	}
}

func (w *walker) walkInterface(v anyvalue.Value, p *walkPlan) {
	d := w.dynamicPlanOf(v, p)
	if d.refused && !slices.ContainsFunc(w.refused, func(r refusedValue) bool { return r.typ == d.Type }) {
		w.refused = append(w.refused, refusedValue{d.Type, w.Path()})
	}
	w.String("(type)", d.name)
	inside, number := d.In(v), -1
	if d.Inline || d.Type.Holds&typeinfo.Interface == 0 {
		w.walk(inside, d.plan)
		return
	}
	if p.follows {
		number, _ = w.blocks.Visit(inside, 0, p.mode)
	}
	w.walkBlock(number, d.Type, func() { w.walk(inside, d.plan) })
}

// walkBlock calls contents to write a block of type t. number is its place in w.blocks, or -1 if it has none.
// A block that is met again counts by its checksum. Its text is written again, unless t could be part of a cycle.
func (w *walker) walkBlock(number int, t *typeinfo.Type, contents func()) {
	switch {
	case number < 0:
	case number == len(w.hashes):
		w.hashes = append(w.hashes, 0)
		if w.Line != nil {
			w.blockPaths = append(w.blockPaths, w.Path())
		}
	case w.Line == nil:
		w.Mix(w.hashes[number])
		return
	case t.Holds&(typeinfo.Recursive|typeinfo.Interface) != 0:
		w.Note("", "the same as "+w.blockPaths[number])
		return
	}
	outer := w.Hash
	w.Hash = 0
	w.depth++
	contents()
	w.depth--
	own := w.Hash
	if number >= 0 {
		w.hashes[number] = own
	}
	w.Hash = outer
	w.Mix(own)
}

// walkEntries writes a map's entries in the order of their keys' checksums. If two keys
// are alike, as pointers inside interfaces are, there is no such order and it writes none.
func (w *walker) walkEntries(v anyvalue.Value, p *walkPlan) {
	type entry struct {
		hash  uint64
		index int
	}
	keys, values := v.Entries()
	entries, keyPlan := make([]entry, keys.Len()), w.planOf(follow.Place{Type: p.typ.Key, Mode: follow.Nothing})
	for i := range entries { // keys follow no pointer, so this leaves no object without its path
		entries[i] = entry{w.walkKey(keys.Index(i), keyPlan, nil), i}
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.hash, b.hash) })
	for i := 1; i < len(entries); i++ {
		if entries[i].hash == entries[i-1].hash {
			return
		}
	}
	var key []string // the values in the current key
	addToKey := func(_, value string) { key = append(key, value) }
	for _, e := range entries {
		w.Mix(e.hash)
		key = key[:0]
		if w.Line != nil {
			w.walkKey(keys.Index(e.index), keyPlan, addToKey)
		}
		mark := w.EnterKey(strings.Join(key, " "))
		if w.Line != nil && p.elem.typ.Size == 0 {
			w.Note("", "set")
		}
		w.walk(anyvalue.ValueAt(values.Index(e.index)), p.elem)
		w.Leave(mark)
	}
}

// walkKey writes the key of a map to a checksum and lines of its own, and returns that checksum.
func (w *walker) walkKey(key reflect.Value, p *walkPlan, line func(path, value string)) uint64 {
	outerHash, outerLine := w.Hash, w.Line
	w.Hash, w.Line = 0, line
	w.walk(anyvalue.ValueAt(key), p)
	hash := w.Hash
	w.Hash, w.Line = outerHash, outerLine
	return hash
}
