package savegame

import (
	"bytes"
	"encoding/json"
	"reflect"

	"github.com/ecstimer/ecstimer/internal/state/typeinfo"
)

// scanner walks the JSON of a component along its type, and decodes nothing.
type scanner struct {
	dec     *json.Decoder
	drop    dropFunc
	path    []byte // of the current value, without indexes
	memory  int64
	stopped bool // drop wants no more
}

// scan reads text, which is valid JSON, as a value of type t, and returns the memory that decoding would
// allocate. It tells drop, unless that is nil, of each value that the type has no place for.
func scan(t *typeinfo.Type, text []byte, drop dropFunc) (memory int64) {
	s := scanner{dec: json.NewDecoder(bytes.NewReader(text)), drop: drop}
	s.dec.UseNumber()
	s.scanValue(t)
	return s.memory
}

// scanValue reads the next value. t is nil for one that is ignored.
func (s *scanner) scanValue(t *typeinfo.Type) {
	if t == nil || t.HasJSON || s.drop == nil && t.Holds&typeinfo.Container == 0 || s.drop != nil && t.Pointee().HasJSON {
		s.dec.Decode(new(skipped))
		return
	}
	token, _ := s.dec.Token()
	for ; token != nil && t.Kind == reflect.Pointer; t = t.Elem {
		s.memory += int64(t.Elem.Size)
	}
	if _, opens := token.(json.Delim); !opens {
		return
	}
	if t.Kind == reflect.Map {
		s.memory += mapCost
	}
	for i, outer := 0, len(s.path); !s.stopped && s.dec.More(); i++ {
		part := t.Elem
		if token == json.Delim('{') {
			key, _ := s.dec.Token()
			part = s.enter(t, key.(string))
		}
		s.memory += elementCost(t, i)
		lacks := t.Kind == reflect.Struct && part == nil || t.Kind == reflect.Array && i == t.Len
		if lacks && s.drop != nil && !t.HasJSON && t.Role&typeinfo.Binary == 0 {
			s.stopped = !s.drop(string(s.path))
		}
		s.scanValue(part)
		s.path = s.path[:outer]
	}
	s.dec.Token()
}

// enter adds key to the path, and returns the type of the part of t that JSON reads key into, or nil.
func (s *scanner) enter(t *typeinfo.Type, key string) *typeinfo.Type {
	if t.Kind != reflect.Struct {
		return t.Elem
	}
	s.path = append(append(s.path, '.'), key...)
	if m := t.Member(key); m != nil {
		return m.Type
	}
	for _, m := range t.Members {
		if m.TakesOtherKeys {
			return otherKeysType(m.Type.Pointee())
		}
	}
	return nil
}

// otherKeysType returns the type of each value that a field with TakesOtherKeys gets.
func otherKeysType(field *typeinfo.Type) *typeinfo.Type {
	if field.Kind == reflect.Map {
		return field.Elem
	}
	return field // raw JSON
}

// skipped takes any JSON, and keeps none of it.
type skipped struct{}

func (*skipped) UnmarshalJSON([]byte) error { return nil }
