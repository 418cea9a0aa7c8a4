package savegame

import (
	"bytes"
	"encoding/json"
	"reflect"

	"github.com/ecstimer/ecstimer/internal/state/typeinfo"
)

// scanner follows the JSON of a component through its type, and decodes nothing.
type scanner struct {
	dec     *json.Decoder
	unknown func(path string)
	memory  int64
}

// scan reads text, which is valid JSON, as a value of type t, and returns the memory that decoding would
// allocate. It tells unknown, unless that is nil, of each value that the type has no place for.
func scan(t *typeinfo.Type, text []byte, unknown func(path string)) (memory int64) {
	s := scanner{dec: json.NewDecoder(bytes.NewReader(text)), unknown: unknown}
	s.dec.UseNumber()
	s.scanValue(t, "")
	return s.memory
}

// scanValue reads the next value. t is nil for one that is ignored. The path has no indexes.
func (s *scanner) scanValue(t *typeinfo.Type, path string) {
	if t == nil || t.HasJSON || s.unknown == nil && t.Holds&typeinfo.Container == 0 || s.unknown != nil && t.Pointee().HasJSON {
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
	for i := 0; s.dec.More(); i++ {
		part, partPath := t.Elem, path
		if token == json.Delim('{') {
			key, _ := s.dec.Token()
			part, partPath = s.partNamed(t, key.(string), path)
		}
		if t.Kind == reflect.Slice || t.Kind == reflect.Map {
			s.memory += 2 * int64(part.Size) // they grow by copying
		}
		lacks := t.Kind == reflect.Struct && part == nil || t.Kind == reflect.Array && i == t.Len
		if lacks && s.unknown != nil && !t.HasJSON && t.Role&typeinfo.Binary == 0 {
			s.unknown(partPath)
		}
		s.scanValue(part, partPath)
	}
	s.dec.Token()
}

// partNamed returns the type, or nil, and the path of the part of t that JSON reads key into.
func (s *scanner) partNamed(t *typeinfo.Type, key, path string) (*typeinfo.Type, string) {
	if t.Kind != reflect.Struct {
		return t.Elem, path
	}
	if s.unknown != nil {
		path += "." + key
	}
	if m := t.Member(key); m != nil {
		return m.Type, path
	}
	for _, m := range t.Members {
		if m.TakesOtherKeys {
			return otherKeysType(m.Type.Pointee()), path
		}
	}
	return nil, path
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
