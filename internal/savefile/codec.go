package savefile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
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

// Encode returns f as JSON. It refuses what Decode would, so no save is lost later.
func Encode(f File) ([]byte, error) {
	f.Version = Version
	if f.Timers == nil {
		f.Timers = List[Timer]{}
	}
	if err := errors.Join(f.Timers.check(), f.Actions.check(), f.check()); err != nil {
		return nil, err
	}
	data, err := json.MarshalIndent(f, "", "\t")
	if err != nil {
		return nil, err
	}
	data = append(data, '\n')
	if err := entityFormat.CheckSize(data); err != nil {
		return nil, err
	}
	return data, nil
}

// Decode reads and checks a file.
func Decode(data []byte) (File, error) {
	var f File
	if err := entityFormat.Decode(data, &f); err != nil {
		return File{}, err
	}
	return f, f.check()
}

// Decode reads a file of the format into what pointer points to.
func (format Format) Decode(data []byte, pointer any) error {
	if err := format.CheckSize(data); err != nil {
		return err
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return err
	}

	// The version comes first, as a newer file may differ in any other way.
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

	dec = json.NewDecoder(bytes.NewReader(data))
	dec.DisallowUnknownFields()
	if err := dec.Decode(pointer); err != nil {
		return explain(err, data)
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
