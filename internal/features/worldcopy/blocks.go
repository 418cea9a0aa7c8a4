package worldcopy

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ecstimer/ecstimer/internal/state/anyvalue"
	"github.com/ecstimer/ecstimer/internal/state/typeinfo"
)

// This file writes slices and maps. Each has a checksum of its own, so one that many
// entities share is read once, and it does not matter whether it is shared or copied.

// sharedFrom is the size in bytes from which it pays to look for a slice among those already read.
const sharedFrom = 256

func (w *walker) walkSlice(v anyvalue.Value, p *walkPlan) {
	first, n := v.Elements()
	w.Int("(len)", int64(n))
	if n == 0 {
		return
	}
	number, isNew := -1, true
	if first.Type.Holds&typeinfo.Reference != 0 || uintptr(n)*first.Type.Size >= sharedFrom {
		number, isNew = w.blocks.Visit(first, n, p.untagged)
	}
	w.walkBlock(number, isNew, func() { w.walkElements(v, p) })
}

func (w *walker) walkMap(v anyvalue.Value, p *walkPlan) {
	n := v.Reflect().Len()
	w.Int("(len)", int64(n))
	if n > 0 && p.typ.Key.Holds&typeinfo.Pointer == 0 {
		number, isNew := w.blocks.VisitBehind(v, p.untagged)
		w.walkBlock(number, isNew, func() { w.walkEntries(v, p) })
	}
}

// walkBlock has contents write the block of that number, which is -1 for one that is not remembered.
func (w *walker) walkBlock(number int, isNew bool, contents func()) {
	if isNew && number >= 0 {
		w.hashes = append(w.hashes, blockHash{})
	}
	if !isNew && (w.Line == nil || !w.hashes[number].done) { // one that is not done contains itself
		w.Mix(w.hashes[number].hash)
		return
	}
	if !isNew {
		w.hashes[number].done = false
	}
	outer := w.Hash
	w.Hash = 0
	contents()
	own := w.Hash
	if number >= 0 {
		w.hashes[number] = blockHash{own, true}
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
	entries, keyPlan := make([]entry, keys.Len()), w.planOf(p.typ.Key, false)
	for i := range entries { // keys follow no pointer, so this leaves no object without its path
		entries[i] = entry{w.walkApart(anyvalue.ValueAt(keys.Index(i)), keyPlan, 0, nil), i}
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
			w.walkApart(anyvalue.ValueAt(keys.Index(e.index)), keyPlan, 0, addToKey)
		}
		mark := w.EnterKey(strings.Join(key, " "))
		if w.Line != nil && p.elem.typ.Size == 0 {
			w.Note("", "set")
		}
		w.walk(anyvalue.ValueAt(values.Index(e.index)), p.elem)
		w.Leave(mark)
	}
}
