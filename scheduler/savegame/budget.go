package savegame

import (
	"bytes"
	"errors"

	"github.com/ecstimer/ecstimer/internal/state/typeinfo"
)

// budget adds up about how much memory a load takes. A few bytes of JSON can stand for a
// large value, so the size of a file alone is no limit on that.
type budget struct {
	spent  int64
	unread int64 // an upper bound on the memory of the small components, whose JSON is not scanned
	layers map[int]bool
}

const (
	maxSpent  = 1 << 30
	maxUnread = 1 << 27

	entityCost = 700 // in Donburi and in the library
	objectCost = 400 // of a timer, an action or a step
	valueCost  = 60  // of a pause reason, say
	layerCost  = 100 // for each pair of layers, as the column of each reaches the archetypes of the others
)

func (b *budget) spend(bytes int64) error {
	b.spent += bytes
	if b.spent > maxSpent {
		return errors.New("the game is too large: loading it would take more than 1 GiB of memory")
	}
	return nil
}

// addEntity counts s, apart from its components.
func (b *budget) addEntity(s *savedEntity) error {
	cost := entityCost + objectCost*int64(bytes.Count(s.Time, []byte("{"))) + valueCost*int64(bytes.Count(s.Time, []byte(","))+len(s.Layers))
	cost += objectCost * int64(len(s.Offline)+len(s.Unread))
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

// elementSizes adds up the sizes of the types that the pointers, slices and maps in t lead to.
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
	return sum + elementSizes(t.Elem, seen)
}
