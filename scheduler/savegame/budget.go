package savegame

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/ecstimer/ecstimer/internal/engine/savefile"
	"github.com/ecstimer/ecstimer/internal/state/typeinfo"
	"github.com/ecstimer/ecstimer/internal/timing/clock"
)

// budget adds up about how much memory a load takes. A few bytes of JSON can stand for a
// large value, so the size of a file alone is no limit on that.
type budget struct {
	spent   int64
	unread  int64 // an upper bound on the memory of the small components, whose JSON is not scanned
	layers  map[int]bool
	firings int64
}

const (
	maxSpent  = 1 << 30
	maxUnread = 1 << 27
	// maxFirings is the most firings that a save may leave for systems.Fired to yield, one by one.
	maxFirings = 1_000_000_000

	entityCost  = 700  // in Donburi and in the library
	objectCost  = 400  // of a timer, an action or a step
	valueCost   = 60   // of a pause reason, say
	mapCost     = 48   // of a map with no entries
	droppedCost = 1000 // of an item of LoadOld's list and its cause, apart from its name
	layerCost   = 100  // for each pair of layers, as the column of each reaches the archetypes of the others
)

var errTooLarge = savefile.NotDamage(errors.New("the game is too large: loading it would take more than the limit of about 1 GiB of memory"))

func (b *budget) spend(bytes int64) error {
	b.spent += bytes
	if b.spent > maxSpent {
		return errTooLarge
	}
	return nil
}

// addEntity counts s, apart from its components.
func (b *budget) addEntity(s *savedEntity) error {
	cost := entityCost + objectCost*int64(bytes.Count(s.Time, []byte("{"))) + valueCost*int64(bytes.Count(s.Time, []byte(","))+len(s.Layers))
	for _, f := range slices.Concat(s.Offline, s.Unread) {
		cost += objectCost
		b.firings = clock.Sum(b.firings, f.Count)
	}
	if b.firings > maxFirings {
		return fmt.Errorf("the count of firings that wait for systems.Fired is %d, and the limit is %d", b.firings, maxFirings)
	}
	for _, n := range s.Layers {
		if !b.layers[n] || len(s.Layers) > 1 {
			b.layers[n] = true
			cost += layerCost * int64(len(b.layers))
		}
	}
	return b.spend(cost)
}

// addComponent counts the value that text, which is valid JSON, decodes to.
func (b *budget) addComponent(c *savedType, text []byte) error {
	t := c.byDefault.Type
	if most := c.perByte * int64(len(text)); b.unread+most <= maxUnread {
		b.unread += most
		return b.spend(2 * int64(t.Size))
	}
	return b.spend(2*int64(t.Size) + scan(t, text, nil))
}

// elementSizes returns the most memory that a byte of JSON can stand for, in the pointers, slices and maps of t.
func elementSizes(t *typeinfo.Type, seen map[*typeinfo.Type]bool) (sum int64) {
	if t == nil || t.HasJSON || t.Holds&typeinfo.Container == 0 || seen[t] {
		return 0
	}
	seen[t] = true
	for _, m := range t.Members {
		if m.JSONName != "" {
			sum += elementSizes(m.Type, seen)
		}
	}
	if t.Role&typeinfo.Container != 0 {
		sum += int64(t.Elem.Size)
	}
	if t.Kind == reflect.Map {
		sum += (mapCost + elementCost(t, 0)) / int64(len(`{"":0}`))
	}
	return sum + elementSizes(t.Elem, seen)
}

// elementCost returns the memory that element i adds to a value of type t.
func elementCost(t *typeinfo.Type, i int) int64 {
	switch t.Kind {
	case reflect.Slice:
		return 2 * int64(t.Elem.Size) // it grows by copying
	case reflect.Map:
		const firstSlots, largestInSlot = 8, 128 // as in Go's runtime
		slot, apart := int64(1), int64(0)
		for _, size := range [...]int64{int64(t.Key.Size), int64(t.Elem.Size)} {
			if size > largestInSlot {
				size, apart = 8, apart+size
			}
			slot += size
		}
		if i == 0 {
			return firstSlots*slot + apart
		} else if i >= firstSlots {
			return 2*slot + apart
		}
		return apart
	}
	return 0
}
