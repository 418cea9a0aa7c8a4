package savegame

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine/fired"
	"github.com/ecstimer/ecstimer/internal/engine/savefile"
	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// This file saves and loads the firings that systems.Fired has yet to yield.

// savedFirings is one or more firings of an entity's timer.
type savedFirings struct {
	Key   string `json:"key"`
	Count int64  `json:"count"`
	Order int    `json:"order"`
}

type firingsList = savefile.List[savedFirings]

func (savedFirings) Describe(i int) string { return fmt.Sprint("firing ", i+1) }

func (f savedFirings) Check() error {
	switch {
	case f.Key == "" || f.Count < 1:
		return errors.New("key is missing, or count is not positive")
	case !utf8.ValidString(f.Key):
		return fmt.Errorf("the key %.64q is not UTF-8", f.Key)
	}
	return nil
}

// firingsByEntity groups the firings of the saved entities by entity, and numbers them in their order.
func (s *saver) firingsByEntity(all []fired.Firings) map[donburi.Entity]firingsList {
	byEntity := map[donburi.Entity]firingsList{}
	all = slices.DeleteFunc(all, func(f fired.Firings) bool { return !s.isSaved(f.Entity) })
	for i, f := range all {
		byEntity[f.Entity] = append(byEntity[f.Entity], &savedFirings{f.Key, f.Count, i})
	}
	return byEntity
}

// loadFirings calls add for each firing that listOf returns for the entities, in the saved order.
func (l *loader) loadFirings(entities []*loadedEntity, listOf func(*loadedEntity) firingsList, add func(e *donburi.Entry, key string, count int64)) {
	var all []store.Item[*savedFirings]
	for _, e := range entities {
		for _, f := range listOf(e) {
			all = append(all, store.Item[*savedFirings]{Entity: e.entity, Value: f})
		}
	}
	slices.SortStableFunc(all, func(a, b store.Item[*savedFirings]) int { return cmp.Compare(a.Value.Order, b.Value.Order) })
	for _, item := range all {
		add(l.Store.Entry(item.Entity), item.Value.Key, item.Value.Count)
	}
}
