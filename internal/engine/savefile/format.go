package savefile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Format is a kind of file.
type Format struct {
	Version int    // the newest
	MaxMiB  int    // of a file
	Holds   string // such as "one entity"
}

var entityFormat = Format{Version, 16, "one entity"}

// Encode returns f as indented JSON. It refuses what Decode would, so no save is lost later.
func Encode(f File) ([]byte, error) {
	data, err := EncodeCompact(f)
	if err != nil {
		return nil, err
	}
	var indented bytes.Buffer
	err = json.Indent(&indented, append(data, '\n'), "", "\t")
	if err := cmp.Or(err, entityFormat.CheckSize(indented.Bytes())); err != nil {
		return nil, err
	}
	return indented.Bytes(), nil
}

// EncodeCompact is Encode on one line.
func EncodeCompact(f File) ([]byte, error) {
	f.Version = Version
	if f.Timers == nil {
		f.Timers = List[Timer]{}
	}
	if err := errors.Join(f.Timers.check(), f.Actions.check(), f.check()); err != nil {
		return nil, err
	}
	data, err := json.Marshal(&f)
	return data, cmp.Or(err, entityFormat.CheckSize(data))
}

// Decode reads and checks a file.
func Decode(data []byte) (File, error) {
	text, err := entityFormat.Text(data)
	if err != nil {
		return File{}, err
	}
	var f File
	if err := entityFormat.Decode(text, &f, &f.Version); err != nil {
		return File{}, err
	}
	return f, f.check()
}

// DecodePart is Decode for a value that has been read from another file, and so is valid JSON.
func DecodePart(text []byte) (File, error) {
	var f File
	if entityFormat.CheckSize(text) != nil || DecodeStrictly(text, &f) != nil || !entityFormat.reads(f.Version) {
		return Decode(text) // which explains the fault
	}
	return f, f.check()
}

func (format Format) reads(version int) bool { return 1 <= version && version <= format.Version }

