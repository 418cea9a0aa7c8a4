package anyvalue

import (
	"bytes"
	"encoding"
	"encoding/json"
	"errors"
	"unicode/utf8"

	"github.com/ecstimer/ecstimer/internal/state/typeinfo"
)

// Marshal is json.Marshal, but refuses text that is not UTF-8, which JSON would alter or could not read again.
func Marshal(v Value) ([]byte, error) {
	data, err := json.Marshal(v.Pointer())
	// JSON writes U+FFFD, or its escape, for each bad byte. Sound text may hold one too.
	suspect := bytes.Contains(data, []byte(`\ufffd`)) || bytes.Contains(data, []byte("\ufffd"))
	if !utf8.Valid(data) || suspect && holdsBadText(v) {
		return nil, errors.New("it holds text that is not UTF-8; keep such bytes in a []byte")
	}
	return data, err
}

func holdsBadText(v Value) (bad bool) {
	w := Walker{Roles: typeinfo.Text, OnlyJSON: true}
	w.Visit = func(v Value) {
		if own, ok := v.Pointer().(encoding.TextMarshaler); ok {
			text, _ := own.MarshalText()
			bad = bad || !utf8.Valid(text)
		} else {
			bad = bad || !utf8.ValidString(*As[string](v))
		}
	}
	w.Walk(v)
	return bad
}
