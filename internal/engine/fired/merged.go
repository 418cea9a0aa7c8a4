package fired

import (
	"slices"

	"github.com/ecstimer/ecstimer/internal/timing/clock"
)

// merged is a list in which the firings of one entity and key share an item, so that its memory is bounded.
type merged struct {
	items []Firings
	index map[Source]int `state:"cache"` // of items; empty until it is needed
}

// add merges f into the list. Before the list grows, it drops the items of which isStale is true.
func (m *merged) add(f Firings, isStale func(Firings) bool) {
	if len(m.items) == cap(m.items) {
		m.deleteIf(isStale)
		m.items = slices.Grow(m.items, len(m.items)+1) // doubling keeps these sweeps rare
	}
	if len(m.index) == 0 {
		m.buildIndex()
	}
	if i, found := m.index[f.Source]; found {
		m.items[i].Count = clock.Sum(m.items[i].Count, f.Count)
		m.items[i].stays = m.items[i].stays || f.stays
		return
	}
	m.index[f.Source] = len(m.items)
	m.items = append(m.items, f)
}

func (m *merged) buildIndex() {
	if m.index == nil {
		m.index = make(map[Source]int, len(m.items))
	}
	for i, f := range m.items {
		m.index[f.Source] = i
	}
}

func (m *merged) deleteIf(match func(Firings) bool) {
	before := len(m.items)
	m.items = slices.DeleteFunc(m.items, match)
	if len(m.items) < before {
		clear(m.index)
	}
}
