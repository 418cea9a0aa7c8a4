package savegame

import (
	"bytes"
	"encoding/json"
	"reflect"

	"github.com/ecstimer/ecstimer/internal/state/typeinfo"
)

// scanner follows the JSON of a component through its type, and decodes nothing. It has one of the two functions.
type scanner struct {
	allocate func(size uintptr) // is told of each piece of memory that decoding would take
	unknown  func(path string)  // is told of each value that the type has no place for
	dec      *json.Decoder
}

// scan reads text, which is valid JSON, as a value of type t.
func (s scanner) scan(t *typeinfo.Type, text []byte) {
	s.dec = json.NewDecoder(bytes.NewReader(text))
	s.dec.UseNumber()
	s.scanValue(t, "")
}

// scanValue reads the next value. t is nil for one that is ignored. The path has no indexes.
func (s scanner) scanValue(t *typeinfo.Type, path string) {
	if t == nil || t.HasJSON || s.unknown == nil && t.Holds&typeinfo.Container == 0 {
		s.dec.Decode(new(skipped))
		return
	}
	if t.Kind == reflect.Pointer && t.Elem.HasJSON && s.unknown != nil {
		s.scanValue(nil, path)
		return
	}
	token, _ := s.dec.Token()
	for ; token != nil && t.Kind == reflect.Pointer; t = t.Elem {
		s.note(t.Elem.Size)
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
			s.note(2 * part.Size) // they grow by copying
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
func (s scanner) partNamed(t *typeinfo.Type, key, path string) (*typeinfo.Type, string) {
	if t.Kind != reflect.Struct {
		return t.Elem, path
	}
	if s.unknown != nil {
		path += "." + key
	}
	if m := t.Member(key); m != nil {
		return m.Type, path
	}
	return nil, path
}

func (s scanner) note(size uintptr) {
	if s.allocate != nil {
		s.allocate(size)
	}
}

// skipped takes any JSON, and keeps none of it.
type skipped struct{}

func (*skipped) UnmarshalJSON([]byte) error { return nil }
