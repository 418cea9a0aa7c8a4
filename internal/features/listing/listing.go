// Package listing lists a world's timers, actions, hooks and fields for people to read.
// A clock field is a cooldown, some charges, a stopwatch or an animator in one of the game's components.
package listing

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine"
	"github.com/ecstimer/ecstimer/internal/engine/actions"
	"github.com/ecstimer/ecstimer/internal/engine/rate"
	"github.com/ecstimer/ecstimer/internal/engine/timerlist"
	"github.com/ecstimer/ecstimer/internal/features/access"
	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// Options bounds and orders a listing.
type Options struct {
	Entities  int // at most this many, and as many more on which everything is stopped
	PerEntity int // rows
	// Keep, if it is not nil, chooses the entities to list.
	Keep func(*donburi.Entry) bool
	// Earlier has entities that come first, in that order. The others follow by id.
	Earlier []donburi.Entity
	// Merge puts entities that have no rows into one group, if their lines would differ only in the id.
	Merge bool
}

// Unlimited lists everything.
var Unlimited = Options{Entities: math.MaxInt / 2, PerEntity: math.MaxInt / 2}

// Listing is what runs in a world at one moment. Its order does not depend on the time that is left.
type Listing struct {
	Total    int // of the timers, actions, hooks and fields
	Stopped  int // of those, the ones that are paused, at scale 0 or not attached
	Entities int
	Groups   []Group
	byKind   [kinds]int
}

type kind int

const (
	timerKind kind = iota
	actionKind
	hookKind
	cooldownKind
	chargesKind
	stopwatchKind
	animatorKind
	kinds
)

// Group is what runs on one entity.
type Group struct {
	Entity donburi.Entity
	Name   string // its id and its components; or, if others are merged into it, their number and those components
	Others int    // that are merged into it
	Folded string // its hook and its actions that have no known end, or ""
	Scale  string
	Why    string // the reasons for its pause and its scale, or ""
	OwnWhy string // the same without those of the root, unless it is the root
	Still  bool   // everything on it is stopped
	Rows   []Row
	More   int // rows left out
	Total  int // of the things that it shows, folded or in rows
}

// item is a timer, an action, a hook or a clock field.
type item struct {
	kind     kind
	still    bool
	rate     rate.Rate
	timer    *timerlist.Timer
	run      *actions.Run
	field    *clockField
	priority int
}

// mergeKey is the line of an entity that has no rows, without its id.
type mergeKey struct {
	components, folded, why string
	still                   bool
}

type builder struct {
	eng     *engine.Engine
	hooks   map[donburi.Entity]int // priorities
	fields  map[donburi.Entity][]*clockField
	merged  map[mergeKey]int // the index of each group that others may join
	causes  map[*donburi.Entry]causes
	climbed map[*donburi.Entry]bool
	timers  []*timerlist.Timer // scratch space for itemsOf
	items   []item
}

// Build lists what runs in the world of eng. Both limits are at least 1.
func Build(eng *engine.Engine, options Options) Listing {
	b := builder{
		eng: eng, hooks: map[donburi.Entity]int{}, fields: findClockFields(eng), merged: map[mergeKey]int{},
		causes: map[*donburi.Entry]causes{}, climbed: map[*donburi.Entry]bool{},
	}
	var l Listing
	stopped := 0 // the groups beyond the limit
	for _, entity := range b.candidates(options.Earlier) {
		e := eng.Store.Entry(entity)
		if e == nil || options.Keep != nil && !options.Keep(e) {
			continue
		}
		items := b.itemsOf(e)
		if len(items) == 0 && !b.isRootWithReasons(e) {
			continue
		}
		still := l.count(items)
		var key mergeKey
		if options.Merge && !slices.ContainsFunc(items, item.hasRow) {
			key = mergeKey{componentNames(e), folded(items), b.why(e, false, false), still}
		}
		if i, ok := b.merged[key]; ok {
			g := &l.Groups[i]
			g.Others++
			g.Total += len(items)
			g.Name = fmt.Sprint(g.Others+1, " × ", cmp.Or(key.components, "entity"))
			continue
		}
		if len(l.Groups) >= options.Entities {
			if !still || stopped == options.Entities {
				continue
			}
			stopped++
		}
		if key != (mergeKey{}) && !eng.Rates.IsRoot(e) {
			b.merged[key] = len(l.Groups)
		}
		l.Groups = append(l.Groups, b.newGroup(e, items, still, options.PerEntity))
	}
	return l
}

func (b *builder) isRootWithReasons(e *donburi.Entry) bool {
	return b.eng.Rates.IsRoot(e) && b.rateOf(e) != rate.Rate{Scale: 1}
}

// candidates returns each entity that may have something to list: the root, those of earlier, and the rest by id.
func (b *builder) candidates(earlier []donburi.Entity) (entities []donburi.Entity) {
	var byID store.ByID[donburi.Entity]
	note := func(entity donburi.Entity) { *byID.Ref(entity) = entity }
	access.Hooks(b.eng).Each(func(entity donburi.Entity, priority int) {
		b.hooks[entity] = priority
		note(entity)
	})
	for _, entity := range slices.Concat(b.eng.Actions.Owners(), b.eng.Timers.Owners(), slices.Collect(maps.Keys(b.fields))) {
		note(entity)
	}
	if root := b.eng.Rates.Root(); root != nil {
		earlier = slices.Insert(slices.Clone(earlier), 0, b.eng.Store.EntityOf(root))
		note(earlier[0])
	}
	for _, entity := range slices.Concat(earlier, byID) {
		if entity != donburi.Null && byID.Get(entity) == entity {
			entities = append(entities, entity)
			*byID.Ref(entity) = donburi.Null
		}
	}
	return entities
}

// count adds an entity's items to the totals, and reports whether all of them are stopped.
func (l *Listing) count(items []item) (still bool) {
	before := l.Stopped
	l.Entities += min(len(items), 1)
	l.Total += len(items)
	for _, it := range items {
		l.byKind[it.kind]++
		if it.still {
			l.Stopped++
		}
	}
	return l.Stopped-before == len(items)
}

// itemsOf returns all that runs on e, with what lasts longest first. The slice is good until the next call.
func (b *builder) itemsOf(e *donburi.Entry) []item {
	own := b.rateOf(e)
	b.items = b.items[:0]
	add := func(it item, held bool) {
		it.still = held || it.rate.Paused || it.rate.Scale == 0
		b.items = append(b.items, it)
	}
	if priority, ok := b.hooks[e.Entity()]; ok {
		add(item{kind: hookKind, rate: own, priority: priority}, false)
	}
	for _, f := range b.fields[e.Entity()] {
		it := item{kind: f.kind(), field: f, rate: own}
		if f.state.Entity != donburi.Null {
			it.rate = b.rateOf(cmp.Or(f.clockEntry(b.eng), e))
		}
		add(it, f.notAttached())
	}
	b.timers = b.eng.Timers.Timers(b.timers[:0], e)
	for _, t := range b.timers {
		if it := (item{kind: timerKind, timer: t, rate: own}); !t.Done() {
			if t.OnParentTime() {
				it.rate = b.eng.Rates.ParentTime(e)
			}
			add(it, t.Paused())
		}
	}
	for _, run := range b.eng.Actions.RunsOf(e.Entity()) {
		it, listed := item{kind: actionKind, run: run, rate: own}, run.Listing()
		if listed.ParentTime {
			it.rate = b.eng.Rates.ParentTime(e)
		}
		it.rate.Scale *= listed.Speed
		add(it, run.Paused())
	}
	return b.items
}
