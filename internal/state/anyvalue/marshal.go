package anyvalue

import (
	"bytes"
	"encoding"
	"encoding/json"
	"errors"
	"unicode/utf8"

	"github.com/ecstimer/ecstimer/internal/state/typeinfo"
)

// Marshal is json.Marshal, but refuses text that is not UTF-8, which JSON would alter or could not
// read again. It first refuses what [CheckSize] does.
func Marshal(v Value) ([]byte, error) {
	if err := CheckSize(v); err != nil {
		return nil, err
	}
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
		var text []byte
		switch own := v.Pointer().(type) {
		case encoding.TextMarshaler:
			text, _ = own.MarshalText()
		case encoding.TextAppender:
			text, _ = own.AppendText(nil)
		default:
			text = []byte(*As[string](v))
		}
		bad = bad || !utf8.Valid(text)
	}
	w.Walk(v)
	return bad
}
