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

const maxSize = 16 << 20

// Encode returns f as JSON. It refuses what Decode would, so no save is lost later.
func Encode(f File) ([]byte, error) {
	f.Version = Version
	if f.Timers == nil {
		f.Timers = list[Timer]{}
	}
	if err := errors.Join(f.Timers.check(), f.Actions.check(), f.check()); err != nil {
		return nil, err
	}
	data, err := json.MarshalIndent(f, "", "\t")
	if err != nil {
		return nil, err
	}
	data = append(data, '\n')
	if err := checkSize(data); err != nil {
		return nil, err
	}
	return data, nil
}

// Decode reads and checks a file.
func Decode(data []byte) (File, error) {
	if err := checkSize(data); err != nil {
		return File{}, err
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return File{}, err
	}

	// The version comes first, as a newer file may differ in any other way.
	var head struct {
		Version *int `json:"version"`
	}
	dec := json.NewDecoder(bytes.NewReader(data))
	if err := dec.Decode(&head); err != nil {
		return File{}, explain(err, data)
	}
	switch _, err := dec.Token(); {
	case err != io.EOF:
		return File{}, errors.New("more data follows the JSON; a save holds one entity")
	case !utf8.Valid(data):
		return File{}, errors.New("the data is not UTF-8")
	case head.Version == nil:
		return File{}, errors.New("the data has no version, so it is not from Save")
	case *head.Version > Version:
		return File{}, fmt.Errorf("format version %d is newer than this release, which reads up to %d", *head.Version, Version)
	case *head.Version < 1:
		return File{}, fmt.Errorf("there is no format version %d", *head.Version)
	}

	var f File
	dec = json.NewDecoder(bytes.NewReader(data))
	dec.DisallowUnknownFields()
	if err := dec.Decode(&f); err != nil {
		return File{}, explain(err, data)
	}
	return f, f.check()
}

func checkSize(data []byte) error {
	if len(data) > maxSize {
		return fmt.Errorf("the data is too large: %d bytes, and the limit is 16 MiB", len(data))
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