// Text returns a file as UTF-8, with no byte-order mark.
func (format Format) Text(data []byte) ([]byte, error) {
	if err := format.CheckSize(data); err != nil {
		return nil, err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text, err
}

// Decode reads the text of a file into what pointer points to, of which version is a field.
func (format Format) Decode(data []byte, pointer any, version *int) error {
	if err := format.CheckSize(data); err != nil {
		return err
	}
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.DisallowUnknownFields()
	err := dec.Decode(pointer)
	rest := bytes.TrimLeft(data[dec.InputOffset():], " \t\r\n")
	if err != nil || len(rest) > 0 || !format.reads(*version) || !utf8.Valid(data) {
		return cmp.Or(format.checkWholeFile(data), explain(err, data))
	}
	return nil
}

// checkWholeFile returns what is wrong with a file as a whole, or nil. That is the better
// cause to give, as a file of a newer version may differ in any other way.
func (format Format) checkWholeFile(data []byte) error {
	var head struct {
		Version *int `json:"version"`
	}
	dec := json.NewDecoder(bytes.NewReader(data))
	if err := dec.Decode(&head); err != nil {
		return explain(err, data)
	}
	switch _, err := dec.Token(); {
	case err != io.EOF:
		return errors.New("more data follows the JSON; a save holds " + format.Holds)
	case !utf8.Valid(data):
		return errors.New("the data is not UTF-8")
	case head.Version == nil:
		return errors.New("the data has no version, so it is not from Save")
	case *head.Version > format.Version:
		return fmt.Errorf("format version %d is newer than this release, which reads up to %d", *head.Version, format.Version)
	case *head.Version < 1:
		return fmt.Errorf("there is no format version %d", *head.Version)
	}
	return nil
}

// CheckSize returns an error if data is too large for the format.
func (format Format) CheckSize(data []byte) error {
	if len(data) > format.MaxMiB<<20 {
		return fmt.Errorf("the data is too large: %d bytes, and the limit is %d MiB", len(data), format.MaxMiB)
	}
	return nil
}

// explain rewords an error of package json for someone who has the file open.
func explain(err error, data []byte) error {
	line := func(offset int64) int { return 1 + bytes.Count(data[:min(offset, int64(len(data)))], []byte("\n")) }
	var syntax *json.SyntaxError
	var mismatch *json.UnmarshalTypeError
	switch {
	case errors.Is(err, io.EOF):
		return errors.New("the data is empty")
	case errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("the data is cut off: unexpected end of JSON after %d bytes", len(data))
	case errors.As(err, &syntax):
		return fmt.Errorf("line %d is not valid JSON: %w", line(syntax.Offset), err)
	case errors.As(err, &mismatch):
		return fmt.Errorf("line %d: %w", line(mismatch.Offset), explainMismatch(mismatch))
	}
	return err
}

func explainMismatch(mismatch *json.UnmarshalTypeError) error {
	if mismatch.Field == "" {
		return fmt.Errorf("it is a JSON %.64s, not an object", mismatch.Value)
	}
	return fmt.Errorf("%s cannot hold this JSON %.64s", mismatch.Field, mismatch.Value)
}

// Element is an item of a list in a file.
type Element interface {
	Describe(i int) string
	Check() error
}

// List is a JSON array whose elements are checked as they are read. A damaged file
// is thereby refused at its first bad element, before the rest has taken any memory.
type List[T Element] []*T

// UnmarshalJSON implements json.Unmarshaler.
func (l *List[T]) UnmarshalJSON(data []byte) error {
	*l = nil
	return eachElement(data, func(dec *json.Decoder) error {
		item := new(T)
		err := dec.Decode(item)
		if mismatch := (*json.UnmarshalTypeError)(nil); errors.As(err, &mismatch) {
			first, rest, _ := strings.Cut(mismatch.Field, ".")
			if f, _ := reflect.TypeFor[T]().FieldByName(first); f.Anonymous {
				mismatch.Field = rest // package json names an embedded struct, but the file does not
			}
			err = explainMismatch(mismatch)
		} else if err == nil {
			err = (*item).Check()
		}
		if err != nil {
			return fmt.Errorf("%s: %w", (*item).Describe(len(*l)), err)
		}
		*l = append(*l, item)
		return nil
	})
}

func (l List[T]) check() error {
	for i, item := range l {
		if err := (*item).Check(); err != nil {
			return fmt.Errorf("%s: %w", (*item).Describe(i), err)
		}
	}
	return nil
}

// reasonList is a JSON array of pause reasons, which is refused as soon as it is too long.
type reasonList []string

// UnmarshalJSON implements json.Unmarshaler.
func (l *reasonList) UnmarshalJSON(data []byte) error {
	*l = nil
	return eachElement(data, func(dec *json.Decoder) error {
		var reason string
		if len(*l) == maxReasons {
			return fmt.Errorf("there are too many pause reasons: the limit is %d", maxReasons)
		}
		if dec.Decode(&reason) != nil {
			return fmt.Errorf("pause reason %d is not a string", len(*l)+1)
		}
		*l = append(*l, reason)
		return nil
	})
}

// strictDecoder refuses an unknown field. It is kept for the next value, as its buffer is larger than most values.
type strictDecoder struct {
	*json.Decoder
	text bytes.Reader
}

var strictDecoders = sync.Pool{New: func() any {
	dec := new(strictDecoder)
	dec.Decoder = json.NewDecoder(&dec.text)
	dec.DisallowUnknownFields()
	return dec
}}

// DecodeStrictly is json.Unmarshal for text that is one valid JSON value, but refuses an unknown field.
func DecodeStrictly(text []byte, pointer any) error {
	dec := strictDecoders.Get().(*strictDecoder)
	dec.text.Reset(text)
	err := dec.Decode(pointer)
	if err == nil {
		strictDecoders.Put(dec)
	}
	return err
}

// eachElement calls read for each element of the list in data, which is valid JSON.
func eachElement(data []byte, read func(*json.Decoder) error) error {
	dec := strictDecoders.Get().(*strictDecoder)
	dec.text.Reset(data)
	if first, _ := dec.Token(); first != nil && first != json.Delim('[') {
		return fmt.Errorf("paused, timers, actions, steps and the like must be lists, but one is %.64s", data)
	}
	for dec.More() {
		if err := read(dec.Decoder); err != nil {
			return err
		}
	}
	if last, _ := dec.Token(); last == json.Delim(']') {
		strictDecoders.Put(dec)
	}
	return nil
}
