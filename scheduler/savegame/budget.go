package savegame

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"strings"

	"github.com/ecstimer/ecstimer/internal/typeinfo"
)

// budget adds up about how much memory a load takes. A few bytes of JSON can stand for a
// large value, so the size of a file alone is no limit on that.
type budget struct{ spent int64 }

const (
	maxSpent = 1 << 30

	entityCost = 700 // in Donburi and in the library
	objectCost = 400 // of a timer, an action or a step
	valueCost  = 60  // of a pause reason, say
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
	return b.spend(entityCost + objectCost*int64(bytes.Count(s.Time, []byte("{"))) + valueCost*int64(bytes.Count(s.Time, []byte(","))))
}

// addComponent counts the value of type t that text, which is valid JSON, decodes to.
func (b *budget) addComponent(t *typeinfo.Type, text []byte) error {
	if err := b.spend(2 * int64(t.Size)); err != nil || t.Holds&typeinfo.Container == 0 {
		return err
	}
	dec := json.NewDecoder(bytes.NewReader(text))
	dec.UseNumber()
	return b.addValue(t, dec)
}

// addValue counts what the next value of dec leads to. t is nil for a value that is ignored.
func (b *budget) addValue(t *typeinfo.Type, dec *json.Decoder) error {
	if t == nil || t.Holds&typeinfo.Container == 0 || t.HasJSON {
		return dec.Decode(new(skipped))
	}
	token, err := dec.Token()
	for ; token != nil && t.Kind == reflect.Pointer && err == nil; t = t.Elem {
		err = b.spend(int64(t.Elem.Size))
	}
	if _, opens := token.(json.Delim); !opens {
		return err
	}
	for err == nil && dec.More() {
		part := t.Elem
		if token == json.Delim('{') {
			key, _ := dec.Token()
			if t.Kind == reflect.Struct {
				part = memberNamed(t, key.(string))
			}
		}
		if t.Kind == reflect.Slice || t.Kind == reflect.Map {
			err = b.spend(2 * int64(part.Size)) // they grow by copying
		}
		if err == nil {
			err = b.addValue(part, dec)
		}
	}
	dec.Token()
	return err
}

// memberNamed returns the type of the field of the struct t that JSON reads key into, or nil.
func memberNamed(t *typeinfo.Type, key string) *typeinfo.Type {
	for _, f := range t.Fields {
		if f.JSONName != "" && strings.EqualFold(f.JSONName, key) {
			return f.Type
		}
		if f.Embedded && f.Type.Kind == reflect.Struct {
			if found := memberNamed(f.Type, key); found != nil {
				return found
			}
		}
	}
	return nil
}
